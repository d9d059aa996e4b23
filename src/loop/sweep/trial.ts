// One test's way through a sweep: a first pass, slices of search, and the judging of what fails.
import type { Failure } from "../../core/model";
import { describeError, UserError } from "../../core/userError";
import type { Binary } from "../build/model";
import type { Executor } from "../exec/model";
import { measure } from "../experiment";
import type { Limits } from "../harness";
import { detectorOf, failsLike, type Run } from "../scenario";
import type { Baseline } from "../search/baseline";
import { helpOf, isAfterTests, type Sighting } from "../search/ledger";
import type { Coverage } from "../search/planner";
import { Search } from "../search/search";
import { doubtsLeft, type Shrunk, shrink, unshrunk } from "../shrink/shrink";
import type { Company } from "./company";
import { describeUnfinished, takeFirstRun } from "./firstRun";
import type { SweptTest } from "./result";
import type { SearchClock } from "./searchClock";
import { identityOf, type SelectedTest } from "./selection";

export type Kept = Pick<SweptTest, "failures" | "log" | "replay" | "alsoOnBase" | "knownIssues">;

export interface TrialContext {
  executor: Executor;
  signal: AbortSignal;
  limits: Limits;
  seed: number;
  leaks?: boolean;
  /** For each test. */
  maxRuns?: number;
  /** Set where packages must not run side by side, as with `-p 1`. */
  serial?: boolean;
  searchClock: SearchClock;
  /** Stores a finding's log and replay, and looks for it on the base and among the known issues. */
  keep(shrunk: Shrunk, search: { searchedMillis: number; failuresSeen: Failure[] }): Promise<Kept>;
  keepLog(run: Run): Promise<string | undefined>;
  passesInStockBuild(test: SelectedTest, directory: string, limitMillis: number): Promise<boolean>;
}

/** A test that meets no choice gets this many runs, or as many as fit into `FEW_RUNS_MILLIS`. */
const FEW_RUNS = 5;
const FEW_RUNS_MILLIS = 2000;
const SLICE_MILLIS = { least: 300, most: 5000 };
/** Once every choice was tried alone, a search goes on to combine them, until it has had this long. */
const OVERTIME = { factor: 2, leastMillis: 3000 };
/** A failure that this many plain runs miss is rarer than 3 in 10,000, at 95% confidence. */
const RUNS_FOR_CHANCE = 10_000;
/** A suspect test with untried choices gets this many times the time of another. */
const SUSPICION = 4;
const MILLIS_FOR_A_CHOICE = 30;
const FIRST_RUN_MILLIS = 5000;
const CONFIRMING = { leastRuns: 3, millis: 2000 };
const LOOKING_MILLIS = 10_000;
/** A time limit, or a check in TestMain, may hide a flake. After this many of those the search gives up. */
const MOST_JUDGED = 3;

export class Trial {
  /** A test that meets no choice is `repeating`: it gets a few more runs, and no search. */
  stage: "new" | "repeating" | "searching" | "failed" | "finished" = "new";
  /** Of searching. */
  spentMillis = 0;
  private search: Search | undefined;
  /** Set once the test has failed beside others, and not alone. */
  private collision: { with: "package" | "machine"; log: string | undefined } | undefined;
  private earlierRuns = 0;
  private exhaustedAt: number | undefined;
  private coverage: Coverage | undefined;
  private readonly judged = new Set<Sighting>();
  private found: Partial<SweptTest> = {};
  private yielding = new AbortController();

  constructor(
    readonly test: SelectedTest,
    private readonly binary: Binary,
    readonly company: Company,
    private readonly context: TrialContext,
  ) {}

  get runs(): number {
    return this.earlierRuns + (this.search?.ledger.counts.runs ?? 0);
  }

  get isExhausted(): boolean {
    return this.exhaustedAt !== undefined;
  }

