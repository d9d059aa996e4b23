// Repeats delays that led off the usual path, and adds one there.
import type { Delay } from "../../model";
import type { Profile } from "../profile";
import { costMicros, type Occasion, SHORTEST_SLEEP_MICROS, type Tactic } from "./tactic";

export class Detours implements Tactic {
  constructor(private readonly profile: Profile) {}

  next({ random, budgetMicros }: Occasion): Delay[] {
    const detour = random.pick(this.profile.detours());
    if (!detour) return [];
    const costOf = (delays: Delay[]): number => costMicros(delays, budgetMicros);
    const [first, second] = [random.pick(detour.ways) ?? [], random.pick(detour.ways) ?? []];
    const way = costOf(first) <= costOf(second) ? first : second;
    const candidate = random.weighted(this.profile.detourCandidates(detour, random), ({ weight }) => weight);
    const left = budgetMicros - costOf(way);
    if (!candidate || left <= 0) return [];
    const longest = Math.max(SHORTEST_SLEEP_MICROS, ...way.map(({ micros }) => micros));
    // It mostly has to outlast the delay that led here.
    const micros = random.chance(0.7) ? random.logUniform(longest, longest * 6) : random.logUniform(100, budgetMicros);
    return [...way, { site: candidate.site, pass: candidate.pass, micros: Math.min(micros, left) }];
  }
}
