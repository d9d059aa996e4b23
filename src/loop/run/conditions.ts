import { availableParallelism } from "node:os";
import type { TestBinary } from "../build/build";
import type { HarnessOptions, Schedule } from "../model";

export const DEFAULT_BUDGET_MILLIS = 100;
/** Longer than the 30 s that Kubernetes tests, and many after them, wait before they fail by themselves. */
const PATIENCE_MILLIS = 40_000;

/** What is known of how a test may be run. Checks of failures narrow it. */
export class Conditions {
  workers: number;
  /** Whether more processes than `workers` may run while they mostly sleep: not if the user chose, or they collide. */
  mayCrowd: boolean;
  /** Whether one process may make several runs. */
  reuse: boolean;
  /** Set once a run has outlasted the longer limit too, so that later hangs are not waited out. */
  hangs = false;
  readonly budgetMillis: number;
  private readonly runTimeout: number | undefined;
  private readonly cap: number;
  private slowestMillis: number;

  constructor(
    binary: TestBinary,
    options: HarnessOptions,
    /** Of a plain run, without the start of its process. */
    public typicalMillis: number,
  ) {
    this.mayCrowd = !options.workers;
    this.workers = options.workers || availableParallelism();
    // Ginkgo refuses to run a suite twice.
    this.reuse = binary.overlay !== undefined && !binary.ginkgo;
    this.budgetMillis = options.budgetMillis ?? DEFAULT_BUDGET_MILLIS;
    this.runTimeout = options.runTimeout;
    this.cap = binary.flags.timeoutMillis ?? Number.POSITIVE_INFINITY;
    this.slowestMillis = typicalMillis;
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