  /** The test with the lowest is searched next. Nearness to a change, untried choices and suspicion lower it. */
  get claim(): number {
    const { reaches, distance } = this.test;
    const nearness = reaches ? 1 + 3 / (1 + distance) : 1;
    const { untried = 0, isSuspect = false } = this.coverage ?? {};
    if (untried === 0) return ((this.spentMillis + SLICE_MILLIS.least) * 8) / nearness;
    // A test with only a choice or two is soon done, so it goes first.
    const nextMillis = Math.min(SLICE_MILLIS.least, untried * MILLIS_FOR_A_CHOICE);
    return (this.spentMillis + nextMillis) / nearness / (isSuspect ? SUSPICION : 1);
  }

  /** What must have no other test running while this one takes its next step. */
  get needs(): "package" | "machine" | undefined {
    if (this.stage !== "failed") return this.collision?.with;
    // A port is the machine's. Whatever else packages share, they share under `go test ./...` too.
    const usesPort = this.unjudged()?.failure.cause?.id === "port-in-use";
    return usesPort || this.context.serial ? "machine" : (this.collision?.with ?? "package");
  }

  /** Asks the step that is going on to end soon. */
  yield(): void {
    this.yielding.abort();
  }

  /** The first pass, or one slice. A first run gets only a share of the time while `othersWait`. */
  async advance(workers: number, othersWait: boolean): Promise<void> {
    const { clock } = this.context.executor;
    const [began, { stage }] = [clock.now(), this];
    this.yielding = new AbortController();
    await this.sparingOthers(async () => {
      if (!this.search) await this.begin(othersWait);
      else if (stage === "repeating") await this.repeat(this.search);
      else await this.searchOn(this.search, workers);
    });
    if (stage === "new") this.company.noteFirstRun(this.test, this.stage === "repeating");
    this.spentMillis += clock.now() - began;
    if (this.search && this.stage !== "finished" && this.stage !== "repeating") this.takeStock(this.search);
  }

  /** Call it with what `needs` names. */
  async judge(workers: number): Promise<void> {
    const [{ search }, sighting] = [this, this.unjudged()];
    if (!search || !sighting) return;
    const baseline = { ...search.baseline, harness: { ...search.baseline.harness, workers } };
    await this.sparingOthers(async () => {
      const needs = this.needs ?? "package";
      if (needs !== this.collision?.with && !(await this.failsAlone(sighting, baseline))) {
        if (this.context.signal.aborted) return;
        return this.beginAgain({ with: needs, log: await this.context.keepLog(sighting.run) });
      }
      const plainRuns = search.ledger.counts.plain.runs;
      const shrunk = await shrink(sighting, { baseline, traces: search.traces, plainRuns, maxMillis: LOOKING_MILLIS });
      await this.conclude(sighting, shrunk);
      this.judged.add(sighting);
      if (this.judged.size >= MOST_JUDGED) this.stage = "finished";
      if (this.stage !== "finished") this.takeStock(search);
    });
  }

  /** What is known so far. A failure that was not judged, since the sweep was stopped, is kept as it came. */
  async result(): Promise<SweptTest> {
    const { search, runs } = this;
    const sighting = this.stage === "failed" ? this.unjudged() : undefined;
    if (search && sighting) {
      const kept = await this.keep(unshrunk(sighting, search.ledger.counts.plain.runs));
      this.found = { ...kept, outcome: "failed", doubts: [{ kind: "unconfirmed" }] };
    }
    const interference = [...new Set(search?.ledger.interference.map(({ kind }) => kind))];
    return {
      ...{ ...identityOf(this.test), runs, failures: [] },
      outcome: search?.ledger.passed || this.earlierRuns > 0 ? "passed" : "not-reached",
      choices:
        search && !this.found.failures?.length
          ? { met: search.coverage().met, exhausted: this.isExhausted }
          : undefined,
      interference: interference.length > 0 ? interference : undefined,
      unconfirmedLog: this.found.log ? undefined : this.collision?.log,
      ...this.found,
    };
  }

