// What one test process left behind, kept until its package line says how it ended.
import type { Line } from "../../log/lines";
import type { Failure, GoroutineGroup, LoggedEvent, Message, TestPass } from "../../model";
import type { TestMessage } from "../messages/messages";
import type { Findings } from "../settle/findings";
import type { Journal } from "./journal";
import { Output } from "./output";
import type { TestRun } from "./tests";

export interface FailedTest {
  name: string;
  package?: string;
  /** 0 where the log has no header for it. */
  startLine: number;
  /** Where it stopped running. A subtest's result is only printed with its parent's. */
  endLine: number;
  resultLine: number;
  duration: string;
  hasFailedChild: boolean;
  /** Where its last failed subtest shows first; 0 where that is unknown. */
  childLine: number;
  messages: TestMessage[];
  /** Where it has no message: the end of what it wrote to its output. */
  printed?: Message;
  before: LoggedEvent[];
}

/** A report that the runtime printed, and what was going on then. */
export interface Incident {
  failure: Failure;
  /** The running tests, the one that spoke last at the end. */
  running: TestRun[];
  /** How many tests had failed before it. */
  failedBefore: number;
  /** In gotestsum's summary or JUnit: the test whose entry holds it, which is `failed[failedBefore]`. */
  entry?: string;
}

export interface Crash extends Incident {
  /** In log order. */
  groups: GoroutineGroup[];
  /** The tests that a timeout lists. */
  listed: string[];
  /** Whether the testing package caught it, and printed the test's result first. */
  recovered: boolean;
  /** Whether the process went on to print its verdict. */
  survived: boolean;
}

export class ProcessRecord {
  readonly failed: FailedTest[] = [];
  readonly races: Incident[] = [];
  readonly crashes: Crash[] = [];
  /** Failures of Ginkgo and gocheck, and leaks found after the last test. */
  readonly others: Failure[] = [];
  readonly dismissed: Failure[] = [];
  readonly passes: TestPass[] = [];
  /** Lines of no known test. */
  readonly orphans = new Output();
  /** Messages that a format has read, of no known test. */
  readonly unowned: TestMessage[] = [];
  /** Tests with a failed subtest that was printed apart from them. */
  readonly parentsApart = new Set<string>();
  /** Tests that have a failed subtest, and no result yet. */
  readonly failedBelow = new Set<string>();
  /** For a result printed while another test ran, that test. If it passes, it only relayed a child process's output. */
  readonly echoedBy = new Map<FailedTest, TestRun>();
  /** A dump with no panic above it. It matters only if the process then died. */
  strayDump: Crash | undefined;
  /** The bare `PASS` or `FAIL` with which a test binary ends. */
  verdict: "PASS" | "FAIL" | undefined;
  verdictLine: number | undefined;
  /** `exit status 3`, `signal: killed` or `*** Test killed`. */
  exit: Line | undefined;
  shuffleSeed: string | undefined;

  constructor(readonly startLine: number) {}
}

export interface Ending {
  /** Absent where no line says how the package ended. */
  outcome?: "ok" | "failed";
  package?: string;
  logLine: number;
}

/** All that is known when a process ends. */
export interface Scene {
  record: ProcessRecord;
  ending: Ending;
  /** The tests that never got a result, and the innermost of those that were running. */
  unfinished: FailedTest[];
  running: TestRun[];
  journal: Journal;
  findings: Findings;
}
