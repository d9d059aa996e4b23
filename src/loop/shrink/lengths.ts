// How long a delay should be: as short as works, plus a margin for slower machines.
import { stretched } from "../choices/kinds";
import { type Scenario, withChoice } from "../scenario";
import type { Scores } from "./scores";

/** Round lengths. Below a millisecond, a sleep is mostly the timer's own error. */
const LADDER = [
  1, 2, 5, 10, 15, 20, 30, 40, 60, 80, 100, 150, 200, 300, 500, 750, 1000, 1500, 2000, 3000, 5000, 7500, 10_000, 15_000,
  20_000, 30_000, 45_000, 60_000,
].map((millis) => millis * 1000);
/** Covers a few of the scheduler's time slices, which a busy machine may add. */
const LEAST_MARGIN_MICROS = 8000;
const LONG_MICROS = 100_000;

export interface Shortened {
  scenario: Scenario;
  /** By choice: the shortest delay that always hit, without the margin. */
  leastMicros: (number | undefined)[];
}

export function roundUp(micros: number): number {
  return LADDER.find((rung) => rung >= micros) ?? Math.max(...LADDER);
}

/** Shortens each delay of a scenario that always hits. */
export async function shorten(scores: Scores, scenario: Scenario): Promise<Shortened> {
  const delays = [...scenario.choices.keys()].filter((index) => scenario.choices[index]?.kind === "delay");
  const shortened: Shortened = { scenario, leastMicros: [] };
  // One delay may have to outlast another, so it can only shrink once the other has.
  const longestLast = delays.toSorted(
    (a, b) => (scenario.choices[a]?.micros ?? 0) - (scenario.choices[b]?.micros ?? 0),
  );
  for (const index of longestLast) {
    const least = await leastThatHits(scores, shortened.scenario, index);
    shortened.leastMicros[index] = least;
    shortened.scenario = await withMargin(scores, shortened.scenario, index, least);
  }
  return shortened;
}

/** The scenario with every stall one step longer. */
export function lengthened(scenario: Scenario): Scenario {
  const choices = scenario.choices.map(
    (choice) => (choice.micros > 0 && stretched(choice, roundUp(1.5 * choice.micros))) || choice,
  );
  return { ...scenario, choices };
}

export function withLength(scenario: Scenario, index: number, micros: number): Scenario {
  const choice = scenario.choices[index];
  return choice ? withChoice(scenario, index, stretched(choice, micros) ?? choice) : scenario;
}

/** A cheap test tries every length at once, and a slow one halves the range. */
async function leastThatHits(scores: Scores, scenario: Scenario, index: number): Promise<number> {
  let least = scenario.choices[index]?.micros ?? 0;
  const at = (micros: number): Scenario => withLength(scenario, index, micros);
  let rungs = LADDER.filter((rung) => rung < least);
  if (scores.effort.screen > 3) {
    await scores.sift(rungs.map(at), { manyHit: true });
    rungs = rungs.slice(rungs.findLastIndex((rung) => scores.of(at(rung)).hits === 0) + 1);
    if (rungs[0] && (await scores.alwaysHits(at(rungs[0])))) return rungs[0];
    rungs.shift();
  }
  while (rungs.length > 0) {
    const middle = rungs[Math.floor((rungs.length - 1) / 2)] ?? least;
    const hits = await scores.alwaysHits(at(middle));
    if (hits) least = middle;
    rungs = rungs.filter((rung) => (hits ? rung < middle : rung > middle));
  }
  return least;
}

/**
 * Lengthens the shortest delay by a margin, but only as far as the test still always fails: too long a delay may pass.
 */
async function withMargin(scores: Scores, scenario: Scenario, index: number, least: number): Promise<Scenario> {
  const most = roundUp(least >= LONG_MICROS ? 1.3 * least : Math.max(2 * least, least + LEAST_MARGIN_MICROS));
  for (const micros of LADDER.filter((rung) => rung > least && rung <= most).reverse()) {
    const longer = withLength(scenario, index, micros);
    if (await scores.alwaysHits(longer)) return longer;
  }
  return withLength(scenario, index, least);
}
