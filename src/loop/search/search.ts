// The search: rounds of processes on all workers, each round ended by a failure that must be confirmed, or by a limit.
// It goes on in slices, so that many tests can take turns on one executor.
import { sameFlake } from "../../core/identity/same";
import type { Failure } from "../../core/model";
import { topLevelTestOf } from "../../core/reproduce";
import type { Trace } from "../choices/model";
import type { Doubt } from "../doubts";
import { type JobResult, runProcesses } from "../experiment";
import type { Harness } from "../harness";
import { detectorOf, type Run } from "../scenario";
import type { Baseline } from "./baseline";
import { confirm, type Suspect } from "./confirm";
import { isStuck } from "./hangs";
import { type Counts, Ledger } from "./ledger";
import { type Coverage, describeJob, Planner, type PlannerOptions, type SearchJob } from "./planner";

export interface SearchOptions extends PlannerOptions {
  /** Records the runs and failures. Pass one to hunt a failure, to be told of each, or to continue another search. */
  ledger?: Ledger;
  /** Leaves the baseline's run uncounted, where the ledger has it already or must not. */
  skipFirstRun?: boolean;
  /** Called a few times a second. */
  onProgress?(progress: SearchProgress): void;
}

export interface Slice {
  maxMillis?: number;
  maxRuns?: number;
  /** How many of the executor's workers it may keep busy, from now on. */
  workers?: number;
  /** Ends the slice early. By default, the first wanted failure does. */
  until?(): boolean;
  /** How long a run that may hang is waited for. By default, until the slice ends. */
  patienceMillis?: number;
  /**
   * When the whole search must end, plus a moment for confirming. A failure that is unconfirmed by then is listed so.
   */
  limitMillis?: number;
}

export interface SearchProgress extends Counts {
  /** For a person: `delays of up to 4 ms`, `confirming a failure`. */
  strategy: string;
}

/** A search whose runs are all void gives up after this many. */
const MOST_VOID_RUNS = 50;
/** A run that is cut short when time is up has hung if it looks stuck, and has taken this much longer than usual. */
const STUCK_MILLIS = 1000;
const CONFIRMING_MILLIS = 1500;

export class Search {
  readonly ledger: Ledger;
  private harness: Harness;
  private readonly planner: Planner;
  /** Of this search alone. */
  private searchedMillis = 0;
  private lastLook: number | undefined;
  private promisedRuns = 0;
  private strategy = "plain runs";
  private readonly starved: Failure[] = [];

  constructor(
    private readonly initial: Baseline,
    private readonly options: SearchOptions,
  ) {
    this.harness = initial.harness;
    this.ledger = options.ledger ?? new Ledger();
    this.planner = new Planner(initial, options);
    if (options.skipFirstRun) return;
    const { first, millis } = initial;
    this.ledger.counts.millis += millis;
    if (first.outcome === "failed") this.ledger.countFailure(first, initial, doubtsAboutFirst(first, this.harness));
    else this.count(first);
  }

  /** With all that the search has learnt of how the test may be run. */
  get baseline(): Baseline {
    return { ...this.initial, harness: this.harness, passes: this.planner.passes };
  }

  /** The traces of plain runs that passed, the latest last. */
  get traces(): Trace[] {
    return this.planner.traces;
  }

  coverage(): Coverage {
    return this.planner.coverage();
  }

  /** Searches for one slice. Confirming a failure, and the end of the current runs, may come on top. */
  async advance(slice: Slice = {}): Promise<void> {
    const { ledger } = this;
    const { maxMillis = Infinity, maxRuns = Infinity, until = () => ledger.found !== undefined } = slice;
    const { clock } = this.harness.executor;
    const [end, lastRun] = [clock.now() + maxMillis, ledger.counts.runs + maxRuns];
    const limit = clock.now() + (slice.limitMillis ?? Infinity);
    const allVoid = (): boolean =>
      ledger.counts.runs === 0 && ledger.uncountedRuns >= Math.min(maxRuns, MOST_VOID_RUNS);
    const isOver = (): boolean => until() || ledger.counts.runs >= lastRun || allVoid();
    if (slice.workers) this.harness = { ...this.harness, workers: slice.workers };
    this.lastLook = clock.now();
    while (!isOver() && clock.now() < end && !this.harness.signal.aborted) {
      for (const suspect of await this.round(isOver, lastRun, end - clock.now())) {
        const patienceMillis = Math.max(0, slice.patienceMillis ?? end - clock.now());
        await this.settle(suspect, {
          patienceMillis,
          maxMillis: Math.max(limit - clock.now(), 0) + this.momentToConfirm(),
        });
      }
    }
    this.keepTime();
    this.lastLook = undefined;
  }

  private async round(isOver: () => boolean, lastRun: number, maxMillis: number): Promise<Suspect[]> {
    const suspects: Suspect[] = [];
    const next = (): SearchJob | undefined => {
      const left = lastRun - this.ledger.counts.runs - this.promisedRuns;
      if (left <= 0) return undefined;
      this.keepTime();
      const job = this.planner.next(this.harness, this.searchedMillis, Math.ceil(left / this.harness.workers));
      this.promisedRuns += job.runs.length;
      this.strategy = describeJob(job);
      return job;
    };
    const done = (job: SearchJob, result: JobResult): void => {
      this.promisedRuns -= job.runs.length;
      this.keepTime();
      this.planner.learn(job, result);
      this.learnTiming(job, result);
      const { expired } = result;
      const hung = expired && isStuck(expired) && expired.millis > STUCK_MILLIS + 10 * this.harness.timing.runMillis;
      for (const run of hung ? [...result.runs, expired] : result.runs) {
        const failure = this.count(run);
        if (failure) suspects.push({ run, failure, job, result });
      }
    };
    const source = { next, done, isOver: () => suspects.length > 0 || isOver(), onTick: () => this.showProgress() };
    await runProcesses(this.harness, source, maxMillis);
    return suspects;
  }

