// The only code that repeats runs. `experiment` counts how often some scenarios fail; `runProcesses` is the engine
// beneath it, for a policy that chooses each process from what the last ones showed.
import { UserError } from "../core/userError";
import { waitMicrosOf } from "./choices/kinds";
import type { Plan } from "./choices/model";
import type { Batch, BatchRecord } from "./exec/model";
import { type Harness, roomFor, weightOf } from "./harness";
import { budgetFor, conditionsOf, type Run, type Scenario } from "./scenario";
import { chanceOfLead, type Tally } from "./statistics";

/** One scenario's share of an experiment. Skipped and void runs are no tries. */
export interface Arm extends Tally {
  scenario: Scenario;
  /** The tries that failed in any way, hits included. */
  failed: number;
  skipped: number;
  voided: number;
  /** The first few runs of each sort. `others` failed, and are no hits. */
  samples: { hits: Run[]; passes: Run[]; others: Run[] };
}

export interface Design extends Pick<Plan, "trace" | "countPasses">, ProcessOptions {
  /** Each is an arm. They take turns, so that a change in the machine's load strikes all alike. */
  scenarios: Scenario[];
  /** The most tries of each arm. May be Infinity. */
  runs: number;
  /** By default, any failure is a hit. */
  isHit?(run: Run): boolean;
  /** Whether an arm needs no more runs. */
  settled?(arm: Arm): boolean;
  /** Whether the whole experiment needs no more. */
  enough?(arms: Arm[]): boolean;
  maxMillis?: number;
  /** Lets a process make several runs, where the test allows it. Far faster, and less like `go test -count=1`. */
  shareProcesses?: boolean;
  /** By default, enough for every stall. */
  budgetMillis?: number;
  /** How much longer than a plain run a run is expected to take, where that is more than its stalls. */
  waitMillis?: number;
  onRun?(run: Run, arm: Arm): void;
}

interface ProcessOptions {
  /** In place of the harness's. */
  limitMillis?: number;
  verbose?: boolean;
  watchDependencies?: boolean;
  /** Runs with no other process of the binary. */
  alone?: boolean;
}

export interface PlannedRun extends Omit<Plan, "choices"> {
  scenario: Scenario;
}

/** One process. It has the conditions of its first run. */
export interface Job extends ProcessOptions {
  runs: PlannedRun[];
  sliceMillis?: number;
  /** How much of a core it keeps busy. */
  weight: number;
}

export interface JobResult extends Omit<BatchRecord, "runs"> {
  runs: Run[];
  /** A few of the jobs that ran at the same time. */
  beside: Job[];
  /** The run that was going on when time was up. It is not among `runs`. */
  expired?: Run;
}

export interface JobSource<J extends Job> {
  /** Undefined where there is nothing to start until another job has ended. */
  next(): J | undefined;
  done(job: J, result: JobResult): void;
  /** Once it is, the processes end after their current runs. */
  isOver(): boolean;
  /** Called a few times a second. */
  onTick?(): void;
}

const TICK_MILLIS = 200;
const KEPT_SAMPLES = 10;
const MOST_REMEMBERED_BESIDE = 3;
const MOST_RUNS_IN_PROCESS = 5000;
const SHARED_PROCESS_MILLIS = 150;
/** An arm gives up once this many more runs were void or skipped than counted. */
const MOST_WASTED_RUNS = 12;

