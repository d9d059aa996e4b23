// The plan that the hook reads and the report that it writes. ../go/hook/plan.go and report.go give the formats.
import type { Injection, Schedule } from "../old/model";

export const PLAN_VARIABLE = "FLAKELENS_PLAN";
export const HOOK_FAILED = 113;

export interface PlannedRun {
  schedule: Schedule;
  budgetMillis: number;
  /** Reports every site that it passes, not only those outside `knownSites`. */
  profile: boolean;
}

export interface Plan {
  runs: PlannedRun[];
  /** For one test, beyond its delays. */
  limitMillis: number;
  /** No run begins after this long. */
  sliceMillis?: number;
  knownSites?: number[];
  /** Traces the first run. */
  trace?: boolean;
}

export interface TracedPass {
  site: number;
  pass: number;
  /** Since the run began. */
  micros: number;
  /** Whether the goroutine is a test's own. */
  inTest: boolean;
}

export interface ReportedRun {
  outputOffset: number;
  ended: boolean;
  failed: boolean;
  timedOut: boolean;
  millis: number;
  delayedMillis: number;
  passes: Map<number, number>;
  /** By the index of the delay. */
  delayed: number[];
  stacks: Injection["stack"][];
}

export interface Report {
  /** Passes before the first test began. */
  setup: Map<number, number>;
  trace: TracedPass[];
  /** The processor time of a traced run. */
  busyMillis?: number;
  /** Never empty: a process that reports nothing has made its first run. */
  runs: ReportedRun[];
}

const micros = (millis: number): number => Math.round(millis * 1000);

export function formatPlan(
  { runs, limitMillis, sliceMillis = 3_600_000, knownSites = [], trace = false }: Plan,
  sites: number,
): string {
  const lines = runs.map(({ schedule, budgetMillis, profile }) => {
    const delays = schedule.delays.map(
      ({ site, pass, micros }) => ` ${site.id} ${pass === "every" ? 0 : pass} ${Math.round(micros)}`,
    );
    return `${Number(profile)} ${micros(budgetMillis)}${delays.join("")}`;
  });
  return [
    `${sites} ${micros(limitMillis)} ${micros(sliceMillis)} ${Number(trace)}`,
    knownSites.join(" "),
    ...lines,
  ].join("\n");
}

export function parseReport(text: string, plan: Plan): Report {
  const report: Report = { setup: new Map(), trace: [], runs: [newRun()] };
  // A crash may cut the last line short.
  for (const line of text.split("\n").slice(0, -1)) {
    const [head = "", ...frames] = line.split("\t");
    const [kind = "", ...words] = head.split(" ");
    const numbers = words.map(Number);
    if (kind === "setup") addPasses(report.setup, numbers);
    if (kind === "trace") report.trace = parseTrace(numbers);
    if (kind === "busy") report.busyMillis = (numbers[0] ?? 0) / 1000;
    if (["setup", "trace", "busy"].includes(kind)) continue;

    const [index = 0, first = 0, second = 0, third = 0] = numbers;
    if (kind === "begin" && index > 0) report.runs.push({ ...newRun(), outputOffset: first });
    const run = report.runs[index];
    const delays = plan.runs[index]?.schedule.delays;
    if (!run || !delays) continue;

    if (kind === "begin") run.ended = false;
    if (kind === "reached") run.passes.set(first, second);
    if (kind === "spent") run.delayedMillis = first / 1000;
    if (kind === "timeout") run.timedOut = true;
    if (kind === "delay" && delays[first]) {
      run.passes.set(delays[first].site.id, second);
      run.delayed[first] = third;
      run.stacks[first] ??= parseStack(frames);
    }
    if (kind === "end") {
      Object.assign(run, { ended: true, millis: first / 1000, delayedMillis: second / 1000, failed: third === 1 });
      run.delayed = numbers.slice(4, 4 + delays.length);
      addPasses(run.passes, numbers.slice(4 + delays.length));
    }
  }
  return report;
}

function newRun(): ReportedRun {
  return {
    outputOffset: 0,
    ended: false,
    failed: false,
    timedOut: false,
    millis: 0,
    delayedMillis: 0,
    passes: new Map(),
    delayed: [],
    stacks: [],
  };
}

function addPasses(passes: Map<number, number>, pairs: number[]): void {
  for (let at = 0; at + 1 < pairs.length; at += 2) passes.set(pairs[at] ?? 0, pairs[at + 1] ?? 0);
}

function parseTrace(numbers: number[]): TracedPass[] {
  const trace: TracedPass[] = [];
  for (let at = 0; at + 3 < numbers.length; at += 4) {
    const [site = 0, pass = 0, micros = 0, inTest] = numbers.slice(at, at + 4);
    if (pass > 0) trace.push({ site, pass, micros, inTest: inTest === 1 });
  }
  return trace;
}

function parseStack(fields: string[]): Injection["stack"] {
  const stack: Injection["stack"] = [];
  for (let at = 0; at + 2 < fields.length; at += 3) {
    const [func = "", file = "", line] = fields.slice(at, at + 3);
    if (func !== "runtime.goexit") stack.push({ func, file, line: Number(line) });
  }
  return stack;
}
