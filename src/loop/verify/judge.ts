// Judges the code as it is now against a recorded flake. Each step runs only while the verdict is still open.
import { basename } from "node:path";
import { delayAt } from "../choices/kinds/delay";
import type { Doubt } from "../doubts";
import type { OnStep } from "../events";
import { type Arm, type Design, measure } from "../experiment";
import { describeMicros } from "../quantities";
import type { Replay } from "../replay/file";
import { failsAsRecorded, goneNeighbours, type Placed, unreached, wasTried } from "../replay/place";
import type { Verdict, VerifyStep } from "../results";
import {
  conditionsOf,
  failsLike,
  hasConditions,
  mostPasses,
  PLAIN,
  type Run,
  type Scenario,
  totalMicros,
} from "../scenario";
import { type Baseline, PATIENCE_MILLIS, type TestRequest, takeBaseline } from "../search/baseline";
import { calibrate } from "../search/calibrate";
import { Ledger, type Sighting } from "../search/ledger";
import { Search, type SearchOptions, type Slice } from "../search/search";
import { type Shrunk, shrink } from "../shrink/shrink";
import { cleanRunsNeeded } from "../statistics";
import { type AsideRun, areRelated, Evidence, withoutLongNumbers } from "./evidence";
import { loopNeighbours } from "./neighbours";
import { measurePatience } from "./patience";
import { blindDelays, type Lateness, longerStalls, stalls, standIns } from "./probes";

export interface JudgeOptions {
  /** How long to search afresh. It also bounds each other step. */
  maxMillis?: number;
  /** Also runs the package's other tests. */
  neighbours?: boolean;
  /** False where the code is known to be that which failed. */
  codeChanged: boolean;
  seed: number;
  onStep?: OnStep;
}

/** What counts against the change. */
export interface Objection {
  verdict: Extract<Verdict, "narrowed" | "still-fails">;
  run: Run;
  step: VerifyStep;
  /** What was forced and how it did, where that is shown to matter. */
  shown?: Shrunk;
}

export interface Judgement {
  objection?: Objection;
  /** Without an objection: why the change is still not shown to be a fix. */
  undecided?: Doubt;
  /** The scenario as recorded. Absent where a site is gone or is no longer reached. */
  replayed?: VerifyStep;
  searched?: VerifyStep;
  steps: VerifyStep[];
  beside: AsideRun[];
  doubts: Doubt[];
  /** The package's other tests, where they were not run. */
  untriedNeighbours: number;
}

/** The stall that a fix must bear by default. A deadline below it is itself a wait that is too short. */
const BUDGET_MILLIS = 250;
const PLAIN_STEP = "With nothing forced";
const SEARCH_MILLIS = 6000;
const MORE_REPLAYS_MILLIS = 5000;
const PATIENCE_STEP_MILLIS = 300_000;
const SHRINKING_MILLIS = 3000;
const FIRST_RUNS = 20;
/** Enough to bound the rate below 1%. */
const CLEAN_RUNS = 300;
const FAILURES_THAT_SETTLE = 5;
const SLOW_RUN_MILLIS = 2000;
/** A search that made fewer runs has hardly begun to vary the schedule. */
const LEAST_SEARCH_RUNS = 30;
/** Runs that have become this much slower may hold a new sleep that a search's delays would not outlast. */
const SLOWER_MILLIS = 50;

export async function judge(
  request: TestRequest,
  replay: Replay,
  placed: Placed,
  options: JudgeOptions,
): Promise<Judgement> {
  const evidence = new Evidence(replay, options.onStep);
  evidence.step(PLAIN_STEP);
  const firstLimitMillis = PATIENCE_MILLIS + 10 * replay.plainMillis;
  const baselines: Baseline[] = [];
  // The change may have broken any of the tests that were asked for, though only one has the flake.
  for (const run of new Set([replay.run, replay.only ?? replay.run])) {
    const taken = await takeBaseline({ ...request, run, firstLimitMillis, maxMillis: options.maxMillis });
    if (taken.outcome === "ran") {
      baselines.push(taken.baseline);
      continue;
    }
    const undecided: Doubt =
      taken.outcome === "skipped"
        ? { kind: "skipped", test: taken.test ?? "The test" }
        : { kind: "no-run-finished", seconds: taken.millis / 1000 };
    return { undecided, steps: [], beside: [], doubts: [], untriedNeighbours: 0 };
  }
  const [whole, own = whole] = baselines as [Baseline, Baseline?];
  const { budgetMillis } = request.limits ?? {};
  return new Judge(
    { ...own, neighbours: whole.neighbours },
    replay,
    placed,
    { ...options, budgetMillis },
    evidence,
  ).judge(baselines);
}

