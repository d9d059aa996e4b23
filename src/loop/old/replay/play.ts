// Runs one schedule a number of times: a replay, or a person's guess.

import { count as counted, grouped } from "../../../core/text/count";
import { UserError } from "../../../core/userError";
import { keepLog } from "../../store";
import { type Context, unlessStopped, withHarness } from "../context";
import type { ReplayResult } from "../events";
import type { Harness, Run, Schedule } from "../model";
import { budgetMillisFor, crowdFor } from "../schedules";
import type { Replay } from "./file";
import { failsAsRecorded, place, prepare, Reach, requireEverySite } from "./open";
import { lateSitesOf } from "./record";

const RUNS_AT_ONCE = 100;
const KEPT_SAMPLES = 20;

export interface Played {
  runs: number;
  failed: number;
  /** Runs that counted neither way. */
  spoiled: number;
  /** The first few that failed. */
  samples: Run[];
  last?: Run;
  reach: Reach;
}

export interface PlayOptions {
  count: number;
  signal: AbortSignal;
  budgetMillis?: number;
  crowd?: number;
  /** Called for each run that counts. */
  onRun?(run: Run, played: Played): "stop" | undefined;
}

/** Takes the schedules in turn until `count` runs have counted. A stop keeps the counts so far. */
export async function play(harness: Harness, schedules: Schedule[], options: PlayOptions): Promise<Played> {
  const { count, signal, crowd } = options;
  const budgetMillis = options.budgetMillis ?? Math.max(...schedules.map(budgetMillisFor));
  const played: Played = { runs: 0, failed: 0, spoiled: 0, samples: [], reach: new Reach() };
  let stopped = false;
  const onRun = (run: Run): "stop" | undefined => {
    if (run.outcome === "void") played.spoiled++;
    if (run.outcome === "void" || stopped) return undefined;
    played.runs++;
    played.last = run;
    played.reach.add(run);
    if (run.outcome === "failed" && ++played.failed <= KEPT_SAMPLES) played.samples.push(run);
    stopped = options.onRun?.(run, played) === "stop";
    return stopped ? "stop" : undefined;
  };
  while (played.runs < count && played.spoiled < count + played.runs && !stopped && !signal.aborted) {
    const size = Math.min(RUNS_AT_ONCE, count - played.runs);
    const batch = Array.from({ length: Math.ceil(size / schedules.length) }, () => schedules).flat();
    await unlessStopped(signal, harness.runMany(batch.slice(0, size), { budgetMillis, crowd, onRun }));
  }
  return played;
}

export async function runReplay(recorded: Replay, count: number, context: Context): Promise<ReplayResult> {
  const { signal, report } = context;
  const { target, extraSites, notes } = await prepare(recorded, context);
  return withHarness(target, context, { extraSites, plain: recorded.delays.length === 0 }, async (harness) => {
    const placed = place(recorded, harness.sites);
    requireEverySite(placed);
    let same = 0;
    let shown: Run | undefined;
    const { runs, failed, spoiled, samples, last, reach } = await play(harness, [placed.schedule], {
      count,
      signal,
      crowd: crowdFor(recorded.waitedMillis, recorded.plainMillis),
      onRun: (run, { runs, failed }) => {
        if (failsAsRecorded(run, recorded) && ++same === 1) shown = run;
        report({ type: "replaying", runs, failed, count });
        return undefined;
      },
    });
    if (runs === 0) signal.throwIfAborted();
    if (runs === 0) throw new UserError(`None of ${counted(spoiled, "run")} counted: each was ignored or spoiled.`);
    const misses = reach.misses(placed);
    if (misses.length > 0 && failed === 0) {
      throw new UserError(`${misses.join(" ")} A replay that injects nothing proves nothing.`, {
        hint: "If that is the fix, `flakelens verify` judges it with a fresh search.",
      });
    }
    shown ??= samples[0];
    const now = { ...placed.replay, hits: failed, tries: runs };
    return {
      runs,
      failed,
      same,
      packageDirectory: harness.packageDirectory,
      sites: lateSitesOf(now, placed.schedule, last ? [...samples, last] : samples),
      log: shown && (await keepLog(shown)),
      failures: shown?.failures ?? [],
      notes: [...notes, ...harness.notes, ...placed.notes, ...misses, ...missingNeighbours(recorded, harness)],
      summary: summaryOf(recorded, { runs, failed, same }),
    };
  });
}

export function missingNeighbours({ neighbours }: Replay, { tests }: Harness): string[] {
  const known = new Set([...tests.targets, ...tests.neighbours]);
  return neighbours.filter((name) => !known.has(name)).map((name) => `The test ${name}, which ran beside it, is gone.`);
}

function summaryOf(
  { hits, tries }: Replay,
  { runs, failed, same }: Pick<ReplayResult, "runs" | "failed" | "same">,
): string {
  const otherwise = failed === same ? "" : `, ${grouped(failed - same)} of them in another way`;
  const before = `${grouped(hits)} of ${grouped(tries)} when it was recorded`;
  return `Failed ${grouped(failed)} of ${counted(runs, "run")}${otherwise} (${before}).`;
}
