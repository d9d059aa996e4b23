// From one failing run to the simplest scenario that fails every time, or to the finding that there is none.
import type { Failure } from "../../core/model";
import type { Site, Trace } from "../choices/model";
import type { Doubt } from "../doubts";
import type { OnStep } from "../events";
import { type Arm, measure } from "../experiment";
import { failsLike, hasConditions, PLAIN, type Run, type Scenario, unforced } from "../scenario";
import type { Baseline } from "../search/baseline";
import { isAfterTests, type Sighting } from "../search/ledger";
import { intervalOf, type Tally } from "../statistics";
import { Candidates } from "./candidates";
import { deadlineOf } from "./deadline";
import { Scores } from "./scores";
import { Tidier } from "./tidy";

export interface ShrinkOptions {
  /** The search's latest baseline, with what it learnt about running the test. Its binary must be the sighting's. */
  baseline: Baseline;
  /** Of plain runs that passed. By default, the baseline's. */
  traces?: Trace[];
  /** How many of the search's runs had nothing forced. */
  plainRuns: number;
  /** How long to look for new scenarios. Tidying and measuring the best comes on top. By default it suits the test. */
  maxMillis?: number;
  /** What the search left of its time. Some is spent here, for as long as no scenario has failed twice. */
  spareMillis?: number;
  onStep?: OnStep;
}

/** A scenario, and how it did on fresh runs. */
export interface Shrunk extends Tally {
  baseline: Baseline;
  failure: Failure;
  scenario: Scenario;
  /** Runs that hit, under `scenario` where there are any. Never empty. */
  samples: Run[];
  /** The same count with nothing forced. Set only where the scenario fails clearly more often. */
  control?: Tally;
  /** By choice: the shortest stall that always hit. */
  leastMicros?: (number | undefined)[];
  /** The test's own time limit, where a longer one would pass. */
  limit?: Site;
  /** The pattern that was asked for, where the baseline runs only the failure's own test or subtest. */
  isolatedFrom?: { run?: string };
  /** Set where every plain run fails. */
  broken?: true;
  /** Set where there are no choices because all were tried, and none helped. */
  allTried?: true;
  /** What went wrong while it was shrunk, in this way or another. */
  failuresSeen: Failure[];
  doubts: Doubt[];
}

type Result = Omit<Shrunk, "baseline" | "failure" | "failuresSeen">;

const LOOKING_MILLIS = { least: 9000, most: 45_000 };
const RUNS_OF_LOOKING = 300;
const LEAST_RUNS_OF_LOOKING = 20;
/** Once a scenario nearly always fails, the hunt for a perfect one gets only this share of the time. */
const SHARE_FOR_PERFECTION = 0.4;
const NEARLY_ALWAYS = 0.75;
const PASSING_TRACES = 2;
const FINALISTS = 3;
const TIDYING_ATTEMPTS = 3;
const PLAIN_HITS_WANTED = 20;

/** When the harness is stopped, it gives the best scenario so far. */
export async function shrink(sighting: Sighting, options: ShrinkOptions): Promise<Shrunk> {
  const shrinker = new Shrinker(sighting, options);
  const result = await shrinker.shrink();
  return {
    ...result,
    baseline: options.baseline,
    failure: sighting.failure,
    failuresSeen: shrinker.scores.otherFailures,
  };
}

/** The sighting as it is, for a search that is not to be followed by shrinking. */
export function unshrunk(sighting: Sighting, plainRuns: number): Shrunk {
  const { baseline, failure, scenario, run, plainCount } = sighting;
  const common = { baseline, failure, scenario, samples: [run], failuresSeen: [] };
  if (scenario.choices.length > 0) return { ...common, hits: 1, tries: 1, doubts: [{ kind: "not-shrunk" }] };
  const hits = Math.max(1, plainCount);
  return { ...common, hits, tries: Math.max(hits, plainRuns), doubts: [] };
}

/** The shrinker's own doubts, and those of the search that its runs have not settled. */
export function doubtsLeft(sighting: Sighting, { control, hits, doubts }: Shrunk): Doubt[] {
  // A failure that has since come alone in a fresh process is in no doubt.
  const unsettled = control ? [] : sighting.doubts.filter(({ kind }) => kind !== "unrepeated" || hits <= 1);
  return [...unsettled, ...doubts];
}

class Shrinker {
  readonly scores: Scores;
  private readonly candidates: Candidates;
  private readonly tidier: Tidier;
  private readonly traces: Trace[];
  private readonly began: number;
  private step = "tracing runs that pass";

