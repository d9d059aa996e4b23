// Which sites the test's runs reach, and how often. Only there can a delay matter.
import type { Choice, Operation, Point, Site } from "../choices/model";
import { effectiveScenario, mostPasses, type Passes, type Run } from "../scenario";
import type { Random } from "./random";

/** One pass of one site that could be late. `weight` is how promising it is, up to 1. */
export interface Opening extends Point {
  weight: number;
  /** How many delays it makes in a run. */
  times: number;
  isFirstPass?: true;
}

/** A site that plain runs seldom or never reach, and choices after which a run did reach it. */
export interface Detour {
  site: Site;
  passes: number;
  ways: Choice[][];
}

const MAX_WAYS = 6;
const OPERATION_WEIGHTS: Partial<Record<Operation, number>> = { io: 0.6, call: 0.3, statement: 0.3, log: 0.1 };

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
    return this.warm.size > 0 && this.warm.size < this.plain.size;
  }

  /** How often plain runs pass each site, on average. */
  passes(): Passes {
    return new Map([...this.setup, ...Array.from(this.plain, ([id, { passes }]) => [id, Math.round(passes)] as const)]);
  }

  /** The sites that the test itself passes in plain runs. */
  reached(): Site[] {
    return [...this.plain.keys()].flatMap((id) => this.sites[id] ?? []);
  }

  /** `run` must have counted the passes of every site. */
  learnPlain(run: Run): void {
    this.plainRuns++;
    for (const [id, passes] of mostPasses([run])) {
      if (passes <= this.setupPassesOf(id)) continue;
      if (run.placeInProcess > 0) this.warm.add(id);
      const seen = this.plain.get(id) ?? { runs: 0, passes: 0 };
      seen.runs++;
      seen.passes += (passes - seen.passes) / Math.min(seen.runs, 20);
      this.plain.set(id, seen);
    }
  }

  learnForced(run: Run): void {
    for (const [id, passes] of run.observed.passes) {
      const site = this.sites[id];
      if (!site || this.isUsual(id) || !isWorthDelaying(site) || passes <= this.setupPassesOf(id)) continue;
      const way = effectiveScenario(run).choices.filter((choice) => choice.site !== site);
      const detour = this.detourBySite.get(id) ?? { site, passes, ways: [] };
      // Much longer ways than a known one are dropped, or they would grow by one delay for each further site.
      if (way.length === 0 || detour.ways.some((known) => known.length + 1 < way.length)) continue;
      detour.passes = passes;
      detour.ways = [way, ...detour.ways].slice(0, MAX_WAYS);
      this.detourBySite.set(id, detour);
    }
  }

  detours(): Detour[] {
    return [...this.detourBySite.values()].filter(({ site }) => !this.isUsual(site.id));
  }

  /** For the sites that plain runs pass, or for those of them in `only`. */
  openings(random: Random, only?: Set<number>): Opening[] {
    return [...this.plain].flatMap(([id, { runs, passes }]) => {
      const site = this.sites[id];
      if (!site || !isWorthDelaying(site) || (only && !only.has(id))) return [];
      const weight = promiseOf(site) * Math.min(1, 0.1 + (2 * runs) / this.plainRuns);
      return passesWorthTrying(site, this.setupPassesOf(id), Math.round(passes), weight, random);
    });
  }

  /** Passes that only the first run of a process makes: in init and TestMain, and at cold sites. */
  setupOpenings(random: Random): Opening[] {
    const inSetup = [...this.setup].flatMap(([id, passes]) => {
      const site = this.sites[id];
      return site && isWorthDelaying(site) ? passesWorthTrying(site, 0, passes, promiseOf(site), random) : [];
    });
    const cold = this.hasColdSites ? [...this.plain.keys()].filter((id) => !this.warm.has(id)) : [];
    return [...inSetup, ...this.openings(random, new Set(cold))];
  }

  detourOpenings({ site, passes }: Detour, random: Random): Opening[] {
    return passesWorthTrying(site, this.setupPassesOf(site.id), passes, 1, random);
  }

  private setupPassesOf(id: number): number {
    return this.setup.get(id) ?? 0;
  }

  private isUsual(id: number): boolean {
    return 2 * (this.plain.get(id)?.runs ?? 0) > this.plainRuns;
  }
}

export function isWorthDelaying({ redundant, position }: Site): boolean {
  return !redundant && position !== "limit";
}

/** How likely a window is at such a site, up to 1. */
export function promiseOf({ operation, position }: Site): number {
  // A goroutine that is delayed while it holds a lock mostly delays the others too, so no order changes.
  if (operation === "lock" && position === "after") return 0.2;
  return OPERATION_WEIGHTS[operation] ?? 1;
}

/** Picks the first few passes, the last, and a few at random. Flakes seldom lie in the middle of a busy loop. */
function passesWorthTrying(site: Site, before: number, last: number, siteWeight: number, random: Random): Opening[] {
  const count = last - before;
  const weight = siteWeight * (count > 30 ? 0.5 : 1);
  const later = new Map<number, number>();
  for (let drawn = 0; drawn < Math.log2(count) - 1; drawn++) later.set(random.integer(before + 2, last), 0.3);
  if (count > 2) later.set(before + 3, 0.4);
  if (count > 1) later.set(last, 0.7).set(before + 2, 0.8);
  return [
    { site, pass: before + 1, times: 1, weight, isFirstPass: true },
    ...Array.from(later, ([pass, own]) => ({ site, pass, times: 1, weight: weight * own })),
    ...(count > 1 ? [{ site, pass: "every" as const, times: count, weight: weight * 0.4 }] : []),
  ];
}
