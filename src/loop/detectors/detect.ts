// Turns what a test process left behind into the records of its runs.
import type { Failure } from "../../core/model";
import type { Plan } from "../choices/model";
import type { HookReport, ReportedRun } from "../exec/hookProtocol";
import type { Batch, BatchRecord, Detector, RunOutcome, RunRecord } from "../exec/model";
import type { Exit } from "../exec/process";
import type { Watched } from "../exec/watchProtocol";
import { asUsersOwn, failuresIn, withEnding } from "./exit";
import { asDeadlock, deadlockIn } from "./hang";
import { type Leftovers, leftoversIn } from "./leak";
import { hookFailureOf, noMatchIn, refusalOf, skipIn, testResultsIn } from "./start";

/** Ginkgo's status for a passing suite with a focused spec in its source. */
const GINKGO_FOCUSED = 197;
/** Stalls that took this much more than their budget were stretched by the machine's load. */
const OVERRUN_MILLIS = 150;
/** The words that say that nothing ran come at the start, or at the end of a short output. */
const OPENING_BYTES = 1 << 18;

/** A process's standard output and error. Offsets are in bytes. */
export interface Output {
  read(start?: number, end?: number): string;
  find(text: string): number | undefined;
  lineBefore(offset: number): string;
}

export interface Remains {
  exit: Exit;
  /** Why the loop ended the process, if it did. */
  ended?: "cancelled" | "timed-out";
  millis: number;
  /** How much of `millis` a process of this binary usually takes outside its tests. */
  usualStartMillis: number;
  output: Output;
  report: HookReport;
  watched: Map<number, Watched>;
}

export function recordBatch(batch: Batch, remains: Remains): BatchRecord {
  const { exit, ended, report, output, millis } = remains;
  const passed = exit.code === 0 || (batch.binary.ginkgo && exit.code === GINKGO_FOCUSED);
  const failing = passed || ended === "cancelled" ? undefined : failingIndex(report.runs, output);

  const runs: RunRecord[] = [];
  let startMillis = millis;
  for (const [index, reported] of report.runs.entries()) {
    const plan = batch.plans[index];
    if (!plan || (ended === "cancelled" && !isSurelyPassed(report.runs, index))) break;
    const untilTheEnd = Math.min(startMillis - remains.usualStartMillis, millis - reported.beganMillis);
    const own = reported.ended ? reported.millis : Math.max(0, untilTheEnd);
    startMillis -= own;
    const run = { batch, remains, plan, index, reported, millis: own };
    const record = index === failing ? failedRun(run) : unfailedRun(run);
    runs.push(record);
    if (record.outcome !== "passed") break;
  }
  return { runs, millis, startMillis: Math.max(0, startMillis) };
}

interface Run {
  batch: Batch;
  remains: Remains;
  plan: Plan;
  index: number;
  reported: ReportedRun;
  millis: number;
}

/** In a process that was killed. A run may have more tests to come until the next has begun. */
function isSurelyPassed(runs: ReportedRun[], index: number): boolean {
  return index < runs.length - 1 && !runs[index]?.failed;
}

/** A race can be reported just after its test has ended, when the hook has already begun the next run. */
function failingIndex(runs: ReportedRun[], output: Output): number {
  const flagged = runs.findIndex((run) => run.failed);
  const sign =
    output.find("WARNING: DATA RACE") ?? (flagged < 0 && runs.at(-1)?.ended ? output.find("--- FAIL") : undefined);
  const printed = sign === undefined ? -1 : runs.findLastIndex((run) => run.outputOffset <= sign);
  return Math.min(...[flagged, printed, runs.length - 1].filter((index) => index >= 0));
}

function recordOf({ plan, index, reported, millis }: Run, outcome: RunOutcome, more?: Partial<RunRecord>): RunRecord {
  const facts = { plan, placeInProcess: index, failures: [], output: "", millis, observed: reported.observed };
  return Object.assign(facts, more, outcome);
}

function unfailedRun(run: Run): RunRecord {
  const { batch, remains, index, plan } = run;
  const leftovers = leftoversOf(run);
  if (leftovers?.leaks.length) return leakingRun(run, leftovers);
  const { verbose } = batch.settings;
  const output = verbose || plan.trace ? textOf(run, remains.report.runs[index + 1]?.outputOffset) : "";
  const tests = verbose ? testResultsIn(output) : undefined;
  const outcome = (index === 0 && nothingRan(run, output)) || (tests && skipIn(output, tests));
  const usual: RunOutcome = run.reported.skipped ? { outcome: "skipped" } : { outcome: "passed" };
  return recordOf(run, outcome || usual, { output, ...(tests && { tests }), ...suspicionsOf(leftovers) });
}

function nothingRan({ batch: { binary, settings }, remains }: Run, known: string): RunOutcome | undefined {
  const output = known || remains.output.read(0, OPENING_BYTES);
  const noMatch = noMatchIn(output, binary.importPath, settings.run ?? binary.asked.run);
  if (noMatch || binary.ginkgo) return noMatch ?? skipIn(output, []);
  if (remains.report.began || /PASS\r?$/m.test(remains.output.read())) return undefined;
  return { outcome: "skipped", reason: output.trim().split("\n").at(-1)?.slice(0, 500) || "TestMain ran no test." };
}

