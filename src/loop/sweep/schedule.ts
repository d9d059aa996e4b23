// Which piece of work each worker takes next: a build, a test's first pass, a slice of its search, or a failure to judge.
import { describeError } from "../../core/userError";
import type { Binary } from "../build/model";
import type { SweepProgress, SweptTest } from "./result";
import { SearchClock } from "./searchClock";
import { identityOf, type SelectedPackage, type SelectedTest } from "./selection";
import { Trial, type TrialContext } from "./trial";
import { Company } from "./company";

export interface Workshop {
  /** Throws with the compiler's words. `tests` are the package's, with a Ginkgo suite's specs in its place. */
  build(selected: SelectedPackage): Promise<{ binary: Binary; tests: SelectedTest[] }>;
  release(binary: Binary): void;
}

export interface Listeners {
  onTest(test: SweptTest): void;
  onBuildError(importPath: string, error: string): void;
  onProgress(progress: SweepProgress): void;
}

export interface SweepPlan extends Omit<TrialContext, "searchClock" | "onTest">, Workshop, Listeners {
  /** In the order in which to begin them, as are their tests. */
  packages: SelectedPackage[];
  maxMillis: number;
}

export interface Outcomes {
  tests: { selected: SelectedTest; swept: SweptTest }[];
  buildErrors: { package: string; error: string }[];
  searchMillis: number;
}

interface Built {
  binary: Binary;
  /** Those that are not finished. */
  trials: Set<Trial>;
  spentMillis: number;
}

/** First passes get this many times the time of searches, so that most tests are reached and yet findings come early. */
const BREADTH = 3;
/** Built binaries fill the disk, and their sites the memory. */
const MOST_LIVE = { binaries: 64, sites: 200_000 };
const TICK_MILLIS = 200;

export function runSchedule(plan: SweepPlan): Promise<Outcomes> {
  return new Schedule(plan).run();
}

class Schedule {
  private readonly searchClock: SearchClock;
  private readonly unbuilt: SelectedPackage[];
  private readonly live = new Set<Built>();
  private readonly busy = new Set<Trial>();
  private readonly besides = new Set<{ text: string }>();
  private readonly spent = { firstPasses: 0, searches: 0 };
  private readonly outcomes: Outcomes = { tests: [], buildErrors: [], searchMillis: 0 };
  private readonly finished = { reached: 0, failed: 0, runs: 0 };
  private tests: number;
  private building = 0;

  constructor(private readonly plan: SweepPlan) {
    this.searchClock = new SearchClock(plan.executor.clock, plan.executor.workers, plan.maxMillis);
    this.unbuilt = plan.packages.toReversed();
    this.tests = plan.packages.reduce((sum, { tests }) => sum + tests.length, 0);
  }

  async run(): Promise<Outcomes> {
    const { clock, workers } = this.plan.executor;
    const running = new Set<Promise<unknown>>();
    const errors: unknown[] = [];
    let wake = new AbortController();
    for (let nextTick = 0; ; ) {
      while (running.size < workers && errors.length === 0) {
        const work = this.next()?.catch((error: unknown) => errors.push(error));
        if (!work) break;
        running.add(work);
        void work.finally(() => running.delete(work) && wake.abort());
      }
      if (running.size === 0) break;
      if (clock.now() >= nextTick) {
        nextTick = clock.now() + TICK_MILLIS;
        this.plan.onProgress(this.progress());
      }
      wake = new AbortController();
      await clock.sleep(TICK_MILLIS, wake.signal);
    }
    if (errors.length > 0) throw errors[0];
    for (const built of this.live) this.close(built);
    for (const { tests } of this.unbuilt.toReversed()) this.leaveOut(tests, "not-reached");
    return { ...this.outcomes, searchMillis: this.searchClock.millis };
  }

  /** Starts the most useful work, if there is any. */
  private next(): Promise<void> | undefined {
    if (this.plan.signal.aborted) return undefined;
    const idle = this.idleTrials();
    const failed = idle.find(([trial]) => trial.stage === "failed");
    if (failed) return this.judge(...failed);
    if (this.searchClock.leftMillis === 0) return undefined;

    const fresh = idle.filter(([trial]) => trial.stage === "new");
    const searching = idle.filter(([trial]) => trial.stage === "searching");
    const wantsBreadth = searching.length === 0 || this.spent.firstPasses <= BREADTH * this.spent.searches;
    const { workers } = this.plan.executor;
    // The next package is built while the last one's tests still run.
    const runsLow = fresh.length < 4 * workers && (this.building < workers / 2 || idle.length === 0);
    const next = wantsBreadth && runsLow && this.unbuilt.length > 0 && this.makeRoom() ? this.unbuilt.pop() : undefined;
    if (next) return this.build(next);

    const first = fresh.find(([trial]) => trial.spentMillis === 0) ?? fresh[0];
    if (first && wantsBreadth) return this.search(...first, "firstPasses");
    const neediest = searching.reduce((best, each) => (best && best[0].claim <= each[0].claim ? best : each), searching[0]);
    return neediest && this.search(...neediest, "searches");
  }