class Judge {
  private readonly result: Judgement;
  /** The most stall that the test must bear. */
  private readonly budgetMillis: number;
  /** A first run that failed as the replay says. */
  private failedPlainly: Run | undefined;
  private readonly isHit = (run: Run): boolean => this.evidence.countsAgainst(run);

  constructor(
    private baseline: Baseline,
    private readonly replay: Replay,
    private readonly placed: Placed,
    private readonly options: JudgeOptions & { budgetMillis?: number },
    private readonly evidence: Evidence,
  ) {
    const doubts = goneNeighbours(replay, baseline.harness.binary.tests);
    const untriedNeighbours = options.neighbours ? 0 : baseline.neighbours.length;
    this.result = { steps: evidence.steps, beside: [], doubts, untriedNeighbours };
    // Where the flake was a wait in vain, its length is a deadline that the test had before the change.
    const recorded = totalMicros(replay.choices.map((each) => ({ micros: each.leastMicros ?? each.micros }))) / 1000;
    const hadDeadline = replay.failure?.kind === "assertion" && replay.waitedMillis >= Math.max(30, 2 * recorded);
    this.budgetMillis = Math.min(
      options.budgetMillis ?? BUDGET_MILLIS,
      hadDeadline ? replay.waitedMillis / 2 : Infinity,
    );
  }

  async judge(firstRuns: Baseline[]): Promise<Judgement> {
    const { result, evidence, replay } = this;
    const steps = [
      ...firstRuns.map((baseline) => () => this.lookAtFirstRun(baseline)),
      () => this.calibrate(),
      () => (replay.choices.length > 0 ? this.replayChoices() : this.repeatPlainly()),
      () => this.searchAfresh(),
      () => this.runNeighbours(),
    ];
    for (const step of steps) if (this.isOpen()) await step();
    if (!result.objection) result.undecided = this.stopped() ?? result.undecided ?? this.lackOfEvidence();
    return { ...result, steps: evidence.steps.filter(({ runs }) => runs > 0), beside: evidence.beside };
  }

  private async lookAtFirstRun({ first, harness }: Baseline): Promise<void> {
    const { evidence } = this;
    const step = evidence.step(PLAIN_STEP);
    evidence.add(step, first);
    // Where it is the flake itself, the replay goes on to count how often it comes.
    if (evidence.countsAgainst(first) && !failsAsRecorded(first, this.replay)) {
      return this.object("still-fails", first, step);
    }
    if (failsAsRecorded(first, this.replay)) this.failedPlainly = first;
    this.checkItRan(first);
    for (const failure of first.failures.filter((each) => evidence.asideOf(each, first) === "other-test")) {
      // Another test of those asked for that now always fails was broken by the change.
      const again = await measure(harness, PLAIN, {
        ...{ runs: FAILURES_THAT_SETTLE, maxMillis: this.options.maxMillis, alone: true, settled: hasMissed },
        isHit: (run) => failsLike(run, failure),
      });
      if (again.hits === 0 || hasMissed(again)) continue;
      Object.assign(step, { runs: 1 + again.tries, failed: 1 + again.tries });
      return this.object("still-fails", first, step);
    }
  }

  private async calibrate(): Promise<void> {
    this.baseline = (await calibrate(this.baseline, this.options.maxMillis)).baseline;
  }

  private async replayChoices(): Promise<void> {
    const { evidence, placed, result, replay } = this;
    const { scenario, gone } = placed;
    const step = evidence.step(gone.length > 0 ? "What is left of the replay" : "The replay");
    const played = await this.counted(step, scenario, {
      runs: scenario.choices.length > 0 ? FIRST_RUNS : 0,
      verbose: true,
    });
    const runs = Object.values(played.samples).flat();
    const missed = played.tries > 0 ? unreached(placed, runs) : [];
    if (gone.length === 0 && (missed.length === 0 || played.hits > 0)) result.replayed = step;
    const [culprit] = this.mostAlike(played);
    if (culprit) {
      const verdict = (await this.takesLongerNow(culprit)) ? "narrowed" : "still-fails";
      return this.object(verdict, culprit, step, played);
    }
    result.doubts.push(...missed);

    const isMissed = (_: unknown, index: number): boolean =>
      !runs.some(({ observed }) => wasTried(observed.effects[index]));
    const lost = [...gone, ...placed.replay.choices.filter(isMissed)].filter(({ micros }) => micros > 0);
    const { binary } = this.baseline.harness;
    const passes = mostPasses(runs, this.baseline.passes);
    const lateness = [...longerStalls(scenario, passes), ...standIns(scenario, lost, binary, passes)];
    await this.stallLonger(lateness.length > 0 ? lateness : this.blindLateness(scenario));
    if (!result.replayed || !this.isOpen()) return;

    const needed = cleanRunsNeeded(replay) - step.runs;
    const until = this.now() + MORE_REPLAYS_MILLIS;
    const more = await this.counted(step, scenario, {
      runs: Math.max(CLEAN_RUNS - step.runs, needed),
      enough: ([arm]) => this.now() > until && (arm?.tries ?? 0) >= needed,
    });
    const [late] = this.mostAlike(more);
    if (late) this.object("still-fails", late, step, more);
  }

