// `--fail-on new`: may a red job count as green? Only where all that went wrong is seen, and is a known flake.

import { fingerprinter } from "../identity/flakeMap";
import { issueLabel, type KnownIssue } from "../issues/model";
import type { Analysis, Failure } from "../model";
import { titleOf } from "../text/phrases";

/** Why a failure keeps the job red; undefined for a known flake. */
export function objectionTo(failure: Failure, knownIssues: KnownIssue[]): string | undefined {
  if (failure.kind === "build") return "a build error never passes";
  if (failure.kind === "race") return "a data race never passes";
  if (failure.endedRun) return "it ended the run, so other tests may not have run";
  const same = knownIssues.filter(({ confidence }) => confidence === "same");
  if (same.some(({ state }) => state !== "closed")) return undefined;
  return same[0] ? `its issue, ${issueLabel(same[0])}, is closed` : "it is new";
}

/** The packages that a log reports as failed, and in which no failure was found. */
export function unexplainedPackages({ failures, failedPackages }: Analysis): string[] {
  const explained = new Set(failures.map((failure) => failure.package));
  return failedPackages.filter((name) => !explained.has(name));
}

export class Gate {
  /** One for each flake, package or log. */
  private readonly found = new Map<string, string>();
  private readonly fingerprintOf = fingerprinter();
  /** Undefined until there is a log. */
  private sawResults: boolean | undefined;

  /** `matches` holds the known issues of each of the analysis's failures. */
  add(log: string, analysis: Analysis, matches: KnownIssue[][]): void {
    const { failures, complete, sawTests } = analysis;
    this.sawResults ||= sawTests || failures.length > 0;
    for (const [index, failure] of failures.entries()) {
      const objection = objectionTo(failure, matches[index] ?? []);
      if (objection) this.found.set(this.fingerprintOf(failure), `${titleOf(failure)}: ${objection}.`);
    }
    for (const name of unexplainedPackages(analysis)) {
      this.found.set(`package ${name}`, `${name} failed, and no failure was found in it.`);
    }
    const [unfinished] = analysis.unfinishedTests ?? [];
    if (unfinished) this.found.set(`end ${log}`, `${log} ends while ${unfinished} is still running.`);
    if (!complete) this.found.set(`log ${log}`, `${log} could not be read to the end.`);
  }

  /** Empty where the job may pass. */
  objections(): string[] {
    const found = [...this.found.values()];
    // A job that died before its tests began has no new failure either.
    return found.length > 0 || this.sawResults !== false
      ? found
      : ["No test result was found, so the tests may not have run."];
  }
}
