// What every command of the loop is given, and the harness that it opens with that.
import type { Report } from "./events";
import { openHarness } from "./harness";
import type { Harness, HarnessOptions, Target } from "./model";

export interface Context {
  /** Aborting stops the work, which then gives what it knows so far if it can. */
  signal: AbortSignal;
  report: Report;
  toolchain: Omit<Target, "packagePattern" | "run">;
  limits: Pick<HarnessOptions, "workers" | "runTimeout" | "ignore" | "budgetMillis">;
}

export async function withHarness<T>(
  target: Target,
  { signal, report, limits }: Context,
  options: Pick<HarnessOptions, "plain" | "extraSites">,
  work: (harness: Harness) => Promise<T>,
): Promise<T> {
  report({ type: "building", package: target.packagePattern });
  const harness = await openHarness(target, { ...limits, ...options, signal });
  try {
    return await work(harness);
  } finally {
    await harness.dispose();
  }
}

/** Waits for `work`, which may be cut short by the signal. */
export async function unlessStopped(signal: AbortSignal, work: Promise<unknown>): Promise<void> {
  try {
    await work;
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