  private async begin(othersWait: boolean): Promise<void> {
    const { test, binary } = this;
    const { executor, signal, limits, leaks, seed, searchClock } = this.context;
    const share =
      othersWait && this.spentMillis === 0 ? Math.max(FIRST_RUN_MILLIS, searchClock.maxMillis / 4) : Infinity;
    const maxMillis = Math.min(share, searchClock.leftMillis);
    const request = {
      executor,
      binary,
      signal,
      limits,
      leaks,
      maxMillis,
      workers: 1,
      run: test.run,
      flags: test.flags,
    };
    const taken = await takeFirstRun(request, this.yielding.signal);
    if (taken.outcome === "skipped") return this.finish({ outcome: "skipped", reason: taken.reason });
    if (taken.outcome === "unfinished") {
      const millis = this.spentMillis + taken.millis;
      const outcome = millis >= searchClock.maxMillis / 2 ? "error" : "not-reached";
      if (!signal.aborted) this.found = { outcome, reason: describeUnfinished(millis, taken.run) };
      return;
    }

    this.found = {};
    this.search = new Search(taken.baseline, { seed, forcedMillis: SLICE_MILLIS.least });
    const { met, drawsRandom } = this.search.coverage();
    if (met > 0 || drawsRandom) return;
    this.exhaustedAt = 0;
    const { harness, first, millis } = taken.baseline;
    const { runMillis, startMillis } = harness.timing;
    const isMostlyStart = harness.sharesProcesses && runMillis < startMillis && test.flags.length === 0;
    if (isMostlyStart && first.outcome === "passed" && !this.collision && this.runsToRepeat > 0)
      this.stage = "repeating";
    else await this.searchOn(this.search, 1, Math.max(1, Math.min(FEW_RUNS - 1, Math.floor(FEW_RUNS_MILLIS / millis))));
  }

  private get runsToRepeat(): number {
    return Math.min(FEW_RUNS, this.context.maxRuns ?? Infinity) - this.runs;
  }

  /** Starting a process takes most of such a test's time, so it shares one. Where that fails, it runs alone. */
  private async repeat(search: Search): Promise<void> {
    const { test, company, runsToRepeat: runs } = this;
    const { leftMillis } = this.context.searchClock;
    this.stage = "searching";
    if (!(await company.passesRepeatedly(test, search.baseline.harness, runs, leftMillis)))
      return this.searchOn(search, 1, runs);
    this.earlierRuns += runs;
    this.finish({});
  }

  /** A slice ends after its current runs, however long they take: a flake may show only at the test's own time limit. */
  private searchOn(search: Search, workers: number, mostRuns = Infinity): Promise<void> {
    const { executor, searchClock, maxRuns = Infinity } = this.context;
    const length = Math.min(SLICE_MILLIS.most, Math.max(SLICE_MILLIS.least, this.spentMillis / 2));
    const end = mostRuns === Infinity ? executor.clock.now() + length : Infinity;
    const hasTriedAll = (): boolean => !this.isExhausted && search.coverage().untried === 0;
    const isCalledOff = (): boolean => this.yielding.signal.aborted || this.unjudged() !== undefined;
    return search.advance({
      workers,
      maxMillis: searchClock.leftMillis,
      maxRuns: Math.min(mostRuns, maxRuns - this.runs),
      until: () => executor.clock.now() >= end || isCalledOff() || hasTriedAll(),
    });
  }

  private takeStock(search: Search): void {
    this.coverage = search.coverage();
    const { met, untried, drawsRandom } = this.coverage;
    const { counts, uncountedRuns } = search.ledger;
    this.exhaustedAt = untried === 0 ? (this.exhaustedAt ?? this.spentMillis) : undefined;
    const overtime = Math.max(OVERTIME.leastMillis, OVERTIME.factor * (this.exhaustedAt ?? Infinity));
    const isSearched = met === 0 ? counts.runs > 1 : this.spentMillis >= overtime;
    const isDone =
      (isSearched && (!drawsRandom || counts.plain.runs >= RUNS_FOR_CHANCE)) ||
      this.runs >= (this.context.maxRuns ?? Infinity);
    this.stage = this.unjudged() ? "failed" : isDone ? "finished" : "searching";
    if (counts.runs === 0 && uncountedRuns >= FEW_RUNS)
      this.finish({ outcome: "error", reason: "Every run failed, and none counted." });
  }

