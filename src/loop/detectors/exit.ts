// The failures in what a failed process printed.
import { analyse } from "../../core/failures/reader";
import type { Failure } from "../../core/model";
import type { Binary } from "../build/model";
import { HOOK_PACKAGE } from "../choices/instrumenter";
import { describeExit, type Exit } from "../exec/process";

/** A call of the hook in a stack, and the line with its place. */
const HOOK_FRAME = new RegExp(
  `^[ \\t]*(?:\\S*/${HOOK_PACKAGE}\\.\\S.*|runtime\\.flakelens\\w+\\(.*)\\n[ \\t]+\\S.*\\n`,
  "gm",
);

/** The goroutine by which the hook ended a run. */
const HOOK_GOROUTINE = new RegExp(
  `^goroutine \\d+ .*\\n(?:.+\\n){0,4}?\\S*/${HOOK_PACKAGE}\\.endStuckRun\\(.*\\n(?:.+\\n)*\\n?`,
  "m",
);
const NO_END = "the test process did not end";

/** The text with the user's own paths, and no frame of the hook's. */
export function asUsersOwn(text: string, { launch }: Pick<Binary, "launch">): string {
  let own = text.includes("flakelens") ? text.replace(HOOK_GOROUTINE, "").replace(HOOK_FRAME, "") : text;
  for (const { copy, original } of launch.moduleCopies) {
    own = own.replaceAll(`${copy.replaceAll("\\", "/")}/`, () => `${original.replaceAll("\\", "/")}/`);
  }
  return own;
}

/** With the lines that `go test` adds, which name the package. */
export function withEnding(text: string, exit: Exit, importPath: string, millis: number): string {
  const ending = `${describeExit(exit)}\nFAIL\t${importPath}\t${(millis / 1000).toFixed(3)}s\n`;
  return text === "" || text.endsWith("\n") ? text + ending : `${text}\n${ending}`;
}

/** A process can fail in words that no reader knows, as through log.Fatal. Its last words are then the message. */
export function failuresIn(output: string, importPath: string, exit: Exit, hung: boolean): Failure[] {
  const { failures } = analyse(output);
  // A dump that we asked for with SIGQUIT reads as a crash.
  const asHang = (failure: Failure): Failure =>
    hung && failure.message.startsWith("SIGQUIT") ? { ...failure, kind: "timeout", message: NO_END } : failure;
  if (failures.length > 0) return failures.map((failure) => ({ ...asHang(failure), package: importPath }));

  const lines = output.trimEnd().split("\n").slice(0, -2);
  const logLine = Math.max(1, lines.findLastIndex((line) => !/^(FAIL|PASS|\s*)$/.test(line)) + 1);
  const lastWords = [lines[logLine - 1]?.slice(0, 500), `(${describeExit(exit)})`].filter(Boolean).join(" ");
  // An exit is no panic: the process gave its own verdict.
  const kind = hung ? "timeout" : exit.signal ? "panic" : "assertion";
  const span = { start: 1, end: lines.length + 1 };
  const message = hung ? NO_END : lastWords;
  return [{ kind, logLine, span, package: importPath, message, messages: [], before: [], endedRun: true }];
}
