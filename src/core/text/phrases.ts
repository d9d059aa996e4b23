// The words for the parts of a failure, so that every output names them alike.
import { baseName } from "../log/text";
import type { Analysis, Cause, Failure, FailureKind, GoroutineGroup, RaceAccess, SourceLocation } from "../model";
import { count } from "./count";
import { oneLine } from "./plainText";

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

export function titleOf({ test, kind, package: importPath, location }: Failure): string {
  if (test) return oneLine(test, 200);
  if (kind === "log-error" && location) return `Error at ${placeOf(location)}`;
  return oneLine(importPath ? `${KIND_NAMES[kind]} in ${importPath}` : KIND_NAMES[kind], 200);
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

/** `port in use` */
export function describeCause({ id }: Cause): string {
  return id.replaceAll("-", " ");
}

/** What a log came to, in a few words. */
export function outcomeOf(failures: number, { complete, sawTests }: Pick<Analysis, "complete" | "sawTests">): string {
  const found = failures > 0 ? count(failures, "failure") : sawTests ? "no failures" : "no test results";
  return complete ? found : `${found}, incomplete`;
}
