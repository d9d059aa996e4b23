// Scenarios that may make a failure certain, likeliest first.
import { sameFlake } from "../../core/identity/same";
import { baseName } from "../../core/log/text";
import { candidatesFrom, pinsFrom, stretched, variantsOf } from "../choices/kinds";
import { delayAt } from "../choices/kinds/delay";
import type { Choice, Trace } from "../choices/model";
import type { Arm } from "../experiment";
import { MOST_CHOICES } from "../replay/file";
import {
  conditionsOf,
  hasConditions,
  keyOfScenario,
  mostPasses,
  PLAIN,
  type Run,
  reachedSites,
  type Scenario,
  withChoice,
} from "../scenario";
import type { Baseline } from "../search/baseline";
import { Ledger, type Sighting } from "../search/ledger";
import { isWorthDelaying } from "../search/profile";
import { Search } from "../search/search";
import { chanceOfLead, type Tally } from "../statistics";
import { minimise } from "./deltaDebugging";
import { roundUp, withLength } from "./lengths";
import { passesToTry, usefulnessOf } from "./relocate";
import { type Scores, wasRun } from "./scores";
import { alongItsGoroutine, overtakenSteps } from "./traceLeads";

export interface Ground {
  baseline: Baseline;
  /** Of plain runs that passed. */
  traces: Trace[];
  /** How often the search's plain runs hit. */
  plain: Tally;
  /** How much longer new scenarios may be looked for. */
  millisLeft(): number;
  onStep(step: string): void;
}

const OVERTAKING_MICROS = 20_000;
const SCAN_MICROS = [30_000, 5000];
const MOST_TRIED_ALONE = 12;
const MOST_OVERTAKEN_STEPS = 40;
const RUNS_TO_SEE_A_HIT = 6;
const RUNS_TO_TRACE_A_PLAIN_HIT = 2000;
/** A run that fails with a shorter delay has mostly failed by chance, and would not do so again. */
const SHORTEST_SEARCHED_MICROS = 3000;
/** The p-value below which a scenario is worth more work. It is laxer than the one that it takes to name a line. */
const PROMISING_CHANCE = 0.05;
/** Where plain runs fail this often, any scenario may hit by luck, and the trace of a plain hit is the better lead. */
const OFTEN = 0.05;
const FURTHER_SEARCHES = 4;
/** Factors for the first and the other delays: one may have to outlast the other. */
const BALANCES = [
  [2, 2],
  [1, 4],
  [4, 1],
  [2, 8],
  [8, 2],
  [1, 1],
] as const;

/** The panic for a goroutine that uses its test after the end. It can come only if the process lives on. */
const OUTLIVED_ITS_TEST = /^\w+ in goroutine after \S+ has completed/;

export class Candidates {
  /** Whether each choice that the test meets has been tried alone. */
  allTried = false;
  private readonly improvedAlready = new Set<string>();
  private readonly budgetMicros: number;
  private plain: Tally;

  constructor(
    private readonly scores: Scores,
    private readonly ground: Ground,
  ) {
    this.plain = ground.plain;
    this.budgetMicros = scores.harness.budgetMillis * 1000;
  }

  /** Yields the scenarios that have failed in every run so far. */
  async *all({ scenario: found, run, otherWays, failure }: Sighting): AsyncGenerator<Scenario> {
    const { neighbours, shuffleSeed } = found;
    const lingers = found.lingers || OUTLIVED_ITS_TEST.test(failure.message) || undefined;
    const bases = [
      PLAIN,
      ...(neighbours?.length || lingers ? [{ choices: [], neighbours, shuffleSeed, lingers }] : []),
    ];
    yield* this.from(found);
    await this.learnPlainRate();
    const { hits, tries } = this.plain;
    if (hits === 0) yield* this.improved(this.promising()[0]?.scenario);
    else if (hits / tries >= OFTEN) yield* this.improved(PLAIN);
    for (const way of await this.scores.sift(otherWays)) yield* this.from(way);
    for (const base of bases) yield* this.suggested(base);
    if (hits > 0) yield* this.improved(PLAIN);
    yield* this.improved(this.promising()[0]?.scenario);
    yield* this.secondDelays(1 / 4);

    // A test that passes thousands of sites leaves no time to try each, so a search gets its turn in between.
    for (let round = 0; round < FURTHER_SEARCHES && this.hasTime(); round++) {
      this.ground.onStep("trying one site after another");
      const scanned = bases.flatMap((base) => this.withOneMoreDelay(base, run));
      yield* this.sifted(scanned, 1 / 2);
      this.allTried = scanned.every((scenario) => wasRun(this.scores.of(scenario)));
      yield* this.improved(this.promising()[0]?.scenario);
      yield* this.secondDelays(1 / 2);

      this.ground.onStep("searching for a surer way");
      const other = await this.searchAgain();
      if (other) yield* this.from(other);
      // Every site was tried, and the search found nothing that repeats, so chance is the cause.
      if (this.allTried && (!other || this.promising().length === 0)) return;
    }
  }