  private unjudged(): Sighting | undefined {
    if (!this.search?.ledger.found) return undefined;
    const open = this.search.ledger.sightings.filter((sighting) => !this.judged.has(sighting));
    return open.sort((a, b) => Number(isAfterTests(a)) - Number(isAfterTests(b)) || helpOf(a.run) - helpOf(b.run))[0];
  }

  /** The search cannot know that another test held the same port or file. A race is a fact of one process. */
  private async failsAlone({ failure, scenario, run }: Sighting, { harness }: Baseline): Promise<boolean> {
    if (failure.kind === "race") return true;
    const isHit = (each: Run): boolean => failsLike(each, failure);
    const design = {
      isHit,
      settled: ({ hits }: { hits: number }): boolean => hits > 0,
      alone: true,
      budgetMillis: run.plan.budgetMillis,
    };
    if ((await measure(harness, scenario, { ...design, runs: CONFIRMING.leastRuns })).hits > 0) return true;
    const more = { runs: 5 * this.runs, shareProcesses: run.placeInProcess > 0, maxMillis: CONFIRMING.millis };
    return (await measure(harness, scenario, { ...design, ...more })).hits > 0;
  }

  /** From now on it runs with no other test, and what fails then is believed. */
  private beginAgain(collision: NonNullable<Trial["collision"]>): void {
    this.earlierRuns = this.search?.ledger.passed ?? 0;
    [this.search, this.collision, this.stage, this.spentMillis] = [undefined, collision, "new", 0];
    this.exhaustedAt = undefined;
  }

  private async conclude(sighting: Sighting, shrunk: Shrunk): Promise<void> {
    const doubts = doubtsLeft(sighting, shrunk);
    const excuse = shrunk.broken && (await this.whyOnlyHere(shrunk));
    if (excuse) return this.finish({ outcome: "skipped", reason: excuse });
    if (shrunk.broken)
      return this.finish({ ...(await this.keep(shrunk)), outcome: "broken", runs: shrunk.tries, doubts });
    if (!shrunk.limit && !doubts.some(({ kind }) => kind === "only-when-last")) {
      return this.finish({ ...(await this.keep(shrunk)), outcome: "failed", doubts });
    }
    if (shrunk.limit && !this.found.replay)
      this.found = { ...(await this.keep(shrunk)), outcome: "passed", failures: [], doubts };
    else this.found = { doubts, ...this.found };
  }

  /** Why a test that fails in every run of the sweep does not fail under `go test`, if it does not. */
  private async whyOnlyHere({ failure, samples, baseline: { harness } }: Shrunk): Promise<string | undefined> {
    const { test, binary, company, context } = this;
    if (failure.kind === "race") return undefined;
    // No speed of the build explains a proven deadlock, and a stock build would only hang until its limit.
    const mayBeTooSlow = !context.leaks && samples.every((run) => detectorOf(run) !== "deadlock");
    if (mayBeTooSlow && (await context.passesInStockBuild(test, binary.directory, harness.patienceMillis))) {
      return "It passes under go test, and always fails with the race detector or the instrumentation.";
    }
    return (await company.passesTogether(test, harness))
      ? "It fails alone, and passes among the package's other tests."
      : undefined;
  }

  private keep(shrunk: Shrunk): Promise<Kept> {
    const failuresSeen = this.search?.ledger.sightings.map(({ failure }) => failure) ?? [];
    return this.context.keep(shrunk, { searchedMillis: this.spentMillis, failuresSeen });
  }

  private finish(found: Partial<SweptTest>): void {
    this.found = found;
    this.stage = "finished";
  }

  /** What goes wrong with one test, such as a flag that its binary refuses, is that test's outcome. */
  private async sparingOthers(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (this.context.signal.aborted) return;
      if (!(error instanceof UserError)) throw error;
      this.finish({ outcome: "error", reason: describeError(error) });
    }
  }
}
