// Chooses what each process does. Strategies share the time, not the runs, since their runs differ a thousandfold.
import type { Candidate, Choice, Operation, Site, Trace } from "../choices/model";
import type { Job, JobResult, PlannedRun } from "../experiment";
import { type Harness, roomFor, weightOf } from "../harness";
import { describeMicros } from "../quantities";
import type { Conditions, Passes } from "../scenario";
import type { Baseline } from "./baseline";
import { chooserForSetup, chooserForTests, type DelayChooser } from "./delays";
import { isWorthDelaying, Profile } from "./profile";
import { type Random, Streams } from "./random";
import { Suggestions } from "./suggestions";
import { costMicros } from "./tactics/tactic";
import { Timeline } from "./timeline";

export interface PlannerOptions {
  seed: number;
  /** `index` is from 1. Shards with one seed never draw from the same random stream. */
  shard?: { index: number; count: number };
  /** Forces nothing. */
  plain?: boolean;
  /** Makes no plain runs, to find a choice that causes a failure already seen. */
  forcedOnly?: boolean;
  /** Makes no plain runs for this long, since a short search learns more from forced ones. */
  forcedMillis?: number;
  /** Sites that get half of the delays. */
  focus?: Site[];
  /** The shortest delay to try. */
  minMicros?: number;
  /** Held fixed in every run, in place of varying them. */
  conditions?: Conditions;
  /** Also runs the package's other tests in the test's process. */
  neighbours?: boolean;
  /** The `-shuffle` seed of a log: with `neighbours`, the whole package is run in that order, early and now and then. */
  shuffleSeed?: string;
}

type Strategy = "suggested" | "delays" | "plain" | "fresh" | "fresh-delays" | "setup" | "contention" | "neighbours";

/** How far into the search each strategy begins. Where two are equally due, the one listed first goes first. */
const AFTER_MILLIS: Record<Strategy, number> = {
  suggested: 0,
  delays: 0,
  plain: 0,
  fresh: 0,
  "fresh-delays": 300,
  setup: 500,
  neighbours: 1000,
  contention: 4000,
};
const VARY_AFTER_MILLIS = 1500;
/** The share of plain runs in fresh processes that are traced. Tracing goes on, since one run may be unusual. */
const TRACED_SHARE = 0.25;
const MOST_RUNS_IN_PROCESS = 20_000;
/** A shared process lasts at least this many times as long as it takes to start. */
const STARTS_IN_A_PROCESS = 5;
/** A site counts as tried once it has had this share of the budget. */
const LONG_SHARE = 0.25;
/** With none of these, and one goroutine, a delay has nothing to change. */
const TIMED = new Set<Operation>(["go", "send", "receive", "select", "wait", "cancel", "sleep", "timer", "io"]);

/** Most tests that fail on an order wait for some time, where they should wait for an event. */
const SUSPECT = new Set<Operation>(["sleep", "timer", "select"]);

export interface Coverage {
  /** How many choices the test meets, and how many of them have not been forced in full. */
  met: number;
  untried: number;
  drawsRandom: boolean;
  /** Whether it meets the kind of choice that most flakes come from. This only steers a sweep. */
  isSuspect: boolean;
}

export interface SearchJob extends Job {
  strategy: Strategy;
  /** How much of a worker it takes. */
  room: number;
  /** The workers' time that it was expected to take. */
  millis: number;
  /** For the strategy `suggested`: the candidate that each run tries. */
  candidates: Candidate[];
}

export class Planner {
  private readonly profile: Profile;
  private readonly timeline = new Timeline();
  private readonly suggestions: Suggestions;
  private readonly streams: Streams;
  private readonly chooser: DelayChooser;
  private readonly setupChooser: DelayChooser;
  private readonly setupStartsGoroutines: boolean;
  private readonly spent = new Map<Strategy, number>();
  private readonly delayedLong = new Set<Site>();
  private readonly forces: boolean;
  private timingMatters = false;
  private tracesAskedFor = 0;
  private neighbours: string[];
  private neighbourRounds = 0;
  private neighboursRunning = false;

