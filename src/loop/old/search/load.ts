import { availableParallelism, loadavg } from "node:os";

const TICK_MILLIS = 25;
const STALL_MILLIS = 60;

/** Notices when the machine is too busy for a test's own deadlines to mean anything. */
export class LoadWatch {
  private lastTick = performance.now();
  private lastStall = Number.NEGATIVE_INFINITY;
  private readonly timer = setInterval(() => {
    if (performance.now() - this.lastTick > TICK_MILLIS + STALL_MILLIS) this.noteStall();
    this.lastTick = performance.now();
  }, TICK_MILLIS);

  noteStall(): void {
    this.lastStall = performance.now();
  }

  /** `since` is on the clock of `performance.now()`. */
  overloadedSince(since: number): boolean {
    return this.lastStall >= since || (loadavg()[0] ?? 0) > 2 * availableParallelism();
  }

  dispose(): void {
    clearInterval(this.timer);
  }
}
