// Remembers how often each scenario gave the failure that is being shrunk, so that no run is made twice.
import type { Failure } from "../../core/model";
import type { Trace } from "../choices/model";
import { type Arm, addTo, type Comparison, compare, type Design, experiment, measure, newArm } from "../experiment";
import { costOfFreshRun, type Harness } from "../harness";
import { detectorOf, failsLike, keyOfScenario, MOST_STALLED_PASSES, type Run, type Scenario } from "../scenario";
import { intervalOf } from "../statistics";

/** How many runs each decision gets. A slow test gets fewer. */
export interface Effort {
  /** Hits in a row that make a scenario worth more work. */
  screen: number;
  /** Hits in a row that make it the answer. */
  confirm: number;
  /** Fresh runs for the hit rate that is reported. */
  measure: number;
}

interface Sifting {
  untilHit?: boolean;
  /** Set where a good share of the scenarios is expected to hit. */
  manyHit?: boolean;
  maxMillis?: number;
}

const SLOW_HIT_MILLIS = 100;
const SHORTEST_HANG_MILLIS = 1000;
const MOST_OTHER_FAILURES = 200;
/** With fewer scenarios to sift, sharing processes saves little. */
const WORTH_SHARING = 8;

/** Every method throws the signal's reason once the harness is stopped. */
export class Scores {
  runs = 0;
  readonly effort: Effort;
  /** What one failing run costs, in milliseconds of the shrinker's time. */
  readonly costMillis: number;
  /** What else went wrong meanwhile. */
  readonly otherFailures: Failure[] = [];
  private readonly arms = new Map<string, Arm>();
  /** How much longer than a plain run a failing one takes. */
  private readonly waitMillis: number;
  private readonly limitMillis: number | undefined;

  constructor(
    readonly harness: Harness,
    readonly failure: Failure,
    private readonly found: Run,
    private readonly onRun: () => void,
  ) {
    const { runMillis } = harness.timing;
    // The failure is known to be a hang, so a shorter time limit is enough to see it.
    const hang = Math.max(SHORTEST_HANG_MILLIS, 10 * runMillis);
    this.limitMillis = detectorOf(found) === "hang" && hang < found.millis ? hang : undefined;
    this.waitMillis = Math.max(0, (this.limitMillis ?? found.millis) - runMillis);
    this.costMillis = costOfFreshRun(harness, this.waitMillis);
    this.effort = effortFor(this.costMillis);
  }

  of(scenario: Scenario): Arm {
    const key = keyOfScenario(scenario);
    const arm = this.arms.get(key) ?? newArm(scenario);
    this.arms.set(key, arm);
    return arm;
  }

  /** The scenarios with choices that ever hit, surest first. */
  ranking(): Arm[] {
    const hitting = [...this.arms.values()].filter(({ hits, scenario }) => hits > 0 && scenario.choices.length > 0);
    return hitting.sort((a, b) => intervalOf(b).low - intervalOf(a).low);
  }

  /** Those of the ranking that hit more than once. */
  repeaters(): Arm[] {
    return this.ranking().filter(({ hits }) => hits > 1);
  }

  /** Whether the scenario has hit `count` times and never missed. Stops at the first miss. */
  async alwaysHits(scenario: Scenario, count = this.effort.screen): Promise<boolean> {
    const score = this.of(scenario);
    if (!hasMissed(score)) await this.run([scenario], { runs: count - score.tries, settled: hasMissed });
    return !hasMissed(score) && score.tries >= count;
  }

  /** Whether the scenario misses at most once, its earlier runs included, in as many runs as confirm an answer. */
  async nearlyAlwaysHits(scenario: Scenario): Promise<boolean> {
    const score = this.of(scenario);
    const allowed = 1 - (score.tries - score.hits);
    const settled = ({ hits, tries }: Arm): boolean => tries - hits > allowed;
    if (allowed >= 0) await this.run([scenario], { runs: this.effort.confirm - score.hits, settled });
    return score.tries - score.hits <= 1 && score.hits >= this.effort.confirm - 1;
  }

  /** Whether the scenario hits at all in `count` runs. Stops at the first hit. */
  async everHits(scenario: Scenario, count: number): Promise<boolean> {
    const score = this.of(scenario);
    if (score.hits === 0) await this.run([scenario], { runs: count - score.tries, settled: ({ hits }) => hits > 0 });
    return score.hits > 0;
  }

