// How a policy asks for runs, and what it learns of them.
import type { Failure } from "../../core/model";
import type { Binary } from "../build/model";
import type { Observed, Plan } from "../choices/model";
import type { Deadlock, Leak } from "../detectors/model";
import type { Clock } from "./clock";

/** What holds for a whole process. A value: a policy that learns something makes a new one. */
export interface RunSettings {
  /** A `-run` regexp. Absent for the one among the user's flags, or else all tests. */
  run?: string;
  /** More flags for the binary, such as `-ginkgo.focus=…` or `-test.skip=…`. They override the user's. */
  flags?: string[];
  /** For each top-level test, beyond the plan's budget. A run that takes longer has hung. May be Infinity. */
  limitMillis: number;
  /** Top-level tests that run in the same process, beside those of `run`. */
  neighbours?: string[];
  shuffleSeed?: string;
  gomaxprocs?: number;
  /** Keeps every core busy with other work meanwhile. */
  contention?: boolean;
  /** The process outlasts its last run until late goroutines have gone on, as it does where other tests follow. */
  lingers?: boolean;
  /** Makes a goroutine that can never go on a failure, and lists suspicions. */
  leaks?: boolean;
  /** Runs with `-v`: each record then has `tests`, its `output` even if it passed, and a true `skipped` for subtests. */
  verbose?: boolean;
  /** Notes in which uninstrumented packages goroutines meet: see `RunRecord.dependenciesMet`. Slows the run. */
  watchDependencies?: boolean;
  /** A failing run whose output matches is `void`. */
  ignore?: { test(output: string): boolean };
}

/** One process, which makes a run for each plan in turn. It ends early at a run that does not pass. */
export interface Batch {
  binary: Binary;
  settings: RunSettings;
  /** Only the first is run where the binary cannot repeat: Ginkgo, Examples, no hook. */
  plans: Plan[];
  /** No run begins after this long. */
  sliceMillis?: number;
  /** How much of one core the process keeps busy: 1 by default, 0.25 for a test that mostly sleeps. */
  weight?: number;
  /** Runs with no other process of this binary (a fixed port), or with none at all (a quiet machine). */
  exclusive?: "binary" | "pool";
}

export interface Cancellation {
  /** Kills the process, or takes the batch out of the queue. The record holds the runs that were complete. */
  signal?: AbortSignal;
  /** Ends the process once its current run is over, so that the test cleans up. */
  finish?: AbortSignal;
  /** Time is up: the current run ends as if it had reached its limit, with a goroutine dump. */
  expire?: AbortSignal;
}

export interface BatchRecord {
  /** In the order of the plans, and perhaps fewer. Only the last can have failed. Empty only if cancelled. */
  runs: RunRecord[];
  /** From the start of the process to its end, without the wait in the queue. */
  millis: number;
  /** How much of that lay outside the runs: start, init, TestMain. */
  startMillis: number;
}

export type RunOutcome =
  | { outcome: "passed" }
  | { outcome: "failed"; detector: Detector }
  /** Every selected test or Ginkgo spec called Skip, or TestMain ran none. */
  | { outcome: "skipped"; test?: string; reason?: string }
  /** No test began, and none would next time. `error` and `hint` are for the user. */
  | {
      outcome: "never-started";
      why: "no-match" | "bad-flag" | "race-runtime" | "loader" | "hook";
      error: string;
      hint?: string;
    }
  /** It failed, but counts neither way: the machine stretched its delays or killed it, or `ignore` matched. */
  | { outcome: "void"; why: "overslept" | "killed" | "ignored" };

/**
 * What showed the failure.
 * - `exit`: the test failed, panicked or ended the process.
 * - `before-tests`, `after-tests`: init or TestMain failed, with no test begun, or with all passed.
 * - `hang`: the run reached its limit, so it may only be slow. `deadlock`: it is certain never to end.
 */
export type Detector = "exit" | "before-tests" | "after-tests" | "race" | "hang" | "deadlock" | "leak";

/** One execution of the selected tests. */
export type RunRecord = RunOutcome & {
  plan: Plan;
  /** From 0. A failure at a later place may be due to the runs before it in its process. */
  placeInProcess: number;
  /** At least one where the run failed, else none. */
  failures: Failure[];
  /** As `go test` would print it. Empty for a run that passed, unless it was verbose or traced. */
  output: string;
  millis: number;
  /** What the hook saw: the choices that were met and forced, and the trace. */
  observed: Observed;
  /** Every test and subtest that began. Only in a verbose run. */
  tests?: TestResult[];
  /** Proven by the runtime. They are also among `failures`. */
  leaks?: Leak[];
  /** Goroutines that the run began and left blocked, with no proof that they stay so. They fail nothing. */
  suspicions?: Leak[];
  /** For a `deadlock` or a `hang`: who waits for whom. */
  deadlock?: Deadlock;
  /** With `watchDependencies`: import paths for `BuildOptions.instrument`, the busiest meeting place first. */
  dependenciesMet?: string[];
};

export interface TestResult {
  name: string;
  result: "passed" | "failed" | "skipped" | "unfinished";
}

/** Runs batches. `Pool` in pool.ts is the real one. */
export interface Executor {
  readonly clock: Clock;
  /** How many batches of weight 1 run at once. Others wait their turn, first come first served. */
  readonly workers: number;
  /** The weight of the batches that run or wait. */
  readonly load: number;
  /** Rejects only where no process could be started. Cancelling is no error. */
  execute(batch: Batch, cancellation?: Cancellation): Promise<BatchRecord>;
}
