import { setTimeout } from "node:timers/promises";

/** Repeats `check` until it stops throwing, and gives its result. At the limit, its last error is the failure. */
export async function eventually<T>(check: () => T | PromiseLike<T>, limitMs = 60_000): Promise<T> {
  for (const deadline = Date.now() + limitMs; ; await setTimeout(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
