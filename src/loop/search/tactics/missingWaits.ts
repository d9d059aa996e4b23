// Aims delays at the commonest flake: the test looks before another goroutine is done. Where a test passes thousands
// of sites, blind delays seldom last across the moment at which it looks. A trace tells which would.
import { delayAt } from "../../choices/kinds/delay";
import type { Choice } from "../../choices/model";
import type { TimedPass, Timeline } from "../timeline";
import type { Occasion, Tactic } from "./tactic";

const MARGIN_MICROS = 2000;
const MAX_DELAYS = 8;

export class MissingWaits implements Tactic {
  constructor(private readonly timeline: Timeline) {}

  /** Delays that each last from a pass in the background until just after one moment of the test. */
  next({ random, budgetMicros }: Occasion): Choice[] {
    const moment = random.weighted(this.timeline.moments, ({ weight }) => weight);
    if (!moment) return [];
    const stretch = random.logUniform(1.1, 2);
    const lengthFrom = ({ micros }: TimedPass): number => (moment.micros - micros) * stretch + MARGIN_MICROS;
    const reaching = this.timeline.passes.filter(
      (each) => !each.inTest && each.micros <= moment.micros && lengthFrom(each) <= budgetMicros,
    );
    // Recent passes are preferred: the more steps the test took since one, the likelier that it waited for that
    // goroutine.
    const promiseOf = ({ weight, step }: TimedPass): number => weight / (1 + Math.abs(moment.step - step));

    const delays: Choice[] = [];
    let left = budgetMicros;
    for (const each of random.shuffled(reaching, promiseOf).slice(0, random.integer(2, MAX_DELAYS))) {
      const micros = lengthFrom(each);
      if (micros > left) continue;
      delays.push(delayAt(each, micros));
      left -= micros;
    }
    return delays;
  }
}
