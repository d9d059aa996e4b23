// `flakelens replay`: runs a replay's scenario a number of times, each in a fresh process.
import { count as counted, grouped } from "../../core/text/count";
import { UserError } from "../../core/userError";
import { snapshotOf } from "../codeVersion";
import { aboutTest, type Context, failingRunOf } from "../context";
import { describeDoubt } from "../doubts";
import { measure } from "../experiment";
import type { ReplayResult } from "../results";
import { requireBaseline } from "../search/baseline";
import { calibrate } from "../search/calibrate";
import type { Replay } from "./file";
import { withReplay } from "./open";
import { failsAsRecorded, goneNeighbours, isAmong, requireEverySite, unreached } from "./place";
import { forcedSitesOf } from "./record";

export function runReplay(recorded: Replay, count: number, context: Context): Promise<ReplayResult> {
  return withReplay(recorded, context, async ({ request, placed, onStep, doubts }) => {
    const { binary, signal } = request;
    const code = snapshotOf(binary.sourceDirectories);
    if (binary.instrumentingError && recorded.choices.length > 0) {
      throw new UserError(`The test could not be instrumented, so nothing can be forced: ${binary.instrumentingError}`);
    }
    requireEverySite(placed);
    onStep({ type: "replaying", runs: 0, failed: 0, count });
    const { baseline } = await calibrate(await requireBaseline(request));
    const { hits, tries, failed, voided, skipped, samples } = await measure(baseline.harness, placed.scenario, {
      runs: count,
      isHit: (run) => failsAsRecorded(run, recorded),
      waitMillis: recorded.waitedMillis,
      limitMillis: recorded.neighbours.length > 0 ? baseline.harness.patienceMillis : undefined,
      onRun: (_, arm) => onStep({ type: "replaying", runs: arm.tries, failed: arm.failed, count }),
    });
    if (tries === 0) {
      signal.throwIfAborted();
      throw new UserError(`None of ${counted(voided + skipped, "run")} counted: each was skipped, ignored or spoiled.`);
    }
    const runs = [...samples.hits, ...samples.others, ...samples.passes];
    const misses = unreached(placed, runs);
    if (misses.length > 0 && failed === 0) {
      throw new UserError(`${misses.map(describeDoubt).join(" ")} A replay that forces nothing proves nothing.`, {
        hint: "If that is the fix, verify it: a fresh search then decides.",
      });
    }
    const allDoubts = [...doubts, ...misses, ...goneNeighbours(recorded, binary.tests)];
    return {
      ...aboutTest(binary, recorded.run, await code, allDoubts),
      ...{ runs: tries, failed, same: hits },
      ...(await failingRunOf(samples.hits[0] ?? samples.others[0], binary, (each) =>
        isAmong(each, recorded.signatures),
      )),
      sites: forcedSitesOf({ ...placed.replay, hits: failed, tries }, placed, runs),
      summary: summaryOf(recorded, { runs: tries, failed, same: hits }),
    };
  });
}

function summaryOf(
  { hits, tries }: Replay,
  { runs, failed, same }: Pick<ReplayResult, "runs" | "failed" | "same">,
): string {
  const otherwise = failed === same ? "" : `, ${grouped(failed - same)} of them in another way`;
  const before = `${grouped(hits)} of ${grouped(tries)} when it was recorded`;
  return `Failed ${grouped(failed)} of ${counted(runs, "run")}${otherwise} (${before}).`;
}
