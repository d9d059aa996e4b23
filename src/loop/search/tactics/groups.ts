// Makes two or three goroutines late together, for flakes that no single delay causes. There are far too many pairs
// to try all, so it takes passes that are rare and lie close in time.
import { delayAt } from "../../choices/kinds/delay";
import type { Choice } from "../../choices/model";
import type { TimedPass, Timeline } from "../timeline";
import type { Occasion, Tactic } from "./tactic";

const SHORTEST_MICROS = 2000;
/** Sites with the same operation are preferred: goroutines that must be late together often do the same job. */
const ALIKE_FACTOR = 3;

export class Groups implements Tactic {
  constructor(private readonly timeline: Timeline) {}

  next({ random, budgetMicros, shortestMicros }: Occasion): Choice[] {
    const { passes } = this.timeline;
    const first = random.weighted(passes, ({ weight }) => weight);
    const [shortest, longest] = [Math.max(SHORTEST_MICROS, shortestMicros), budgetMicros / 2];
    if (!first || shortest > longest) return [];
    const length = random.logUniform(shortest, longest);
    const size = 3 * length <= budgetMicros && random.chance(0.5) ? 3 : 2;

    const group = [first];
    const fitOf = (other: TimedPass): number => {
      if (group.includes(other) || Math.abs(other.micros - first.micros) > length) return 0;
      // Two delays of one goroutine mostly just add up.
      if (group.some(({ goroutine }) => goroutine === other.goroutine)) return 0;
      const alike = other.site.operation === first.site.operation && other.site.position === first.site.position;
      return other.weight * (alike ? ALIKE_FACTOR : 1);
    };
    while (group.length < size) {
      const partner = random.weighted(passes, fitOf);
      if (!partner) break;
      group.push(partner);
    }
    return group.map((point) => delayAt(point, length * random.logUniform(0.5, 1)));
  }
}