  constructor(
    { harness, first, neighbours }: Baseline,
    private readonly options: PlannerOptions,
  ) {
    const { binary, budgetMillis } = harness;
    const { setupPasses, trace } = first.observed;
    this.streams = new Streams(options.seed, options.shard);
    this.profile = new Profile(binary.sites, setupPasses);
    this.suggestions = new Suggestions(budgetMillis);
    this.profile.learnPlain(first);
    if (trace) this.learnTrace(trace, first.outcome === "passed");
    const delayOptions = { ...options, budgetMillis };
    this.chooser = chooserForTests(this.profile, this.timeline, delayOptions);
    this.setupChooser = chooserForSetup(this.profile, delayOptions);
    this.setupStartsGoroutines = [...setupPasses.keys()].some((id) => binary.sites[id]?.operation === "go");
    this.forces = !options.plain && binary.sites.length > 0;
    this.neighbours = options.neighbours ? neighbours : [];
  }

  /** The traces of plain runs that passed, the latest last. */
  get traces(): Trace[] {
    return this.suggestions.recentTraces;
  }

  get passes(): Passes {
    return this.profile.passes();
  }

  coverage(): Coverage {
    const reached = this.profile.reached();
    const delayable = this.timingMatters ? reached.filter(isWorthDelaying) : [];
    return {
      met: delayable.length + this.suggestions.size,
      untried: delayable.filter((site) => !this.delayedLong.has(site)).length + this.suggestions.untried,
      drawsRandom: reached.some(({ position }) => position === "random"),
      isSuspect: this.suggestions.untried > 0 || delayable.some(({ operation }) => SUSPECT.has(operation)),
    };
  }

  next(harness: Harness, elapsedMillis: number, maxRuns: number): SearchJob {
    const { runMillis, startMillis } = harness.timing;
    const random = this.streams.next();
    const strategy = this.nextStrategy(harness, elapsedMillis);
    const conditions = this.conditionsFor(strategy, harness, random, elapsedMillis);
    const shares =
      harness.sharesProcesses &&
      !conditions.neighbours &&
      !conditions.lingers &&
      ["delays", "suggested", "plain", "contention"].includes(strategy);
    // Processes are short at first, so that each result soon guides the next. Plain runs teach least, so theirs are
    // longer.
    const wantedMillis = shares
      ? Math.max(Math.min(40 + elapsedMillis / 4, 400), STARTS_IN_A_PROCESS * startMillis) *
        (strategy === "plain" ? 2 : 1)
      : 0;
    const runMicros = 1000 * (runMillis + (shares ? 0.02 : startMillis));
    const traced = strategy === "fresh" && this.forces && (this.tracesAskedFor++ < 2 || random.chance(TRACED_SHARE));
    const { budgetMillis } = harness;
    const plainRun = { scenario: { ...conditions, choices: [] }, budgetMillis };

    const runs: PlannedRun[] = [];
    const candidates: Candidate[] = [];
    let waitMillis = 0;
    const hasRoom = (): boolean =>
      (runs.length * runMicros) / 1000 + waitMillis < wantedMillis &&
      runs.length < Math.min(maxRuns, MOST_RUNS_IN_PROCESS) &&
      (strategy !== "suggested" || runs.length < this.suggestions.size);
    do {
      const candidate = strategy === "suggested" ? this.suggestions.next(random) : undefined;
      // Tactics that had nothing for the last run have nothing for this one.
      const isIdle = runs.at(-1)?.scenario.choices.length === 0;
      const choices = candidate ? [candidate.choice] : isIdle ? [] : this.delaysFor(strategy, random, runMicros);
      if (candidate) candidates.push(candidate);
      waitMillis += (candidate?.costMicros ?? costMicros(choices, budgetMillis * 1000)) / 1000;
      if (choices.length > 0) runs.push({ scenario: { ...conditions, choices }, budgetMillis });
      else
        runs.push(runs.length < 3 ? { ...plainRun, countPasses: true, trace: traced ? "light" : undefined } : plainRun);
    } while (hasRoom());

    const weight = weightOf(harness, runs.length, waitMillis);
    const room = roomFor(harness, weight);
    const millis = room * (startMillis + runs.length * runMillis + waitMillis);
    this.charge(strategy, millis);
    if (strategy === "neighbours") this.neighboursRunning = true;
    const sliceMillis = waitMillis + 2 * wantedMillis;
    // Nothing is known of how long the neighbours take.
    const limitMillis = conditions.neighbours ? harness.patienceMillis : harness.settings.limitMillis;
    return { strategy, room, millis, candidates, runs, weight, sliceMillis, limitMillis };
  }

