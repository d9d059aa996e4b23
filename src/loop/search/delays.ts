// Chooses the delays of each run.
import type { Delay } from "../model";
import type { Candidate, Profile } from "./profile";
import type { Random, Streams } from "./random";

/** A sleep seldom takes less, whatever it asks for. */
const SHORTEST_SLEEP_MICROS = 600;
const YIELD_MICROS = 10;
const MAX_DELAYS = 200;
const DETOUR_SHARE = 0.25;

/** One length of delay. It deals every candidate in turn, so that a round of it tries each once. */
interface Level {
  micros: number;
  focused: boolean;
  deck: Candidate[];
  deckSize: number;
  rounds: number;
  spentMicros: number;
}

export interface DelayOptions {
  budgetMillis: number;
  minMicros?: number;
  focus?: Set<number>;
}

export class DelayChooser {
  private readonly levels: Level[];
  private readonly budgetMicros: number;
  private spentMicros = 0;
  private detourMicros = 0;

  constructor(
    private readonly profile: Profile,
    private readonly streams: Streams,
    private readonly options: DelayOptions,
  ) {
    this.budgetMicros = options.budgetMillis * 1000;
    this.levels = ladder(this.budgetMicros, options.minMicros ?? 0).flatMap((micros) =>
      (options.focus?.size ? [true, false] : [false]).map((focused) => ({
        micros,
        focused,
        deck: [],
        deckSize: 0,
        rounds: 0,
        spentMicros: 0,
      })),
    );
  }

  /** `runMicros` is what a run costs without delays. No level under `shortestMicros` is used. */
  next(random: Random, runMicros: number, shortestMicros = 0): Delay[] {
    const onDetour = this.detourMicros < this.spentMicros * DETOUR_SHARE && shortestMicros === 0;
    const detour = onDetour ? this.alongDetour(random) : undefined;
    const level = this.nextLevel(runMicros, shortestMicros);
    const delays = detour ?? (level ? this.deal(level, random, runMicros) : []);
    const cost = runMicros + this.costMicros(delays);
    this.spentMicros += cost;
    if (detour) this.detourMicros += cost;
    else if (level) level.spentMicros += cost;
    // Detours are found late, and must not then take all the time to catch up.
    this.detourMicros = Math.max(this.detourMicros, this.spentMicros * DETOUR_SHARE - 200_000);
    return delays;
  }

  /** Delays for init and TestMain. */
  duringSetup(random: Random): Delay[] {
    const micros = random.pick(this.levels)?.micros ?? 0;
    const candidates = random.shuffled(this.profile.setupCandidates(random), ({ weight }) => weight);
    return candidates.slice(0, random.integer(1, 3)).map(({ site, pass }) => ({ site, pass, micros }));
  }

  /** An estimate of what the delays add to a run. */
  costMicros(delays: Delay[]): number {
    const sum = delays.reduce((total, { pass, micros }) => total + realMicros(micros) * (pass === "every" ? 4 : 1), 0);
    return Math.min(sum, this.budgetMicros);
  }

  /** Levels share the time, so short delays come first. One that has been through its deck often gives way. */
  private nextLevel(runMicros: number, shortestMicros: number): Level | undefined {
    const claim = (level: Level): number => (level.spentMicros + runMicros + 3 * level.micros) * (1 + level.rounds);
    return this.levels
      .filter(({ micros }) => micros >= shortestMicros)
      .reduce<Level | undefined>((best, level) => (best && claim(best) <= claim(level) ? best : level), undefined);
  }

  private deal(level: Level, random: Random, runMicros: number): Delay[] {
    if (level.deck.length === 0) this.refill(level);
    const each = realMicros(level.micros);
    // Delays can cancel each other, so a run gets only as many as its own cost makes worthwhile. Once each has been
    // tried, what is left to find needs several at once.
    const worthwhile = Math.max(1, Math.min(runMicros / each, level.deckSize / 4));
    const wanted = random.logUniform(Math.max(1, worthwhile / 4), worthwhile * Math.min(level.rounds, 4) + 1);
    const delays: Delay[] = [];
    let left = this.budgetMicros;
    while (delays.length < Math.min(Math.floor(wanted), MAX_DELAYS) && (delays.length === 0 || left >= each)) {
      const candidate = level.deck.pop();
      if (!candidate) break;
      // The first round keeps to the level's length, so that it settles whether that much is enough.
      const spread = level.rounds > 1 ? random.logUniform(0.4, 1.2) : 1;
      const micros = Math.round(
        Math.max(this.options.minMicros ?? 0, Math.min(level.micros * spread, this.budgetMicros)),
      );
      delays.push({ site: candidate.site, pass: candidate.pass, micros });
      left -= realMicros(micros) * candidate.times;
    }
    return delays;
  }

  private refill(level: Level): void {
    const random = this.streams.next();
    const each = realMicros(level.micros);
    const all = this.profile.candidates(random, level.focused ? this.options.focus : undefined);
    // A delay on every pass of a busy site spends the whole budget on its first few.
    const weightOf = ({ weight, times }: Candidate): number =>
      weight * (times > 1 && times * each > this.budgetMicros ? 0.2 : 1);
    const kept = all.filter((candidate) => random.chance(1.5 * weightOf(candidate)));
    level.deck = random.shuffled(kept.length > 0 ? kept : all, (candidate) => weightOf(candidate) ** 2).reverse();
    level.deckSize = level.deck.length;
    level.rounds++;
  }

  /** Repeats delays that led off the usual path, and adds one there. */
  private alongDetour(random: Random): Delay[] | undefined {
    const detour = random.pick(this.profile.detours());
    if (!detour) return undefined;
    const [first, second] = [random.pick(detour.ways) ?? [], random.pick(detour.ways) ?? []];
    const way = this.costMicros(first) <= this.costMicros(second) ? first : second;
    const [candidate] = random.shuffled(this.profile.detourCandidates(detour, random), ({ weight }) => weight);
    const left = this.budgetMicros - this.costMicros(way);
    const longest = Math.max(SHORTEST_SLEEP_MICROS, ...way.map(({ micros }) => micros));
    // It mostly has to outlast the delay that led here.
    const micros = random.chance(0.7)
      ? random.logUniform(longest, longest * 6)
      : random.logUniform(100, this.budgetMicros);
    if (!candidate || left <= 0) return undefined;
    const length = Math.round(Math.max(this.options.minMicros ?? 0, Math.min(micros, left)));
    return [...way, { site: candidate.site, pass: candidate.pass, micros: length }];
  }
}

/** A yield, then lengths about three times apart up to the budget. */
export function ladder(budgetMicros: number, minMicros: number): number[] {
  const steps = [0, 100];
  for (let decade = 1000; decade < budgetMicros; decade *= 10) steps.push(decade * 1.2, decade * 3.5);
  return [...steps.filter((micros) => micros >= minMicros && micros < budgetMicros / 1.5), budgetMicros];
}

function realMicros(micros: number): number {
  return micros === 0 ? YIELD_MICROS : Math.max(micros, SHORTEST_SLEEP_MICROS);
}
