// Makes the late goroutine later still. A change that only added a sleep, or lengthened one, then fails again.
import { describeMicros } from "../quantities";
import type { StoredChoice } from "../replay/file";
import { failsAsRecorded, wasTried } from "../replay/place";
import type { VerifyStep } from "../results";
import { mostPasses, type Run } from "../scenario";
import type { Objection, Verification } from "./model";
import { measurePatience, type Probe } from "./patience";
import { blindDelays, longerStalls, standIns } from "./probes";

const STEP_MILLIS = 300_000;
/**
 * This step gets three times the time limit, since it tries delays within the budget, beyond the sleep, and between.
 */
const SHARES_OF_TIME = 3;
/** Runs that have become this much slower may hold a new sleep, which the delays of a search would not outlast. */
const SLOWER_MILLIS = 50;

/** `replayed` are runs of the placed scenario, which passed. */
export async function delayLonger(verification: Verification, replayed: Run[]): Promise<Objection | undefined> {
  const { baseline, evidence, budgetMillis, replay } = verification;
  const maxMillis = verification.maxMillis === undefined ? STEP_MILLIS : SHARES_OF_TIME * verification.maxMillis;
  const probes = probesFor(verification, replayed);
  if (probes.length === 0) return undefined;
  const progress = { title: "Longer delays", runs: 0, failed: 0 };
  const { patience, rungs } = await measurePatience(baseline.harness, probes, {
    ...{ budgetMillis, maxMillis },
    onRun: (run) => {
      evidence.note(run);
      progress.runs++;
      evidence.show(progress);
    },
  });

  const stepAt = (millis: number): VerifyStep =>
    evidence.step(
      `With ${millis > budgetMillis ? "over " : ""}${describeMicros(1000 * Math.min(millis, budgetMillis))} of delay`,
    );
  for (const { millis, arm } of rungs.toSorted((a, b) => a.millis - b.millis)) {
    const step = stepAt(millis);
    const passed = arm.tries - arm.failed;
    step.runs += passed + arm.hits + arm.samples.others.filter((run) => evidence.isClean(run)).length;
    step.failed += arm.hits;
  }
  if (patience.is === "unknown")
    evidence.leaveUndecided({ kind: "sleep-not-outlasted", seconds: patience.millis / 1000 });
  const objection =
    patience.is === "too-little" ? evidence.objectionOf(patience.arm, stepAt(patience.millis)) : undefined;
  if (!objection || patience.is !== "too-little") return undefined;
  const isLonger = verification.codeChanged && patience.millis > longestNeeded(replay.choices);
  return isLonger && evidence.mayBeFlake(objection.run) ? { ...objection, verdict: "narrowed" } : objection;
}

function probesFor({ baseline, placed, replay, evidence, budgetMillis }: Verification, replayed: Run[]): Probe[] {
  const { binary, timing } = baseline.harness;
  const { scenario, gone } = placed;
  const passes = mostPasses(replayed, baseline.passes);
  const untried = placed.replay.choices.filter(
    (_, at) => !replayed.some(({ observed }) => wasTried(observed.effects[at])),
  );
  const lost = [...gone, ...untried].filter(({ micros }) => micros > 0);
  // A slower test may wait for one step of the goroutine and only sleep for the rest, so other sites are delayed too.
  const isSlower = timing.runMillis > replay.plainMillis + SLOWER_MILLIS;
  const lateness = [
    ...longerStalls(scenario, passes),
    ...standIns(scenario, lost, binary, passes),
    ...(isSlower ? blindDelays(scenario, replay.choices, baseline.first) : []),
  ];
  const shorterMillis = [Math.max(2, 3 * longestNeeded(replay.choices))].filter((millis) => millis < budgetMillis / 2);
  return lateness.map(({ at, isOwn }) =>
    isOwn
      ? { at, shorterMillis, isHit: (run) => evidence.countsAgainst(run) }
      : { at, shorterMillis: [], isHit: (run) => failsAsRecorded(run, replay) },
  );
}

/** In milliseconds. */
function longestNeeded(choices: StoredChoice[]): number {
  return Math.max(0, ...choices.map(({ micros, leastMicros = micros }) => leastMicros)) / 1000;
}
