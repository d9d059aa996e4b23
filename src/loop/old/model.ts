// What the search, the shrinker and the replayer share.
import type { Failure, Frame } from "../../core/model";

/** A test, and how to build and run it. */
export interface Target {
  /** Where `go` runs: any directory inside the module. */
  cwd: string;
  /** An import path or a relative directory that names one package. */
  packagePattern: string;
  /** A `-run` regexp. Absent for all of the package's tests. */
  run?: string;
  /** Flags of `go test`, as a user would pass them. */
  goTestFlags: string[];
  /** The `go` program. */
  go: string;
  /** Laid over this process's environment. */
  env: Record<string, string>;
  /** Package patterns to instrument beyond the module's own. */
  instrument: string[];
}

/** A place where a goroutine can be made late. */
export interface Site {
  /** Valid within one build. */
  id: number;
  /** Absolute path of the real file. */
  file: string;
  package: string;
  /** The statement's first line. */
  line: number;
  /**
   * The byte offset at which a statement `S` can be inserted to the same effect: as `S;` for `before` and `inside`,
   * as `;S` for `after`, and as `;defer func() { S }()` for `deferred`.
   */
  offset: number;
  /**
   * `inside` is the start of a body: a goroutine's function, a `select` case, a loop over a channel.
   * `deferred` is just before the call of a `defer` statement runs.
   */
  position: "before" | "after" | "inside" | "deferred";
  /** The enclosing declaration: `(*Pool).Submit`. */
  func: string;
  /** The statement's text (the head of a compound one), with white space folded. */
  statement: string;
  /** Its 0-based place among the equal statements of `func`. */
  ordinal: number;
  /** What synchronises here: `go`, `send`, `lock`, … */
  operation: string;
  /** Set where a neighbouring site is the same moment, so that a search need not try both. */
  redundant?: true;
}

export interface Delay {
  site: Site;
  /** Which pass of the site within one run of the test is late, from 1. */
  pass: number | "every";
  /** 0 only yields the processor. */
  micros: number;
}

/** All that the loop varies for one run. */
export interface Schedule {
  delays: Delay[];
  gomaxprocs?: number;
  /** Top-level tests that run in the same process, beside the target. */
  neighbours?: string[];
  shuffleSeed?: string;
  /** Keeps every core busy with other work meanwhile. */
  contention?: true;
  /** The process outlasts the test until late goroutines have gone on, as it does where other tests follow. */
  lingers?: true;
}

/** What holds for a whole process. */
export type Setting = Omit<Schedule, "delays">;

/** What one delay of a schedule did in one run. */
export interface Injection {
  site: Site;
  /** How often the run passed the site; 0 where it was never reached. */
  passes: number;
  /** How many of those passes were delayed. */
  delayed: number;
  /** The stack of the first late pass. */
  stack: Omit<Frame, "logLine">[];
}

/** One execution of the test. */
export interface Run {
  /** `void` is a run that the loop's own load or time limit spoiled: it counts neither way. */
  outcome: "passed" | "failed" | "void";
  schedule: Schedule;
  injections: Injection[];
  failures: Failure[];
  /** Empty for a run that passed. */
  output: string;
  millis: number;
  /** How often the run passed each site, by id. Complete for `run` and `runMany`, unless the process crashed. */
  passes: Map<number, number>;
  /** What its delays really took together, and what they were allowed. */
  delayedMillis: number;
  budgetMillis: number;
  /** Set where the loop's time limit ended the run. Its output then holds a goroutine dump. */
  timedOut?: true;
}

export interface HarnessOptions {
  /** Aborting ends every process. `openHarness`, `run` and `runMany` then reject; `search` returns what it has. */
  signal?: AbortSignal;
  /** Builds without sites. */
  plain?: boolean;
  /** How many processes run at once. One for each core by default. */
  workers?: number;
  /** In milliseconds, for one run. By default it follows from how long the test takes. */
  runTimeout?: number;
  /** A failing run whose output matches is `void`. */
  ignore?: { test(output: string): boolean };
  /** The most delay that one run gets, in milliseconds. 100 by default. */
  budgetMillis?: number;
  /** Statements that get a `before` site whatever they do. `file` is absolute; `line` is any line of the statement. */
  extraSites?: { file: string; line: number }[];
}

