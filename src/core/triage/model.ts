// Failures of many logs, grouped and ranked.
import type { Failure } from "../model";

export interface NamedLog {
  name: string;
  /** When its job ran, as ISO 8601 in UTC. */
  time?: string;
  /** Set on a JUnit report of the same run as the log before it. */
  isSameRun?: true;
}

export interface Occurrence {
  /** An index into `Ranking.runs`. */
  run: number;
  logLine: number;
  test?: string;
}

/** `flaky`: the test also passed in these logs. `broken`: it never did. */
export type Steadiness = "flaky" | "broken";

export interface Tally {
  /** Oldest first. */
  occurrences: Occurrence[];
  tests: string[];
  /** Absent for what is no test's: a logged error, a build error, an Ansible task. */
  verdict?: Steadiness;
  /** A letter for each run: `F` failed in this way, `P` passed, `-` neither. */
  strip: string;
}

/** The occurrences of one fingerprint. */
export interface Flake extends Tally {
  fingerprint: string;
  /** From the newest log that has one, since its line numbers are nearest to today's source. */
  example: Failure;
  exampleRun: number;
}

/** One flake, or several that are one cause under many tests. */
export interface Row extends Tally {
  /** Most frequent first. */
  flakes: [Flake, ...Flake[]];
}

export interface Ranking<Log extends NamedLog = NamedLog> {
  /** The logs that hold a test result or a failure, oldest first. */
  runs: Log[];
  /** Most frequent first. */
  rows: Row[];
  notes: string[];
}