  /** A search that fails at once has made too few plain runs to show whether its choices mattered at all. */
  private async learnPlainRate(): Promise<void> {
    const { hits, tries } = this.plain;
    if (hits > 0 || tries >= 2 / OFTEN) return;
    this.ground.onStep("running it with nothing forced");
    const [more] = await this.scores.measure([PLAIN], this.scores.effort.confirm);
    if (more) this.plain = { hits: more.hits, tries: tries + more.tries };
  }

  /** Stronger and simpler forms of a scenario that failed once. Those that `go test` can repeat come first. */
  private async *from(scenario: Scenario): AsyncGenerator<Scenario> {
    if (scenario.choices.length === 0) return;
    this.ground.onStep("dropping what is not needed");
    for (const conditions of hasConditions(scenario) ? [{}, conditionsOf(scenario)] : [{}]) {
      const whole = { ...conditions, choices: scenario.choices };
      const few = whole.choices.length > 3 ? await this.fewer(whole) : whole.choices;
      const alone = few.slice(0, MOST_TRIED_ALONE).flatMap((choice) => this.strongerAlone(choice));
      const pairs = few.length === 3 ? few.map((_, at) => few.toSpliced(at, 1)) : [];
      const together = few.length > 1 ? [...pairs, few].flatMap((group) => this.strongerTogether(group)) : [];
      yield* this.sifted([...alone, ...together].map((choices) => ({ ...conditions, choices })));
    }
  }

  private async fewer(scenario: Scenario): Promise<Choice[]> {
    const hits = async (choices: Choice[]): Promise<boolean> =>
      this.hasTime() &&
      this.scores.everHits({ ...scenario, choices }, Math.min(RUNS_TO_SEE_A_HIT, this.scores.effort.screen));
    return (await hits(scenario.choices)) ? minimise(scenario.choices, hits) : scenario.choices;
  }

  private strongerAlone(choice: Choice): Choice[][] {
    if (choice.kind !== "delay") return [[choice]];
    const longer = [Math.max(2 * choice.micros, 15_000), Math.max(4 * choice.micros, 40_000)];
    // The original length is tried too, since a longer delay can let the test pass again.
    const lengths = [...longer.map((micros) => this.bounded(micros)), Math.ceil(choice.micros / 1000) * 1000];
    const passes = choice.pass === "every" ? ([1, 2, "every"] as const) : [choice.pass];
    return lengths.flatMap((micros) => passes.map((pass) => [delayAt({ ...choice, pass }, micros)]));
  }

  private strongerTogether(choices: Choice[]): Choice[][] {
    return BALANCES.map(([first, others]) =>
      choices.map(
        (choice, at) =>
          stretched(choice, this.bounded(Math.max(choice.micros, 1000) * (at === 0 ? first : others))) ?? choice,
      ),
    );
  }

  private async *suggested(base: Scenario): AsyncGenerator<Scenario> {
    this.ground.onStep("forcing other choices");
    const survey = { traces: this.ground.traces, budgetMillis: this.budgetMicros / 1000 };
    const scenarios = candidatesFrom(survey).map(({ choice }) => ({ ...base, choices: [choice] }));
    yield* this.sifted(scenarios, 1 / 4);
  }

  /** Traces one failing run of `base`, and tries the choices that would force what happened in it. */
  private async *improved(base: Scenario | undefined): AsyncGenerator<Scenario> {
    if (!base || !this.hasTime() || this.improvedAlready.has(keyOfScenario(base))) return;
    this.improvedAlready.add(keyOfScenario(base));
    this.ground.onStep("forcing what a failing run left to chance");
    const runs = base === PLAIN ? RUNS_TO_TRACE_A_PLAIN_HIT : 2 * RUNS_TO_SEE_A_HIT;
    const failing = await this.scores.traceOfHit(base, runs, this.ground.millisLeft() / 4);
    if (!failing) return;
    const evidence = { failing, passing: this.ground.traces.at(-1), budgetMillis: this.budgetMicros / 1000 };
    const pins = pinsFrom(evidence);
    const added = [
      pins.slice(0, MOST_CHOICES - base.choices.length),
      ...pins.slice(0, MOST_TRIED_ALONE).map((pin) => [pin]),
    ];
    const pinned = pins.length > 0 ? added.map((more) => ({ ...base, choices: [...base.choices, ...more] })) : [];
    const replaced = base.choices.flatMap((choice, index) =>
      [...alongItsGoroutine(choice, failing).slice(0, MOST_TRIED_ALONE), ...variantsOf(choice, evidence)].map((each) =>
        withChoice(base, index, each),
      ),
    );
    const overtaken = overtakenSteps(failing, this.ground.traces)
      .filter(({ site, pass }) => !base.choices.some((choice) => choice.site === site && choice.pass === pass))
      .slice(0, MOST_OVERTAKEN_STEPS)
      .map((point) => ({ ...base, choices: [...base.choices, delayAt(point, this.bounded(OVERTAKING_MICROS))] }));
    yield* this.sifted([...pinned, ...replaced, ...overtaken], 2 / 3);
  }

