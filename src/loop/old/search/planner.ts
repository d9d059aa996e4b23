// Chooses what each process does. Strategies share the time, not the runs, since their runs differ a thousandfold.
import { availableParallelism } from "node:os";
import type { Plan, PlannedRun } from "../../run/hookProtocol";
import type { Batch } from "../../run/verdicts";
import type { Delay, SearchOptions, Setting } from "../model";
import type { Subject } from "../subject";
import { chooserForSetup, chooserForTests, type DelayChooser } from "./delays";
import { Profile } from "./profile";
import { type Random, Streams } from "./random";
import { costMicros } from "./tactics/tactic";
import { Timeline } from "./timeline";

type Strategy = "delays" | "plain" | "fresh" | "fresh-delays" | "setup" | "contention" | "neighbours";

/** Each one's share of the time, and how long the search goes without it. */
const STRATEGIES: Record<Strategy, { share: number; afterMillis: number }> = {
  delays: { share: 56, afterMillis: 0 },
  plain: { share: 10, afterMillis: 0 },
  fresh: { share: 22, afterMillis: 200 },
  "fresh-delays": { share: 4, afterMillis: 500 },
  setup: { share: 16, afterMillis: 500 },
  neighbours: { share: 6, afterMillis: 2000 },
  contention: { share: 4, afterMillis: 4000 },
};
const VARY_AFTER_MILLIS = 1500;
/** Of the plain runs in fresh processes. One trace may be of an unusual run, so it is renewed. */
const TRACED_SHARE = 0.3;
const MAX_BATCH = 5000;
/** A shared process lasts at least this many times as long as it takes to start. */
const STARTS_IN_A_BATCH = 5;

export interface Assignment {
  strategy: Strategy;
  plan: Plan;
  /** What it was expected to take. */
  millis: number;
}

export class Planner {
  private readonly profile: Profile;
  private readonly timeline: Timeline;
  private readonly streams: Streams;
  private readonly chooser: DelayChooser;
  private readonly setupChooser: DelayChooser;
  /** Whether init or TestMain start goroutines. */
  private readonly setupIsConcurrent: boolean;
  private readonly spent = new Map<Strategy, number>();
  private readonly budgetMillis: number;
  private readonly delaysPossible: boolean;
  private neighbours: string[];
  private neighbourRounds = 0;
  private neighboursRunning = false;

  constructor(
    private readonly subject: Subject,
    private readonly options: SearchOptions,
    seed: number,
  ) {
    const { sites, first, conditions } = subject;
    this.budgetMillis = options.budgetMillis ?? conditions.budgetMillis;
    this.streams = new Streams(seed, options.shard);
    this.profile = new Profile(sites, first.setup);
    this.profile.learnPlain(first.run);
    this.timeline = new Timeline(sites);
    this.timeline.learn(first.trace);
    const delayOptions = { ...options, budgetMillis: this.budgetMillis };
    this.chooser = chooserForTests(this.profile, this.timeline, delayOptions);
    this.setupIsConcurrent = [...first.setup.keys()].some((id) => sites[id]?.operation === "go");
    this.setupChooser = chooserForSetup(this.profile, delayOptions);
    this.delaysPossible = !options.plain && sites.length > 0 && this.budgetMillis > 0;
    this.neighbours = subject.neighbours;
  }

  /** How many processes are to run at once. Sleepers make only runs with long delays, which need no core. */
  lanes(): { ordinary: number; sleepers: number } {
    const { conditions, runner } = this.subject;
    const { workers, mayCrowd, reuse, typicalMillis } = conditions;
    if (typicalMillis * 4 < this.budgetMillis) {
      const sleeps = this.delaysPossible && mayCrowd && reuse && !this.options.maxRuns;
      return { ordinary: workers, sleepers: sleeps ? workers : 0 };
    }
    const startMillis = (runner.startMillis ?? 0) / (reuse ? STARTS_IN_A_BATCH : 1);
    return { ordinary: workers * conditions.crowdWith(startMillis), sleepers: 0 };
  }

