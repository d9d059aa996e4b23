// Messages that no header or result claims: the log was cut, or is an excerpt.
import type { Failure } from "../../model";
import { failuresOfTest } from "../messages/assertions";
import { Reading, readingOf } from "../messages/likelihood";
import type { TestMessage } from "../messages/messages";
import { appendTo, firstFrom } from "../scan/lists";
import type { FailedTest, Scene } from "../scan/process";
import { isGocheckName, quotedMessages, testNamedAround } from "./prose";

/** So few messages were picked by a person, as the ones that show the failure. */
const FEW = 5;

/** Gives each orphan to the next test that failed without a message, and `unowned` ones to the next that failed. */
export function adopt(failed: FailedTest[], orphans: TestMessage[], unowned: TestMessage[]): TestMessage[] {
  const left = unowned.filter((message) => {
    const test = failed.find(({ resultLine }) => resultLine > message.logLine);
    test?.messages.splice(
      firstFrom(test.messages, message.logLine, ({ logLine }) => logLine),
      0,
      message,
    );
    return !test;
  });
  if (orphans.length === 0) return left;
  const headless = failed.filter(({ startLine }) => startLine === 0);
  const silent = headless.filter(({ messages, hasFailedChild }) => messages.length === 0 && !hasFailedChild);
  const byName = new Map(headless.map((test) => [test.name, test]));
  let next = 0;
  const adopters = new Set<FailedTest>();
  const rest = orphans.filter((message) => {
    while ((silent[next]?.resultLine ?? message.logLine) < message.logLine) next++;
    const test = message.test ? byName.get(message.test) : silent[next];
    if (!test || test.resultLine < message.logLine) return true;
    test.messages.push(message);
    adopters.add(test);
    return false;
  });
  for (const { messages } of adopters) messages.sort((a, b) => a.logLine - b.logLine);
  return [...rest, ...left];
}

/** Where a paste lacks a test's header, its message stands under another's. testify names the right test. */
export function reclaim(failed: FailedTest[], unfinished: FailedTest[]): void {
  const silent = new Map(failed.filter(({ messages }) => messages.length === 0).map((test) => [test.name, test]));
  for (const test of silent.size > 0 ? unfinished : []) {
    for (const message of test.messages) silent.get(message.test ?? "")?.messages.push(message);
    test.messages = test.messages.filter((message) => !silent.has(message.test ?? ""));
  }
}

/** Where the process has other failures, an orphan counts only if testify names its test. */
export function failuresOfOrphans(printed: TestMessage[], hasOthers: boolean, scene: Scene): Failure[] {
  const { record, ending, journal, findings } = scene;
  if (ending.outcome === "failed" && !record.verdict && record.exit && record.exit.text !== "exit status 1") return [];
  const orphans = printed.length > 0 || findings.sawTests ? printed : quotedMessages(record.orphans.lines);
  const byTest = new Map<string, TestMessage[]>();
  for (const message of orphans.filter((each) => each.test || (!hasOthers && isFromTest(each)))) {
    appendTo(byTest, message.test ?? "", message);
  }
  if (byTest.size > 1) byTest.delete("");
  for (const { name } of byTest.size > 0 ? record.failed : []) byTest.delete(name);

  const surelyFailed =
    record.verdict === "FAIL" ||
    (findings.sawTests
      ? findings.isPaste && !ending.outcome && findings.passedPackages.size === 0
      : findings.isPaste || orphans.length <= FEW);
  const least = surelyFailed ? Reading.Neutral : findings.sawTests ? Reading.Clear : Reading.Likely;
  return [...byTest].flatMap(([name, messages]) => {
    const test: FailedTest = {
      name: name || testNamedAround(messages, record.orphans.lines, !findings.sawTests),
      startLine: 0,
      endLine: 0,
      resultLine: 0,
      duration: "",
      hasFailedChild: false,
      childLine: 0,
      messages,
      before: journal.eventsIn(record.startLine, messages.at(-1)?.logLine ?? 0),
    };
    const framework = isGocheckName(test.name) ? "gocheck" : undefined;
    return failuresOfTest(findings.keep(test), { least }).map((failure) => ({ ...failure, framework }));
  });
}

function isFromTest(message: TestMessage): boolean {
  return (
    message.location?.file.endsWith("_test.go") ||
    readingOf(message) >= (message.indented ? Reading.Clear : Reading.Certain)
  );
}
