// What runs of the test pass, and so where a delay can matter.
import type { Delay, Run, Site } from "../model";
import type { Random } from "./random";

/** One pass of one site that could be late. `weight` is how promising it is, up to 1. */
export interface Candidate extends Omit<Delay, "micros"> {
  weight: number;
  /** How many delays it makes in a run. */
  times: number;
}

/** A site that plain runs seldom or never reach, and delays after which a run did reach it. */
export interface Detour {
  site: Site;
  passes: number;
  ways: Delay[][];
}

const MAX_WAYS = 6;
const OPERATION_WEIGHTS: Record<string, number> = { io: 0.6, call: 0.3, statement: 0.3 };

export class Profile {
  private readonly plain = new Map<number, { runs: number; passes: number }>();
  private readonly detourBySite = new Map<number, Detour>();
  private plainRuns = 0;
  /** Sites that a plain run passed in a process that had run the test before. */
  private readonly warm = new Set<number>();

  constructor(
    private readonly sites: Site[],
    private readonly setup: Map<number, number>,
  ) {}

  /** Whether some code runs only once in a process, as lazy initialisation does. */
  get hasColdSites(): boolean {
    return this.coldSites().size > 0;
  }

  /** `run` must have reported every site. `isWarm`: its process had run the test before. */
  learnPlain(run: Run, isWarm = false): void {
    this.plainRuns++;
    for (const [id, passes] of run.passes) {
      if (passes <= (this.setup.get(id) ?? 0)) continue;
      if (isWarm) this.warm.add(id);
      const seen = this.plain.get(id) ?? { runs: 0, passes: 0 };
      seen.runs++;
      seen.passes += (passes - seen.passes) / Math.min(seen.runs, 20);
      this.plain.set(id, seen);
    }
  }

  learnDelayed(run: Run): void {
    const made = madeDelays(run);
    for (const [id, passes] of run.passes) {
      const site = this.sites[id];
      if (!site || site.redundant || this.isUsual(id) || passes <= (this.setup.get(id) ?? 0)) continue;
      const way = made.filter((delay) => delay.site !== site);
      const detour = this.detourBySite.get(id) ?? { site, passes, ways: [] };
      // Without a bound, each delay on a detour would become part of the way to the next site on it.
      if (way.length === 0 || detour.ways.some((known) => known.length + 1 < way.length)) continue;
      detour.passes = passes;
      detour.ways = [way, ...detour.ways].slice(0, MAX_WAYS);
      this.detourBySite.set(id, detour);
    }
  }

  /** Sites that a run need not report. */
  usualSites(): number[] {
    const setupOnly = [...this.setup.keys()].filter((id) => !this.plain.has(id));
    return [...setupOnly, ...[...this.plain.keys()].filter((id) => this.isUsual(id))];
  }

  detours(): Detour[] {
    return [...this.detourBySite.values()].filter(({ site }) => !this.isUsual(site.id));
  }

  /** For the sites that plain runs pass, or for those of them in `only`. */
  candidates(random: Random, only?: Set<number>): Candidate[] {
    return [...this.plain].flatMap(([id, { runs, passes }]) => {
      const site = this.sites[id];
      if (!site || (only ? !only.has(id) : site.redundant)) return [];
      const weight = weightOf(site) * Math.min(1, 0.1 + (2 * runs) / this.plainRuns);
      return passesWorthTrying(site, this.setup.get(id) ?? 0, Math.round(passes), weight, random);
    });
  }

  /** Passes that only the first run of a process makes: in init and TestMain, and at cold sites. */
  setupCandidates(random: Random): Candidate[] {
    const inSetup = [...this.setup].flatMap(([id, passes]) => {
      const site = this.sites[id];
      return site && !site.redundant ? passesWorthTrying(site, 0, passes, weightOf(site), random) : [];
    });
    return [...inSetup, ...this.candidates(random, this.coldSites()).filter(({ site }) => !site.redundant)];
  }

  detourCandidates({ site, passes }: Detour, random: Random): Candidate[] {
    return passesWorthTrying(site, this.setup.get(site.id) ?? 0, passes, 1, random);
  }

  private coldSites(): Set<number> {
    return new Set(this.warm.size > 0 ? [...this.plain.keys()].filter((id) => !this.warm.has(id)) : []);
  }

  private isUsual(id: number): boolean {
    return 2 * (this.plain.get(id)?.runs ?? 0) > this.plainRuns;
  }
}

/** The delays of the run's schedule that took effect. */
export function madeDelays(run: Run): Delay[] {
  return run.schedule.delays.filter((_, index) => run.injections[index]?.delayed);
}

export function weightOf({ operation, position }: Site): number {
  // Late while holding a lock, a goroutine mostly makes the others late too.
  if (operation === "lock" && position === "after") return 0.2;
  return OPERATION_WEIGHTS[operation] ?? 1;
}

/** Windows lie mostly at the start and the end of things, and seldom in code that runs all the time. */
function passesWorthTrying(site: Site, before: number, last: number, siteWeight: number, random: Random): Candidate[] {
  const count = last - before;
  const weights = new Map<number, number>();
  for (let drawn = 0; drawn < Math.log2(count) - 1; drawn++) weights.set(random.integer(before + 1, last), 0.3);
  if (count > 2) weights.set(before + 3, 0.4);
  if (count > 1) weights.set(last, 0.7).set(before + 2, 0.8);
  weights.set(before + 1, 1);

  const weight = siteWeight * (count > 30 ? 0.5 : 1);
  const single = Array.from(weights, ([pass, own]): Candidate => ({ site, pass, times: 1, weight: weight * own }));
  return count > 1 ? [...single, { site, pass: "every", times: count, weight: weight * 0.4 }] : single;
}
