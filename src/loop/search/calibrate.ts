import type { Baseline } from "./baseline";
import { Ledger } from "./ledger";
import { Search } from "./search";

const QUICK_MILLIS = 200;

/**
 * Makes a few plain runs side by side, to learn whether two copies of the test collide, as on a fixed port. Such a
 * failure must not be blamed on a scenario. A search learns this as it goes.
 */
export async function calibrate(
  baseline: Baseline,
  maxMillis?: number,
): Promise<{ baseline: Baseline; ledger: Ledger }> {
  const ledger = new Ledger();
  const { workers, oversubscribes, timing } = baseline.harness;
  if (baseline.first.outcome !== "passed" || (workers === 1 && !oversubscribes)) return { baseline, ledger };
  const search = new Search(baseline, { seed: 0, plain: true, conditions: {}, skipFirstRun: true, ledger });
  await search.advance({ maxRuns: timing.runMillis < QUICK_MILLIS ? 8 : 2, workers: Math.max(2, workers), maxMillis });
  return { baseline: { ...search.baseline, harness: { ...search.baseline.harness, workers } }, ledger };
}
