// What `flakelens loop`, `replay` and `verify` tell whoever started them. Plain data, so it survives `process.send`.
//
// A parent forks `dist/cli.js` with the ordinary arguments, and gets these events in place of any output. The last
// one is a result or an `error`; then the process exits. `--go PATH` and `--env NAME=VALUE` choose the toolchain and
// the test's environment. With `--hunt-from-parent`, the loop waits for a `hunt` request before it starts.
// To stop, send `cancel`: a result with what is known so far still comes, where there is one. A parent that
// disconnects or dies stops the process too. Either way it ends its process tree and removes its temporary files.
import type { Failure, Frame } from "../../core/model";
import type { Site } from "./model";
import type { Replay } from "./replay/file";

export type LoopRequest = { type: "cancel" } | { type: "hunt"; failure: Failure };

export type LoopEvent =
  | { type: "building"; package: string }
  | { type: "searching"; runs: number; failed: number; seconds: number; runsPerSecond: number; strategy: string }
  /** Something that was noticed and is no flake. The result repeats these. */
  | { type: "note"; text: string }
  /** The search is over, and shrinking begins. */
  | { type: "found"; runs: number; seconds: number; log: string; failures: Failure[]; neededDelays: boolean }
  /** A failure other than the hunted one; in the rate mode, any failure. Once a fingerprint; the search goes on. */
  | { type: "otherFailure"; log: string; failure: Failure }
  | { type: "shrinking"; step: string; runs: number }
  | { type: "replaying"; runs: number; failed: number; count: number }
  | { type: "verifying"; step: string; runs: number; failed: number }
  | { type: "loopResult"; result: LoopResult }
  | { type: "replayResult"; result: ReplayResult }
  | { type: "verifyResult"; result: VerifyResult }
  /** The answer to `replay --patch`. */
  | { type: "patch"; patch: string; moduleRoot: string }
  | { type: "error"; message: string; hint?: string };

export type Report = (event: LoopEvent) => void;

/** A place where a replay makes a goroutine late, in the code as it is now. */
export interface LateSite {
  /** Absolute. */
  file: string;
  line: number;
  position: Site["position"];
  func: string;
  statement: string;
  pass: number | "every";
  micros: number;
  /** The late goroutine's stack, innermost first. Empty where it is not known. */
  stack: Omit<Frame, "logLine">[];
  /** For a label on the line: `fails 20 of 20 times when a goroutine is 2 ms late here`. */
  sentence: string;
}

export interface ReplaySummary {
  /** The replay file. */
  file: string;
  /** `schedule` has sites; `neighbour` needs other tests to run first; for `chance`, no delay helps. */
  cause: "schedule" | "neighbour" | "chance";
  /** Measured on fresh runs. */
  hits: number;
  tries: number;
  sites: LateSite[];
  neighbours: string[];
  /** The whole finding in one sentence, with file names and lines. */
  summary: string;
  /** What the file holds. */
  recipe: Replay;
}

/** How often one kind of failure came. Rates are fractions, and the interval is at 95% confidence. */
export interface FailureRate {
  fingerprint: string;
  failure: Failure;
  log: string;
  failed: number;
  runs: number;
  low: number;
  high: number;
  /** The same count among the runs without delays: the rate to expect of `go test`. */
  plain: { failed: number; runs: number; low: number; high: number };
}

export interface LoopResult {
  outcome: "failed" | "passed";
  package: string;
  /** Where the failures' base names are. */
  packageDirectory: string;
  moduleRoot: string;
  runs: number;
  failed: number;
  /** The share of `runs` and `failed` without delays. */
  plain: { failed: number; runs: number };
  /** Of searching. */
  seconds: number;
  buildSeconds: number;
  seed: number;
  /** The output of a failing run. */
  log?: string;
  failures: Failure[];
  /** Whether the run that failed first had injected delays, and shrinking did not find them needless. */
  neededDelays?: boolean;
  notes: string[];
  replay?: ReplaySummary;
  /** With `--rate`, and for the failures that a hunt went past. Most frequent first. */
  rates: FailureRate[];
  /** Set where a person stopped it. */
  cancelled?: true;
}

export interface ReplayResult {
  runs: number;
  /** The runs that failed in any way; `same` of them failed as the replay says. */
  failed: number;
  same: number;
  packageDirectory: string;
  sites: LateSite[];
  log?: string;
  failures: Failure[];
  notes: string[];
  summary: string;
}

export type Verdict = "fixed" | "narrowed" | "still-fails" | "inconclusive";

/** One row of the evidence for a verdict. */
export interface VerifyStep {
  title: string;
  runs: number;
  failed: number;
}

export interface VerifyResult {
  verdict: Verdict;
  runs: number;
  failed: number;
  /** `failed 20/20 before; 0/300 now; below 1% at 95% confidence`. */
  summary: string;
  steps: VerifyStep[];
  notes: string[];
  /** Before and after, for a pull request. */
  markdown: string;
  packageDirectory: string;
  /** Where it still fails: the delays that do it, and a failing run. */
  sites: LateSite[];
  log?: string;
  failures: Failure[];
}
