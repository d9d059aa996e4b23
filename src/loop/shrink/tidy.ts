// Makes a scenario that fails as simple, as short and as sure as it can be.
import { variantsOf } from "../choices/kinds";
import type { Site, Trace } from "../choices/model";
import { keyOfScenario, type Scenario, withChoice } from "../scenario";
import type { Baseline } from "../search/baseline";
import { deadlineOf } from "./deadline";
import { minimise } from "./deltaDebugging";
import { lengthened, type Shortened, shorten } from "./lengths";
import { firstThatAlwaysHits, relocateDelays } from "./relocate";
import type { Scores } from "./scores";

const VARIANT_ROUNDS = 2;

interface TidyingGround {
  baseline: Baseline;
  /** Of plain runs that passed. */
  traces: Trace[];
  /** Whether the failure has come with nothing forced. */
  failsPlainly: boolean;
  onStep(step: string): void;
}

export class Tidier {
  constructor(
    private readonly scores: Scores,
    private readonly ground: TidyingGround,
  ) {}

  /** The forms of a scenario that has always hit, as each is confirmed: the simplest and most useful first. */
  async *forms(candidate: Scenario): AsyncGenerator<Shortened & { limit?: Site }> {
    const { scores } = this;
    const { baseline } = this.ground;
    this.ground.onStep("dropping what is not needed");
    const simple = await this.simplified(candidate, (scenario) => scores.alwaysHits(scenario));
    // If plain runs fail too, a scenario may have got this far by luck. More runs now save the work of tidying it.
    if (this.ground.failsPlainly && !(await scores.alwaysHits(simple, 2 * scores.effort.screen))) return;
    this.ground.onStep("looking for the most useful line");
    const moved = await relocateDelays(scores, simple, baseline);
    this.ground.onStep("shortening the delay");
    const { scenario: short, leastMicros } = await shorten(scores, moved);
    this.ground.onStep("trying a longer time limit");
    const limit = await deadlineOf(scores, short, baseline.passes);
    const surest = limit ? short : await this.withVariants(short);
    this.ground.onStep("confirming");
    for (const scenario of new Map(
      [surest, short, lengthened(short), simple].map((each) => [keyOfScenario(each), each]),
    ).values()) {
      if (!(await scores.alwaysHits(scenario, scores.effort.confirm))) continue;
      const isAsShortened = (index: number): boolean => scenario.choices[index]?.site === short.choices[index]?.site;
      const needed = await this.neededChoices(scenario);
      yield {
        scenario: { ...scenario, choices: scenario.choices.filter((_, at) => needed.includes(at)) },
        leastMicros: needed.map((at) => (isAsShortened(at) ? leastMicros[at] : undefined)),
        limit,
      };
    }
  }

  /**
   * The indexes of the choices that the failure needs. One is dropped if the rest miss at most once, which may be
   * chance.
   */
  private async neededChoices(scenario: Scenario): Promise<number[]> {
    let needed = [...scenario.choices.keys()];
    for (const index of scenario.choices.keys()) {
      const rest = needed.filter((at) => at !== index);
      const without = { ...scenario, choices: scenario.choices.filter((_, at) => rest.includes(at)) };
      if (rest.length > 0 && (await this.scores.nearlyAlwaysHits(without))) needed = rest;
    }
    return needed;
  }

  /** Replaces choices by simpler or surer ones that their kinds suggest, such as a hold for a delay. */
  private async withVariants(scenario: Scenario): Promise<Scenario> {
    const { scores } = this;
    let best = scenario;
    this.ground.onStep("looking for a surer way");
    for (let round = 0; round < VARIANT_ROUNDS; round++) {
      const failing = await scores.traceOfHit(best, scores.effort.screen, Number.POSITIVE_INFINITY);
      if (!failing) break;
      const evidence = { failing, passing: this.ground.traces.at(-1), budgetMillis: scores.harness.budgetMillis };
      const before = best;
      for (const [index, choice] of before.choices.entries()) {
        const variants = variantsOf(choice, evidence).slice(0, 2 * scores.effort.screen);
        const current = best;
        best =
          (await firstThatAlwaysHits(
            scores,
            variants.map((each) => withChoice(current, index, each)),
          )) ?? best;
      }
      if (best === before) break;
    }
    return best;
  }

  /** Drops whatever the failure does not need. */
  async simplified(scenario: Scenario, suffices: (scenario: Scenario) => Promise<boolean>): Promise<Scenario> {
    let simple = scenario;
    for (const part of ["contention", "lingers", "gomaxprocs", "neighbours", "shuffleSeed"] as const) {
      const without = { ...simple, [part]: undefined };
      if (simple[part] !== undefined && (await suffices(without))) simple = without;
    }
    const choices = await minimise(simple.choices, (part) => suffices({ ...simple, choices: part }));
    const neighbours =
      simple.neighbours &&
      (await minimise(simple.neighbours, (part) => suffices({ ...simple, choices, neighbours: part })));
    return { ...simple, choices, neighbours };
  }
}
