// What `loop`, `replay` and `verify` come to. Plain data.
import type { Failure } from "../core/model";
import type { Cause, Position, StackFrame } from "./choices/model";
import type { CodeVersion } from "./codeVersion";
import type { Deadlock, Leak } from "./detectors/model";
import type { Doubt } from "./doubts";
import type { Replay } from "./replay/file";
import type { Tally } from "./statistics";
import type { Why } from "./why/answer";

/** `neighbour` needs other tests to run first. For `chance`, nothing that was forced is shown to matter. */
export type FlakeCause = Cause | "neighbour" | "chance";

/** A line that a replay names, in the code as it is now: a forced choice, or the time limit of a `deadline`. */
export interface ForcedSite {
  /** `delay`, `hold`, `select`, `limit`, … */
  kind: string;
  cause: Cause;
  /** Absolute. */
  file: string;
  line: number;
  position: Position;
  func: string;
  statement: string;
  pass: number | "every";
  /** The longest that it stalls a goroutine. */
  micros: number;
  /** Its further lines, such as the one that a hold waits for. */
  others: { file: string; line: number; statement: string }[];
  /** Where it took effect, innermost first. Empty where that is not known. */
  stack: StackFrame[];
  /** For a label on the line: `fails 20 of 20 times when a goroutine is 2 ms late here`. */
  sentence: string;
}

export interface ReplaySummary extends Tally {
  /** The replay file. */
  file: string;
  cause: FlakeCause;
  /** The same count with nothing forced, which is the evidence for `sites`. */
  control?: Tally;
  /** Empty unless fresh runs with them fail clearly more often than fresh runs without. */
  sites: ForcedSite[];
  neighbours: string[];
  /** The whole finding in one sentence, with file names and lines. */
  summary: string;
  /** What the file holds. */
  recipe: Replay;
}

/** Rates are fractions, and the interval is at 95% confidence. */
export interface Rate {
  failed: number;
  runs: number;
  low: number;
  high: number;
  /** The same count among the runs with nothing forced: the rate to expect of `go test`. */
  plain: { failed: number; runs: number; low: number; high: number };
}

/** One kind of failure, and how often the search saw it. */
export interface FailureRate extends Rate {
  fingerprint: string;
  failure: Failure;
  log?: string;
}

export interface Finding extends FailureRate {
  /** False for what a hunt went past. */
  wanted: boolean;
  /** Set where every test had passed, and TestMain failed. */
  afterTests?: true;
  /** Only the likeliest findings are shrunk. */
  replay?: ReplaySummary;
}

/** A failure that only the loop's way of running brings about. It is no flake, and fails nothing. */
export interface Interference {
  /** The test fails when one process runs it again, or beside a copy of itself. */
  kind: "second-run" | "own-copy";
  failure: Failure;
  log?: string;
}

/** What every result says of its test and its code. */
export interface AboutTest {
  package: string;
  run?: string;
  /** Where the failures' base names are. */
  packageDirectory: string;
  moduleRoot: string;
  code: CodeVersion;
  doubts: Doubt[];
  /** A sentence for each doubt. */
  notes: string[];
}

/** A failing run, where there is one. */
export interface FailingRun {
  /** The path of its output. */
  log?: string;
  failures: Failure[];
  /** For a hang: who waits for whom. */
  deadlock?: Deadlock;
  leaks?: Leak[];
}

/** `log`, `failures` and `replay` are those of the first finding. */
export interface LoopResult extends AboutTest, FailingRun {
  outcome: "failed" | "passed";
  /** Up to the first wanted failure, or of the whole search where there is none or it measured a rate. */
  runs: number;
  failed: number;
  seconds: number;
  /** The share of `runs` and `failed` with nothing forced. */
  plain: { failed: number; runs: number };
  buildSeconds: number;
  seed: number;
  /** Whether the failure came with forced choices, and shrinking did not find them needless. */
  neededDelays?: boolean;
  replay?: ReplaySummary;
  /** What decides the first finding, where its lines are proven. */
  why?: Why;
  /** Every kind of failure. First is the wanted one that needs least help; a deadline and a check in TestMain are last. */
  findings: Finding[];
  /** With `--rate`, and for the failures that a hunt went past. Most frequent first. */
  rates: FailureRate[];
  interference: Interference[];
  /** Goroutines that were left blocked, with no proof that they stay so. They fail nothing. */
  suspicions: Leak[];
  untried: Untried;
  /** The dependencies that the search went on into. */
  dependencies: string[];
  /** Set where a person stopped it. */
  cancelled?: true;
}

export interface Untried {
  /** Choices that the test meets, and that were not yet forced in full. */
  choices: number;
  /** The package's other tests, where they were not run. */
  neighbours: number;
}

export interface ReplayResult extends AboutTest, FailingRun {
  runs: number;
  /** The runs that failed in any way; `same` of them failed as the replay says. */
  failed: number;
  same: number;
  sites: ForcedSite[];
  summary: string;
}

export type Verdict = "fixed" | "narrowed" | "still-fails" | "inconclusive";

/** One row of the evidence for a verdict. */
export interface VerifyStep {
  title: string;
  runs: number;
  failed: number;
}

/** A failure that is not this flake, and stands beside the verdict. */
export interface Aside {
  /** `seen-before`: the search that wrote the replay saw it too. `after-tests`: TestMain failed once the test had passed. */
  why: "seen-before" | "other-test" | "after-tests";
  failure: Failure;
  runs: number;
  log?: string;
}

export interface VerifyResult extends AboutTest, FailingRun {
  verdict: Verdict;
  /** Why the verdict is `inconclusive`. */
  undecided?: Doubt;
  runs: number;
  failed: number;
  /** `failed 20/20 before; 0/300 now; below 1% at 95% confidence`. */
  summary: string;
  steps: VerifyStep[];
  beside: Aside[];
  /** Before and after, for a pull request, with secrets masked. */
  markdown: string;
  /** Where it still fails: what was forced. */
  sites: ForcedSite[];
  /** The package's other tests, where they were not run. */
  untried: Pick<Untried, "neighbours">;
}
