// What the Loop view shows, and a reloaded window shows again. Plain data.
import type { FailureContext } from "../../core/gocode/clue";
import type { CodeVersion } from "../../loop/codeVersion";
import type { ForcedSite, Verdict, VerifyStep } from "../../loop/results";

export const STORAGE_KEY = "loop";
const VERSION = 2;

/** A test to loop. */
export interface LoopedTest {
  /** The package's folder. */
  directory: string;
  title: string;
  /** `--run` and its pattern. */
  options: string[];
  goTestFlags: string[];
}

/** The code that a result is about, and when it was run. */
export interface TestedCode extends CodeVersion {
  time: number;
}

/** A line that takes part in a flake without being forced: what a hold waits for, or where a goroutine is blocked. */
export interface RelatedLine {
  file: string;
  line: number;
  text: string;
  /** A `suspicion` is no proof, and fails nothing. */
  role: "first" | "second" | "partner" | "blocked" | "origin" | "suspicion";
}

/** What decides a flake. */
export interface ShownWhy {
  /** The two operations whose order does, in the order that passes. Empty where no pair is confirmed. */
  pair: RelatedLine[];
  sentence?: string;
  /** The timeline's file. */
  timeline?: string;
  /** False where a longer search might still find a pair. */
  isFinal: boolean;
}

/** A flake that can be replayed. */
export interface ShownFlake {
  replayFile: string;
  summary: string;
  sites: ForcedSite[];
  related: RelatedLine[];
  why?: ShownWhy;
  /** Enough of the failure to find its line. */
  failure: FailureContext;
  /** Absent where it has not been run here. */
  code?: TestedCode;
  verdict?: ShownVerdict;
}

export interface ShownVerdict {
  verdict: Verdict;
  summary: string;
  steps: VerifyStep[];
  markdown: string;
  code?: TestedCode;
}

/** The output of a failing run. */
export interface RunLog {
  file: string;
  title: string;
  detail: string;
}

/** A further step that a result suggests. Each is a button. */
export type Offer =
  | { kind: "loop-with-neighbours" | "verify-with-neighbours"; tests: number }
  | { kind: "leaks" | "verify-longer" | "go-settings" };

/** How a job ended. `sentence` is too long for a row. */
export interface Outcome {
  tone: "failed" | "passed" | "neutral" | "error";
  title: string;
  detail?: string;
  sentence?: string;
}

export interface LoopState {
  subject: LoopedTest;
  outcome?: Outcome;
  /** Of the last result. */
  code?: TestedCode;
  logs: RunLog[];
  notes: string[];
  finding?: ShownFlake;
  /** The other ways in which the test fails. */
  otherFlakes?: ShownFlake[];
  suspicions?: RelatedLine[];
  offers?: Offer[];
}

/** What a running job is doing. */
export interface Activity {
  title: string;
  detail?: string;
  /** For the status bar. */
  brief: string;
}

/** The argument of `flakelens.revealLoopItem`. */
export type LoopItem =
  | { site: number; frame?: number }
  | { related: number }
  | { otherFlake: number }
  | { log: string }
  | "failure"
  | "verdict"
  | "go-settings";

/** The line that the editor goes to. */
export function firstLineOf(state: Partial<LoopState>): ForcedSite | RelatedLine | undefined {
  return state.finding?.sites[0] ?? relatedLinesOf(state)[0];
}

export function relatedLinesOf({ finding, suspicions = [] }: Partial<LoopState>): RelatedLine[] {
  const { related = [], why } = finding ?? {};
  const pair = why?.pair ?? [];
  // The pair says more than the line that a hold happens to wait for.
  const isOutdone = pair.length > 0 && related.every(({ role }) => role === "partner");
  return [...pair, ...(isOutdone ? [] : related), ...suspicions];
}

export function toStored(state: LoopState): unknown {
  return { version: VERSION, state };
}

/** Undefined for a later release's. */
export function fromStored(stored: unknown): LoopState | undefined {
  const { version, state } = (stored ?? {}) as { version?: unknown; state?: LoopState };
  if (version === 1 && state) return fromVersion1(state);
  return version === VERSION ? state : undefined;
}

/** Version 1 knew only delays. */
function fromVersion1(state: LoopState): LoopState {
  if (!state.finding) return state;
  const sites = state.finding.sites.map(
    (site): ForcedSite => ({ ...site, kind: "delay", cause: "schedule", others: [] }),
  );
  return { ...state, finding: { ...state.finding, sites, related: [] } };
}
