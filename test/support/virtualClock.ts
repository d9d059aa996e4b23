import type { Clock } from "../../src/loop/exec/clock";

/** Jumps to the next timer whenever nothing else is left to do, so code that only waits on it takes no time. */
export class VirtualClock implements Clock {
  private time = 0;
  private timers: { at: number; fire(): void }[] = [];
  private ticking = false;

  now = () => this.time;

  sleep(millis: number, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      if (signal?.aborted) return resolve();
      const timer = {
        at: this.time + Math.max(0, millis),
        fire: () => {
          this.timers = this.timers.filter((each) => each !== timer);
          signal?.removeEventListener("abort", timer.fire);
          resolve();
        },
      };
      signal?.addEventListener("abort", timer.fire);
      this.timers.push(timer);
      this.tick();
    });
  }

  timeout(millis: number): AbortSignal {
    const controller = new AbortController();
    void this.sleep(millis).then(() => controller.abort());
    return controller.signal;
  }

  private tick(): void {
    if (this.ticking) return;
    this.ticking = true;
    setImmediate(() => {
      this.ticking = false;
      const next = this.timers.reduce((a, b) => (b.at < a.at ? b : a), { at: Infinity, fire() {} });
      if (next.at === Infinity) return;
      this.time = next.at;
      next.fire();
      this.tick();
    });
  }
}
