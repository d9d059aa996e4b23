// A change may only have moved the window, so the test is searched anew.
import { basename } from "node:path";
import { failsAsRecorded } from "../replay/place";
import type { VerifyStep } from "../results";
import { Ledger } from "../search/ledger";
import { Search, type SearchOptions, type Slice } from "../search/search";
import { shrink } from "../shrink/shrink";
import type { Objection, Verification } from "./model";

const SEARCH_MILLIS = 6000;
const RUN_LENGTHS_OF_SEARCH = 12;
const SHRINKING_MILLIS = 3000;

export async function searchAfresh(verification: Verification, step: VerifyStep): Promise<Objection | undefined> {
  const { replay, codeChanged, onStep } = verification;
  const { binary, timing } = verification.baseline.harness;
  const { maxMillis = Math.max(SEARCH_MILLIS, RUN_LENGTHS_OF_SEARCH * timing.runMillis) } = verification;
  const focus = binary.sites.filter((site) =>
    replay.choices.some(
      (choice) => site.package === choice.package && (site.func === choice.func || basename(site.file) === choice.file),
    ),
  );
  const { baseline, traces, ledger } = await searchInto(verification, step, { focus }, { maxMillis });
  if (!ledger.found) return undefined;

  const { sighting } = ledger.found;
  const plainRuns = ledger.counts.plain.runs;
  const shrunk = await shrink(sighting, { baseline, traces, plainRuns, maxMillis: SHRINKING_MILLIS, onStep });
  const before = sum(replay.choices.map(({ leastMicros, micros }) => leastMicros ?? micros));
  const takesLonger = before > 0 && sum(shrunk.leastMicros) > 2 * before && failsAsRecorded(sighting.run, replay);
  const verdict = codeChanged && (takesLonger || shrunk.limit) ? "narrowed" : "still-fails";
  const forced = shrunk.control && shrunk;
  return { verdict, step, forced, run: forced?.samples[0] ?? sighting.run };
}

/** Searches until a failure counts against the change, and adds the runs to the step. */
export async function searchInto(
  { baseline, evidence, seed, budgetMillis }: Verification,
  step: VerifyStep,
  options: Partial<SearchOptions>,
  slice: Slice,
): Promise<Search> {
  const ledger = new Ledger({ wanted: (failure, run) => !evidence.asideOf(failure, run) });
  const harness = { ...baseline.harness, budgetMillis: Math.min(budgetMillis, baseline.harness.budgetMillis) };
  const onProgress = ({ runs }: { runs: number }): void => evidence.show({ ...step, runs: step.runs + runs });
  const search = new Search({ ...baseline, harness }, { ...options, ledger, seed, skipFirstRun: true, onProgress });
  await search.advance(slice);
  const { counts, sightings, passed, doubts } = ledger;
  const hiding = sightings.filter(({ wanted, run }) => !wanted && !evidence.isClean(run));
  step.runs += Math.max(passed + counts.failed, counts.runs - sum(hiding.map(({ count }) => count)));
  step.failed += counts.failed;
  for (const { failure, run, count } of sightings) evidence.noteAside(failure, run, count);
  evidence.doubts.push(...doubts);
  return search;
}

function sum(numbers: (number | undefined)[] = []): number {
  return numbers.reduce((total: number, each) => total + (each ?? 0), 0);
}
