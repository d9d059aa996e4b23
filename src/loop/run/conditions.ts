import { availableParallelism } from "node:os";
import type { HarnessOptions, Schedule } from "../old/model";
import { DEFAULT_BUDGET_MILLIS, MAX_CROWD } from "../old/schedules";
import type { TestBinary } from "./build";
import type { FirstRun } from "./firstRun";

/** Longer than the 30 s that Kubernetes tests, and many after them, wait before they fail by themselves. */
const PATIENCE_MILLIS = 40_000;
/** A crowd leaves this much of the cores' time in use at most. */
const BUSY_SHARE = 0.7;

/** What is known of how a test may be run. Checks of failures narrow it. */
export class Conditions {
  workers: number;
  /** Whether more processes than `workers` may run while they mostly sleep: not if the user chose, or they collide. */
  mayCrowd: boolean;
  /** Whether one process may make several runs. */
  reuse: boolean;
  /** Set once a run has outlasted the longer limit too, so that later hangs are not waited out. */
  hangs = false;
  /** Of a plain run, without the start of its process. */
  typicalMillis: number;
  readonly budgetMillis: number;
  private readonly runTimeout: number | undefined;
  private readonly busyMillis: number;
  private readonly cap: number;
  private slowestMillis: number;

  constructor(binary: TestBinary, options: HarnessOptions, { run, busyMillis = run.millis }: FirstRun) {
    this.typicalMillis = run.millis;
    this.busyMillis = busyMillis;
    this.mayCrowd = !options.workers;
    this.workers = options.workers || availableParallelism();
    // Ginkgo refuses to run a suite twice.
    this.reuse = binary.overlay !== undefined && !binary.ginkgo;
    this.budgetMillis = options.budgetMillis ?? DEFAULT_BUDGET_MILLIS;
    this.runTimeout = options.runTimeout;
    this.cap = binary.flags.timeoutMillis ?? Number.POSITIVE_INFINITY;
    this.slowestMillis = run.millis;
  }

  /**
   * How many processes suit each worker. Most slow tests are slow because they sleep, and leave the cores idle.
   * `startMillis` is what starting a process adds to each run.
   */
  crowdWith(startMillis: number): number {
    if (!this.mayCrowd) return 1;
    const fitting = (BUSY_SHARE * (this.typicalMillis + startMillis)) / (this.busyMillis + startMillis + 1);
    return Math.max(1, Math.min(MAX_CROWD, Math.floor(fitting)));
  }

  /** After this long, a run is suspected of hanging. */
  get limitMillis(): number {
    const crowding = Math.max(1, this.workers / availableParallelism());
    const suspicious = Math.max(
      (this.hangs ? 1500 : 5000) + 10 * this.typicalMillis * crowding,
      2 * this.slowestMillis,
    );
    return this.runTimeout ?? Math.min(this.cap, suspicious);
  }

  /** After this long alone, it does hang. */
  get patienceMillis(): number {
    return this.runTimeout ?? Math.min(this.cap, this.limitMillis + PATIENCE_MILLIS);
  }

  /** Nothing is known of how long the neighbours take. */
  limitFor({ neighbours }: Schedule): number {
    return neighbours?.length ? this.patienceMillis : this.limitMillis;
  }

  noteEnded(millis: number): void {
    this.slowestMillis = Math.max(this.slowestMillis, millis);
  }
}