  constructor(
    private readonly sighting: Sighting,
    private readonly options: ShrinkOptions,
  ) {
    const { baseline } = options;
    const { trace } = baseline.first.observed;
    this.traces = [...(options.traces ?? (trace && baseline.first.outcome === "passed" ? [trace] : []))];
    this.began = baseline.harness.executor.clock.now();
    this.scores = new Scores(baseline.harness, sighting.failure, sighting.run, () => this.announce(this.step));
    this.tidier = new Tidier(this.scores, {
      ...{ baseline, traces: this.traces, failsPlainly: sighting.plainCount > 0 },
      onStep: (step) => this.announce(step),
    });
    this.candidates = new Candidates(this.scores, {
      ...{ baseline, traces: this.traces },
      // Five passing runs are assumed, since a search that failed at once may have made no plain run.
      plain: { hits: sighting.plainCount, tries: Math.max(sighting.plainCount, options.plainRuns) + 5 },
      millisLeft: () => this.millisLeft(),
      onStep: (step) => this.announce(step),
    });
  }

  async shrink(): Promise<Result> {
    try {
      const result = (await this.withNothingForced()) ?? (await this.certain()) ?? (await this.likeliest());
      return result ? await this.explained(result) : await this.byChance();
    } catch (error) {
      if (!this.scores.harness.signal.aborted) throw error;
      const { scenario, run } = this.sighting;
      const best = this.scores.repeaters()[0];
      const found = best
        ? { ...countsOf(best), samples: best.samples.hits }
        : { scenario, hits: 1, tries: 1, samples: [run] };
      return { ...found, doubts: [{ kind: "shrinking-stopped" }] };
    }
  }

  /** The result for a test that needs no forced choice: it always fails, or always fails after another test. */
  private async withNothingForced(): Promise<Result | undefined> {
    const { scores, sighting } = this;
    const { confirm, measure: runs } = scores.effort;
    const mayBeBroken = sighting.plainCount >= this.options.plainRuns;
    if (mayBeBroken) this.announce("running it with nothing forced");
    if (mayBeBroken && (await scores.alwaysHits(PLAIN, Math.min(runs, confirm)))) {
      const score = scores.of(PLAIN);
      return { ...countsOf(score), samples: score.samples.hits, broken: true, doubts: [] };
    }
    const { neighbours, shuffleSeed } = sighting.scenario;
    const ordered = { choices: [], neighbours, shuffleSeed };
    if (!neighbours?.length || !(await scores.alwaysHits(ordered))) return undefined;
    const simple = await this.tidier.simplified(ordered, (scenario) => scores.alwaysHits(scenario));
    return (await scores.alwaysHits(simple, confirm)) ? this.proven(simple, PLAIN, runs) : undefined;
  }

  private async certain(): Promise<Result | undefined> {
    const { scores } = this;
    if (scores.harness.binary.sites.length === 0) return undefined;
    await this.tracePassingRuns();
    for await (const candidate of this.candidates.all(this.sighting)) {
      const resumed = this.step;
      // Tidying may drop a needed part after a few lucky runs. Confirming then fails, and the next attempt keeps that
      // part.
      for (let attempt = 0; attempt < TIDYING_ATTEMPTS && (await scores.alwaysHits(candidate)); attempt++) {
        const result = await this.surestFormOf(candidate);
        if (result) return result;
        if (this.millisLeft() <= 0) break;
      }
      if (this.millisLeft() <= 0) break;
      this.announce(resumed);
    }
    return undefined;
  }

  /** Makes sure that there are traces of passing runs. A search that failed at once has none. */
  private async tracePassingRuns(): Promise<void> {
    const wanted = PASSING_TRACES - this.traces.length;
    if (wanted <= 0) return;
    const { samples } = await measure(this.scores.harness, PLAIN, {
      ...{ runs: wanted + this.scores.effort.screen, trace: "light", maxMillis: this.millisLeft() / 4 },
      settled: ({ tries, failed }) => tries - failed >= wanted,
    });
    this.traces.push(...samples.passes.slice(0, wanted).flatMap(({ observed }) => observed.trace ?? []));
  }

  /**
   * Measures the tidiest form of a scenario. It may have been confirmed by luck, so if it misses, the next is measured
   * too.
   */
  private async surestFormOf(candidate: Scenario): Promise<Result | undefined> {
    let first: Result | undefined;
    for await (const { scenario, ...facts } of this.tidier.forms(candidate)) {
      const proven = await this.proven(scenario, unforced(scenario), this.scores.effort.measure);
      const result = proven && { ...proven, ...facts };
      if (!result) break;
      if (first) return result.hits * first.tries > first.hits * result.tries ? result : first;
      if (result.hits === result.tries) return result;
      first = result;
    }
    return first;
  }

