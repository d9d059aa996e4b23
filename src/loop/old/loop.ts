// Searches for a failure, shrinks it and keeps its replay.
import type { Failure } from "../../core/model";
import { UserError } from "../../core/userError";
import { rateOf } from "../rates";
import { keepLog, keepReplay } from "../store";
import { type Context, withHarness } from "./context";
import type { FailureRate, LoopResult } from "./events";
import type { Harness, Run, SearchOptions, SearchResult, Target } from "./model";
import { lateSitesOf, type Measured, recordReplay, summarise } from "./replay/record";
import { DEFAULT_BUDGET_MILLIS, sameFailure } from "./schedules";
import { shrink } from "./shrink/shrink";

export interface LoopOptions extends Pick<SearchOptions, "maxMillis" | "maxRuns" | "seed" | "shard" | "shuffleSeed"> {
  plain: boolean;
  /** Runs on after failures, and counts them. */
  rate: boolean;
  shrink: boolean;
  hunted?: Failure;
  /** Where the replay goes, in place of the cache. */
  save?: string;
}

export function loop(target: Target, options: LoopOptions, context: Context): Promise<LoopResult> {
  const { signal, report } = context;
  return withHarness(target, context, { plain: options.plain }, async (harness) => {
    for (const text of harness.notes) report({ type: "note", text });
    const { searched, rates } = await search(harness, options, context);
    const { runs, failed, seconds, seed } = searched;
    if (runs === 0) {
      signal.throwIfAborted();
      throw new UserError("No run counted, so nothing is known.", { hint: searched.notes.join(" ") });
    }
    const counts = { runs, failed, plain: { failed: searched.plainFailed, runs: searched.plainRuns } };
    const result: LoopResult = {
      ...factsOf(harness),
      outcome: "passed",
      ...counts,
      seconds,
      seed,
      failures: [],
      rates,
    };
    result.notes.push(...searched.notes);

    // Where every failure was counted, the commonest is the one to explain.
    const found = (options.rate && searched.findings.find(({ wanted }) => wanted)?.run) || searched.found;
    if (found) {
      const { hunted } = options;
      const failures = found.failures.filter((failure) => !hunted || sameFailure(failure, hunted));
      const shown = {
        log: (await keepLog(found)) ?? "",
        failures: [...new Set([...failures, ...found.failures])],
        neededDelays: found.schedule.delays.length > 0,
      };
      report({ type: "found", runs, seconds, ...shown });
      const measured =
        options.shrink && !options.plain && !signal.aborted
          ? await shrink(harness, found, {
              failures,
              plain: { hits: searched.plainFailed, tries: searched.plainRuns },
              budgetMillis: context.limits.budgetMillis ?? DEFAULT_BUDGET_MILLIS,
              signal,
              report,
            })
          : unshrunk(found, searched, options);
      result.notes.push(...measured.notes);
      Object.assign(result, shown, {
        neededDelays: shown.neededDelays && measured.schedule.delays.length > 0,
        outcome: "failed",
        replay: await replayOf(measured, target, harness, options.save),
      });
    }
    return { ...result, notes: [...new Set(result.notes)], cancelled: signal.aborted || undefined };
  });
}

export function factsOf(
  harness: Harness,
): Pick<LoopResult, "package" | "packageDirectory" | "moduleRoot" | "buildSeconds" | "notes"> {
  const { importPath, packageDirectory, moduleRoot, buildSeconds, notes } = harness;
  return { package: importPath, packageDirectory, moduleRoot, buildSeconds, notes: [...notes] };
}

export async function replayOf(
  measured: Measured,
  target: Target,
  harness: Harness,
  path: string | undefined,
): Promise<LoopResult["replay"]> {
  const replay = recordReplay(measured, target, harness);
  return summarise(replay, await keepReplay(replay, path), lateSitesOf(replay, measured.schedule, measured.samples));
}

async function search(
  harness: Harness,
  { hunted, rate, plain, maxMillis, maxRuns, seed, shard, shuffleSeed }: LoopOptions,
  { report }: Context,
): Promise<{ searched: SearchResult; rates: FailureRate[] }> {
  const logs = new Map<string, Promise<string>>();
  const searched = await harness.search({
    ...{ plain, maxMillis, maxRuns, seed, shard, shuffleSeed },
    keepGoing: rate,
    wanted: hunted && ((failure) => sameFailure(failure, hunted)),
    onProgress: ({ runs, failed, seconds, runsPerSecond, strategy }) =>
      report({ type: "searching", runs, failed, seconds, runsPerSecond, strategy }),
    onFinding: ({ fingerprint, failure, wanted, run }) => {
      if (wanted && !rate) return;
      const log = keepLog(run).then((path) => path ?? "");
      logs.set(fingerprint, log);
      // A log that cannot be written is reported below, where it is awaited.
      log.then((path) => report({ type: "otherFailure", log: path, failure })).catch(() => {});
    },
  });
  const rates: FailureRate[] = [];
  for (const { fingerprint, failure, count, plainCount } of searched.findings) {
    const log = await logs.get(fingerprint);
    const rate = rateOf({ hits: count, tries: searched.runs }, { hits: plainCount, tries: searched.plainRuns });
    if (log) rates.push({ fingerprint, failure, log, ...rate });
  }
  return { searched, rates };
}

function unshrunk(found: Run, searched: SearchResult, { plain }: LoopOptions): Measured & { notes: string[] } {
  const { schedule } = found;
  if (schedule.delays.length > 0) {
    return {
      schedule,
      samples: [found],
      hits: 1,
      tries: 1,
      notes: ["The replay is the failing run's schedule, not shrunk."],
    };
  }
  const hits = Math.max(1, searched.plainFailed);
  const notes = plain ? ["Without --plain, the loop also looks for the delay that makes this failure certain."] : [];
  return { schedule, samples: [found], hits, tries: Math.max(hits, searched.plainRuns), notes };
}
