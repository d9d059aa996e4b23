// The words for a failure that the lens, hover, outline, views and tree share.
import { describeChange } from "../diff/describe";
import type { Change } from "../diff/model";
import type { KnownIssue } from "../issues/model";
import { baseName } from "../log/text";
import type { Analysis, Cause, Failure, FailureKind, GoroutineGroup, RaceAccess, SourceLocation } from "../model";
import { clip, oneLine } from "./plainText";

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

export const KIND_NAMES: Record<FailureKind, string> = {
  assertion: "Failed",
  race: "Data race",
  panic: "Panic",
  timeout: "Timeout",
  leak: "Goroutine leak",
  build: "Build failed",
  "log-error": "Logged error",
  task: "Failed task",
};

/** `got`, at the start of a clause, or gocheck's `... obtained T =`. */
const NAME_OF_SIDE = /(?:^|[:;,.] )(?:got|have|want|wanted|expected|actual)[\s:=]*$|^\.\.\. obtained .*/i;

export function titleOf({ test, kind, package: importPath, location }: Failure): string {
  if (test) return oneLine(test, 200);
  if (kind === "log-error" && location) return `Error at ${placeOf(location)}`;
  return oneLine(importPath ? `${KIND_NAMES[kind]} in ${importPath}` : KIND_NAMES[kind], 200);
}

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

export function firstLineOf(text: string): string {
  return text.trimStart().split("\n", 1)[0] ?? "";
}

/** `pool.go:40` */
export function placeOf({ file, line }: SourceLocation): string {
  return `${baseName(file)}:${line}`;
}

/** `pool.(*Pool).Free`, without the rest of its import path. */
export function shortFunction(func: string): string {
  const generics = func.indexOf("[");
  return func.slice(func.lastIndexOf("/", generics < 0 ? func.length : generics) + 1);
}

export function describeAccess({ op, goroutine }: RaceAccess): string {
  return `${op === "read" ? "Read" : "Write"} by ${goroutine}`;
}

/** `4,998 goroutines [chan receive, 9 minutes]` */
export function describeGroup({ count: size, state, waitMinutes, test }: GoroutineGroup): string {
  const wait = waitMinutes ? `, ${size > 1 ? "up to " : ""}${count(waitMinutes, "minute")}` : "";
  return `${test && size === 1 ? test : count(size, "goroutine")} [${state}${wait}]`;
}

export function count(amount: number, noun: string): string {
  return `${grouped(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

export function grouped(amount: number): string {
  return String(amount).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

/** `Cause: port in use` */
export function describeCause({ id }: Cause): string {
  return `Cause: ${id.replaceAll("-", " ")}`;
}

/** What a log came to, in a few words. */
export function outcomeOf(failures: number, { complete, sawTests }: Pick<Analysis, "complete" | "sawTests">): string {
  const found = failures > 0 ? count(failures, "failure") : sawTests ? "no failures" : "no test results";
  return complete ? found : `${found}, incomplete`;
}
