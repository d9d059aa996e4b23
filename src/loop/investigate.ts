// The loop's policy for one test: search, search on briefly for other kinds of failure, then shrink and rank them.
import { sameFlake } from "../core/identity/same";
import type { Failure } from "../core/model";
import type { OnStep } from "./events";
import { measure } from "./experiment";
import { PLAIN, totalMicros } from "./scenario";
import type { Baseline } from "./search/baseline";
import { type Counts, helpOf, isAfterTests, Ledger, type Sighting } from "./search/ledger";
import { Search, type SearchOptions } from "./search/search";
import { isolate } from "./shrink/isolate";
import { type Shrunk, shrink, unshrunk } from "./shrink/shrink";

export interface InvestigationOptions
  extends Pick<SearchOptions, "seed" | "shard" | "plain" | "neighbours" | "shuffleSeed"> {
  /** These bound all searching. Shrinking comes on top. */
  maxMillis?: number;
  maxRuns?: number;
  /** Runs on after failures, and counts them. */
  rate?: boolean;
  shrink?: boolean;
  hunted?: Failure;
  onStep?: OnStep;
  /** Called at the first occurrence of each kind of failure. The first wanted one comes with the counts so far. */
  onSighting?(sighting: Sighting, found: Counts | undefined): void;
  /** Builds the test with sites in these packages too. Without it, dependencies are left alone. */
  rebuild?(dependencies: string[]): Promise<Baseline | undefined>;
}

export interface Investigated {
  ledger: Ledger;
  /** Every kind of failure. First is the wanted one that needs least help. */
  ranked: { sighting: Sighting; shrunk?: Shrunk }[];
  untriedChoices: number;
  /** The packages that it went on into. */
  dependencies: string[];
}

/** A hunt in which no run passes gives up after this many. */
const MOST_RUNS_WITHOUT_A_PASS = 40;
const SEARCH_ON_MILLIS = { least: 700, most: 3000 };
const RUNS_OF_SEARCHING_ON = 25;
/** After a finding that may only hide the flake, the search goes on until all is tried, within these bounds. */
const BEYOND_MILLIS = { least: 1000, deadline: 4000, other: 40_000 };
const RUNS_BEYOND = 15;
const MOST_SHRUNK = 3;
/** The test's own code gets this long before its dependencies do: sooner where nothing is left to try. */
const OWN_CODE = { exhausted: { share: 0.25, millis: 8000 }, otherwise: { share: 0.5, millis: 60_000 } };
const MOST_DEPENDENCIES = 8;

export function investigate(baseline: Baseline, options: InvestigationOptions): Promise<Investigated> {
  return new Investigation(baseline, options).run();
}

class Investigation {
  private readonly ledger: Ledger;
  private search: Search;
  /** By binary: the search that knows most of it. */
  private readonly searches = new Map<object, Search>();
  private readonly shrunk = new Map<Sighting, Shrunk>();
  private dependencies: string[] | undefined;

  constructor(
    baseline: Baseline,
    private readonly options: InvestigationOptions,
  ) {
    const { hunted } = options;
    this.ledger = new Ledger({
      wanted: hunted && ((failure) => sameFlake(failure, hunted)),
      onSighting: (sighting) => {
        const { found } = this.ledger;
        options.onSighting?.(sighting, found?.sighting === sighting ? found.counts : undefined);
      },
    });
    this.search = this.open(baseline);
  }

  async run(): Promise<Investigated> {
    const { options, ledger } = this;
    await this.searchForAFailure();
    if (ledger.found && !options.rate) await this.searchOn();
    if (options.shrink !== false && !options.plain) await this.shrinkTheLikeliest();
    const ranked = this.ranked().map((sighting) => ({ sighting, shrunk: this.shrunk.get(sighting) }));
    const [first] = ranked;
    if (first?.sighting.wanted) first.shrunk ??= unshrunk(first.sighting, ledger.counts.plain.runs);
    const untriedChoices = this.search.coverage().untried;
    return { ledger, ranked, untriedChoices, dependencies: this.dependencies ?? [] };
  }

  private async searchForAFailure(): Promise<void> {
    const { ledger, options } = this;
    const isDone = (): boolean =>
      ledger.found ? !options.rate : ledger.passed === 0 && ledger.counts.runs >= MOST_RUNS_WITHOUT_A_PASS;
    await this.advance(Number.POSITIVE_INFINITY, () => isDone() || (!ledger.found && this.ownCodeIsSpent()));
    if (!ledger.found && !isDone() && this.millisLeft() > 0) await this.goIntoDependencies();
    await this.advance(Number.POSITIVE_INFINITY, isDone);
  }

