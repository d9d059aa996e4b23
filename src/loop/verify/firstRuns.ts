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
  // Where it is the flake itself, the replay goes on to count how often it comes.
  if (evidence.countsAgainst(first) && !failsAsRecorded(first, replay)) return objection;

  for (const failure of first.failures.filter((each) => evidence.asideOf(each, first) === "other-test")) {
    const { hits, tries } = await measure(harness, PLAIN, {
      ...{ runs: RUNS_TO_CALL_BROKEN, maxMillis, alone: true },
      isHit: (run) => failsLike(run, failure),
      settled: (arm) => arm.hits < arm.tries,
    });
    // Another test of those asked for, which now always fails, was broken by the change.
    if (hits === 0 || hits < tries) continue;
    Object.assign(step, { runs: 1 + tries, failed: 1 + tries });
    return objection;
  }
  return undefined;
}
