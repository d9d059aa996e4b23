// What a sweep tells whoever started it. Plain data, so it survives `process.send`.
import type { KnownIssue } from "../../core/issues/model";
import type { Failure, SourceLocation } from "../../core/model";
import type { Doubt } from "../doubts";
import type { Interference, ReplaySummary } from "../results";
import type { Base } from "./git";
import type { Change } from "./listing";
import type { Shard } from "./partition";

export const TEST_OUTCOMES = ["failed", "broken", "error", "not-reached", "skipped", "passed"] as const;

/** `broken` fails in every plain run. A test whose only finding is a `deadline` has `passed`, with a replay. */
export type TestOutcome = (typeof TEST_OUTCOMES)[number];

/** `file` is absolute. */
export interface TestIdentity extends SourceLocation {
  package: string;
  test: string;
}

export interface SweptTest extends TestIdentity {
  outcome: TestOutcome;
  runs: number;
  /** The places where a run could go more than one way, and whether all that is worth forcing there was tried. */
  choices?: { met: number; exhausted: boolean };
  /** Why it was skipped, or could not be searched. */
  reason?: string;
  /** With `--changed`: the nearest change that it reaches. */
  reaches?: Change;
  /** Of the run in `log`. */
  failures: Failure[];
  /** Those that the first failure matches, best first. */
  knownIssues?: KnownIssue[];
  log?: string;
  replay?: ReplaySummary;
  /** Ways of running that fail it, and that only a loop uses. */
  interference?: Interference["kind"][];
  /** The output of a run that failed beside other tests, where none failed alone. */
  unconfirmedLog?: string;
  doubts?: Doubt[];
  /** Absent where the base could not be tried. */
  alsoOnBase?: boolean;
}

export interface SweepResult {
  /** The repository's root, or else the directory of the sweep. */
  root: string;
  tests: SweptTest[];
  /** Packages that did not build. */
  buildErrors: { package: string; error: string }[];
  base?: Base;
  /** Changed Go files that the sweep could not see: of another module, or behind a build tag. */
  unseen: string[];
  notes: string[];
  shard?: Shard;
  seed: number;
  /** In all, and the part of that which counts against `--max-time`. */
  seconds: number;
  searchSeconds: number;
  cancelled?: true;
}

export interface SweepProgress {
  tests: number;
  /** Those that have been run at all, and those that need no more. */
  reached: number;
  finished: number;
  failed: number;
  runs: number;
  searchSeconds: number;
  maxSeconds: number;
  /** What is going on that does not count as searching: `building ./pool`. */
  besides: string[];
}

export type SweepEvent =
  | { type: "selecting" }
  /** A Ginkgo suite is one of `tests` until it is built. */
  | { type: "selected"; tests: (TestIdentity & { isSuite: boolean })[]; packages: number; base?: Base }
  | ({ type: "sweeping" } & SweepProgress)
  | { type: "swept"; test: SweptTest }
  | { type: "buildError"; package: string; error: string }
  | { type: "sweepResult"; result: SweepResult };

/** Whether the test makes the sweep fail. */
export function failsSweep({ outcome, alsoOnBase }: Pick<SweptTest, "outcome" | "alsoOnBase">): boolean {
  return (outcome === "failed" || outcome === "broken") && !alsoOnBase;
}

export function inSourceOrder(a: TestIdentity, b: TestIdentity): number {
  const compare = (x: string, y: string): number => Number(x > y) - Number(x < y);
  return compare(a.package, b.package) || compare(a.file, b.file) || a.line - b.line || compare(a.test, b.test);
}