  /** Whether the shortest stalls that used to fail every time now pass, although the replay's longer ones fail. */
  private async takesLongerNow(culprit: Run): Promise<boolean> {
    const { scenario, replay } = this.placed;
    if (!this.options.codeChanged || !this.mayBeFlake(culprit) || this.baseline.first.outcome !== "passed")
      return false;
    const choices = scenario.choices.map((choice, index) => {
      const least = replay.choices[index]?.leastMicros;
      return least && stalls(choice) ? delayAt(choice, least) : choice;
    });
    if (choices.every((choice, index) => choice === scenario.choices[index])) return false;
    const runs = 2 * FAILURES_THAT_SETTLE;
    const { hits, tries } = await this.series(
      { ...scenario, choices },
      { runs, isHit: this.isHit, settled: (arm) => arm.hits > 1 },
    );
    return tries > 2 * hits && hits <= 1;
  }

  private async stallLonger(lateness: Lateness[]): Promise<void> {
    const { evidence, budgetMillis, result, replay } = this;
    if (lateness.length === 0 || !this.isOpen()) return;
    const recorded = Math.max(0, ...replay.choices.map(({ micros, leastMicros = micros }) => leastMicros)) / 1000;
    const probes = lateness.map(({ at, isOwn }) => ({
      at,
      isHit: isOwn ? this.isHit : (run: Run) => failsAsRecorded(run, replay),
    }));
    const progress = { title: "Longer delays", runs: 0, failed: 0 };
    const { patience, rungs } = await measurePatience(this.baseline.harness, probes, {
      budgetMillis,
      shorterMillis: [Math.max(2, 3 * recorded)].filter((millis) => millis < budgetMillis / 2),
      maxMillis: this.options.maxMillis ?? PATIENCE_STEP_MILLIS,
      onRun: (run) => {
        this.checkItRan(run);
        evidence.noteAsides(run);
        progress.runs++;
        evidence.show(progress);
      },
    });
    const stepAt = (millis: number): VerifyStep =>
      evidence.step(
        millis <= budgetMillis ? `With ${describeMicros(millis * 1000)} of delay` : "With a delay longer than the test",
      );
    for (const { millis, arm } of rungs.toSorted((a, b) => a.millis - b.millis)) {
      const step = stepAt(millis);
      step.runs +=
        arm.tries - (arm.failed - arm.hits) + arm.samples.others.filter((run) => evidence.isClean(run)).length;
      step.failed += arm.hits;
    }
    if (patience.is === "unknown")
      result.undecided ??= { kind: "sleep-not-outlasted", seconds: patience.millis / 1000 };
    if (patience.is !== "too-little") return;
    const [culprit] = this.mostAlike(patience.arm);
    const isLonger = patience.millis > recorded && this.options.codeChanged;
    if (culprit)
      this.object(
        isLonger && this.mayBeFlake(culprit) ? "narrowed" : "still-fails",
        culprit,
        stepAt(patience.millis),
        patience.arm,
      );
  }

  private blindLateness(scenario: Scenario): Lateness[] {
    const { first, harness } = this.baseline;
    return harness.timing.runMillis > this.replay.plainMillis + SLOWER_MILLIS ? blindDelays(scenario, first) : [];
  }

