import { describeChange } from "../diff/describe";
import type { Change } from "../diff/model";
import type { KnownIssue } from "../issues/model";
import type { Failure } from "../model";
import { count } from "../text/count";
import { firstLineOf, KIND_NAMES, placeOf } from "../text/phrases";
import { clip, oneLine } from "../text/plainText";

/** A failure with what was worked out about it. */
export interface Finding {
  failure: Failure;
  hasDiff: boolean;
  /** The first few of the `changeCount` changes that are not noise. */
  changes: Change[];
  changeCount: number;
  /** Best first. */
  knownIssues: KnownIssue[];
}

/** `got`, at the start of a clause, or gocheck's `... obtained T =`. */
const NAME_OF_SIDE = /(?:^|[:;,.] )(?:got|have|want|wanted|expected|actual)[\s:=]*$|^\.\.\. obtained .*/i;

/** What went wrong, in one line. */
export function summaryOf({ failure, changes, changeCount }: Finding): string {
  const [first] = changes;
  // `got 3, want 4` needs no gloss.
  const saysItself = first?.path.length === 0 && !first.subtlety && !failure.message.includes("\n");
  if (first && failure.kind === "assertion" && !saysItself) {
    const lead = leadOf(failure.message);
    const more = changeCount > 1 ? ` and ${count(changeCount - 1, "more change")}` : "";
    return `${lead && `${lead} · `}${describeChange(first)}${more}`;
  }
  if (failure.kind === "race" && failure.accesses?.length) {
    const places = failure.accesses.map(({ op, frame }) => (frame ? `${op} at ${placeOf(frame)}` : op));
    return `Data race: ${places.join(", ")}`;
  }
  return oneLine(failure.message, 300) || KIND_NAMES[failure.kind];
}

/** What a message says before its first dump. */
function leadOf(message: string): string {
  const [beforeDump = ""] = oneLine(firstLineOf(message), 200).split(/[\w.*&[\]]*\{/, 1);
  return clip(beforeDump.replace(NAME_OF_SIDE, "").replace(/[\s:]+$/, ""), 80);
}
