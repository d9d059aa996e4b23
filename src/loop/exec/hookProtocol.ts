// The plan that the hook reads and the report that it writes. go/hook/plan.go and report.go are the other side.
import type { Choice, Effect, Observed, Plan, Point, Site, StackFrame } from "../choices/model";
import { type TraceRecord, traceOf } from "./hookTrace";

export const PROTOCOL_VERSION = 2;
/** Names the plan's file. The hook appends to `PLAN.report`, and begins no run once `PLAN.stop` exists. */
export const PLAN_VARIABLE = "FLAKELENS_PLAN";
/** The exit status of a process whose hook could not work. */
export const HOOK_FAILED = 113;

/**
 * What one process is to do. Start it with `-test.count` of the number of plans, or one more for it to linger, and
 * with standard output and error in one file.
 */
export interface ProcessPlan {
  plans: Plan[];
  /** For one test, beyond its plan's budget. May be Infinity. */
  limitMillis: number;
  /** No run begins after this long. */
  sliceMillis?: number;
  /** Under a debugger, the time for which the process is stopped does not count towards a stall. */
  debugging?: boolean;
}

export interface ReportedRun {
  /** Where its output begins in the process's. */
  outputOffset: number;
  /** When it began, since the hook was loaded. */
  beganMillis: number;
  /** False where the process ended before any test began, or in the middle of one. */
  ended: boolean;
  /** The hook cannot see whether an Example failed. */
  failed: boolean;
  /** Whether every top-level test called Skip. */
  skipped: boolean;
  timedOut: boolean;
  millis: number;
  observed: Observed;
}

export interface HookReport {
  /** Whether any test began. */
  began: boolean;
  /** Never empty: a process that reports nothing has made its first run. */
  runs: ReportedRun[];
}

type Fields = Record<string, string | number | boolean | undefined>;

/** Sites and their passes, as pairs in one list. */
type Counts = number[];

type ReportRecord = { run: number } & (
  | { type: "setup"; passes: Counts }
  | { type: "begin"; output: number; micros: number; epoch: number }
  | { type: "reached"; site: number; pass: number }
  | ({ type: "effect"; choice: number; stack?: StackFrame[] } & Omit<Effect, "stack">)
  | { type: "end"; micros: number; failed: boolean; skipped: boolean; busy?: number; passes: Counts }
  | { type: "timeout" }
  | TraceRecord
);

/** The hook takes -1 for no limit. */
const wholeMicros = (micros: number): number => (Number.isFinite(micros) ? Math.round(micros) : -1);

/** One line for the process, then one for each run, each followed by its choices and their further points. */
export function formatPlan({ plans, limitMillis, sliceMillis = Infinity, debugging }: ProcessPlan): string {
  const limits = { limit: wholeMicros(limitMillis * 1000), slice: wholeMicros(sliceMillis * 1000) };
  return [
    line("process", { version: PROTOCOL_VERSION, ...limits, debugging }),
    ...plans.flatMap(({ choices, budgetMillis, trace, countPasses }) => [
      line("run", { budget: wholeMicros(budgetMillis * 1000), trace, countPasses }),
      ...choices.flatMap(linesOfChoice),
    ]),
  ].join("\n");
}

function linesOfChoice(choice: Choice): string[] {
  const fieldsOf = ({ site, pass, stack, since }: Point): Fields => ({
    site: site.key,
    pass: pass === "every" ? 0 : pass,
    stack,
    since,
  });
  return [
    line("choice", { ...choice.settings, kind: choice.kind, micros: wholeMicros(choice.micros), ...fieldsOf(choice) }),
    ...choice.others.map((point) => line("point", fieldsOf(point))),
  ];
}

function line(type: string, fields: Fields): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return `${type} ${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

const sitesByKey = new WeakMap<Site[], Map<number, Site>>();

/** `sites` are the binary's. */
export function parseReport(text: string, plans: Plan[], sites: Site[]): HookReport {
  const byKey = sitesByKey.get(sites) ?? new Map(sites.map((site) => [site.key, site]));
  sitesByKey.set(sites, byKey);
  const count = (passes: Map<number, number>, pairs: Counts): void => {
    for (let at = 0; at < pairs.length; at += 2) {
      const site = byKey.get(pairs[at] ?? 0);
      if (site) passes.set(site.id, pairs[at + 1] ?? 0);
    }
  };

  const setupPasses = new Map<number, number>();
  const runs = [newRun(plans[0], setupPasses)];
  const beginnings: { micros: number; epoch: number }[] = [];
  const traced = new Map<number, TraceRecord[]>();
  for (const record of recordsOf(text)) {
    if (record.type === "begin" && record.run === runs.length) runs.push(newRun(plans[record.run], setupPasses));
    const run = runs[record.run];
    if (!run) continue;
    const { observed } = run;
    switch (record.type) {
      case "setup":
        count(setupPasses, record.passes);
        break;
      case "begin":
        beginnings[record.run] ??= record;
        run.outputOffset = record.output;
        run.beganMillis = record.micros / 1000;
        run.ended = false;
        break;
      case "reached":
        count(observed.passes, [record.site, record.pass]);
        break;
      case "effect": {
        const effect = observed.effects[record.choice];
        const { passes, times, micros, timedOut, outlastedTest, stack = effect?.stack } = record;
        if (effect) Object.assign(effect, { passes, times, micros, timedOut, outlastedTest, stack });
        break;
      }
      case "end":
        Object.assign(run, { ended: true, failed: record.failed, skipped: record.skipped });
        run.millis = record.micros / 1000;
        if (record.busy !== undefined) observed.busyMillis = record.busy / 1000;
        count(observed.passes, record.passes);
        break;
      case "timeout":
        run.timedOut = true;
        break;
      default:
        if (!traced.get(record.run)?.push(record)) traced.set(record.run, [record]);
    }
  }

  for (const [index, { observed }] of runs.entries()) {
    for (const [at, effect] of observed.effects.entries()) {
      const id = plans[index]?.choices[at]?.site.id ?? -1;
      effect.passes = Math.max(effect.passes, observed.passes.get(id) ?? 0);
      observed.stalledMillis += effect.micros / 1000;
    }
    if (plans[index]?.trace) observed.trace = traceOf(traced.get(index) ?? [], byKey, beginnings[index]);
  }
  return { began: beginnings.length > 0, runs };
}

/** A crash may cut the last line short. */
function recordsOf(text: string): ReportRecord[] {
  const whole = text.slice(0, Math.max(0, text.lastIndexOf("\n")));
  return JSON.parse(`[${whole.replaceAll("\n", ",")}]`);
}

/** What is known of a run whose hook reported nothing. */
export function nothingObserved(plan: Plan | undefined, setupPasses = new Map<number, number>()): Observed {
  const effects = (plan?.choices ?? []).map(
    (): Effect => ({ passes: 0, times: 0, micros: 0, timedOut: 0, outlastedTest: false, stack: [] }),
  );
  return { effects, stalledMillis: 0, passes: new Map(), setupPasses };
}

function newRun(plan: Plan | undefined, setupPasses: Map<number, number>): ReportedRun {
  const observed = nothingObserved(plan, setupPasses);
  return {
    outputOffset: 0,
    beganMillis: 0,
    ended: false,
    failed: false,
    skipped: false,
    timedOut: false,
    millis: 0,
    observed,
  };
}
