// Repeats choices that led off the usual path, and adds a delay there.
import { delayAt } from "../../choices/kinds/delay";
import type { Choice } from "../../choices/model";
import type { Profile } from "../profile";
import { costMicros, type Occasion, SHORTEST_SLEEP_MICROS, type Tactic } from "./tactic";

export class Detours implements Tactic {
  constructor(private readonly profile: Profile) {}

  next({ random, budgetMicros }: Occasion): Choice[] {
    const detour = random.pick(this.profile.detours());
    if (!detour) return [];
    const costOf = (delays: Choice[]): number => costMicros(delays, budgetMicros);
    const [first, second] = [random.pick(detour.ways) ?? [], random.pick(detour.ways) ?? []];
    const way = costOf(first) <= costOf(second) ? first : second;
    const opening = random.weighted(this.profile.detourOpenings(detour, random), ({ weight }) => weight);
    const left = budgetMicros - costOf(way);
    if (!opening || left <= 0) return [];
    const longest = Math.max(SHORTEST_SLEEP_MICROS, ...way.map(({ micros }) => micros));
    // It mostly has to outlast the delay that led here.
    const micros = random.chance(0.7) ? random.logUniform(longest, longest * 6) : random.logUniform(100, budgetMicros);
    return [...way, delayAt(opening, Math.min(micros, left))];
  }
}