  /** No scenario always fails. One may still fail far more often than plain runs do. */
  private async likeliest(): Promise<Result | undefined> {
    const { scores } = this;
    const { confirm, measure: runs } = scores.effort;
    const finalists = scores.repeaters().slice(0, FINALISTS);
    if (finalists.length === 0) return undefined;
    this.announce("comparing the likeliest ways");
    const measured = await scores.measure(
      finalists.map(({ scenario }) => scenario),
      confirm,
    );
    let [best] = measured.sort((a, b) => b.hits * a.tries - a.hits * b.tries);
    if (!best?.hits) return undefined;

    // Whatever is not shown to add to the hit rate is dropped.
    const rate = best.hits / best.tries;
    await this.tidier.simplified(best.scenario, async (scenario) => {
      const [simpler] = await scores.measure([scenario], confirm);
      const asGood = simpler !== undefined && simpler.hits > 0 && intervalOf(simpler).high >= rate;
      if (asGood) best = simpler;
      return asGood;
    });
    const result = await this.proven(best.scenario, unforced(best.scenario), 2 * runs);
    return result && { ...result, limit: await deadlineOf(scores, best.scenario, this.options.baseline.passes) };
  }

  /** A line is named only where fresh runs with the scenario fail clearly more often than fresh runs of its control. */
  private async proven(scenario: Scenario, controlScenario: Scenario, runs: number): Promise<Result | undefined> {
    this.announce("measuring it on fresh runs");
    const { treated, control, clear } = await this.scores.compare(scenario, controlScenario, runs);
    if (!clear) return undefined;
    const { hits, tries } = control;
    return { ...countsOf(treated), samples: treated.samples.hits, control: { hits, tries }, doubts: [] };
  }

  private async explained(result: Result): Promise<Result> {
    if (!isAfterTests(this.sighting) || result.scenario.lingers) return result;
    const lingering = { ...result.scenario, lingers: true };
    const lasts = await this.scores.everHits(lingering, this.scores.effort.screen);
    return lasts ? result : { ...result, doubts: [...result.doubts, { kind: "only-when-last" }] };
  }

  /** Nothing that can be forced is shown to matter, so the replay is the plain rate, under the run's conditions if need be. */
  private async byChance(): Promise<Result> {
    const { sighting, scores, candidates } = this;
    const tried = candidates.allTried
      ? { allTried: true as const, doubts: [] }
      : { doubts: [{ kind: "not-all-tried" as const }] };
    const conditioned = unforced(sighting.scenario);
    this.announce("measuring the rate of plain runs");
    const plain = await this.rateOf(PLAIN);
    if (plain.hits > 0) return { ...countsOf(plain), samples: plain.samples.hits, ...tried };
    if (hasConditions(conditioned) && (await scores.everHits(conditioned, 2 * scores.effort.confirm))) {
      const simple = await this.tidier.simplified(conditioned, (scenario) =>
        scores.everHits(scenario, 2 * scores.effort.confirm),
      );
      const rate = await this.rateOf(simple);
      if (rate.hits > 0) return { ...countsOf(rate), samples: rate.samples.hits, ...tried };
    }
    const samples = [sighting.run];
    if (sighting.plainCount > 0) {
      const tries = Math.max(sighting.plainCount, this.options.plainRuns) + plain.tries;
      return { scenario: conditioned, hits: sighting.plainCount, tries, samples, ...tried };
    }
    const { hits, tries } = scores.of(sighting.scenario);
    return { scenario: sighting.scenario, hits: hits + 1, tries: tries + 1, samples, doubts: [{ kind: "unrepeated" }] };
  }

  private async rateOf(scenario: Scenario): Promise<Arm> {
    const { harness, failure, costMillis } = this.scores;
    const arm = await measure(harness, scenario, {
      runs: Number.POSITIVE_INFINITY,
      shareProcesses: !isAfterTests(this.sighting),
      isHit: (run) => failsLike(run, failure),
      settled: ({ hits }) => hits >= PLAIN_HITS_WANTED,
      maxMillis: Math.max(2000, 30 * costMillis),
    });
    harness.signal.throwIfAborted();
    return arm;
  }

  private millisLeft(): number {
    const { costMillis, harness } = this.scores;
    const usual = Math.min(LOOKING_MILLIS.most, Math.max(LOOKING_MILLIS.least, RUNS_OF_LOOKING * costMillis));
    const allowed = this.options.maxMillis ?? Math.max(usual, LEAST_RUNS_OF_LOOKING * costMillis);
    const ranking = this.scores.ranking();
    const [best] = ranking;
    const share = best && best.hits < best.tries && intervalOf(best).low > NEARLY_ALWAYS ? SHARE_FOR_PERFECTION : 1;
    const withSpare = Math.max(allowed, Math.min(LOOKING_MILLIS.most, allowed + (this.options.spareMillis ?? 0)));
    const hasRepeated = ranking.some(({ hits }) => hits > 1);
    return this.began + (hasRepeated ? share * allowed : withSpare) - harness.executor.clock.now();
  }

  private announce(step: string): void {
    this.step = step;
    this.options.onStep?.({ type: "shrinking", step, runs: this.scores.runs });
  }
}

function countsOf({ scenario, hits, tries }: Arm): Tally & { scenario: Scenario } {
  return { scenario, hits, tries };
}