  /** Runs each untried scenario once, and gives those that have never missed, in their order. */
  async sift(scenarios: Scenario[], options: Sifting = {}): Promise<Scenario[]> {
    const scores = [...new Set(scenarios.map((scenario) => this.of(scenario)))];
    const untried = scores.filter((score) => !wasRun(score)).map(({ scenario }) => scenario);
    // Hits that sleep for long are best waited for all at once.
    const sideBySide = options.manyHit === true && this.waitMillis > SLOW_HIT_MILLIS;
    let hit = false;
    await this.run(untried, {
      runs: 1,
      maxMillis: options.maxMillis,
      settled: wasRun,
      enough: () => hit && options.untilHit === true,
      onRun: (_, { hits }) => {
        hit ||= hits > 0;
      },
      waitMillis: sideBySide ? this.waitMillis : 0,
      shareProcesses: !sideBySide && untried.length >= WORTH_SHARING && this.mayShareProcesses(untried),
    });
    return scores.filter((score) => score.hits > 0 && !hasMissed(score)).map(({ scenario }) => scenario);
  }

  /** Makes `runs` more runs of each, and gives the scores of those alone. */
  measure(scenarios: Scenario[], runs: number): Promise<Arm[]> {
    return this.run(scenarios, { runs });
  }

  /** The trace of a run that hits, if one of `runs` does. Tracing changes the timing, so these runs are not scored. */
  async traceOfHit(scenario: Scenario, runs: number, maxMillis: number): Promise<Trace | undefined> {
    const { samples } = await measure(this.harness, scenario, {
      ...this.design(),
      ...{ runs, maxMillis, trace: "light", settled: ({ hits }) => hits > 0 },
      shareProcesses: runs > 2 * WORTH_SHARING && this.mayShareProcesses([scenario]),
      waitMillis: 0,
    });
    this.harness.signal.throwIfAborted();
    return samples.hits[0]?.observed.trace;
  }

  /** Compares on fresh runs. A scenario was picked for failing often, so its earlier runs overstate its rate. */
  async compare(scenario: Scenario, control: Scenario, runs: number): Promise<Comparison> {
    const maxMillis = Math.max(10_000, 8 * runs * this.costMillis);
    const limitMillis = this.limitMillis && 2 * this.limitMillis;
    const comparison = await compare(this.harness, [scenario, control], {
      ...this.design(),
      runs,
      maxMillis,
      limitMillis,
    });
    this.harness.signal.throwIfAborted();
    return comparison;
  }

  private async run(scenarios: Scenario[], design: Omit<Design, "scenarios">): Promise<Arm[]> {
    const common = this.design();
    const onRun = (run: Run, arm: Arm): void => {
      common.onRun(run);
      design.onRun?.(run, arm);
    };
    const arms = await experiment(this.harness, { ...common, ...design, scenarios, onRun });
    for (const arm of arms) addTo(this.of(arm.scenario), arm);
    this.harness.signal.throwIfAborted();
    return arms;
  }

  private design(): Pick<Design, "isHit" | "limitMillis" | "waitMillis"> & { onRun(run: Run): void } {
    return {
      // A stall that reached its cap on passes is no hit. An exported patch has no such cap, and would behave
      // differently.
      isHit: (run) =>
        failsLike(run, this.failure) &&
        run.observed.effects.every(({ times }, at) => times < MOST_STALLED_PASSES || !run.scenario.choices[at]?.micros),
      limitMillis: this.limitMillis,
      waitMillis: this.waitMillis,
      onRun: (run) => {
        this.runs++;
        if (this.otherFailures.length < MOST_OTHER_FAILURES) this.otherFailures.push(...run.failures);
        this.onRun();
      },
    };
  }

  /** Runs cannot share a process where init or TestMain matters, since those run only once in it. */
  private mayShareProcesses(scenarios: Scenario[]): boolean {
    const { setupPasses } = this.found.observed;
    const inSetup = scenarios.some(({ choices }) =>
      choices.some(({ site, pass }) => pass !== "every" && pass <= (setupPasses.get(site.id) ?? 0)),
    );
    return !inSetup && detectorOf(this.found) !== "after-tests" && detectorOf(this.found) !== "before-tests";
  }
}

export function wasRun({ tries, skipped, voided }: Arm): boolean {
  return tries + skipped + voided > 0;
}

function hasMissed({ hits, tries }: Arm): boolean {
  return hits < tries;
}

function effortFor(costMillis: number): Effort {
  if (costMillis < 400) return { screen: 5, confirm: 20, measure: 20 };
  if (costMillis < 2000) return { screen: 3, confirm: 8, measure: 12 };
  return { screen: 2, confirm: 4, measure: 8 };
}