/** Gives an arm for each scenario, in their order. When it is stopped or out of time, it gives the counts so far. */
export async function experiment(harness: Harness, design: Design): Promise<Arm[]> {
  const { isHit = (run) => run.outcome === "failed", settled, enough, trace, countPasses } = design;
  const arms = design.scenarios.map(newArm);
  const promised = new Map(arms.map((arm) => [arm, 0]));
  const ordered = (arm: Arm): number => arm.tries + (promised.get(arm) ?? 0);
  const isOpen = (arm: Arm): boolean =>
    ordered(arm) < design.runs && arm.skipped + arm.voided < arm.tries + MOST_WASTED_RUNS && !settled?.(arm);
  const shares = design.shareProcesses && harness.sharesProcesses;
  const { runMillis, startMillis } = harness.timing;
  let turn = 0;

  const takeTurn = (first: Arm | undefined): Arm | undefined => {
    for (let step = 0; step < arms.length; step++) {
      const arm = arms[(turn + step) % arms.length];
      if (!arm || !isOpen(arm)) continue;
      if (first && arm !== first && !haveOneProcess(first.scenario, arm.scenario)) return undefined;
      turn = (turn + step + 1) % arms.length;
      promised.set(arm, (promised.get(arm) ?? 0) + 1);
      return arm;
    }
    return undefined;
  };

  const next = (): (Job & { arms: Arm[] }) | undefined => {
    const chosen: Arm[] = [];
    let waitMillis = 0;
    const wantedMillis = Math.max(SHARED_PROCESS_MILLIS, 4 * startMillis);
    for (let arm = takeTurn(undefined); arm; arm = takeTurn(chosen[0])) {
      chosen.push(arm);
      waitMillis += Math.max(design.waitMillis ?? 0, waitMicrosOf(arm.scenario.choices) / 1000);
      const isFull = chosen.length * runMillis + waitMillis >= wantedMillis || chosen.length >= MOST_RUNS_IN_PROCESS;
      if (!shares || isFull || !haveOneProcess(arm.scenario, arm.scenario)) break;
    }
    if (chosen.length === 0) return undefined;
    const { limitMillis, verbose, watchDependencies, alone } = design;
    const runs = chosen.map(({ scenario }) => ({
      ...{ scenario, trace, countPasses },
      budgetMillis: design.budgetMillis ?? budgetFor(scenario),
    }));
    const weight = weightOf(harness, runs.length, waitMillis);
    return { arms: chosen, runs, weight, limitMillis, verbose, watchDependencies, alone };
  };

  const done = (job: Job & { arms: Arm[] }, { runs }: JobResult): void => {
    for (const [index, arm] of job.arms.entries()) {
      promised.set(arm, (promised.get(arm) ?? 0) - 1);
      const run = runs[index];
      if (!run) continue;
      count(run, arm, isHit);
      design.onRun?.(run, arm);
    }
  };

  await runProcesses(harness, { next, done, isOver: () => enough?.(arms) ?? false }, design.maxMillis);
  return arms;
}

/** An experiment with one arm. */
export async function measure(harness: Harness, scenario: Scenario, design: Omit<Design, "scenarios">): Promise<Arm> {
  const [arm = newArm(scenario)] = await experiment(harness, { ...design, scenarios: [scenario] });
  return arm;
}

export interface Comparison {
  treated: Arm;
  control: Arm;
  /** Whether the scenario hits clearly more often than its control. */
  clear: boolean;
}

/** The chance of calling a scenario clearly worse than a control that fails just as often. */
export const FALSE_LEAD_RATE = 0.01;
const LOOKS = 4;
/** Against a scenario that always fails, this many passes of the control are clear. */
const FIRST_CONTROL_RUNS = 6;

/** Fresh runs of a scenario and of its control. Where `runs` of each leave it unclear, it goes on with more. */
export async function compare(
  harness: Harness,
  [scenario, controlScenario]: [Scenario, Scenario],
  design: Omit<Design, "scenarios" | "settled" | "enough">,
): Promise<Comparison> {
  const { clock } = harness.executor;
  const end = clock.now() + (design.maxMillis ?? Number.POSITIVE_INFINITY);
  const [treated, control] = [newArm(scenario), newArm(controlScenario)];
  // Each look is a further chance to be wrong, so they share the rate.
  const isClear = (): boolean => chanceOfLead(treated, control) < FALSE_LEAD_RATE / LOOKS;
  for (let look = 0; look < LOOKS && clock.now() < end && !harness.signal.aborted; look++) {
    const wanted = design.runs * 2 ** Math.max(0, look - 1);
    const wantedOfControl = look === 0 ? Math.min(wanted, FIRST_CONTROL_RUNS) : wanted;
    const more = [wanted - treated.tries, wantedOfControl - control.tries];
    const parts = [treated, control].map(async (arm, at) => {
      const waitMillis = arm === control && control.hits === 0 ? 0 : design.waitMillis;
      const options = { ...design, waitMillis, runs: more[at] ?? 0, maxMillis: end - clock.now() };
      addTo(arm, await measure(harness, arm.scenario, options));
    });
    await Promise.all(parts);
    const isHopeless = treated.hits === 0 || (look > 0 && chanceOfLead(treated, control) > 0.5);
    if (isClear() || isHopeless) break;
  }
  return { treated, control, clear: isClear() };
}

/**
 * Keeps the harness's workers busy with the source's jobs, until it is over or has no more. After `maxMillis`, the
 * current runs get a moment to end by themselves, and so clean up, before they are ended with a goroutine dump.
 */
