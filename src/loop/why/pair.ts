// Finds the two steps whose order decides the test, by bisection, and confirms them on fresh runs.
import type { Side, Tally } from "../../core/timeline/model";
import type { Choice } from "../choices/model";
import type { RunRecord } from "../exec/model";
import { type Step, stepAt, stepsOf } from "./steps";
import type { Trials } from "./trials";
import type { Window } from "./window";

export interface Pair {
  /** A step of `caughtUp`. */
  first: Step;
  /** A step of the failing run. */
  second: Step;
  /** A run that passed because the late goroutine caught up. */
  caughtUp: RunRecord;
  /** The steps of `caughtUp` that came before `second`. */
  catchUp: Step[];
  /** They force the two orders, and differ in nothing else. */
  plans: Record<Side, Choice[]>;
  confirmed: Record<Side, Tally>;
}

/** A probe may pass by luck. The pair is then too early, which confirming shows, and the search goes on more warily. */
const RUNS_OF_EACH_PROBE = [undefined, 5, 5];
const RUNS_TO_FAIL_AGAIN = 5;

export async function findPair(window: Window, trials: Trials): Promise<Pair | "nothing-overtakes" | "unconfirmed"> {
  const overtaker = await findSecond(window, trials);
  if (!overtaker) return window.overtaking.length === 0 ? "nothing-overtakes" : "unconfirmed";
  const { second, plan } = overtaker;

  const caughtUp = await trials.traced(plan, "passing");
  const trace = caughtUp?.observed.trace;
  const steps = trace ? stepsOf(trace, window.choices, window.stall.choice) : [];
  const [late, held] = [stepAt(steps, window.late.point), stepAt(steps, second.point)];
  if (!caughtUp || !late || !held) return "unconfirmed";

  const catchUp = window.catchUpIn(steps, late, held);
  const planAt = (start: number): Choice[] => window.overtakingAt(second, catchUp, start);
  let from = 0;
  for (const runs of RUNS_OF_EACH_PROBE) {
    const last = await lastStepWhere(from, catchUp, (start) => trials.showsFlake(planAt(start), runs));
    const first = catchUp[last];
    if (!first) break;
    const plans = { failing: planAt(last), passing: planAt(last + 1) };
    const confirmed = await trials.confirm(plans);
    if (typeof confirmed === "object") return { first, second, caughtUp, catchUp, plans, confirmed };
    if (confirmed === "failing") break;
    from = last + 1;
  }
  return "unconfirmed";
}

/** The step after which it is too late to catch up, and a plan that catches up just before it. */
async function findSecond(window: Window, trials: Trials): Promise<{ second: Step; plan: Choice[] } | undefined> {
  // On a busy machine the late goroutine may fail to catch up. That would blame too early a step, which confirming
  // cannot show, so a failure counts only if it comes again.
  const isInTime = async (plan: Choice[]): Promise<boolean> =>
    !((await trials.fails(plan)) && (await trials.fails(plan, RUNS_TO_FAIL_AGAIN)));
  const last = await lastStepWhere(0, window.overtaking, (start) => isInTime(window.catchingUpAt(start)));
  const second = window.overtaking[last];
  const plan = window.catchingUpAt(last);
  if (second && (last > 0 || (await isInTime(plan)))) return { second, plan };

  for (const step of window.underWay.toReversed()) {
    const earlier = window.catchingUpBefore(step);
    if (await isInTime(earlier)) return { second: step, plan: earlier };
  }
  return undefined;
}

/**
 * A cut inside any critical section blocks the other side, and so flips the outcome whether or not that section
 * matters. A boundary at a lock therefore stands only if the cut after its unlock agrees.
 */
async function lastStepWhere(from: number, steps: Step[], holds: (index: number) => Promise<boolean>): Promise<number> {
  const last = await lastWhere(from, steps.length, holds);
  const unlocked = afterUnlock(steps[last]);
  const beyond = unlocked ? steps.indexOf(unlocked) : -1;
  return beyond > last && (await holds(beyond)) ? lastStepWhere(beyond, steps, holds) : last;
}

function afterUnlock(lock: Step | undefined): Step | undefined {
  if (lock?.event.site.operation !== "lock") return undefined;
  for (let step = lock.next; step; step = step.next) if (step.event.site.operation === "unlock") return step.next;
  return undefined;
}

/** The last index below `length` for which `holds` is true. It is taken to be true of `from`, and false of `length`. */
async function lastWhere(from: number, length: number, holds: (index: number) => Promise<boolean>): Promise<number> {
  let [low, high] = [from, length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (await holds(middle)) low = middle;
    else high = middle;
  }
  return low;
}