  /** Counts the run, unless it has a failure that must first be confirmed. That is then returned. */
  private count(run: Run): Failure | undefined {
    const { ledger } = this;
    if (run.outcome === "passed") ledger.countPass(run);
    if (run.outcome === "void") ledger.leaveOut(run.why);
    if (run.outcome !== "failed" || this.isNeighboursOwn(run)) return undefined;
    const unconfirmed = ledger.newFailureOf(run);
    if (!unconfirmed) ledger.countFailure(run, this.initial);
    return unconfirmed;
  }

  /** Takes the neighbours' own failures out of the run. True if none of the test's is left. */
  private isNeighboursOwn(run: Run): boolean {
    const { neighbours = [] } = run.scenario;
    if (neighbours.length === 0 || this.options.conditions) return false;
    const theirs = run.failures.filter((failure) => !this.initial.tests.includes(topLevelTestOf(failure)));
    for (const failure of theirs) {
      const name = topLevelTestOf(failure);
      this.planner.dropNeighbours(name ? [name] : neighbours);
      this.ledger.neighbourFailures.push(failure);
    }
    run.failures = run.failures.filter((failure) => !theirs.includes(failure));
    return run.failures.length === 0;
  }

  private async settle(suspect: Suspect, limits: Parameters<typeof confirm>[2]): Promise<void> {
    const { ledger, harness } = this;
    const { run, failure, job, result } = suspect;
    if (!ledger.newFailureOf(run)) return ledger.countFailure(run, this.initial);
    const wayIsGone =
      (!harness.sharesProcesses && run.placeInProcess > 0) || (harness.runsAlone && result.beside.length > 0);
    if (wayIsGone) return;
    const limitHasGrown = (job.limitMillis ?? 0) < harness.settings.limitMillis;
    if (detectorOf(run) === "hang" && limitHasGrown && !isStuck(run)) return ledger.leaveOut("slow");

    this.strategy = "confirming a failure";
    this.showProgress();
    const confirmation = await confirm(this.baseline, suspect, limits);
    this.keepTime();
    switch (confirmation.is) {
      case "flake": {
        const { doubt, run: confirmed } = confirmation;
        if (this.isNeighboursOwn(confirmed)) return;
        if (detectorOf(confirmed) === "hang") this.setLimits(harness.settings.limitMillis);
        return ledger.countFailure(confirmed, this.baseline, doubt ? [doubt] : []);
      }
      case "second-run":
      case "own-copy":
        this.harness = {
          ...harness,
          ...(confirmation.is === "own-copy" ? { runsAlone: true } : { sharesProcesses: false }),
        };
        ledger.interference.push({ kind: confirmation.is, failure, run });
        return;
      case "starved":
        // The first such failure gave each process a worker of its own, so load cannot explain a second one.
        if (this.starved.some((known) => sameFlake(known, failure)) && !harness.oversubscribes) {
          return ledger.countFailure(run, this.baseline, [{ kind: "unrepeated" }]);
        }
        this.starved.push(failure);
        this.harness = { ...harness, oversubscribes: false };
        return ledger.leaveOut("starved");
      case "unfinished":
        return ledger.leaveOut("unfinished");
      case "slow":
        this.setLimits(harness.patienceMillis);
        return ledger.leaveOut("slow");
    }
  }

  private momentToConfirm(): number {
    const { startMillis, runMillis } = this.harness.timing;
    return CONFIRMING_MILLIS + 2 * (startMillis + runMillis);
  }

  /** From now on, a run that takes this long has hung. */
  private setLimits(limitMillis: number): void {
    this.harness = {
      ...this.harness,
      patienceMillis: limitMillis,
      settings: { ...this.harness.settings, limitMillis },
    };
  }

  private learnTiming({ strategy }: SearchJob, { runs, startMillis }: JobResult): void {
    const passed = runs.filter(({ outcome }) => outcome === "passed");
    if (passed.length === 0 || (strategy !== "plain" && strategy !== "fresh")) return;
    const { timing, sharesProcesses } = this.harness;
    const mean = passed.reduce((sum, { millis }) => sum + millis, 0) / passed.length;
    // A process's first run is slower than later ones, so it has little weight where processes make many runs.
    const trust = passed.length > 3 ? 0.8 : sharesProcesses && timing.runMillis < 20 ? 0.05 : 0.3;
    const runMillis = timing.runMillis + trust * (mean - timing.runMillis);
    const busyMillis = passed.findLast(({ plan }) => plan.countPasses && !plan.trace)?.observed.busyMillis;
    this.harness = {
      ...this.harness,
      timing: {
        runMillis,
        busyMillis: Math.min(runMillis, (timing.busyMillis + (busyMillis ?? timing.busyMillis)) / 2),
        startMillis: 0.7 * timing.startMillis + 0.3 * startMillis,
      },
    };
  }

  private keepTime(): void {
    const now = this.harness.executor.clock.now();
    const passed = now - (this.lastLook ?? now);
    this.searchedMillis += passed;
    this.ledger.counts.millis += passed;
    this.lastLook = now;
  }

  private showProgress(): void {
    this.keepTime();
    this.options.onProgress?.({ ...this.ledger.counts, strategy: this.strategy });
  }
}

function doubtsAboutFirst(first: Run, { patienceMillis }: Harness): Doubt[] {
  const cutShort = detectorOf(first) === "hang" && first.millis < patienceMillis && !first.deadlock?.cycle.length;
  return cutShort ? [{ kind: "uncertain-hang", seconds: first.millis / 1000 }] : [];
}