export async function runProcesses<J extends Job>(
  harness: Harness,
  source: JobSource<J>,
  maxMillis = Number.POSITIVE_INFINITY,
): Promise<void> {
  const { clock } = harness.executor;
  const end = clock.now() + maxMillis;
  const expiry = end + graceMillis(harness);
  const running = new Map<J, { beside: Job[]; finish: AbortController; expire: AbortController }>();
  const errors: unknown[] = [];
  let wake = new AbortController();
  let over = false;

  const start = (job: J): void => {
    const beside = [...running.keys()].slice(-MOST_REMEMBERED_BESIDE);
    for (const other of running.values()) if (other.beside.length < MOST_REMEMBERED_BESIDE) other.beside.push(job);
    const [finish, expire] = [new AbortController(), new AbortController()];
    running.set(job, { beside, finish, expire });
    harness.executor
      .execute(batchOf(harness, job), { signal: harness.signal, finish: finish.signal, expire: expire.signal })
      .then((record) => source.done(job, { ...resultOf(job, record, expire.signal.aborted), beside }))
      .catch((error: unknown) => errors.push(error))
      .finally(() => {
        running.delete(job);
        wake.abort();
      });
  };
  const hasRoom = (): boolean => {
    const jobs = [...running.keys()];
    if (harness.runsAlone || jobs.some(({ alone }) => alone)) return jobs.length === 0;
    return jobs.reduce((sum, { weight }) => sum + roomFor(harness, weight), 0) < harness.workers - 0.1;
  };

  for (let nextTick = clock.now() + TICK_MILLIS; ; ) {
    over ||= harness.signal.aborted || errors.length > 0 || clock.now() >= end || source.isOver();
    while (!over && hasRoom()) {
      const job = source.next();
      if (!job) break;
      start(job);
    }
    if (running.size === 0) break;
    for (const { finish, expire } of running.values()) {
      if (over) finish.abort();
      if (clock.now() >= expiry) expire.abort();
    }
    if (clock.now() >= nextTick) {
      nextTick = clock.now() + TICK_MILLIS;
      source.onTick?.();
    }
    wake = new AbortController();
    const moments = [nextTick, end, expiry].filter((moment) => moment > clock.now());
    await clock.sleep(Math.min(...moments) - clock.now(), wake.signal);
  }
  if (errors.length > 0) throw errors[0];
}

function graceMillis({ timing, budgetMillis }: Harness): number {
  return 1000 + budgetMillis + Math.min(timing.startMillis + 2 * timing.runMillis, 10_000);
}

function batchOf({ binary, settings, runsAlone }: Harness, job: Job): Batch {
  const { runs, sliceMillis, weight, verbose, watchDependencies, alone, limitMillis = settings.limitMillis } = job;
  return {
    binary,
    settings: { ...settings, ...conditionsOf(runs[0]?.scenario ?? {}), limitMillis, verbose, watchDependencies },
    plans: runs.map(({ scenario, ...plan }) => ({ ...plan, choices: scenario.choices })),
    sliceMillis,
    weight,
    exclusive: alone || runsAlone ? "binary" : undefined,
  };
}

function resultOf(job: Job, record: BatchRecord, wasExpired: boolean): Omit<JobResult, "beside"> {
  const runs = record.runs.flatMap((run, index): Run[] => {
    if (run.outcome === "never-started") throw new UserError(run.error, { hint: run.hint });
    const scenario = job.runs[index]?.scenario;
    return scenario ? [Object.assign(run, { scenario })] : [];
  });
  const last = runs.at(-1);
  const cutShort = wasExpired && last?.outcome === "failed" && last.detector === "hang";
  return { ...record, expired: cutShort ? runs.pop() : undefined, runs };
}

/** State that another test leaves, and a process that lingers, take a process for each run. */
function haveOneProcess(a: Scenario, b: Scenario): boolean {
  if ([a, b].some(({ neighbours, lingers }) => neighbours?.length || lingers)) return false;
  return a.gomaxprocs === b.gomaxprocs && a.shuffleSeed === b.shuffleSeed && !a.contention === !b.contention;
}

export function newArm(scenario: Scenario): Arm {
  return {
    scenario,
    hits: 0,
    tries: 0,
    failed: 0,
    skipped: 0,
    voided: 0,
    samples: { hits: [], passes: [], others: [] },
  };
}

export function addTo(arm: Arm, more: Arm): void {
  for (const field of ["hits", "tries", "failed", "skipped", "voided"] as const) arm[field] += more[field];
  for (const sort of ["hits", "passes", "others"] as const) {
    arm.samples[sort] = [...arm.samples[sort], ...more.samples[sort]].slice(0, KEPT_SAMPLES);
  }
}

function count(run: Run, arm: Arm, isHit: (run: Run) => boolean): void {
  if (run.outcome === "skipped") arm.skipped++;
  if (run.outcome === "void") arm.voided++;
  if (run.outcome !== "passed" && run.outcome !== "failed") return;
  const hit = isHit(run);
  arm.tries++;
  if (hit) arm.hits++;
  if (run.outcome === "failed") arm.failed++;
  const samples = arm.samples[hit ? "hits" : run.outcome === "failed" ? "others" : "passes"];
  if (samples.length < KEPT_SAMPLES) samples.push(run);
}