  next(elapsedMillis: number, maxRuns: number, sleeper: boolean): Assignment {
    const { conditions, runner } = this.subject;
    const random = this.streams.next();
    const strategy = sleeper ? "delays" : this.nextStrategy(elapsedMillis);
    const settings = this.settingsFor(strategy, random, elapsedMillis);
    const startMillis = runner.startMillis ?? 0;
    const shares = conditions.reuse && !settings.neighbours && ["delays", "plain", "contention"].includes(strategy);
    // Short at first, so that what one process shows soon guides the next.
    const wantedMillis = shares ? Math.max(Math.min(40 + elapsedMillis / 4, 400), STARTS_IN_A_BATCH * startMillis) : 0;
    const runMicros = 1000 * (conditions.typicalMillis + (shares ? 0.02 : startMillis));

    const runs: PlannedRun[] = [];
    let millis = 0;
    do {
      const delays = this.delaysFor(strategy, random, runMicros, sleeper);
      const profile = delays.length === 0 && runs.length < 4;
      runs.push({ schedule: { ...settings, delays }, budgetMillis: this.budgetMillis, profile });
      millis += (runMicros + costMicros(delays, this.budgetMillis * 1000)) / 1000;
    } while (millis < wantedMillis && runs.length < Math.min(maxRuns, MAX_BATCH));

    if (!sleeper) this.charge(strategy, millis);
    if (strategy === "neighbours") this.neighboursRunning = true;
    const limitMillis = conditions.limitFor({ ...settings, delays: [] });
    const sliceMillis = wantedMillis * (strategy === "delays" ? 4 : 1.5);
    const trace = strategy === "fresh" && this.delaysPossible && random.chance(TRACED_SHARE);
    return { strategy, millis, plan: { runs, limitMillis, sliceMillis, trace, knownSites: this.profile.usualSites() } };
  }

  learn({ strategy, plan, millis }: Assignment, batch: Batch, sleeper: boolean): void {
    const { conditions, runner } = this.subject;
    if (!sleeper) this.charge(strategy, batch.millis - millis);
    if (strategy === "neighbours") {
      this.neighboursRunning = false;
      return;
    }
    const passed = batch.runs.filter((run) => run.outcome === "passed");
    for (const [index, run] of passed.entries()) {
      conditions.noteEnded(run.millis);
      if (run.schedule.delays.length > 0) this.profile.learnDelayed(run);
      else if (plan.runs[index]?.profile) this.profile.learnPlain(run, index > 0);
    }
    const [first] = passed;
    if (first && batch.trace.length > 0) this.timeline.learn(batch.trace);
    if (first && first.schedule.delays.length === 0 && (strategy === "plain" || strategy === "fresh")) {
      const total = passed.reduce((sum, run) => sum + run.millis, 0);
      // A process's first run is slower than the rest, so it counts little where there is a rest.
      const trust = passed.length > 1 ? 0.7 : conditions.reuse ? 0.02 : 0.3;
      conditions.typicalMillis += trust * (total / passed.length - conditions.typicalMillis);
      if (batch.runs.length === 1) runner.startMillis = 0.7 * (runner.startMillis ?? 0) + 0.3 * (batch.millis - total);
    }
  }

  /** Leaves out neighbours that fail or hang by themselves. */
  dropNeighbours(names: string[]): void {
    this.neighbours = this.neighbours.filter((name) => !names.includes(name));
  }

  private charge(strategy: Strategy, millis: number): void {
    this.spent.set(strategy, (this.spent.get(strategy) ?? 0) + millis);
  }

