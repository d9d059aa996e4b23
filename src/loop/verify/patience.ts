// Tells a wait from a sleep by measurement. A test that waits for a late goroutine takes longer the later that is.
// One that sleeps takes the same time, and fails once the goroutine is later than the sleep is long.
import { type Arm, type Design, experiment, measure } from "../experiment";
import type { Harness } from "../harness";
import { LONGEST_DELAY_MICROS } from "../replay/file";
import { wasTried } from "../replay/place";
import type { Run, Scenario } from "../scenario";

/** One way to make a goroutine late by any length. */
export interface Probe {
  at(millis: number): Scenario;
  /** Lengths below the budget to try as well, since some tests fail at a short delay and pass at a long one. */
  shorterMillis: number[];
  /** Whether a failure counts against the change. */
  isHit(run: Run): boolean;
}

export interface PatienceOptions {
  /** A test must bear a stall of this length. One that has waited this long may give up. */
  budgetMillis: number;
  maxMillis: number;
  onRun?(run: Run): void;
}

export type Patience =
  /** It waits for each goroutine, or does not depend on it. */
  | { is: "enough" }
  | { is: "too-little"; millis: number; arm: Arm }
  /**
   * It was not seen to wait, and there was no time to try a delay longer than the test itself, which takes `millis`.
   */
  | { is: "unknown"; millis: number };

/** The runs with one length of delay. */
export interface Rung {
  millis: number;
  arm: Arm;
}

const RUNS = 3;
const RUNS_OF_A_SLOW_TEST = 2;
const SLOW_MILLIS = 1000;
const STARVED_MILLIS = 100;
const RUNGS_AT_ONCE = 3;

/** `rungs` are the runs to report. They leave out delays so long that a real wait reached its timeout. */
export async function measurePatience(
  harness: Harness,
  probes: Probe[],
  options: PatienceOptions,
): Promise<{ patience: Patience; rungs: Rung[] }> {
  const gauge = new Gauge(harness, options);
  // In a slow test there may be no time for all probes, and the first, at the flake's own site, mostly decides.
  const turns = harness.timing.runMillis < SLOW_MILLIS ? [probes] : [probes.slice(0, 1), probes.slice(1)];
  let patience: Patience = { is: "enough" };
  for (const turn of turns) if (patience.is === "enough" && turn.length > 0) patience = await gauge.measure(turn);
  return { patience, rungs: gauge.evidence };
}

class Gauge {
  readonly evidence: Rung[] = [];
  private readonly end: number;

  constructor(
    private readonly harness: Harness,
    private readonly options: PatienceOptions,
  ) {
    this.end = harness.executor.clock.now() + options.maxMillis;
  }

  async measure(probes: Probe[]): Promise<Patience> {
    const { budgetMillis } = this.options;
    const withinBudget = await this.climb(probes, ({ shorterMillis }) => [0, ...shorterMillis, budgetMillis]);
    this.evidence.push(...withinBudget.flat().filter((rung) => rung.millis > 0 || hasHit(rung)));
    const [failing] = withinBudget
      .flat()
      .filter(hasHit)
      .sort((a, b) => a.millis - b.millis);
    if (failing) return { is: "too-little", ...failing };

    // Only a stall that is longer than the whole test is sure to outlast any sleep in it.
    const open = new Map<Probe, number>();
    for (const [index, probe] of probes.entries()) {
      const [control, atBudget] = [withinBudget[index]?.[0], withinBudget[index]?.at(-1)];
      if (!control?.arm.tries || !atBudget?.arm.tries) return { is: "unknown", millis: this.harness.timing.runMillis };
      const plainMillis = Math.max(0, ...durationsOf(control.arm)) || this.harness.timing.runMillis;
      if (wasStalled(atBudget) && !this.showsAWait(atBudget, plainMillis)) open.set(probe, plainMillis);
    }
    const beyond = (probe: Probe): number => Math.ceil((1.2 * (open.get(probe) ?? 0) + budgetMillis) / 10) * 10;
    const longest = Math.max(0, ...open.values());
    if ([...open.keys()].some((probe) => !this.hasTimeFor(beyond(probe)))) return { is: "unknown", millis: longest };
    const outlasting = await this.climb([...open.keys()], (probe) => [beyond(probe)]);
    for (const [index, [probe, plainMillis]] of [...open].entries()) {
      const [rung] = outlasting[index] ?? [];
      if (!rung?.arm.tries) return { is: "unknown", millis: plainMillis };
      const patience = hasHit(rung) ? await this.bisect(probe, rung, plainMillis) : undefined;
      if (patience && patience.is !== "enough") return patience;
      if (!patience) this.evidence.push(rung);
    }
    return { is: "enough" };
  }

