// Shrinking begins by dropping all other tests and subtests. One alone runs faster, and passes its sites in the same
// order each time, which parallel tests do not.
import { sameFlake } from "../../core/identity/same";
import { runPatternOf } from "../../core/reproduce";
import { UserError } from "../../core/userError";
import { type Baseline, takeBaseline } from "../search/baseline";
import { Ledger, type Sighting } from "../search/ledger";
import { Search, type SearchOptions } from "../search/search";

const LEAST_MILLIS = 2500;
const MOST_MILLIS = 20_000;
const RUNS_ALLOWED = 60;

/**
 * The same failure from a search of its own test or subtest alone, if others ran with it and it comes without them.
 * `searchedMillis` is how long it took to find among them.
 */
export async function isolate(
  sighting: Sighting,
  { harness, first }: Baseline,
  searchedMillis: number,
  options: Pick<SearchOptions, "seed" | "onProgress">,
): Promise<{ sighting: Sighting; search: Search } | undefined> {
  const { failure, scenario } = sighting;
  const { test, framework } = failure;
  const names = (first.tests ?? []).map(({ name }) => name);
  const run = runPatternOf(failure);
  if (!test || !run || framework || scenario.neighbours?.length) return undefined;
  if (names.every((name) => `${name}/`.startsWith(`${test}/`) || test.startsWith(`${name}/`))) return undefined;

  const { executor, binary, signal, settings } = harness;
  const request = { executor, binary, signal, run, flags: settings.flags, leaks: settings.leaks };
  const limits = { runTimeout: settings.limitMillis, ignore: settings.ignore };
  const taken = await takeBaseline({ ...request, limits }).catch((error: unknown) => {
    // A subtest's name may be made anew in each run, and then matches nothing.
    if (error instanceof UserError || signal.aborted) return undefined;
    throw error;
  });
  if (taken?.outcome !== "ran") return undefined;

  const { timing } = taken.baseline.harness;
  const alone = { ...taken.baseline, harness: { ...harness, timing, settings: { ...settings, run } } };
  const ledger = new Ledger({ wanted: (each) => sameFlake(each, failure) });
  const search = new Search(alone, { ...options, ledger, focus: scenario.choices.map(({ site }) => site) });
  const allowed = Math.max(LEAST_MILLIS, searchedMillis, (RUNS_ALLOWED * (timing.runMillis + timing.startMillis)) / 4);
  await search.advance({ maxMillis: Math.min(MOST_MILLIS, allowed) });
  return ledger.found && { sighting: ledger.found.sighting, search };
}
