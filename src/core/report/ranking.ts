// A ranking as the terminal, the job summary and the editor show it.
import type { KnownIssue } from "../issues/model";
import type { Failure } from "../model";
import { loopArgumentsOf } from "../reproduce";
import { placeOf, titleOf } from "../text/phrases";
import type { Flake, Occurrence, Row, Tally } from "../triage/model";
import { type AnalysedFailure, summaryOf } from "./analysedFailure";

/** A row, or one flake of a row, in words and without its example. */
export interface DescribedRow extends Tally {
  /** The fingerprint of its most frequent flake. */
  id: string;
  title: string;
  summary: string;
  place?: string;
  /** Best first. */
  knownIssues: KnownIssue[];
  /** Where its example is, if that names a test to loop. */
  loopable?: Occurrence;
  /** The flakes that were folded into it. */
  parts: DescribedRow[];
}

export function describeRow({ flakes, ...tally }: Row, findingOf: (failure: Failure) => AnalysedFailure): DescribedRow {
  const [first, ...others] = flakes;
  const main = describeFlake(first, findingOf);
  if (others.length === 0) return main;
  const parts = [main, ...others.map((flake) => describeFlake(flake, findingOf))];
  return {
    ...main,
    ...tally,
    title: sharedTitle(tally),
    place: parts.every(({ place }) => place === main.place) ? main.place : undefined,
    knownIssues: pooledIssues(parts.map(({ knownIssues }) => knownIssues)),
    parts,
  };
}

function describeFlake(flake: Flake, findingOf: (failure: Failure) => AnalysedFailure): DescribedRow {
  const { example, exampleRun, fingerprint, occurrences, tests, verdict, strip } = flake;
  const finding = findingOf(example);
  return {
    occurrences,
    tests,
    verdict,
    strip,
    id: fingerprint,
    title: tests.length > 1 ? sharedTitle(flake) : titleOf(example),
    summary: summaryOf(finding),
    // A race's summary names both its places.
    place: example.location && example.kind !== "race" ? placeOf(example.location) : undefined,
    knownIssues: finding.knownIssues,
    loopable: loopArgumentsOf(example) && { run: exampleRun, logLine: example.logLine, test: example.test },
    parts: [],
  };
}

function sharedTitle({ tests }: Tally): string {
  return `One cause under ${tests.length} tests`;
}

function pooledIssues(matches: KnownIssue[][]): KnownIssue[] {
  const isSame = (issue: KnownIssue): number => Number(issue.confidence === "same");
  const pooled = new Map<string, KnownIssue>();
  for (const issue of matches.flat().sort((a, b) => isSame(b) - isSame(a))) {
    if (!pooled.has(issue.id)) pooled.set(issue.id, issue);
  }
  return [...pooled.values()];
}
