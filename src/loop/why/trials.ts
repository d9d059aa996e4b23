// The experiments that the search for a pair asks for.
import type { Failure } from "../../core/model";
import type { Side, Tally } from "../../core/timeline/model";
import type { Choice } from "../choices/model";
import type { RunRecord } from "../exec/model";
import { type Arm, type Design, experiment, FALSE_LEAD_RATE } from "../experiment";
import type { Harness } from "../harness";
import { budgetFor, detectorOf, type Scenario, totalMicros } from "../scenario";
import { chanceOfLead } from "../statistics";

export interface Flake {
  scenario: Scenario;
  isFlake(failure: Failure): boolean;
}

/** A check in TestMain may object to a goroutine that was held until the end, which says nothing of the order. */
function testPassed(run: RunRecord): boolean {
  return run.outcome === "passed" || detectorOf(run) === "after-tests";
}

export class OutOfTime extends Error {}

/** Five runs of each order that all go the expected way happen by chance once in 252 times. */
const CONFIRMING_RUNS = 5;
/** Where a run goes the wrong way, there are this many. The order that passes may fail in a tenth of them. */
const RUNS_AFTER_DOUBT = 20;
const MOST_STRAY_FAILURES = 2;
/** The other may leave something to chance, such as a select's pick, but must fail in a third. */
const MOST_STRAY_PASSES = 13;
const TRACING_RUNS = 4;

/** Runs the replay's test under other choices. Each method throws OutOfTime once the clock reaches `endMillis`. */
export class Trials {
  /**
   * A plan that does not show the flake in `repeats` runs is taken to avoid it. `trace` slows every run as tracing does,
   * for plans whose times fit only such runs.
   */
  constructor(
    private readonly harness: Harness,
    private readonly flake: Flake,
    private readonly endMillis: number,
    private readonly repeats = 1,
    private readonly trace?: Design["trace"],
  ) {}

  showsFlake(choices: Choice[], runs = this.repeats): Promise<boolean> {
    return this.everHits(choices, { runs });
  }

  /** Whether a run fails in any way. */
  fails(choices: Choice[], runs = this.repeats): Promise<boolean> {
    return this.everHits(choices, { runs, isHit: this.countsAsFailed });
  }

  /** A run with that outcome and a trace, if one of a few has it. */
  async traced(
    choices: Choice[],
    side: Side,
    trace: Design["trace"] = "detailed",
    runs = TRACING_RUNS,
  ): Promise<RunRecord | undefined> {
    // The first run nearly always does, and a second beside it would only slow it.
    for (const count of [1, runs * this.repeats - 1]) {
      const sampleOf = ({ samples }: Arm): RunRecord | undefined =>
        side === "passing" ? [...samples.passes, ...samples.others].find(testPassed) : samples.hits[0];
      const [arm] = await this.run([choices], {
        runs: count,
        trace,
        settled: (each) => sampleOf(each) !== undefined,
      });
      const sample = arm && sampleOf(arm);
      if (sample?.observed.trace) return sample;
    }
    return undefined;
  }

  /** The counts, where fresh runs pass under the one plan and show the flake under the other. Else the side at fault. */
  async confirm(plans: Record<Side, Choice[]>): Promise<Record<Side, Tally> | Side> {
    let strayFailures = 0;
    const faultOf = ([, failing]: Arm[]): Side | undefined => {
      if (strayFailures > MOST_STRAY_FAILURES) return "passing";
      const misses = failing ? failing.tries - failing.hits : Infinity;
      return misses > (failing?.hits ? MOST_STRAY_PASSES : CONFIRMING_RUNS) ? "failing" : undefined;
    };
    let hasStrayed = false;
    const arms = await this.run([plans.passing, plans.failing], {
      runs: RUNS_AFTER_DOUBT,
      onRun: (run, arm) => {
        const isPassing = arm.scenario.choices === plans.passing;
        if (isPassing && this.countsAsFailed(run)) strayFailures++;
        hasStrayed ||= isPassing ? strayFailures > 0 : arm.hits < arm.tries;
      },
      settled: ({ tries }) => !hasStrayed && tries >= CONFIRMING_RUNS,
      enough: (each) => faultOf(each) !== undefined,
    });
    const [passing, failing] = arms;
    const fault = faultOf(arms);
    if (fault || !passing || !failing) return fault ?? "failing";
    if (chanceOfLead(failing, { tries: passing.tries, hits: strayFailures }) >= FALSE_LEAD_RATE) return "failing";
    return {
      passing: { runs: passing.tries, failed: strayFailures },
      failing: { runs: failing.tries, failed: failing.hits },
    };
  }

  private readonly countsAsFailed = (run: RunRecord): boolean =>
    run.failures.some(this.flake.isFlake) || (run.outcome === "failed" && !testPassed(run));

  private async everHits(choices: Choice[], design: Pick<Design, "runs" | "isHit">): Promise<boolean> {
    const [arm] = await this.run([choices], { ...design, settled: ({ hits }) => hits > 0 });
    return Boolean(arm?.hits);
  }

  private async run(plans: Choice[][], design: Omit<Design, "scenarios">): Promise<Arm[]> {
    const { harness } = this;
    const { scenario, isFlake } = this.flake;
    const millisLeft = (): number => (harness.signal.aborted ? 0 : this.endMillis - harness.executor.clock.now());
    if (millisLeft() <= 0) throw new OutOfTime();
    const arms = await experiment(harness, {
      trace: this.trace,
      // Without it, a test that fails and then hangs never prints its message.
      verbose: true,
      isHit: (run) => run.failures.some(isFlake),
      ...design,
      scenarios: plans.map((choices) => ({ ...scenario, choices })),
      budgetMillis: budgetFor(scenario) + (1.5 * Math.max(...plans.map(totalMicros))) / 1000,
      maxMillis: millisLeft(),
    });
    if (millisLeft() <= 0) throw new OutOfTime();
    return arms;
  }
}