export interface RunOptions {
  signal?: AbortSignal;
  /** By default the harness's budget, or what the schedule's delays add up to where that is more. */
  budgetMillis?: number;
  runTimeout?: number;
}

export interface RunManyOptions extends RunOptions {
  /** Runs this many processes for each worker, for runs that mostly sleep; not where workers collide or were chosen. */
  crowd?: number;
  /** Called as each run ends. Returning `"stop"` ends the rest. */
  onRun?(run: Run, index: number): "stop" | undefined;
}

export interface SearchOptions {
  /** Aborting ends the search, which returns what it has. */
  signal?: AbortSignal;
  maxMillis?: number;
  maxRuns?: number;
  /** Random by default. */
  seed?: number;
  /** `index` is from 1. Shards with one seed never draw from the same random stream. */
  shard?: { index: number; count: number };
  /** Injects no delays. */
  plain?: boolean;
  /** Leaves out the share of plain runs, to find a delay that causes a failure already seen. */
  delaysOnly?: boolean;
  /** The failure to hunt for. Any other is listed in `findings`, and the search goes on. */
  wanted?(failure: Failure): boolean;
  /** Runs on after failures, and counts them. */
  keepGoing?: boolean;
  /** Sites that get half of the delays. */
  focus?: Site[];
  /** The shortest delay to try. */
  minMicros?: number;
  budgetMillis?: number;
  /** Held fixed in every run, in place of varying it. */
  fixed?: Setting;
  /** The `-shuffle` seed of a log: the whole package is run in that order, early and now and then. */
  shuffleSeed?: string;
  /** Called a few times a second. */
  onProgress?(progress: SearchProgress): void;
  /** Called at the first occurrence of each distinct failure, wanted or not. */
  onFinding?(finding: Finding): void;
}

export interface SearchProgress {
  runs: number;
  failed: number;
  seconds: number;
  runsPerSecond: number;
  /** For a person: `delays of up to 4 ms`, `checking a failure`. */
  strategy: string;
}

/** One distinct failure. */
export interface Finding {
  fingerprint: string;
  failure: Failure;
  wanted: boolean;
  /** Its first occurrence. The failure needed no injected delay where `run.schedule.delays` is empty. */
  run: Run;
  count: number;
  /** How many of `count` were runs without delays. */
  plainCount: number;
}

export interface SearchResult {
  /** The first run with a wanted failure. Its schedule holds only the delays that were made. */
  found?: Run;
  /** Executions of the test that count: void runs and the checks of a failure are left out. */
  runs: number;
  /** Runs with a wanted failure. */
  failed: number;
  /** The share of `runs` and `failed` without delays. */
  plainRuns: number;
  plainFailed: number;
  /** Up to the first wanted failure, or of the whole search where there is none or it kept going. */
  seconds: number;
  seed: number;
  /** Most frequent first. */
  findings: Finding[];
  /** What this search noticed that is no flake; if it found nothing, also what was not instrumented. */
  notes: string[];
}

/** A test that is built and ready to be run under any schedule. */
export interface Harness {
  /** `sites[id]` is the site with that id. Empty for a plain build. */
  readonly sites: Site[];
  /** What the build noticed: no race detector, flags dropped, why nothing is instrumented. */
  readonly notes: string[];
  readonly moduleRoot: string;
  readonly importPath: string;
  readonly packageDirectory: string;
  readonly buildSeconds: number;
  /** Whether the binary has the race detector. */
  readonly race: boolean;
  /** How many processes may run side by side: 1 once they are found to collide. */
  readonly workers: number;
  /** The plain run, alone, that opening made. It may have failed. */
  readonly firstRun: Run;
  /** The top-level tests that the target's pattern runs, and the package's others. */
  readonly tests: { targets: string[]; neighbours: string[] };
  /** The `before` site of the statement that one of `extraSites` names, if there is a statement. */
  extraSite(file: string, line: number): Site | undefined;
  /** One run in a fresh process. */
  run(schedule: Schedule, options?: RunOptions): Promise<Run>;
  /**
   * One run for each schedule, on all workers unless they collide; each in a fresh process.
   * The result is in the order of `schedules`, without those that a stop left out.
   */
  runMany(schedules: Schedule[], options?: RunManyOptions): Promise<Run[]>;
  search(options?: SearchOptions): Promise<SearchResult>;
  /** Ends every process and removes every temporary file. */
  dispose(): Promise<void>;
}
