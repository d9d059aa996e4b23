import { setTimeout as sleep } from "node:timers/promises";

/** Time as the loop's policies see it. A simulated executor brings its own, so that their tests take no time. */
export interface Clock {
  /** Milliseconds since some fixed moment. */
  now(): number;
  /** Resolves after `millis`, or as soon as `signal` is aborted. */
  sleep(millis: number, signal?: AbortSignal): Promise<void>;
  /** A signal that is aborted after `millis`. It keeps no process alive. */
  timeout(millis: number): AbortSignal;
}

/** A timer that is longer than this fires at once. */
const LONGEST_TIMER_MILLIS = 2 ** 31 - 1;

export const realClock: Clock = {
  now: () => performance.now(),
  sleep: (millis, signal) => sleep(asTimer(millis), undefined, { signal }).catch(() => {}),
  timeout(millis: number): AbortSignal {
    // Node 20 may collect an AbortSignal.timeout that only AbortSignal.any refers to, and it then never fires.
    const controller = new AbortController();
    setTimeout(() => controller.abort(), asTimer(millis)).unref();
    return controller.signal;
  },
};

function asTimer(millis: number): number {
  return Math.min(LONGEST_TIMER_MILLIS, Math.max(0, Math.ceil(millis)));
}
