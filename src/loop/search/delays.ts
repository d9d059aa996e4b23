// Chooses the delays of each run, by sharing the time between tactics.
import { stretched } from "../choices/kinds";
import type { Choice, Site } from "../choices/model";
import type { Profile } from "./profile";
import type { Random } from "./random";
import { Detours } from "./tactics/detours";
import { Groups } from "./tactics/groups";
import { Ladder } from "./tactics/ladder";
import { MissingWaits } from "./tactics/missingWaits";
import { costMicros, type Tactic } from "./tactics/tactic";
import type { Timeline } from "./timeline";

/** How far a tactic that had nothing to try may lag, so that it does not later take all the time to catch up. */
const MAX_LAG_MICROS = 200_000;
/** Delays in setup code need a new process for each run, and a shorter one is lost in the jitter of starting it. */
const SHORTEST_IN_SETUP_MICROS = 1000;

interface Turn {
  tactic: Tactic;
  share: number;
  /** The tactic is not used until the others have spent this long. */
  afterMicros: number;
}

export interface DelayOptions {
  budgetMillis: number;
  minMicros?: number;
  focus?: Site[];
}

export function chooserForTests(profile: Profile, timeline: Timeline, options: DelayOptions): DelayChooser {
  const ladderOver = (only?: Set<number>): Tactic =>
    new Ladder((random) => profile.openings(random, only), options.budgetMillis * 1000);
  const focus = new Set(options.focus?.map(({ id }) => id));
  const turns: Turn[] = [
    { tactic: ladderOver(), share: 4, afterMicros: 0 },
    { tactic: new Detours(profile), share: 2, afterMicros: 0 },
    { tactic: new MissingWaits(timeline), share: 2, afterMicros: 100_000 },
    { tactic: new Groups(timeline), share: 3, afterMicros: 500_000 },
    ...(focus.size > 0 ? [{ tactic: ladderOver(focus), share: 6, afterMicros: 0 }] : []),
  ];
  return new DelayChooser(turns, options);
}

export function chooserForSetup(profile: Profile, { budgetMillis, minMicros = 0 }: DelayOptions): DelayChooser {
  const tactic = new Ladder((random) => profile.setupOpenings(random), budgetMillis * 1000);
  const options = { budgetMillis, minMicros: Math.max(minMicros, SHORTEST_IN_SETUP_MICROS) };
  return new DelayChooser([{ tactic, share: 1, afterMicros: 0 }], options);
}

export class DelayChooser {
  /** `claim` is the time that a tactic has had, divided by its share. The lowest goes next. */
  private readonly turns: (Turn & { claim: number })[];
  private spentMicros = 0;

  constructor(
    turns: Turn[],
    private readonly options: DelayOptions,
  ) {
    this.turns = turns.map((turn) => ({ ...turn, claim: 0 }));
  }

  /** `runMicros` is what a run costs without delays. */
  next(random: Random, runMicros: number): Choice[] {
    const { budgetMillis, minMicros = 0 } = this.options;
    const budgetMicros = budgetMillis * 1000;
    const occasion = {
      random,
      runMicros,
      budgetMicros,
      shortestMicros: Math.min(budgetMicros, minMicros),
    };
    for (const turn of this.turns.toSorted((a, b) => a.claim - b.claim)) {
      const delays = this.spentMicros >= turn.afterMicros ? turn.tactic.next(occasion) : [];
      if (delays.length === 0) continue;
      const cost = runMicros + costMicros(delays, budgetMicros);
      for (const other of this.turns) other.claim = Math.max(other.claim, turn.claim - MAX_LAG_MICROS / other.share);
      turn.claim += cost / turn.share;
      this.spentMicros += cost;
      return delays.map((delay) => (delay.micros < minMicros && stretched(delay, minMicros)) || delay);
    }
    return [];
  }
}
