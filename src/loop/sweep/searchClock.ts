import type { Clock } from "../exec/clock";

/** The time that counts against `--max-time`. It slows down by the share of workers that build or shrink. */
export class SearchClock {
  private counted = 0;
  private since: number;
  private readonly busy = { searching: 0, besides: 0 };

  constructor(
    private readonly clock: Clock,
    private readonly workers: number,
    readonly maxMillis: number,
  ) {
    this.since = clock.now();
  }

  get millis(): number {
    const { searching, besides } = this.busy;
    const rate = searching > 0 ? Math.max(searching, this.workers - besides) / this.workers : 0;
    return this.counted + Math.min(1, rate) * (this.clock.now() - this.since);
  }

  get leftMillis(): number {
    return Math.max(0, this.maxMillis - this.millis);
  }

  async during<T>(kind: "searching" | "besides", work: () => Promise<T>): Promise<T> {
    this.change(kind, 1);
    try {
      return await work();
    } finally {
      this.change(kind, -1);
    }
  }

  private change(kind: "searching" | "besides", by: number): void {
    this.counted = this.millis;
    this.since = this.clock.now();
    this.busy[kind] += by;
  }
}