  private idleTrials(): [Trial, Built][] {
    return [...this.live].flatMap((built) =>
      [...built.trials].filter((trial) => !this.busy.has(trial)).map((trial): [Trial, Built] => [trial, built]),
    );
  }

  private async build(selected: SelectedPackage): Promise<void> {
    const { importPath } = selected;
    this.building++;
    try {
      const { binary, tests } = await this.beside(`building ${importPath}`, () => this.plan.build(selected));
      const context = { ...this.plan, searchClock: this.searchClock };
      const company = new Company(tests);
      const built = { binary, trials: new Set(tests.map((test) => new Trial(test, binary, company, context))), spentMillis: 0 };
      this.tests += tests.length - selected.tests.length;
      this.live.add(built);
      if (tests.length === 0) this.close(built);
    } catch (thrown) {
      if (this.plan.signal.aborted) return this.leaveOut(selected.tests, "not-reached");
      const error = describeError(thrown);
      this.outcomes.buildErrors.push({ package: importPath, error });
      this.plan.onBuildError(importPath, error);
      this.leaveOut(selected.tests, "error", "Its package does not build.");
    } finally {
      this.building--;
    }
  }

  private search(trial: Trial, built: Built, account: "firstPasses" | "searches"): Promise<void> {
    const open = [...this.live].reduce((sum, { trials }) => sum + trials.size, this.unbuilt.length + this.building);
    const workers = Math.max(1, Math.floor(this.plan.executor.workers / open));
    return this.occupy(trial, built, async () => {
      const before = trial.spentMillis;
      await this.searchClock.during("searching", () => trial.advance(workers, open > this.plan.executor.workers));
      this.spent[account] += trial.spentMillis - before;
      built.spentMillis += trial.spentMillis - before;
    });
  }

  private judge(trial: Trial, built: Built): Promise<void> {
    return this.occupy(trial, built, () => this.beside(`shrinking ${trial.test.name}`, () => trial.judge()));
  }

  private async occupy(trial: Trial, built: Built, work: () => Promise<void>): Promise<void> {
    this.busy.add(trial);
    await work().finally(() => this.busy.delete(trial));
    if (trial.stage !== "finished") return;
    built.trials.delete(trial);
    this.record(trial.test, trial.result());
    if (built.trials.size === 0) this.close(built);
  }

  private async beside<T>(text: string, work: () => Promise<T>): Promise<T> {
    const entry = { text };
    this.besides.add(entry);
    return this.searchClock.during("besides", work).finally(() => this.besides.delete(entry));
  }

  /** Where too many binaries are live, gives up one that has had its share of the time, or has tried every choice. */
  private makeRoom(): boolean {
    const live = [...this.live];
    const sites = live.reduce((sum, { binary }) => sum + binary.sites.length, 0);
    if (live.length < 2 || (live.length < MOST_LIVE.binaries && sites < MOST_LIVE.sites)) return true;
    const share = (this.searchClock.leftMillis * this.plan.executor.workers) / (live.length + this.unbuilt.length);
    const spare = live.find(({ trials, spentMillis }) =>
      [...trials].every((trial) => !this.busy.has(trial) && trial.stage === "searching" && (trial.isExhausted || spentMillis > share)),
    );
    if (spare) this.close(spare);
    return spare !== undefined;
  }

  private close(built: Built): void {
    for (const trial of built.trials) this.record(trial.test, trial.result());
    this.live.delete(built);
    this.plan.release(built.binary);
  }

  private leaveOut(tests: SelectedTest[], outcome: "not-reached" | "error", reason?: string): void {
    for (const test of tests) this.record(test, { ...identityOf(test), outcome, reason, runs: 0, failures: [] });
  }

  private record(selected: SelectedTest, swept: SweptTest): void {
    this.outcomes.tests.push({ selected, swept });
    this.finished.reached += Number(swept.outcome !== "not-reached");
    this.finished.failed += Number(swept.failures.length > 0);
    this.finished.runs += swept.runs;
    this.plan.onTest(swept);
  }

  private progress(): SweepProgress {
    const open = [...this.live].flatMap(({ trials }) => [...trials]);
    return {
      tests: this.tests,
      reached: this.finished.reached + open.filter(({ stage }) => stage !== "new").length,
      finished: this.outcomes.tests.length,
      failed: this.finished.failed,
      runs: open.reduce((sum, { runs }) => sum + runs, this.finished.runs),
      searchSeconds: Math.min(this.searchClock.millis, this.plan.maxMillis) / 1000,
      maxSeconds: this.plan.maxMillis / 1000,
      besides: [...this.besides].map(({ text }) => text),
    };
  }
}