  /** The first failure is not always the flake. */
  private async searchOn(): Promise<void> {
    const { ledger } = this;
    const { timing, workers } = this.search.baseline.harness;
    const usual = Math.min(SEARCH_ON_MILLIS.most, Math.max(SEARCH_ON_MILLIS.least, ledger.counts.millis));
    const forSlowTest = Math.min(10 * SEARCH_ON_MILLIS.most, (RUNS_OF_SEARCHING_ON * timing.runMillis) / (4 * workers));
    // A test that fails in every run has nothing else to show, and a hang is slow to show it.
    const isBroken = (): boolean => ledger.passed === 0 && ledger.counts.runs >= 2 * workers;
    await this.advance(Math.max(usual, forSlowTest), isBroken);
  }

  private async shrinkTheLikeliest(): Promise<void> {
    let searchedBeyond = this.options.rate === true || this.options.hunted !== undefined;
    while (!this.search.baseline.harness.signal.aborted) {
      const [best] = this.ranked();
      if (!best?.wanted) return;
      if (!searchedBeyond && this.tierOf(best) > 0) {
        searchedBeyond = true;
        await this.searchBeyond(best);
        continue;
      }
      if (this.shrunk.has(best) || this.shrunk.size >= MOST_SHRUNK) return;
      await this.shrinkOne(best);
    }
  }

  private async shrinkOne(sighting: Sighting): Promise<void> {
    const search = this.searches.get(sighting.baseline.harness.binary) ?? this.search;
    let shrunk = await this.shrinkWith(search, sighting);
    // A failure that no choice in the test's own code explains may have its window in a dependency.
    if (!shrunk.control && !shrunk.broken && sighting.plainCount > 0 && (await this.goIntoDependencies())) {
      const { observed } = this.search.baseline.first;
      const inWiderBinary = { ...sighting, scenario: PLAIN, otherWays: [], run: { ...sighting.run, observed } };
      const again = await this.shrinkWith(this.search, inWiderBinary);
      if (again.control) shrunk = again;
    }
    this.shrunk.set(sighting, shrunk);
  }

  private async shrinkWith(whole: Search, found: Sighting): Promise<Shrunk> {
    const { seed, onStep } = this.options;
    const onProgress = ({ runs }: Counts): void =>
      onStep?.({ type: "shrinking", step: "running its test alone", runs });
    const alone = await isolate(found, whole.baseline, this.ledger.found?.counts.millis ?? 0, { seed, onProgress });
    const { sighting, search } = alone ?? { sighting: found, search: whole };
    const { baseline, traces, ledger } = search;
    const plainRuns = ledger.counts.plain.runs;
    const shrunk = await shrink(sighting, { baseline, traces, plainRuns, spareMillis: this.millisLeft(), onStep });
    if (!alone) return shrunk;
    const failuresSeen = [...ledger.sightings.map(({ failure }) => failure), ...shrunk.failuresSeen];
    return { ...shrunk, failuresSeen, isolatedFrom: { run: whole.baseline.harness.settings.run } };
  }

  /** A time limit, or a check in TestMain, fails so readily that it may hide the flake. Shorter stalls get past it. */
  private async searchBeyond(hiding: Sighting): Promise<void> {
    const usual = this.search;
    const { baseline } = usual;
    const { limit, leastMicros: [least] = [] } = this.shrunk.get(hiding) ?? {};
    const foundAnother = (): boolean => this.ledger.sightings.some((each) => each.wanted && this.tierOf(each) === 0);
    const millis = Math.max(
      limit ? BEYOND_MILLIS.deadline : BEYOND_MILLIS.other,
      RUNS_BEYOND * baseline.harness.timing.runMillis,
    );
    const searchOut = (): Promise<void> => {
      const earliestEnd = this.ledger.counts.millis + BEYOND_MILLIS.least;
      const isSpent = (): boolean => this.ledger.counts.millis > earliestEnd && this.search.coverage().untried === 0;
      return this.advance(millis, () => foundAnother() || isSpent());
    };
    await searchOut();
    if (!limit || !least || foundAnother()) return;
    const harness = { ...baseline.harness, budgetMillis: least / 2000 };
    this.search = new Search({ ...baseline, harness }, { ...this.searchOptions(), skipFirstRun: true });
    await searchOut();
    this.search = usual;
  }