  /** Where the best scenario only makes the failure likely, one more delay may settle what it leaves to luck. */
  private async *secondDelays(shareOfTime: number): AsyncGenerator<Scenario> {
    const best = this.promising().find(({ scenario }) => scenario.choices.filter(({ micros }) => micros).length < 2);
    const sample = best?.samples.hits[0];
    if (!best || !sample) return;
    this.ground.onStep("trying a second site");
    const short = withLength(best.scenario, 0, Math.min(best.scenario.choices[0]?.micros ?? 0, 10_000));
    const scenarios = [short, best.scenario].flatMap((base) => this.withOneMoreDelay(base, sample));
    yield* this.sifted(scenarios, shareOfTime);
  }

  /** `base` with a delay at each site that a run reaches. */
  private withOneMoreDelay(base: Scenario, sample: Run): Scenario[] {
    const { harness, failure } = this.scores;
    const { first, passes: usual } = this.ground.baseline;
    const most = mostPasses([sample], usual);
    const { location, stack = [], accesses = [], goroutines = [] } = failure;
    const frames = [location ?? [], stack, ...[...accesses, ...goroutines].map((each) => each.stack)].flat();
    const stemOf = (file: string): string => baseName(file).replace(/(?:_test)?\.go$/, "");
    const suspects = new Set(frames.map(({ file }) => stemOf(file)));
    const points = reachedSites(harness.binary, most)
      .filter((site) => isWorthDelaying(site) && !base.choices.some((choice) => choice.site === site))
      .flatMap((site) => {
        const passes = most.get(site.id) ?? 0;
        const suspicion = suspects.has(stemOf(site.file)) ? 2 : 0;
        return passesToTry(passes, first.observed.setupPasses.get(site.id) ?? 0).map((pass) => ({
          ...{ site, pass },
          rank: usefulnessOf({ site, pass }, passes, harness.binary) + suspicion,
        }));
      })
      .sort((a, b) => b.rank - a.rank);
    const lengths = base.choices.length > 0 ? SCAN_MICROS : [...SCAN_MICROS, this.budgetMicros];
    return [...new Set(lengths.map((length) => this.bounded(length)))].flatMap((micros) =>
      points
        // A long delay on every pass would outlast any deadline.
        .filter(({ pass }) => pass !== "every" || micros < this.budgetMicros / 4)
        .map((point) => ({ ...base, choices: [...base.choices, delayAt(point, micros)] })),
    );
  }

  /** Runs each scenario once, in order, and yields each that fails as soon as it does. */
  private async *sifted(scenarios: Scenario[], shareOfTime = 1): AsyncGenerator<Scenario> {
    const reserve = this.ground.millisLeft() * (1 - shareOfTime);
    let left = scenarios;
    while (left.length > 0 && this.ground.millisLeft() > reserve) {
      yield* await this.scores.sift(left, { untilHit: true, maxMillis: this.ground.millisLeft() - reserve });
      const untried = left.filter((scenario) => !wasRun(this.scores.of(scenario)));
      if (untried.length === left.length) return;
      left = untried;
    }
  }

  private async searchAgain(): Promise<Scenario | undefined> {
    const { failure, costMillis, harness } = this.scores;
    const ledger = new Ledger({ wanted: (each) => sameFlake(each, failure) });
    const search = new Search(this.ground.baseline, {
      ...{ ledger, skipFirstRun: true, forcedOnly: true, minMicros: SHORTEST_SEARCHED_MICROS },
      seed: this.scores.runs,
    });
    await search.advance({ maxMillis: Math.min(this.ground.millisLeft(), Math.max(1500, 40 * costMillis)) });
    harness.signal.throwIfAborted();
    this.scores.runs += ledger.counts.runs;
    return ledger.found?.sighting.scenario;
  }

  /** The scenarios that hit more than once, and more often than plain runs explain. Surest first. */
  private promising(): Arm[] {
    return this.scores.repeaters().filter((arm) => chanceOfLead(arm, this.plain) < PROMISING_CHANCE);
  }

  private hasTime(): boolean {
    return this.ground.millisLeft() > 0;
  }

  private bounded(micros: number): number {
    return Math.min(roundUp(micros), this.budgetMicros);
  }
}
