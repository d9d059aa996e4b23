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
  all: Candidate[];
  rounds: number;
  spentMicros: number;
}

export interface DelayOptions {
  budgetMillis: number;
  minMicros?: number;
  focus?: Set<number>;
}

export type CandidateSource = Pick<Profile, "candidates" | "detours" | "detourCandidates">;

export class DelayChooser {
  private readonly levels: Level[];
  private readonly budgetMicros: number;
  private spentMicros = 0;
  private detourMicros = 0;

  constructor(
    private readonly source: CandidateSource,
    private readonly streams: Streams,
    private readonly options: DelayOptions,
  ) {
    this.budgetMicros = options.budgetMillis * 1000;
    this.levels = ladder(this.budgetMicros, options.minMicros ?? 0).flatMap((micros) =>
      (options.focus?.size ? [true, false] : [false]).map((focused) => ({
        micros,
        focused,
        deck: [],
        all: [],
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
    // Delays can cancel each other, so a run gets only as many as its own cost makes worthwhile.
    const worthwhile = Math.min(Math.max(1, Math.min(runMicros / each, level.all.length / 6)), MAX_DELAYS);
    const count = Math.round(random.logUniform(Math.max(1, worthwhile / 2), worthwhile));
    const chosen: Candidate[] = [];
    for (let left = this.budgetMicros; chosen.length < count && (chosen.length === 0 || left >= 0.8 * each); ) {
      const candidate = level.deck.pop();
      if (!candidate) break;
      chosen.push(candidate);
      left -= each * candidate.times;
    }
    // The first round settles whether this much delay at one place is enough. What is left may need several at once.
    const settled = level.rounds > 1;
    if (settled && random.chance(0.7)) chosen.push(...partnersOf(chosen, level.all, random));
    return chosen.map(({ site, pass }) => {
      const micros = Math.min(
        level.micros * (settled ? random.logUniform(0.5, 1.3) : 1),
        this.budgetMicros / chosen.length,
      );
      return { site, pass, micros: Math.round(Math.max(this.options.minMicros ?? 0, micros)) };
    });
  }

  private refill(level: Level): void {
    const random = this.streams.next();
    const each = realMicros(level.micros);
    const all = this.source.candidates(random, level.focused ? this.options.focus : undefined);
    // A delay on every pass of a busy site spends the whole budget on its first few.
    const weightOf = ({ weight, times }: Candidate): number =>
      weight * (times > 1 && times * each > this.budgetMicros ? 0.2 : 1);
    const kept = all.filter((candidate) => random.chance(1.5 * weightOf(candidate)));
    level.deck = random.shuffled(kept.length > 0 ? kept : all, (candidate) => weightOf(candidate) ** 2).reverse();
    level.all = all;
    level.rounds++;
  }

  /** Repeats delays that led off the usual path, and adds one there. */
  private alongDetour(random: Random): Delay[] | undefined {
    const detour = random.pick(this.source.detours());
    if (!detour) return undefined;
    const [first, second] = [random.pick(detour.ways) ?? [], random.pick(detour.ways) ?? []];
    const way = this.costMicros(first) <= this.costMicros(second) ? first : second;
    const [candidate] = random.shuffled(this.source.detourCandidates(detour, random), ({ weight }) => weight);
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

/** One or two more. Goroutines that must be late together often play the same part, so half are of the first's kind. */
function partnersOf(chosen: Candidate[], all: Candidate[], random: Random): Candidate[] {
  const kind = chosen[0]?.site;
  const others = all.filter((candidate) => !chosen.includes(candidate));
  const alike = others.filter(({ site }) => site.operation === kind?.operation && site.position === kind.position);
  const pool = alike.length > 0 && random.chance(0.5) ? alike : others;
  const partners = [random.pick(pool), random.chance(0.3) ? random.pick(pool) : undefined];
  return [...new Set(partners)].filter((partner) => partner !== undefined);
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
