import type { Binary } from "./build/model";
import type { Executor, RunSettings } from "./exec/model";
import { mostProcessesOf } from "./exec/queue";

/** A built test, and what is known of how it may be run. A value: a policy that learns something makes a new one. */
export interface Harness {
  executor: Executor;
  binary: Binary;
  /** Aborting ends every process. An experiment then returns what it has. */
  signal: AbortSignal;
  /** Its `limitMillis` is when a run is suspected of hanging. */
  settings: RunSettings;
  /** After this long, it does hang. */
  patienceMillis: number;
  /** The most that the choices of one run of a search may stall. */
  budgetMillis: number;
  /** How many of the executor's workers it may keep busy. */
  workers: number;
  /** Whether a worker may take several processes that mostly sleep. */
  oversubscribes: boolean;
  /** Whether one process may make several runs. */
  sharesProcesses: boolean;
  /** Set once copies of the test are known to collide. */
  runsAlone: boolean;
  timing: Timing;
}

export interface Timing {
  /** Of a plain run. */
  runMillis: number;
  /** The processor time of one. */
  busyMillis: number;
  /** What a process takes beyond its runs: start, init, TestMain. */
  startMillis: number;
}

/** What the user chose. */
export interface Limits {
  workers?: number;
  /** For one run. By default it follows from how long the test takes. */
  runTimeout?: number;
  /** A failing run whose output matches does not count. */
  ignore?: RunSettings["ignore"];
  budgetMillis?: number;
}

/** Processes that sleep leave this much room on a core, so that one that wakes need not queue. */
const HEADROOM = 1.5;

/** How much of a core a process keeps busy that makes `runs` runs, and waits for `waitMillis` beyond a plain run's. */
export function weightOf({ oversubscribes, timing }: Harness, runs: number, waitMillis: number): number {
  if (!oversubscribes) return 1;
  const busy = timing.startMillis + runs * timing.busyMillis + 1;
  const whole = timing.startMillis + runs * timing.runMillis + waitMillis;
  return Math.min(1, (HEADROOM * busy) / whole);
}

/** How much of a worker such a process takes: even one that only sleeps needs memory. */
export function roomFor({ executor: { workers } }: Harness, weight: number): number {
  return Math.max(weight, workers / mostProcessesOf(workers));
}

/** How much of an experiment's time one run in a fresh process takes, with others running beside it. */
export function costOfFreshRun(harness: Harness, waitMillis: number): number {
  const { timing, runsAlone, workers } = harness;
  const millis = timing.startMillis + timing.runMillis + waitMillis;
  return runsAlone ? millis : (millis * roomFor(harness, weightOf(harness, 1, waitMillis))) / workers;
}