  private async repeatPlainly(): Promise<void> {
    const { replay, placed, result } = this;
    const step = this.evidence.step(PLAIN_STEP);
    result.replayed = step;
    const needed = cleanRunsNeeded(replay);
    // Runs that share a process are far faster, but state left by a neighbour needs a new one each time.
    if (needed <= CLEAN_RUNS || hasConditions(replay)) {
      const until = this.now() + MORE_REPLAYS_MILLIS;
      const played = await this.counted(step, placed.scenario, {
        runs: Math.max(needed, CLEAN_RUNS) - step.runs,
        enough: () => this.now() > until && step.runs >= needed,
      });
      const [culprit = this.failedPlainly] = this.mostAlike(played);
      if (culprit) return this.object("still-fails", culprit, step);
    } else if (this.failedPlainly) {
      return this.object("still-fails", this.failedPlainly, step);
    } else {
      const slice = { maxRuns: needed, maxMillis: this.options.maxMillis };
      const found = await this.search(step, { plain: true, conditions: conditionsOf(replay) }, slice);
      if (found) return this.object("still-fails", found.sighting.run, step);
    }
    await this.stallLonger(this.blindLateness(placed.scenario));
  }

  private async searchAfresh(): Promise<void> {
    const { evidence, replay, options } = this;
    const { binary, timing } = this.baseline.harness;
    if (this.failedPlainly) return this.object("still-fails", this.failedPlainly, evidence.step(PLAIN_STEP));
    const step = evidence.step("A fresh search");
    this.result.searched = step;
    const focus = binary.sites.filter((site) =>
      replay.choices.some(
        (choice) =>
          site.package === choice.package && (site.func === choice.func || basename(site.file) === choice.file),
      ),
    );
    const maxMillis = options.maxMillis ?? Math.max(SEARCH_MILLIS, 12 * timing.runMillis);
    const found = await this.search(step, { focus }, { maxMillis });
    if (!found) return;
    const { sighting, search } = found;
    const { baseline, traces, ledger } = search;
    const plainRuns = ledger.counts.plain.runs;
    const shrunk = await shrink(sighting, {
      baseline,
      traces,
      plainRuns,
      maxMillis: SHRINKING_MILLIS,
      onStep: options.onStep,
    });
    const least = (all: (number | undefined)[] = []): number => all.reduce((sum: number, each) => sum + (each ?? 0), 0);
    const before = least(replay.choices.map(({ leastMicros, micros }) => leastMicros ?? micros));
    const takesLonger = before > 0 && least(shrunk.leastMicros) > 2 * before && failsAsRecorded(sighting.run, replay);
    const verdict = options.codeChanged && (takesLonger || shrunk.limit) ? "narrowed" : "still-fails";
    const shown = shrunk.control && shrunk;
    this.result.objection = { verdict, step, shown, run: shown?.samples[0] ?? sighting.run };
  }

  private async search(
    step: VerifyStep,
    options: Partial<SearchOptions>,
    slice: Slice,
  ): Promise<{ sighting: Sighting; search: Search } | undefined> {
    const { evidence, baseline } = this;
    const ledger = new Ledger({ wanted: (failure, run) => !evidence.asideOf(failure, run) });
    const budgetMillis = Math.min(this.budgetMillis, baseline.harness.budgetMillis);
    const search = new Search(
      { ...baseline, harness: { ...baseline.harness, budgetMillis } },
      {
        ...{ ...options, ledger, seed: this.options.seed, skipFirstRun: true },
        onProgress: ({ runs }) => evidence.show({ ...step, runs: step.runs + runs }),
      },
    );
    await search.advance(slice);
    const hiding = ledger.sightings.filter(({ wanted, run }) => !wanted && !evidence.isClean(run));
    step.runs += Math.max(
      ledger.passed + ledger.counts.failed,
      ledger.counts.runs - hiding.reduce((sum, { count }) => sum + count, 0),
    );
    step.failed += ledger.counts.failed;
    for (const { failure, run, count } of ledger.sightings) evidence.noteAside(failure, run, count);
    this.result.doubts.push(...ledger.doubts);
    return ledger.found && { sighting: ledger.found.sighting, search };
  }

  private async runNeighbours(): Promise<void> {
    const { evidence, options, result } = this;
    if (!options.neighbours) return;
    const maxMillis = options.maxMillis ?? 4 * SEARCH_MILLIS;
    const { culprit, broken, doubts } = await loopNeighbours(this.baseline, evidence, maxMillis);
    const step = evidence.steps.at(-1);
    result.doubts.push(...doubts);
    if (culprit && step) this.object("still-fails", culprit, step);
    if (broken.length > 0) result.undecided ??= { kind: "neighbours-broken", tests: broken };
  }

