import { describeChange, realChanges } from "../diff/describe";
import type { Change, ObjectDiff } from "../diff/model";
import { headlineOf, libraryHeadlineOf, withoutOwnPlace } from "../failures/messages/headline";
import { topUserFrame } from "../failures/stacks/frames";
import type { KnownIssue } from "../issues/model";
import type { Failure } from "../model";
import { count } from "../text/count";
import { firstLineOf, KIND_NAMES, placeOf } from "../text/phrases";
import { clip, oneLine } from "../text/plainText";

/** A failure with what was worked out about it. Plain data, so that it can be masked and sent between processes. */
export interface AnalysedFailure {
  failure: Failure;
  hasDiff: boolean;
  /** The first few of the `changeCount` changes that are not noise. */
  changes: Change[];
  changeCount: number;
  /** Which side is which, and what the comparison could not see. */
  diffNotes: string[];
  /** Best first. */
  knownIssues: KnownIssue[];
}

const MOST_CHANGES = 13;
const MOST_NOTES = 2;
/** A message that is bigger than this, and that a diff explains, is a dump. */
export const SMALL = { lines: 5, width: 350 };

/** A value's type and its brace, as `%#v` or spew prints them. */
const DUMP_START = /(?:[\w.*&[\]]*|\([\w.*[\]]+\)(?:\(0x[\da-f]+\))?(?: \(len=[^()]*\))?[ (])\{/;
/** `got`, at the start of a clause, or gocheck's `... obtained T =`. */
const NAME_OF_SIDE = /(?:^|[:;,.] )(?:got|have|want|wanted|expected|actual)[\s:=]*$|^\.\.\. obtained .*/i;

export function findingOf(failure: Failure, diffs: ObjectDiff[], knownIssues: KnownIssue[] = []): AnalysedFailure {
  const changes = realChanges(diffs);
  const labels = changes.length > 0 ? diffs.find((diff) => diff.labels)?.labels : undefined;
  const notes = [...new Set(diffs.flatMap((diff) => diff.notes))].slice(0, MOST_NOTES);
  return {
    failure,
    hasDiff: diffs.length > 0,
    changes: changes.slice(0, MOST_CHANGES),
    changeCount: changes.length,
    diffNotes: labels ? [`(${labels.a} → ${labels.b})`, ...notes] : notes,
    knownIssues,
  };
}

/** What went wrong, in one line. */
export function summaryOf({ failure, changes, changeCount }: AnalysedFailure): string {
  const [first] = changes;
  // `got 3, want 4` is clear as it stands.
  const saysItself = first?.path.length === 0 && !first.subtlety && !failure.message.includes("\n");
  if (first && failure.kind === "assertion" && !saysItself) {
    const lead = leadOf(failure.message);
    return `${lead && `${lead} · `}${firstOfChanges(first, changeCount)}`;
  }
  if (failure.kind === "race" && failure.accesses?.length) {
    const places = failure.accesses.map(({ op, stack }) => {
      const frame = topUserFrame(stack);
      return frame ? `${op} at ${placeOf(frame)}` : op;
    });
    return `Data race: ${places.join(", ")}`;
  }
  return headlineOf(failure.message) || KIND_NAMES[failure.kind];
}

/** The message in one line. One that dumps two values says nothing in its first lines, so their change stands for it. */
export function headlineOfFinding(finding: AnalysedFailure): string {
  const { message } = finding.failure;
  return isDump(finding) ? (libraryHeadlineOf(message) ?? summaryOf(finding)) : headlineOf(message);
}

export function isDump({ failure, changeCount }: AnalysedFailure, message = failure.message): boolean {
  if (changeCount === 0) return false;
  const lines = message.split("\n").filter((line) => line.trim());
  return lines.length > SMALL.lines || lines.some((line) => line.length > SMALL.width);
}

/** The summary beside the failing line, which itself shows what the message says before its values. */
export function gistOf({ failure, changes: [first], changeCount }: AnalysedFailure): string {
  const { kind, message } = failure;
  if (first && first.path.length > 0 && kind === "assertion") return firstOfChanges(first, changeCount);
  const needsKind = kind === "panic" && !/^(?:panic|fatal error)/.test(message);
  return `${needsKind ? "panic: " : ""}${headlineOf(message)}`.trim() || KIND_NAMES[kind];
}

function firstOfChanges(first: Change, changeCount: number): string {
  return `${describeChange(first)}${changeCount > 1 ? ` and ${count(changeCount - 1, "more change")}` : ""}`;
}

/** The words before a message's first dump. They introduce the changed field that is shown in place of the dump. */
export function leadOf(message: string): string {
  const [beforeDump = ""] = oneLine(firstLineOf(withoutOwnPlace(message)), 200).split(DUMP_START, 1);
  const lead = beforeDump.replace(NAME_OF_SIDE, "").replace(/[\s:]+$/, "");
  return /^(?:error|Expected)$/.test(lead) ? "" : clip(lead, 80);
}