  private nextStrategy(elapsedMillis: number): Strategy {
    const { delaysOnly, fixed, shuffleSeed } = this.options;
    const varies = !fixed && !(delaysOnly && this.delaysPossible);
    const allowed: Record<Strategy, boolean> = {
      delays: this.delaysPossible,
      "fresh-delays": this.delaysPossible,
      setup: this.delaysPossible && (this.setupIsConcurrent || this.profile.hasColdSites),
      // For a slow test, a process for each run is all that "plain" would do.
      plain:
        !(delaysOnly && this.delaysPossible) &&
        (elapsedMillis < STRATEGIES.fresh.afterMillis || this.subject.conditions.typicalMillis < 200),
      fresh: !(delaysOnly && this.delaysPossible),
      contention: varies,
      neighbours: varies && !this.neighboursRunning && (this.neighbours.length > 0 || shuffleSeed !== undefined),
    };
    if (allowed.neighbours && shuffleSeed && this.neighbourRounds === 0) return "neighbours";
    const claim = (strategy: Strategy): number => (this.spent.get(strategy) ?? 0) / STRATEGIES[strategy].share;
    return (Object.keys(STRATEGIES) as Strategy[])
      .filter((strategy) => allowed[strategy] && elapsedMillis >= STRATEGIES[strategy].afterMillis)
      .reduce((best, strategy) => (claim(strategy) < claim(best) ? strategy : best));
  }

  private delaysFor(strategy: Strategy, random: Random, runMicros: number, sleeper: boolean): Delay[] {
    if (strategy === "setup") return this.setupChooser.next(random, runMicros);
    if (strategy !== "delays" && strategy !== "fresh-delays") return [];
    return this.chooser.next(random, runMicros, sleeper ? Math.max(3000, 1.3 * runMicros) : 0);
  }

  private settingsFor(strategy: Strategy, random: Random, elapsedMillis: number): Setting {
    if (this.options.fixed) return this.options.fixed;
    if (strategy === "neighbours") return this.nextNeighbours(random);
    const { flags, env } = this.subject.runner.binary;
    const varies =
      !env.GOMAXPROCS && elapsedMillis > VARY_AFTER_MILLIS && random.chance(strategy === "delays" ? 0.15 : 0.4);
    const choices = flags.gomaxprocs.length > 0 || !varies ? flags.gomaxprocs : [1, 2, 4, 4 * availableParallelism()];
    const gomaxprocs = random.pick(choices);
    return { ...(gomaxprocs && { gomaxprocs }), ...(strategy === "contention" && { contention: true }) };
  }

  /** The order under a seed depends on the package's whole list of tests, and not on which of them run. */
  private nextNeighbours(random: Random): Setting {
    const round = this.neighbourRounds++;
    const { shuffleSeed } = this.options;
    if (shuffleSeed && round % 4 === 0) return { neighbours: this.neighbours, shuffleSeed };
    // A few at first, since the whole package may take minutes.
    const neighbours = random.shuffled(this.neighbours).slice(0, 2 ** Math.min(round + 2, 30));
    return random.chance(0.25) ? { neighbours } : { neighbours, shuffleSeed: String(random.integer(1, 2 ** 31)) };
  }
}

export function describeAssignment({ strategy, plan }: Assignment): string {
  const schedule = plan.runs[0]?.schedule;
  const longest = plan.runs.reduce(
    (most, run) => Math.max(most, ...run.schedule.delays.map(({ micros }) => micros)),
    0,
  );
  const delays = longest === 0 ? "yields" : `delays of up to ${Number((longest / 1000).toPrecision(2))} ms`;
  const names: Record<Strategy, string> = {
    delays,
    "fresh-delays": delays,
    setup: `${delays} in code that runs once in a process`,
    plain: "plain runs",
    fresh: "plain runs, a process for each",
    contention: "plain runs on busy cores",
    neighbours: `with ${schedule?.neighbours?.length} other tests`,
  };
  return names[strategy] + (schedule?.gomaxprocs ? `, GOMAXPROCS=${schedule.gomaxprocs}` : "");
}
