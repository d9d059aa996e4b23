// What `flakelens loop`, `replay` and `verify` tell whoever started them. Plain data, so it survives `process.send`.
//
// A parent forks `dist/cli.js` with the ordinary arguments, and gets these events in place of any output. The last
// one is a result or an `error`; then the process exits. `--go PATH` and `--env NAME=VALUE` choose the toolchain and
// the test's environment. With `--hunt-from-parent`, the loop waits for a `hunt` request before it starts.
// To stop, send `cancel`: a result with what is known so far still comes, where there is one. A parent that
// disconnects or dies stops the process too. Either way it ends its process tree and removes its temporary files.
import type { Failure } from "../core/model";
import type { DebugLaunch } from "./debug/launch";
import type { Doubt } from "./doubts";
import type { LoopResult, ReplayResult, VerifyResult } from "./results";
import type { WhyResult } from "./why/command";

export type LoopRequest = { type: "cancel" } | { type: "hunt"; failure: Failure };

/** Which test an event is about. `package` is a pattern until the build has given the import path. */
export interface TestId {
  package: string;
  run?: string;
}

/** What is being done to one test. */
export type Step =
  | { type: "building" }
  /** The first run has begun. */
  | { type: "starting" }
  | { type: "searching"; runs: number; failed: number; seconds: number; runsPerSecond: number; strategy: string }
  /** The result repeats these. */
  | { type: "doubt"; doubt: Doubt }
  /** The first wanted failure. A short search for other kinds follows, and then shrinking. */
  | { type: "found"; runs: number; seconds: number; log?: string; failures: Failure[]; neededDelays: boolean }
  /** Each further kind of failure, once; in a hunt, also those that come first. The search goes on. */
  | { type: "otherFailure"; log?: string; failure: Failure }
  | { type: "shrinking"; step: string; runs: number }
  /** Looking for the pair of operations whose order decides the test. */
  | { type: "explaining" }
  | { type: "replaying"; runs: number; failed: number; count: number }
  | { type: "verifying"; step: string; runs: number; failed: number };

export type LoopEvent =
  | (Step & { test: TestId })
  | { type: "loopResult"; result: LoopResult }
  | { type: "replayResult"; result: ReplayResult }
  | { type: "verifyResult"; result: VerifyResult }
  | { type: "whyResult"; result: WhyResult }
  /** The answer to `replay --debug`. */
  | { type: "debugLaunch"; result: DebugLaunch }
  /** The answer to `replay --patch`. */
  | { type: "patch"; patch: string; moduleRoot: string }
  | { type: "error"; message: string; hint?: string };

export type OnEvent = (event: LoopEvent) => void;
export type OnStep = (step: Step) => void;

export function stepsOf(test: TestId, onEvent: OnEvent): OnStep {
  return (step) => onEvent({ ...step, test });
}