  /**
   * The test fails at a long delay, so it either sleeps or waits with a timeout. This looks for a shorter delay that
   * passes and makes the test slower, which only a wait would.
   */
  private async bisect(probe: Probe, failing: Rung, plainMillis: number): Promise<Patience> {
    const { budgetMillis } = this.options;
    let [low, high] = [budgetMillis, failing];
    while (high.millis - low > budgetMillis / 2) {
      if (!this.hasTimeFor(high.millis)) return { is: "unknown", millis: plainMillis };
      const count = Math.min(RUNGS_AT_ONCE, Math.ceil((high.millis - low) / (budgetMillis / 2)) - 1);
      const step = (high.millis - low) / (count + 1);
      const lengths = Array.from({ length: count }, (_, at) => Math.round(low + (at + 1) * step));
      const [rungs = []] = await this.climb([probe], () => lengths);
      if (rungs.some(({ arm }) => arm.tries === 0)) return { is: "unknown", millis: plainMillis };
      const waiting = rungs.find((rung) => this.showsAWait(rung, plainMillis));
      if (waiting) {
        this.evidence.push(waiting);
        return { is: "enough" };
      }
      high = rungs.find(hasHit) ?? high;
      low = lengths.findLast((millis) => millis < high.millis) ?? low;
    }
    this.evidence.push(failing);
    return { is: "too-little", ...failing };
  }

  /**
   * Whether the delay made the test slower. Load also does, so the quickest delayed run is compared with the slowest
   * plain one.
   */
  private showsAWait(rung: Rung, plainMillis: number): boolean {
    const durations = durationsOf(rung.arm);
    return (
      !hasHit(rung) && durations.length > 0 && Math.min(...durations) - plainMillis >= this.options.budgetMillis / 2
    );
  }

  private async climb(probes: Probe[], lengthsOf: (probe: Probe) => number[]): Promise<Rung[][]> {
    const { harness, options } = this;
    const steps = probes.flatMap((probe) =>
      lengthsOf(probe).map((millis) => ({ probe, millis, scenario: probe.at(millis) })),
    );
    const stepOf = new Map(steps.map((step) => [step.scenario, step]));
    const design = (): Omit<Design, "scenarios"> => ({
      runs: harness.timing.runMillis < SLOW_MILLIS ? RUNS : RUNS_OF_A_SLOW_TEST,
      isHit: (run) => stepOf.get(run.scenario)?.probe.isHit(run) ?? false,
      maxMillis: this.end - harness.executor.clock.now(),
      // A test may skip itself where it used to fail, and only a verbose run shows that of a subtest.
      verbose: true,
      onRun: options.onRun,
    });
    const rungs: { arm: Arm; step?: { probe: Probe; millis: number } }[] = [];
    for (const arm of await experiment(harness, { ...design(), scenarios: steps.map(({ scenario }) => scenario) })) {
      const step = stepOf.get(arm.scenario);
      const doubted = this.mayBeStarved(arm, step?.millis ?? 0);
      const again = doubted ? await measure(harness, arm.scenario, { ...design(), alone: true }) : undefined;
      rungs.push({ arm: again?.tries && again.hits === 0 ? again : arm, step });
    }
    return probes.map((probe) =>
      rungs.flatMap(({ arm, step }) => (step?.probe === probe ? { arm, millis: step.millis } : [])),
    );
  }

  /** Whether the only failure was so slow that a busy machine, and not the delay, may have made a timeout run out. */
  private mayBeStarved(
    {
      hits,
      tries,
      samples: {
        hits: [run],
      },
    }: Arm,
    millis: number,
  ): boolean {
    if (!run || hits > 1 || hits === tries || run.failures.some(({ kind }) => kind !== "assertion")) return false;
    return run.millis > 2 * this.harness.timing.runMillis + millis + STARVED_MILLIS;
  }

  private hasTimeFor(millis: number): boolean {
    const { executor, signal } = this.harness;
    return !signal.aborted && millis * 1000 <= LONGEST_DELAY_MICROS && executor.clock.now() + millis < this.end;
  }
}

function hasHit({ arm }: Rung): boolean {
  return arm.hits > 0;
}

function wasStalled({ arm: { samples } }: Rung): boolean {
  return [...samples.passes, ...samples.others].some(({ observed }) => observed.effects.some(wasTried));
}

function durationsOf({ samples }: Arm): number[] {
  return [...samples.passes, ...samples.others].map(({ millis }) => millis);
}
