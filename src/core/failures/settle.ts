// Once a process has ended: which of the things that it printed are failures, and whose.
import type { Line } from "../log/lines";
import { isBlank } from "../log/text";
import type { Failure } from "../model";
import { failuresOfTest } from "./assertions";
import { blamePanic, blameRace, complainsOfRace, panicOf, timeoutsOf } from "./blame";
import { bareFailure, type Findings } from "./findings";
import type { Journal } from "./journal";
import { readKlog } from "./loggers";
import { plainMessage, readMessages, type TestMessage } from "./messages";
import type { Crash, Ending, FailedTest, ProcessRecord } from "./process";
import { CLEAR, LIKELY } from "./ranking";
import type { TestRun } from "./tests";

export interface Scene {
  record: ProcessRecord;
  ending: Ending;
  /** The tests that never got a result, and the innermost of those that were running. */
  unfinished: FailedTest[];
  running: TestRun[];
  journal: Journal;
  findings: Findings;
}

export function settle(scene: Scene): Failure[] {
  const { record, ending, unfinished, findings } = scene;
  const passed = ending.outcome === "ok";
  const failed = record.failed.filter((test) => !(passed && record.echoedBy.get(test)?.state === "passed"));
  const orphans = passed && failed.length === 0 ? [] : adopt(failed, readMessages(record.orphans.lines));
  const crashes = record.crashes.filter((crash) => isReal(crash, record, passed));
  const failures = [...record.others];

  // A test that the runtime's report explains needs no message of its own.
  const explained = new Set<FailedTest>();
  const incidents: [Failure, FailedTest | undefined][] = [];
  const byName = new Map(
    [...record.failed.filter(({ duration }) => duration === "unknown"), ...unfinished].map((t) => [t.name, t]),
  );
  const give = (failure: Failure, blamed: FailedTest | string | undefined): void => {
    const test = typeof blamed === "string" ? byName.get(blamed) : blamed;
    if (test) explained.add(test);
    incidents.push([failure, test]);
  };
  const nameOf = (blamed: FailedTest | string | undefined): string | undefined =>
    typeof blamed === "object" ? blamed.name : blamed;
  for (const race of record.races) {
    const blamed = blameRace(race, record.failed, explained);
    give({ ...race.failure, test: nameOf(blamed) }, blamed);
  }
  for (const crash of crashes) {
    if (crash.survived) crash.failure.endedRun = undefined;
    if (crash.failure.kind === "timeout") for (const failure of timeoutsOf(crash)) give(failure, failure.test);
    else {
      const blamed = blamePanic(crash, record.failed);
      give(panicOf(crash, nameOf(blamed)), blamed);
    }
  }

  let unhosted = record.others.filter(({ framework }) => framework);
  for (const test of failed) {
    // In a summary or a report, a test's lines follow its result.
    const ranIn = ({ logLine }: Failure): boolean =>
      logLine >= test.startLine && (logLine <= test.resultLine || !!test.package);
    const own = test.hasFailedChild ? [] : unhosted.filter(ranIn);
    for (const failure of own)
      Object.assign(failure, { hostTest: test.name, package: failure.package ?? test.package });
    if (own.length > 0) unhosted = unhosted.filter(({ hostTest }) => !hostTest);

    const result = `${test.name} ${test.duration}`;
    const onlyListed = test.messages.length === 0 && test.startLine === 0 && findings.explained.has(result);
    if (test.messages.length > 0 || explained.has(test)) findings.explained.add(result);
    const raced = complainsOfRace(test);
    const hasOtherReason =
      test.hasFailedChild || explained.has(test) || raced || onlyListed || test.duration === "unknown";
    const found = failuresOfTest(test, own.length > 0 ? CLEAR : hasOtherReason ? LIKELY + 1 : undefined);
    failures.push(...found);
    if (raced && record.races.length === 0 && !test.hasFailedChild && found.length === 0 && failures.length === 0) {
      const report = bareFailure("race", "race detected during execution of test", test.resultLine);
      give({ ...report, test: test.name }, test);
    }
  }
  if (!passed && record.verdict !== "PASS")
    for (const test of unfinished) failures.push(...failuresOfTest(test, CLEAR + 1));
  for (const [failure, test] of incidents) {
    const messages = test?.messages.map(plainMessage) ?? [];
    failures.push({
      ...failure,
      messages,
      package: test?.package,
      before: test?.before.length ? test.before : failure.before,
    });
  }
  if (!passed && record.verdict !== "PASS") failures.push(...failuresOfOrphans(orphans, failures.length > 0, scene));

  const death = crashes.length === 0 ? deathOf(scene, failures.length > 0) : undefined;
  if (death) failures.push(death);
  // Without its verdict, the process did not reach the end of its tests.
  const last = failures.at(-1);
  if (last && ending.outcome === "failed" && !record.verdict && record.others.length === 0 && !last.package)
    last.endedRun = true;
  return failures;
}

