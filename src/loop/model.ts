// What the search, the shrinker and the replayer share.
import type { Failure, Frame } from "../core/model";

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
  /** The byte offset at which a statement can be inserted to the same effect. */
  offset: number;
  /** `inside` is the start of a body: a goroutine's function, a `select` case, a loop over a channel. */
  position: "before" | "after" | "inside";
  /** The enclosing declaration: `(*Pool).Submit`. */
  func: string;
  /** The statement's text (the head of a compound one), with white space folded. */
  statement: string;
  /** Its 0-based place among the equal statements of `func`. */
  ordinal: number;
  /** What synchronises here: `go`, `send`, `lock`, … */
  operation: string;
}

export interface Delay {
  site: Site;
  /** Which pass of the site within one run of the test is late, from 1. */
  pass: number | "every";
  micros: number;
}

/** All that the loop varies for one run. */
export interface Schedule {
  delays: Delay[];
  gomaxprocs?: number;
  /** Top-level tests that run in the same process, beside the target. */
  neighbours?: string[];
  shuffleSeed?: string;
}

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
}
