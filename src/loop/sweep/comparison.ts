// Whether a flake that a sweep found is in the code before the change too. Only a failure seen there says yes.
import { sameFlake } from "../../core/identity/same";
import { UserError } from "../../core/userError";
import type { Binary } from "../build/model";
import { measure } from "../experiment";
import { failsLike, PLAIN, type Run, type Scenario } from "../scenario";
import { takeBaseline } from "../search/baseline";
import { Ledger } from "../search/ledger";
import { Search } from "../search/search";
import type { Shrunk } from "../shrink/shrink";
import { cleanRunsNeeded } from "../statistics";

export interface OnBase {
  binary: Binary;
  /** The finding's scenario, at the base's sites. */
  scenario: Scenario;
  /** How long the change was searched before it failed. */
  searchedMillis: number;
  seed: number;
}

/** The base is searched this many times as long as the change was, so that luck seldom blames the change. */
const SEARCH = { factor: 4, leastMillis: 3000, mostMillis: 60_000 };
const LEAST_RUNS = 5;

/** Undefined where no run of the base finished. A test that always fails now must always fail there. */
export async function failsOnBase(
  shrunk: Shrunk,
  { binary, scenario, searchedMillis, seed }: OnBase,
): Promise<boolean | undefined> {
  const { failure, broken, baseline } = shrunk;
  const { executor, signal, settings, workers, budgetMillis, runsAlone, sharesProcesses, patienceMillis } =
    baseline.harness;
  const maxMillis = Math.min(SEARCH.mostMillis, Math.max(SEARCH.leastMillis, SEARCH.factor * searchedMillis));
  const { run, flags, leaks, ignore } = settings;
  const limits = { budgetMillis, ignore, runTimeout: patienceMillis };
  const taken = await takeBaseline({ executor, binary, signal, workers, run, flags, leaks, limits }).catch(
    (error: unknown) => {
      // The base has no such test.
      if (error instanceof UserError && !signal.aborted) return undefined;
      throw error;
    },
  );
  if (taken?.outcome !== "ran") return taken?.outcome === "unfinished" ? undefined : false;

  const own = taken.baseline.harness;
  const harness = { ...own, settings, runsAlone, sharesProcesses: sharesProcesses && own.sharesProcesses };
  const isHit = (each: Run): boolean => failsLike(each, failure);
  if (broken) {
    if (!isHit(taken.baseline.first)) return false;
    const { hits, tries } = await measure(harness, PLAIN, { runs: LEAST_RUNS, isHit, alone: true, maxMillis });
    return hits === tries;
  }
  const runs = Math.max(LEAST_RUNS, cleanRunsNeeded(shrunk));
  const replayed = await measure(harness, scenario, {
    runs,
    isHit,
    settled: ({ hits }) => hits > 0,
    maxMillis,
    shareProcesses: !shrunk.control,
  });
  if (replayed.hits > 0) return true;

  const ledger = new Ledger({ wanted: (each) => sameFlake(each, failure) });
  await new Search({ ...taken.baseline, harness }, { seed, ledger }).advance({ maxMillis });
  return ledger.found ? true : signal.aborted ? undefined : false;
}
