// Which piece of work each worker takes next: a build, a test's first pass, a slice of its search, or a failure to judge.
import { describeError } from "../../core/userError";
import type { Binary } from "../build/model";
import { Company } from "./company";
import type { SweepProgress, SweptTest } from "./result";
import { SearchClock } from "./searchClock";
import { identityOf, type SelectedPackage, type SelectedTest } from "./selection";
import { Trial, type TrialContext } from "./trial";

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

export interface SweepPlan extends Omit<TrialContext, "searchClock">, Workshop, Listeners {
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
/** Work that mostly sleeps leaves its core to other work, up to this many pieces for each worker. */
const MOST_WORK_FOR_A_WORKER = 3;
/** More work starts when this much of a core is idle. */
const IDLE_ENOUGH = 0.6;
const TICK_MILLIS = 200;

export function runSchedule(plan: SweepPlan): Promise<Outcomes> {
  return new Schedule(plan).run();
}

class Schedule {
  private readonly searchClock: SearchClock;
  private readonly unbuilt: SelectedPackage[];
  private readonly live = new Set<Built>();
  private readonly busy = new Set<Trial>();
  /** Trials that need their package or the machine to themselves, from when they are chosen until their step ends. */
  private readonly reserved = new Map<Trial, "package" | "machine">();
  private readonly homes = new WeakMap<Trial, Built>();
  private readonly besides = new Set<{ text: string }>();
  /** By the stage of the trials that it went to. */
  private readonly spent = { new: 0, searching: 0 };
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
    const { clock } = this.plan.executor;
    const running = new Set<Promise<unknown>>();
    const errors: unknown[] = [];
    let wake = new AbortController();
    for (let nextTick = 0; ; ) {
      while (this.hasRoomBeside(running.size) && errors.length === 0) {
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
    for (const built of this.live) await this.close(built);
    for (const { tests } of this.unbuilt.toReversed()) this.leaveOut(tests, "not-reached");
    return { ...this.outcomes, searchMillis: this.searchClock.millis };
  }

  private hasRoomBeside(running: number): boolean {
    const { workers, load } = this.plan.executor;
    const idle = workers - load - this.building;
    return running < workers || (idle >= IDLE_ENOUGH && running < MOST_WORK_FOR_A_WORKER * workers);
  }

  /** Starts the most useful work, if there is any. */
  private next(): Promise<void> | undefined {
    if (this.plan.signal.aborted) return undefined;
    const hasTime = this.searchClock.leftMillis > 0;
    for (const trial of this.reserved.keys()) {
      if (this.busy.has(trial)) continue;
      if (!hasTime && trial.stage !== "failed") this.reserved.delete(trial);
      else if (![...this.busy].some((other) => this.collide(trial, other))) return this.step(trial);
    }
    const free = this.openTrials().filter(
      (trial) => !this.busy.has(trial) && ![...this.reserved.keys()].some((other) => this.collide(trial, other)),
    );
    const chosen = free.find(({ stage }) => stage === "failed") ?? (hasTime ? this.choose(free) : undefined);
    if (!(chosen instanceof Trial)) return chosen && this.build(chosen);
    if (!chosen.needs) return this.step(chosen);
    this.reserved.set(chosen, chosen.needs);
    for (const other of this.busy) if (this.collide(chosen, other)) other.yield();
    return this.next();
  }

  private choose(free: Trial[]): Trial | SelectedPackage | undefined {
    const repeating = free.find(({ stage, company }) => stage === "repeating" && company.isReadyToRepeat);
    if (repeating) return repeating;
    const fresh = free.filter(({ stage }) => stage === "new");
    const searching = free.filter(({ stage }) => stage === "searching");
    const wantsBreadth = searching.length === 0 || this.spent.new <= BREADTH * this.spent.searching;
    const { workers } = this.plan.executor;
    // The next package is built while the last one's tests still run. Until then, none takes more than its share.
    const share = (this.plan.maxMillis * workers) / this.plan.packages.length / 2;
    const withinShare = searching.filter((trial) => (this.homes.get(trial)?.spentMillis ?? 0) < share);
    const isIdle = fresh.length + withinShare.length === 0;
    const runsLow = isIdle || (fresh.length < 4 * workers && this.building < workers / 2);
    if (wantsBreadth && runsLow && this.unbuilt.length > 0 && this.makeRoom()) return this.unbuilt.pop();
    // A first run that did not finish is made again only after the others.
    const first = fresh.find(({ spentMillis }) => spentMillis === 0) ?? fresh[0];
    if (first && wantsBreadth) return first;
    const open = wantsBreadth && this.unbuilt.length > 0 && !isIdle ? withinShare : searching;
    return open.reduce((best, each) => (best && best.claim <= each.claim ? best : each), open[0]);
  }

  private openTrials(): Trial[] {
    return [...this.live].flatMap(({ trials }) => [...trials]);
  }

  private collide(a: Trial, b: Trial): boolean {
    const needs = [a, b].map((trial) => this.reserved.get(trial));
    return needs.includes("machine") || (needs.includes("package") && this.homes.get(a) === this.homes.get(b));
  }

  private async build(selected: SelectedPackage): Promise<void> {
    const { importPath } = selected;
    this.building++;
    try {
      const { binary, tests } = await this.beside(`building ${importPath}`, () => this.plan.build(selected));
      const context = { ...this.plan, searchClock: this.searchClock };
      const company = new Company(tests, this.plan.maxMillis);
      const built = {
        binary,
        trials: new Set(tests.map((test) => new Trial(test, binary, company, context))),
        spentMillis: 0,
      };
      this.tests += tests.length - selected.tests.length;
      for (const trial of built.trials) this.homes.set(trial, built);
      this.live.add(built);
      if (tests.length === 0) await this.close(built);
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

  private async step(trial: Trial): Promise<void> {
    const { stage, spentMillis } = trial;
    const built = this.homes.get(trial) as Built;
    const rivals =
      this.openTrials().filter((other) => other !== trial && !this.collide(trial, other)).length + this.unbuilt.length;
    const workers = Math.max(1, Math.floor(this.plan.executor.workers / (1 + rivals)));
    this.busy.add(trial);
    try {
      if (stage === "failed") await this.beside(`shrinking ${trial.test.name}`, () => trial.judge(workers));
      else
        await this.searchClock.during("searching", () =>
          trial.advance(workers, this.tests - this.outcomes.tests.length > 1),
        );
    } finally {
      this.busy.delete(trial);
      this.reserved.delete(trial);
    }
    if (stage !== "failed") {
      this.spent[stage === "searching" ? stage : "new"] += trial.spentMillis - spentMillis;
      built.spentMillis += trial.spentMillis - spentMillis;
    }
    if (trial.stage !== "finished") return;
    built.trials.delete(trial);
    if (built.trials.size === 0) await this.close(built);
    this.record(trial.test, await trial.result());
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
      [...trials].every(
        (trial) =>
          !this.busy.has(trial) &&
          !this.reserved.has(trial) &&
          trial.stage === "searching" &&
          (trial.isExhausted || spentMillis > share),
      ),
    );
    if (spare) void this.close(spare);
    return spare !== undefined;
  }

  private async close(built: Built): Promise<void> {
    this.live.delete(built);
    for (const trial of built.trials) this.record(trial.test, await trial.result());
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
    const open = this.openTrials();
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
