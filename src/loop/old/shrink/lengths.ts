// How long a delay should be: as short as works, plus a margin for slower machines.
import type { Schedule } from "../model";
import { withDelay } from "../schedules";
import type { Trials } from "./trials";

/** Round lengths. Below a millisecond, a sleep is mostly the timer's own error. */
const LADDER = [
  1, 2, 5, 10, 15, 20, 30, 40, 60, 80, 100, 150, 200, 300, 500, 750, 1000, 1500, 2000, 3000, 5000, 7500, 10_000, 15_000,
  20_000, 30_000, 45_000, 60_000,
].map((millis) => millis * 1000);
/** About one time slice of a busy machine. */
const LEAST_MARGIN_MICROS = 3000;
const LONG_MICROS = 100_000;

export function roundUp(micros: number): number {
  return LADDER.find((rung) => rung >= micros) ?? Math.max(...LADDER);
}

/** Shortens each delay of a schedule that holds. */
export async function shorten(trials: Trials, schedule: Schedule): Promise<Schedule> {
  let tuned = schedule;
  // One delay may have to outlast another, so it can only shrink once the other has.
  for (let round = 0; round < Math.min(2, schedule.delays.length); round++) {
    for (const index of schedule.delays.keys()) tuned = await shortenOne(trials, tuned, index);
  }
  return tuned;
}

/** The schedule with every delay one step longer. */
export function lengthened(schedule: Schedule): Schedule {
  return { ...schedule, delays: schedule.delays.map((delay) => ({ ...delay, micros: roundUp(1.5 * delay.micros) })) };
}

async function shortenOne(trials: Trials, schedule: Schedule, index: number): Promise<Schedule> {
  const known = schedule.delays[index]?.micros ?? 0;
  const holdsAt = (micros: number): Promise<boolean> =>
    trials.holds(withDelay(schedule, index, { micros }), trials.effort.screen);

  let shortest = known;
  for (let rungs = LADDER.filter((rung) => rung < known); rungs.length > 0; ) {
    const middle = rungs[Math.floor(rungs.length / 2)] ?? known;
    if (await holdsAt(middle)) shortest = middle;
    const worked = shortest === middle;
    rungs = rungs.filter((rung) => (worked ? rung < middle : rung > middle));
  }

  // A window can close again: a delay that is too long may let the other goroutine finish.
  const margin = roundUp(
    shortest >= LONG_MICROS ? 1.3 * shortest : Math.max(2 * shortest, shortest + LEAST_MARGIN_MICROS),
  );
  for (const micros of LADDER.filter((rung) => rung > shortest && rung <= margin).reverse()) {
    if (await holdsAt(micros)) return withDelay(schedule, index, { micros });
  }
  return withDelay(schedule, index, { micros: shortest });
}