/** A test may print a panic of another process, and people quote a panic's first line in their own text. */
function isReal(crash: Crash, record: ProcessRecord, passed: boolean): boolean {
  if (crash.survived && crash.running.at(-1)?.state === "passed") return false;
  if (crash.survived && passed && !crash.recovered) return false;
  if (crash.groups.length > 0 || crash.listed.length > 0) return true;
  const { message } = crash.failure;
  const quoted = record.crashes.some((other) => other.groups.length > 0 && other.failure.message === message);
  return !quoted && !passed && (!crash.survived || crash.recovered);
}

/** Gives the messages at the top of a cut log to the test that failed without any. Returns the rest. */
function adopt(failed: FailedTest[], orphans: TestMessage[]): TestMessage[] {
  if (orphans.length === 0) return orphans;
  const headless = failed.filter(({ startLine }) => startLine === 0);
  const silent = headless.find(({ messages, hasFailedChild }) => messages.length === 0 && !hasFailedChild);
  const byName = new Map(headless.map((test) => [test.name, test]));
  return orphans.filter((message) => {
    const test = message.test ? byName.get(message.test) : silent;
    if (!test || test.resultLine < message.logLine) return true;
    test.messages.push(message);
    test.messages.sort((a, b) => a.logLine - b.logLine);
    return false;
  });
}

/** Messages with no result line: an excerpt. Beside other failures, only those count that name their test. */
function failuresOfOrphans(orphans: TestMessage[], hasOthers: boolean, scene: Scene): Failure[] {
  const { record, ending, journal, findings } = scene;
  const groups = new Map<string, TestMessage[]>();
  for (const message of orphans) {
    if (!message.test && (hasOthers || !(message.certainty || message.location?.file.endsWith("_test.go")))) continue;
    groups.set(message.test ?? "", [...(groups.get(message.test ?? "") ?? []), message]);
  }
  if (groups.size > 1) groups.delete("");
  const surelyFailed = record.verdict === "FAIL" || (!findings.sawTests && orphans.length <= 2);
  if (ending.outcome === "failed" && !record.verdict && record.exit && record.exit.text !== "exit status 1") return [];
  return [...groups].flatMap(([name, messages]) => {
    if (record.failed.some((test) => test.name === name)) return [];
    const before = journal.eventsIn(record.startLine, messages.at(-1)?.logLine ?? 0);
    const test = { name, startLine: 0, resultLine: 0, duration: "", hasFailedChild: false, messages, before };
    return failuresOfTest(findings.keep(test), surelyFailed ? 0 : findings.sawTests ? CLEAR : LIKELY);
  });
}

/** A process that ended badly, with nothing to say why. */
function deathOf({ record, ending, running, journal, findings }: Scene, hasOthers: boolean): Failure | undefined {
  const exit = record.exit?.text ?? "";
  const unended = record.failed.findLast(({ duration }) => duration === "unknown");
  const test = running.at(-1)?.name ?? unended?.name;
  const violent = exit !== "" && !/^exit status (?:1|2|66)$/.test(exit);
  const cutOff = !record.verdict && (violent || unended !== undefined || (test !== undefined && exit !== ""));
  if (ending.outcome === "ok") return undefined;
  if (ending.outcome === "failed" ? hasOthers && !cutOff : !(cutOff && test)) return undefined;

  const lines = journal
    .after(record.startLine, 200)
    .filter(({ text }) => !isBlank(text) && !/^coverage: |^\$ /.test(text));
  const fatal = lines.findLast(({ text }) => readKlog(text)?.level === "fatal");
  const said: Line | undefined = fatal ?? (record.strayDump || record.verdict === "FAIL" ? undefined : lines.at(-1));
  const logged = said && readKlog(said.text);
  const lastWords = logged && logged.level === "info" ? "" : (logged?.text ?? said?.text.trim() ?? "");
  const timedOut = /^\*\*\* Test killed.*ran too long|^-- Test timed out/.test(exit);
  const kind = timedOut ? "timeout" : record.verdict === "FAIL" ? "assertion" : "panic";
  const fallback =
    record.verdict === "FAIL"
      ? "A test failed, but the log does not show which."
      : "The test process ended without a result.";
  const message = [exit.startsWith("exit status") || exit === "" ? lastWords : "", kind === "assertion" ? "" : exit];
  const logLine = record.exit?.logLine ?? said?.logLine ?? ending.logLine;
  const failure: Failure = {
    ...bareFailure(kind, message.filter(Boolean).join("\n") || fallback, logLine),
    span: { start: Math.min(logLine, said?.logLine ?? logLine), end: ending.outcome ? ending.logLine : logLine },
    test,
    location: fatal && logged?.location,
    before: journal.eventsIn(running.at(-1)?.startLine ?? record.startLine, ending.logLine),
    endedRun: true,
  };
  if (!record.strayDump || record.verdict) return findings.keep(failure);
  const crash = { ...record.strayDump, failure, running };
  const blamed = blamePanic(crash, record.failed);
  const dumped = panicOf(crash, typeof blamed === "object" ? blamed.name : blamed);
  return findings.keep({ ...dumped, location: failure.location ?? dumped.location });
}