  private ownCodeIsSpent(): boolean {
    const { maxMillis = Number.POSITIVE_INFINITY } = this.options;
    const hasHad = ({ share, millis }: { share: number; millis: number }): boolean =>
      this.ledger.counts.millis >= Math.min(share * maxMillis, millis);
    return (
      this.mayGoIntoDependencies() &&
      hasHad(OWN_CODE.exhausted) &&
      (hasHad(OWN_CODE.otherwise) || this.search.coverage().untried === 0)
    );
  }

  private mayGoIntoDependencies(): boolean {
    const { rebuild, plain } = this.options;
    const { binary, signal } = this.search.baseline.harness;
    return rebuild !== undefined && !plain && !this.dependencies && binary.dependencies.length > 0 && !signal.aborted;
  }

  /** Takes only the packages in which the test's goroutines were seen to meet. */
  private async goIntoDependencies(): Promise<boolean> {
    if (!this.mayGoIntoDependencies()) return false;
    this.dependencies = [];
    const { harness } = this.search.baseline;
    const met = new Set<string>();
    await measure(harness, PLAIN, {
      runs: 2,
      watchDependencies: true,
      maxMillis: harness.settings.limitMillis,
      onRun: ({ dependenciesMet = [] }) => {
        for (const importPath of dependenciesMet) met.add(importPath);
      },
    });
    const dependencies = [...met].slice(0, MOST_DEPENDENCIES);
    const rebuilt = dependencies.length > 0 && (await this.options.rebuild?.(dependencies));
    if (!rebuilt) return false;
    this.dependencies = dependencies;
    const { runsAlone, sharesProcesses, oversubscribes } = harness;
    this.search = this.open({
      ...rebuilt,
      harness: { ...rebuilt.harness, runsAlone, sharesProcesses, oversubscribes },
    });
    return true;
  }

  private ranked(): Sighting[] {
    // With a rate, the commonest is the one to explain.
    const help = (sighting: Sighting): number => (this.options.rate ? -sighting.count : this.helpOf(sighting));
    return this.ledger.sightings.toSorted(
      (a, b) => this.tierOf(a) - this.tierOf(b) || help(a) - help(b) || b.count - a.count,
    );
  }

  /** What a hunt went past is last. Before it come a check in TestMain, a deadline, and a failure that never came again. */
  private tierOf(sighting: Sighting): number {
    const shrunk = this.shrunk.get(sighting);
    if (!sighting.wanted) return 4;
    if (isAfterTests(sighting)) return 3;
    if (shrunk?.limit) return 2;
    return shrunk?.doubts.some(({ kind }) => kind === "unrepeated") ? 1 : 0;
  }

  private helpOf(sighting: Sighting): number {
    const shrunk = this.shrunk.get(sighting);
    if (!shrunk?.control) return helpOf(sighting.run);
    const needed = shrunk.scenario.choices.map(({ micros }, at) => ({ micros: shrunk.leastMicros?.[at] ?? micros }));
    return Math.min(helpOf(sighting.run), totalMicros(needed) / 1000 + needed.length);
  }

  private open(baseline: Baseline): Search {
    const search = new Search(baseline, this.searchOptions());
    this.searches.set(baseline.harness.binary, search);
    return search;
  }

  private searchOptions(): SearchOptions {
    const { seed, shard, plain, neighbours, shuffleSeed, onStep } = this.options;
    return {
      ...{ seed, shard, plain, neighbours, shuffleSeed, ledger: this.ledger },
      onProgress: ({ runs, failed, millis, strategy }) => {
        const seconds = millis / 1000;
        const doing = this.ledger.found && !this.options.rate ? "looking for other kinds of failure" : strategy;
        onStep?.({ type: "searching", runs, failed, seconds, runsPerSecond: runs / seconds, strategy: doing });
      },
    };
  }

  private advance(millis: number, until: () => boolean): Promise<void> {
    const { maxRuns = Number.POSITIVE_INFINITY } = this.options;
    const maxMillis = Math.min(millis, this.millisLeft());
    return this.search.advance({
      maxMillis,
      maxRuns: maxRuns - this.ledger.counts.runs,
      until,
      limitMillis: this.millisLeft(),
    });
  }

  private millisLeft(): number {
    return (this.options.maxMillis ?? Number.POSITIVE_INFINITY) - this.ledger.counts.millis;
  }
}
