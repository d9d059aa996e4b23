// A process that ended badly, with no result or panic to say why: it was killed, or it called `os.Exit`.
import type { Line } from "../../log/lines";
import { isBlank } from "../../log/text";
import type { Failure, FailureKind } from "../../model";
import { readKlog } from "../formats/loggers";
import type { Scene } from "../scan/process";
import { blamePanic, nameOf, panicOf } from "./blame";
import { bareFailure } from "./findings";
import { NO_RESULT } from "./halves";

/** How a test binary exits after a failed test, a panic and a race. */
const ORDINARY_EXIT = /^exit status (?:1|2|66)$/;
const KILLED_FOR_TIME = /^\*\*\* Test killed.*ran too long|^-- Test timed out/;
const NOT_THE_PROGRAM = /^coverage: |^\$ |^```$/;
const LINES_SEARCHED = 200;

export function deathOf(scene: Scene, hasOtherFailures: boolean): Failure | undefined {
  const { record, ending, running, journal, findings } = scene;
  const exit = record.exit?.text ?? "";
  const unended = record.failed.findLast(({ duration }) => duration === "unknown");
  const test = running.at(-1)?.name ?? unended?.name;
  const cutOff =
    !record.verdict && (unended !== undefined || (exit !== "" && (test !== undefined || !ORDINARY_EXIT.test(exit))));
  const died = ending.outcome === "failed" ? cutOff || !hasOtherFailures : !ending.outcome && cutOff && test;
  if (!died) return undefined;

  const said = lastWordsOf(scene);
  const logged = said && readKlog(said.text);
  const words = logged?.level === "info" ? "" : (logged?.text ?? said?.text.trim() ?? "");
  const kind = KILLED_FOR_TIME.test(exit) ? "timeout" : record.verdict === "FAIL" ? "assertion" : "panic";
  const logLine = record.exit?.logLine ?? said?.logLine ?? ending.logLine;
  const failure: Failure = {
    ...bareFailure(kind, messageOf(kind, words, exit), logLine),
    span: { start: Math.min(logLine, said?.logLine ?? logLine), end: ending.outcome ? ending.logLine : logLine },
    test,
    location: logged?.level === "fatal" ? logged.location : undefined,
    before: journal.eventsIn(running.at(-1)?.startLine ?? record.startLine, ending.logLine),
    endedRun: true,
  };
  if (!record.strayDump || record.verdict) return findings.keep(failure);
  const crash = { ...record.strayDump, failure, running };
  const dumped = panicOf(crash, nameOf(blamePanic(crash, record.failed)));
  return findings.keep({ ...dumped, location: failure.location ?? dumped.location });
}

/** klog's fatal line, or else the last thing that was printed. */
function lastWordsOf({ record, journal }: Scene): Line | undefined {
  const lines = journal
    .after(record.startLine, LINES_SEARCHED)
    .filter(({ text }) => !isBlank(text) && !NOT_THE_PROGRAM.test(text));
  const fatal = lines.findLast(({ text }) => readKlog(text)?.level === "fatal");
  return fatal ?? (record.strayDump || record.verdict === "FAIL" ? undefined : lines.at(-1));
}

function messageOf(kind: FailureKind, lastWords: string, exit: string): string {
  const choseToExit = exit === "" || exit.startsWith("exit status");
  if (kind === "assertion") return (choseToExit && lastWords) || "A test failed, but the log does not show which.";
  return [choseToExit && lastWords, exit].filter(Boolean).join("\n") || NO_RESULT;
}
