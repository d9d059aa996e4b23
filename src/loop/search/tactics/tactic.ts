// A tactic is one way of choosing the delays of a run.
import type { Choice } from "../../choices/model";
import type { Random } from "../random";

/** A sleep seldom takes less, whatever it asks for. */
export const SHORTEST_SLEEP_MICROS = 600;
const YIELD_MICROS = 10;
const PASSES_OF_EVERY = 4;

export interface Occasion {
  random: Random;
  /** What the run costs without delays. */
  runMicros: number;
  budgetMicros: number;
  /** Shorter delays are not wanted. */
  shortestMicros: number;
}

export interface Tactic {
  /** Empty where it has nothing to try. */
  next(occasion: Occasion): Choice[];
}

/** An estimate of what the delays add to a run. */
export function costMicros(delays: Choice[], budgetMicros: number): number {
  const costs = delays.map(({ pass, micros }) => realMicros(micros) * (pass === "every" ? PASSES_OF_EVERY : 1));
  return Math.min(
    budgetMicros,
    costs.reduce((a, b) => a + b, 0),
  );
}

export function realMicros(micros: number): number {
  return micros === 0 ? YIELD_MICROS : Math.max(micros, SHORTEST_SLEEP_MICROS);
}