function failedRun(run: Run): RunRecord {
  const { batch, remains, reported, index } = run;
  const { binary, settings } = batch;
  const { exit, report, ended } = remains;
  const printed = textOf(run);
  const output = withEnding(printed, exit, binary.importPath, remains.millis);
  const testsBegan = report.began || /=== RUN {3}|--- FAIL: /.test(printed);
  const refusal = hookFailureOf(exit, printed) ?? (testsBegan ? undefined : refusalOf({ ...binary, exit, output }));
  if (refusal) return recordOf(run, refusal, { output });

  const stoppedByUs = reported.timedOut || ended === "timed-out";
  const failures = failuresIn(output, binary.importPath, exit, stoppedByUs);
  const watched = remains.watched.get(index);
  const stuck = watched?.kind === "leftover" ? undefined : watched;
  // The runtime finds a deadlock by itself where nothing else could run, as in a synctest bubble.
  const asleep = failures.some(({ message }) => /^(?:deadlock: )?all goroutines .*(?:asleep|blocked)/.test(message));
  const hung = stoppedByUs || failures.some(({ message }) => message.startsWith("test timed out after"));

  let detector: Detector = "exit";
  if (asleep || stuck?.kind === "deadlock") detector = "deadlock";
  else if (hung) detector = "hang";
  else if (failures.some(({ kind }) => kind === "race")) detector = "race";
  else if (!testsBegan && binary.instrumentingError === undefined) detector = "before-tests";
  else if (reported.ended && !reported.failed && /^PASS\r?$/m.test(printed)) detector = "after-tests";

  const kind = detector === "deadlock" ? "deadlock" : "hang";
  const dump = stuck ? asUsersOwn(stuck.dump, binary) : printed;
  return judged(run, detector, {
    output,
    failures:
      stuck?.kind === "deadlock"
        ? failures.map(asDeadlock)
        : detector === "after-tests"
          ? failures.map(asCheck)
          : failures,
    ...(detector === kind && { deadlock: deadlockIn({ kind, dump, uses: stuck?.uses ?? [] }, binary) }),
    ...(settings.verbose && { tests: testResultsIn(output) }),
  });
}

/** A TestMain that ends the process after its tests have passed has made a check, and has not panicked. */
function asCheck(failure: Failure): Failure {
  return failure.kind === "panic" && !failure.stack?.length ? { ...failure, kind: "assertion" } : failure;
}

function leftoversOf({ batch: { binary }, remains, index }: Run): Leftovers | undefined {
  const watched = remains.watched.get(index);
  if (watched?.kind !== "leftover") return undefined;
  return leftoversIn({ ...watched, dump: asUsersOwn(watched.dump, binary) }, binary);
}

function suspicionsOf(leftovers: Leftovers | undefined): Pick<RunRecord, "suspicions"> {
  return leftovers?.suspicions.length ? { suspicions: leftovers.suspicions } : {};
}

function leakingRun(run: Run, leftovers: Leftovers): RunRecord {
  const { batch, remains, index } = run;
  const { importPath } = batch.binary;
  const { leaks, deadlock, report, message } = leftovers;
  const exit = { code: 1, signal: null };
  const printed = textOf(run, remains.report.runs[index + 1]?.outputOffset).replace(/(?<=[^\n])$/, "\n");
  const output = withEnding(printed + report, exit, importPath, remains.millis);
  const test = remains.watched.get(index)?.test;
  return judged(run, "leak", {
    ...{ output, leaks, ...(deadlock && { deadlock }), ...suspicionsOf(leftovers) },
    failures: failuresIn(output, importPath, exit, false).map((failure) => ({ ...failure, test, message })),
    ...(batch.settings.verbose && { tests: testResultsIn(output) }),
  });
}

/** A failure counts unless the machine, or the user's `ignore`, explains it. */
function judged(run: Run, detector: Detector, facts: Partial<RunRecord> & { output: string }): RunRecord {
  const { batch, remains, plan, reported } = run;
  const spoilt = (why: "overslept" | "killed" | "ignored"): RunRecord =>
    recordOf(run, { outcome: "void", why }, { output: facts.output, tests: facts.tests });
  if (batch.settings.ignore?.test(facts.output)) return spoilt("ignored");
  // Nothing in a test sends SIGKILL to itself: this is the kernel, short of memory.
  if (remains.exit.signal === "SIGKILL" && !remains.ended) return spoilt("killed");
  // No stall, however long, makes a data race out of correct code.
  const overslept = reported.observed.stalledMillis > plan.budgetMillis + OVERRUN_MILLIS;
  if (overslept && detector !== "race") return spoilt("overslept");
  return recordOf(run, { outcome: "failed", detector }, facts);
}

/** From the run's beginning up to `end`, or to the end of the process. */
function textOf({ batch, remains: { output }, reported, index }: Run, end?: number): string {
  // With -v, a run's first line is printed before the hook learns of the run.
  const announcementBefore = (offset: number): string => /^=== RUN.*\n$/.exec(output.lineBefore(offset))?.[0] ?? "";
  const start = index === 0 ? 0 : reported.outputOffset - Buffer.byteLength(announcementBefore(reported.outputOffset));
  const stop = end === undefined ? undefined : end - Buffer.byteLength(announcementBefore(end));
  return asUsersOwn(output.read(start, stop), batch.binary);
}
