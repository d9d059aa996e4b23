// Tries each pass that is worth it at each length of delay, from a yield up to the budget.
import { delayAt } from "../../choices/kinds/delay";
import type { Choice } from "../../choices/model";
import type { Opening } from "../profile";
import type { Random } from "../random";
import { costMicros, type Occasion, realMicros, type Tactic } from "./tactic";

const MAX_DELAYS = 200;

/** One length of delay. Its `deck` holds the openings that this round has yet to try. */
interface Level {
  micros: number;
  deck: Opening[];
  /** How many openings there were at the last refill. */
  size: number;
  rounds: number;
  spentMicros: number;
}

export class Ladder implements Tactic {
  private readonly levels: Level[];

  constructor(
    private readonly openings: (random: Random) => Opening[],
    budgetMicros: number,
  ) {
    this.levels = lengthsUpTo(budgetMicros).map((micros) => ({ micros, deck: [], size: 0, rounds: 0, spentMicros: 0 }));
  }

  next(occasion: Occasion): Choice[] {
    const level = this.nextLevel(occasion);
    if (!level) return [];
    if (level.deck.length === 0) this.refill(level, occasion);
    const delays = deal(level, occasion);
    level.spentMicros += occasion.runMicros + costMicros(delays, occasion.budgetMicros);
    return delays;
  }

  /**
   * Each level gets about the same time, so short delays are tried most. A level gets less once it has been through its
   * deck, or if its delay is so much shorter than a run that a longer one would cost no more.
   */
  private nextLevel({ runMicros, shortestMicros, budgetMicros }: Occasion): Level | undefined {
    const isNeedlesslyShort = ({ micros, size }: Level): boolean =>
      30 * realMicros(micros) < runMicros && (micros < 1000 || size * micros <= budgetMicros);
    const claim = (level: Level): number =>
      (level.spentMicros + runMicros + 3 * level.micros) * (1 + level.rounds) * (isNeedlesslyShort(level) ? 4 : 1);
    return this.levels
      .filter(({ micros }) => micros >= shortestMicros)
      .reduce<Level | undefined>((best, level) => (best && claim(best) <= claim(level) ? best : level), undefined);
  }

  private refill(level: Level, { random, budgetMicros }: Occasion): void {
    const all = this.openings(random);
    // A delay on every pass of a busy site spends the whole budget on its first few.
    const weightOf = ({ weight, times }: Opening): number =>
      weight * (times > 1 && times * realMicros(level.micros) > budgetMicros ? 0.2 : 1);
    const kept = all.filter(
      (opening) => (level.rounds === 0 && opening.isFirstPass) || random.chance(1.5 * weightOf(opening)),
    );
    level.deck = random.shuffled(kept.length > 0 ? kept : all, (opening) => weightOf(opening) ** 2).reverse();
    level.size = all.length;
    level.rounds++;
  }
}

function deal(level: Level, { random, runMicros, budgetMicros }: Occasion): Choice[] {
  const each = realMicros(level.micros);
  // Delays can cancel each other, so a run gets only as many as its own cost makes worthwhile.
  const worthwhile = Math.min(Math.max(1, Math.min(runMicros / each, level.size / 6)), MAX_DELAYS);
  const count = Math.round(random.logUniform(Math.max(1, worthwhile / 2), worthwhile));
  const chosen: Opening[] = [];
  for (let left = budgetMicros; chosen.length < count && (chosen.length === 0 || left >= 0.8 * each); ) {
    const opening = level.deck.pop();
    if (!opening) break;
    chosen.push(opening);
    left -= each * opening.times;
  }
  return chosen.map((opening) => {
    // Some tests fail only within a range of delays, so later rounds try the lengths between the levels.
    const micros = level.micros * (level.rounds > 1 ? random.logUniform(0.35, 1.2) : 1);
    return delayAt(opening, Math.min(micros, budgetMicros / chosen.length));
  });
}

/** A yield, then lengths about three times apart. */
function lengthsUpTo(budgetMicros: number): number[] {
  const steps = [0, 100];
  for (let decade = 1000; decade < budgetMicros; decade *= 10) steps.push(decade * 1.2, decade * 3.5);
  return [...steps.filter((micros) => micros < budgetMicros / 1.5), budgetMicros];
}
