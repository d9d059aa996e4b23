// The parts of an answer that several tools share. An agent pays for every word, so each is cut short.
import { relative } from "node:path";
import type { Failure, SourceLocation } from "../core/model";
import { plainLines } from "../core/report/brief";
import { type MaskedFinding, maskedFindingOf, maskedReportOf } from "../core/report/masked";
import { clip } from "../core/text/plainText";
import type { Explanation, OrderedOperation } from "../core/timeline/model";
import {
  describeChoice,
  describeConfirmation,
  describeNoOrder,
  describeOrder,
  describeRace,
  describeWait,
} from "../core/timeline/sentences";
import { isInside } from "../io/confinement";
import type { ForcedSite, ReplaySummary } from "../loop/results";
import { shownCauseOf } from "../loop/sweep/sentences";
import type { Call } from "./tool";

const MOST = { details: 25, lineLength: 300, failures: 3, sites: 5, frames: 4, notes: 8 };

export function findingAnswer(finding: MaskedFinding): object {
  const report = maskedReportOf(finding);
  const { kind, test, location, guessed, summary, issues } = report;
  return {
    kind,
    test,
    package: report.package,
    at: location && `${location.file}:${location.line}`,
    atIsGuess: guessed,
    summary,
    details: plainLines(report)
      .slice(0, MOST.details)
      .map((line) => clip(line, MOST.lineLength)),
    issues:
      issues.length > 0
        ? issues.map(({ id, title, url, state, confidence }) => ({ id, title, url, state, confidence }))
        : undefined,
  };
}

export function failuresAnswer(failures: Failure[], { secrets }: Call, most = MOST.failures): object[] {
  return failures.slice(0, most).map((failure) => findingAnswer(maskedFindingOf(failure, secrets)));
}

export function replayAnswer(replay: ReplaySummary, call: Call): object {
  const { file, summary, sites, neighbours } = replay;
  return {
    file,
    cause: shownCauseOf({ replay }),
    summary,
    sites: sitesAnswer(sites, call),
    neighbours: neighbours.length > 0 ? neighbours : undefined,
  };
}

export function sitesAnswer(sites: ForcedSite[], call: Call): object[] {
  return sites.slice(0, MOST.sites).map(({ statement, sentence, stack, ...place }) => ({
    at: placeIn(call, place),
    statement: clip(statement, MOST.lineLength),
    effect: sentence,
    stack: stack.slice(0, MOST.frames).map((frame) => placeIn(call, frame)),
  }));
}

export function explanationAnswer({ order, noOrder, race, choices, cycle }: Explanation, call: Call): object {
  const operation = (each: OrderedOperation): object => ({ at: placeIn(call, each), code: each.text });
  const sentences = order
    ? [describeOrder(order), race && describeRace(race), describeConfirmation(order)]
    : [describeNoOrder({ noOrder, race })];
  return {
    summary: sentences.filter(Boolean).join(" "),
    order: order && { first: operation(order.first), second: operation(order.second) },
    choices: choices.length > 0 ? choices.map(describeChoice) : undefined,
    deadlock: cycle.length > 0 ? cycle.map(describeWait) : undefined,
  };
}

export function notesAnswer(notes: string[]): string[] | undefined {
  return notes.length > 0 ? notes.slice(0, MOST.notes) : undefined;
}

/** `pool/pool.go:40`, from the project's root. */
export function placeIn({ root }: Call, { file, line }: SourceLocation): string {
  return `${isInside(root, file) ? relative(root, file) : file}:${line}`;
}