  /** A skip is no fix, nor is a subtest that is gone. `run` was verbose. */
  private checkItRan(run: Run): void {
    const { result } = this;
    const test = this.replay.failure?.test;
    if (run.outcome === "skipped") result.undecided ??= { kind: "skipped", test: run.test ?? test ?? "The test" };
    // Ginkgo's and gocheck's names are not Go's.
    if (!test || !run.tests || !this.baseline.tests.includes(test.split("/")[0] ?? "")) return;
    const ours = run.tests.filter(
      ({ name }) => areRelated(name, test) && withoutLongNumbers(name).length <= withoutLongNumbers(test).length,
    );
    const skipped = ours.find(({ result }) => result === "skipped");
    if (skipped) result.undecided ??= { kind: "skipped", test: skipped.name };
    const ran = ours.some(({ name }) => withoutLongNumbers(name) === withoutLongNumbers(test));
    if (!ran && run.outcome === "passed") result.undecided ??= { kind: "not-run", test };
  }

  private lackOfEvidence(): Doubt | undefined {
    const { replay, result, evidence } = this;
    const { race, provesLeaks, instrumentingError } = this.baseline.harness.binary;
    if (!race && replay.failure?.kind === "race") return { kind: "cannot-see", what: "race" };
    if (!provesLeaks && replay.leaks && replay.failure?.kind === "leak") return { kind: "cannot-see", what: "leak" };
    if (instrumentingError) return { kind: "not-instrumented", reason: instrumentingError };
    const runs = (result.replayed ?? result.searched)?.runs ?? 0;
    const needed = result.replayed ? cleanRunsNeeded(replay) : LEAST_SEARCH_RUNS;
    if (runs >= needed) return undefined;
    const hidden = evidence.beside.some(({ run }) => !evidence.isClean(run));
    return runs === 0 && hidden ? { kind: "masked" } : { kind: "too-few-runs", runs, needed };
  }

  /** Runs that count in the step, until a few have failed. */
  private counted(step: VerifyStep, scenario: Scenario, design: Omit<Design, "scenarios">): Promise<Arm> {
    const settling = this.baseline.harness.timing.runMillis > SLOW_RUN_MILLIS ? 1 : FAILURES_THAT_SETTLE;
    return this.series(scenario, {
      ...design,
      isHit: this.isHit,
      settled: ({ hits, tries }) => hits >= settling || (hits > 0 && tries >= FIRST_RUNS),
      onRun: (run) => {
        this.checkItRan(run);
        this.evidence.add(step, run);
      },
    });
  }

  private series(scenario: Scenario, design: Omit<Design, "scenarios">): Promise<Arm> {
    const { harness } = this.baseline;
    const limitMillis = scenario.neighbours?.length ? harness.patienceMillis : undefined;
    return measure(harness, scenario, { ...design, limitMillis, maxMillis: this.options.maxMillis });
  }

  private mostAlike({ samples }: Arm): Run[] {
    return samples.hits.toSorted(
      (a, b) => Number(failsAsRecorded(b, this.replay)) - Number(failsAsRecorded(a, this.replay)),
    );
  }

  /** An assertion may be the old one in other words. A new race, panic or hang is a new fault. */
  private mayBeFlake(run: Run): boolean {
    return failsAsRecorded(run, this.replay) || run.failures.every(({ kind }) => kind === "assertion");
  }

  /** `arm` names its lines, unless the test fails with nothing forced too. */
  private object(verdict: Objection["verdict"], run: Run, step: VerifyStep, arm?: Arm): void {
    const { baseline } = this;
    const [failure] = run.failures;
    const shown = arm &&
      failure &&
      !this.evidence.countsAgainst(baseline.first) && {
        ...{ baseline, failure, scenario: arm.scenario, hits: arm.hits, tries: arm.tries, samples: arm.samples.hits },
        ...{ control: { hits: 0, tries: 1 }, failuresSeen: [], doubts: [] },
      };
    this.result.objection = { verdict, run, step, shown: shown || undefined };
  }

  private stopped(): Doubt | undefined {
    return this.baseline.harness.signal.aborted ? { kind: "stopped" } : undefined;
  }

  /** A skip settles it too: nothing that follows could make it a fix. */
  private isOpen(): boolean {
    const { objection, undecided } = this.result;
    return !objection && !this.stopped() && undecided?.kind !== "skipped" && undecided?.kind !== "not-run";
  }

  private now(): number {
    return this.baseline.harness.executor.clock.now();
  }
}

function hasMissed({ hits, tries }: Arm): boolean {
  return hits < tries;
}
