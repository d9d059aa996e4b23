// What the first plain runs show: a change that broke the test outright.
import { measure } from "../experiment";
import { failsAsRecorded } from "../replay/place";
import { failsLike, PLAIN } from "../scenario";
import type { Baseline } from "../search/baseline";
import { PLAIN_STEP } from "./evidence";
import type { Objection, Verification } from "./model";

const RUNS_TO_CALL_BROKEN = 5;

export async function lookAtFirstRun(
  { evidence, replay, maxMillis }: Verification,
  { first, harness }: Baseline,
): Promise<Objection | undefined> {
  const step = evidence.step(PLAIN_STEP);
  const objection = { verdict: "still-fails", run: first, step } as const;
  evidence.addPlain(first);
  // A new failure settles the verdict at once. The recorded one does not, since the replay is yet to measure its rate.
  if (evidence.countsAgainst(first) && !failsAsRecorded(first, replay)) return objection;

  for (const failure of first.failures.filter((each) => evidence.asideOf(each, first) === "other-test")) {
    const { hits, tries } = await measure(harness, PLAIN, {
      ...{ runs: RUNS_TO_CALL_BROKEN, maxMillis, alone: true },
      isHit: (run) => failsLike(run, failure),
      settled: (arm) => arm.hits < arm.tries,
    });
    // If that other test fails in every run, the change broke it.
    if (hits === 0 || hits < tries) continue;
    Object.assign(step, { runs: 1 + tries, failed: 1 + tries });
    return objection;
  }
  return undefined;
}