  learn(job: SearchJob, { runs, millis }: JobResult): void {
    this.charge(job.strategy, job.room * millis - job.millis);
    for (const candidate of job.candidates.slice(runs.length)) this.suggestions.putBack(candidate);
    if (job.strategy === "neighbours") {
      this.neighboursRunning = false;
      return;
    }
    for (const run of runs) {
      const { choices } = run.scenario;
      for (const { site, micros } of choices) {
        if (micros >= LONG_SHARE * 1000 * run.plan.budgetMillis) this.delayedLong.add(site);
      }
      if (run.outcome !== "passed") continue;
      if (choices.length > 0) this.profile.learnForced(run);
      else if (run.plan.countPasses) this.profile.learnPlain(run);
      if (run.observed.trace) this.learnTrace(run.observed.trace, true);
    }
  }

  /** Leaves out neighbours that fail or hang by themselves. */
  dropNeighbours(names: string[]): void {
    this.neighbours = this.neighbours.filter((name) => !names.includes(name));
  }

  private learnTrace(trace: Trace, passed: boolean): void {
    this.timeline.learn(trace);
    if (passed) this.suggestions.learn(trace);
    this.timingMatters ||= isTimed(trace);
  }

  private charge(strategy: Strategy, millis: number): void {
    this.spent.set(strategy, (this.spent.get(strategy) ?? 0) + millis);
  }

  /** Each strategy's share of the workers' time, as things stand. */
  private shares(harness: Harness, elapsedMillis: number): Record<Strategy, number> {
    const { sharesProcesses, timing, workers, executor, budgetMillis } = harness;
    const { forcedOnly, forcedMillis = 0, conditions } = this.options;
    const stalls = this.forces && budgetMillis > 0 ? (this.timingMatters ? 1 : 0.03) : 0;
    const isEarly = elapsedMillis < forcedMillis && this.coverage().untried > 0;
    const plain = (forcedOnly || isEarly) && this.forces ? 0 : 1;
    const varies = conditions ? 0 : plain;
    const suggestions = this.forces && this.suggestions.size > 0 ? (this.suggestions.untried > 0 ? 50 : 2) : 0;
    return {
      suggested: suggestions,
      delays: 56 * stalls,
      // For a slow test, a process for each run is all that "plain" would do.
      plain: sharesProcesses && timing.runMillis < 200 ? 24 * plain : 0,
      fresh: (sharesProcesses && timing.runMillis < 20 ? 3 : 14) * plain,
      "fresh-delays": 5 * stalls,
      setup: this.setupStartsGoroutines ? 14 : this.profile.hasColdSites ? 7 * stalls : 0,
      neighbours: this.neighbours.length > 0 && !this.neighboursRunning ? 20 * varies : 0,
      // Only where this search has all workers, since busy cores would disturb other tests that are being searched.
      contention: this.timingMatters && workers === executor.workers ? 3 * varies : 0,
      ...(stalls === 0 && { setup: 0 }),
    };
  }

