// Turns what a test process left behind into runs.
import { analyse } from "../../core/failures/reader";
import type { Failure } from "../../core/model";
import type { OutputFile } from "../exec/outputFile";
import { describeExit, type Exit } from "../exec/process";
import type { HarnessOptions, Run } from "../old/model";
import type { TestBinary } from "./build";
import type { Plan, PlannedRun, Report, ReportedRun } from "./hookProtocol";

// Ginkgo's status for a passing suite with a focused spec in its source.
const GINKGO_FOCUSED = 197;
/** Delays that took this much more than their budget were stretched by the machine's load. */
const OVERRUN_MILLIS = 150;

export interface Remains {
  exit: Exit;
  report: Report;
  output: OutputFile;
  millis: number;
  /** How much of `millis` a process usually takes outside its tests. */
  startMillis: number;
  /** Why the loop ended the process, if it did. */
  ended?: "stopped" | "timed-out";
}

export interface Batch extends Pick<Report, "setup" | "trace" | "busyMillis"> {
  /** Only the last can be other than `passed`. A process that was stopped gives those that it completed. */
  runs: Run[];
  millis: number;
  /** Set where every test passed and the process failed afterwards, as with a leak check in TestMain. */
  failedAfterTests: boolean;
}

export function readBatch(binary: TestBinary, plan: Plan, remains: Remains, ignore: HarnessOptions["ignore"]): Batch {
  const { exit, report, output, millis, ended } = remains;
  const { setup, trace, busyMillis } = report;
  const batch: Batch = { runs: [], setup, trace, busyMillis, millis, failedAfterTests: false };
  const passed = exit.code === 0 || (binary.ginkgo && exit.code === GINKGO_FOCUSED);
  const failing = passed || ended === "stopped" ? undefined : failingIndex(report.runs, output);

  let unaccounted = millis - remains.startMillis;
  for (const [index, reported] of report.runs.entries()) {
    const planned = plan.runs[index];
    if (!planned || (ended === "stopped" && (!reported.ended || reported.failed))) break;
    const run = passedRun(planned, reported, unaccounted);
    unaccounted -= run.millis;
    batch.runs.push(run);
    if (index !== failing) continue;

    run.output = outputOf(binary, reported.outputOffset, remains);
    run.failures = failuresIn(run.output, binary, remains);
    if (reported.timedOut || ended === "timed-out" || (!binary.overlay && run.failures[0]?.kind === "timeout")) {
      run.timedOut = true;
    }
    const overslept = run.delayedMillis > planned.budgetMillis + OVERRUN_MILLIS;
    // Nothing in a test sends SIGKILL to itself: this is the kernel, short of memory.
    const killed = exit.signal === "SIGKILL" && !ended;
    run.outcome = overslept || killed || ignore?.test(run.output) ? "void" : "failed";
    if (run.outcome === "void") run.failures = [];
    batch.failedAfterTests = reported.ended && !reported.failed && /^PASS$/m.test(run.output);
    break;
  }
  return batch;
}

/** A race can be reported just after its test has ended, when the hook has already begun the next run. */
function failingIndex(runs: ReportedRun[], output: OutputFile): number {
  const flagged = runs.findIndex((run) => run.failed);
  const sign =
    output.find("WARNING: DATA RACE") ?? (flagged < 0 && runs.at(-1)?.ended ? output.find("--- FAIL") : undefined);
  const printed = sign === undefined ? -1 : runs.findLastIndex((run) => run.outputOffset <= sign);
  return Math.min(...[flagged, printed, runs.length - 1].filter((index) => index >= 0));
}

function passedRun({ schedule, budgetMillis }: PlannedRun, reported: ReportedRun, millisIfUnended: number): Run {
  const injections = schedule.delays.map(({ site }, index) => ({
    site,
    passes: reported.passes.get(site.id) ?? 0,
    delayed: reported.delayed[index] ?? 0,
    stack: reported.stacks[index] ?? [],
  }));
  const { passes, ended } = reported;
  // A run that crashed has told only of the delays that it began.
  const begun = schedule.delays.reduce(
    (sum, { micros }, index) => sum + (micros / 1000) * (reported.delayed[index] ?? 0),
    0,
  );
  const delayedMillis = Math.max(reported.delayedMillis, ended ? 0 : Math.min(begun, budgetMillis));
  const millis = ended ? reported.millis : Math.max(0, millisIfUnended);
  return {
    outcome: "passed",
    schedule,
    injections,
    failures: [],
    output: "",
    millis,
    passes,
    delayedMillis,
    budgetMillis,
  };
}

/** The run's output as `go test` would print it. */
function outputOf(binary: TestBinary, offset: number, { output, exit, millis }: Remains): string {
  // With -v, the run's first line is printed before the hook learns of the run.
  const announcement = offset > 0 ? output.lineBefore(offset) : "";
  let text = (announcement.startsWith("=== RUN") ? announcement : "") + output.read(offset);
  for (const { copy, original } of binary.overlay?.moduleCopies ?? []) {
    text = text.replaceAll(`${copy.replaceAll("\\", "/")}/`, () => `${original.replaceAll("\\", "/")}/`);
  }
  const ending = `${describeExit(exit)}\nFAIL\t${binary.graph.tested.ImportPath}\t${(millis / 1000).toFixed(3)}s\n`;
  return text === "" || text.endsWith("\n") ? text + ending : `${text}\n${ending}`;
}

/** A process can fail in words that no reader knows, as through log.Fatal. Its last words are then the message. */
function failuresIn(text: string, binary: TestBinary, { exit, ended }: Remains): Failure[] {
  const { failures } = analyse(text);
  if (failures.length > 0) return failures;
  const lines = text.trimEnd().split("\n").slice(0, -2);
  const logLine = Math.max(1, lines.findLastIndex((line) => !/^(FAIL|PASS|\s*)$/.test(line)) + 1);
  const timedOut = ended === "timed-out";
  const lastWords = lines[logLine - 1]?.slice(0, 500);
  return [
    {
      kind: timedOut ? "timeout" : "panic",
      logLine,
      span: { start: 1, end: lines.length + 1 },
      package: binary.graph.tested.ImportPath,
      message: timedOut
        ? "the test process did not end"
        : [lastWords, `(${describeExit(exit)})`].filter(Boolean).join(" "),
      messages: [],
      before: [],
      endedRun: true,
    },
  ];
}