  private nextStrategy(harness: Harness, elapsedMillis: number): Strategy {
    const shares = this.shares(harness, elapsedMillis);
    if (shares.neighbours > 0 && this.options.shuffleSeed && this.neighbourRounds === 0) return "neighbours";
    const claim = (strategy: Strategy): number => (this.spent.get(strategy) ?? 0) / shares[strategy];
    const open = (Object.keys(AFTER_MILLIS) as Strategy[]).filter(
      (strategy) => shares[strategy] > 0 && elapsedMillis >= AFTER_MILLIS[strategy],
    );
    return open.reduce((best, strategy) => (claim(strategy) < claim(best) ? strategy : best), open[0] ?? "fresh");
  }

  private delaysFor(strategy: Strategy, random: Random, runMicros: number): Choice[] {
    if (strategy === "setup") return this.setupChooser.next(random, runMicros);
    return strategy === "delays" || strategy === "fresh-delays" ? this.chooser.next(random, runMicros) : [];
  }

  private conditionsFor(strategy: Strategy, harness: Harness, random: Random, elapsedMillis: number): Conditions {
    if (this.options.conditions) return this.options.conditions;
    if (strategy === "neighbours") return this.nextNeighbours(random);
    const { asked, launch } = harness.binary;
    const varies =
      asked.gomaxprocs.length === 0 &&
      !launch.env.GOMAXPROCS &&
      elapsedMillis > VARY_AFTER_MILLIS &&
      random.chance(strategy === "plain" || strategy === "fresh" ? 0.4 : 0.15);
    const gomaxprocs = random.pick(varies ? [1, 2, 4, 4 * harness.executor.workers] : asked.gomaxprocs);
    return {
      ...(gomaxprocs && { gomaxprocs }),
      ...(strategy === "contention" && { contention: true }),
      // A process with one run ends before a goroutine that outlives the test can do harm.
      ...(strategy === "fresh-delays" && harness.sharesProcesses && random.chance(0.5) && { lingers: true }),
    };
  }

  /** Picks other tests to run with it. A shuffle seed orders the whole package, so it holds for any subset too. */
  private nextNeighbours(random: Random): Conditions {
    const round = this.neighbourRounds++;
    const { shuffleSeed } = this.options;
    if (shuffleSeed && round % 4 === 0) return { neighbours: this.neighbours, shuffleSeed };
    // A few at first, since the whole package may take minutes.
    const neighbours = random.shuffled(this.neighbours).slice(0, 2 ** Math.min(round + 2, 30));
    return random.chance(0.25) ? { neighbours } : { neighbours, shuffleSeed: String(random.integer(1, 2 ** 31)) };
  }
}

/** Subtests take turns on goroutines of their own, so only goroutines that overlap are a sign of concurrency. */
function isTimed({ events, goroutines }: Trace): boolean {
  const ofTest = events.filter(({ micros }) => micros >= 0);
  if (events.some(({ site }) => TIMED.has(site.operation) || ["limit", "clock"].includes(site.position))) return true;
  if (ofTest.some(({ site }) => /\.Parallel\(\)/.test(site.statement))) return true;
  return new Set(ofTest.map(({ goroutine }) => goroutine).filter((id) => !goroutines.get(id)?.isTest)).size > 0;
}

/** For a person: `delays of up to 4 ms`. */
export function describeJob({ strategy, runs }: SearchJob): string {
  const scenario = runs[0]?.scenario;
  const choices = strategy === "plain" ? [] : runs.flatMap((run) => run.scenario.choices);
  const longest = choices.reduce((most, { micros }) => Math.max(most, micros), 0);
  const delays = longest === 0 ? "yields" : `delays of up to ${describeMicros(Number(longest.toPrecision(2)))}`;
  const names: Record<Strategy, string> = {
    suggested: `forced choices: ${[...new Set(choices.map(({ kind }) => kind))].join(", ")}`,
    delays,
    "fresh-delays": delays,
    setup: `${delays} in code that runs once in a process`,
    plain: "plain runs",
    fresh: "plain runs, a process for each",
    contention: "plain runs on busy cores",
    neighbours: `with ${scenario?.neighbours?.length} other tests`,
  };
  return names[strategy] + (scenario?.gomaxprocs ? `, GOMAXPROCS=${scenario.gomaxprocs}` : "");
}
