// What the Loop view shows, and a reloaded window shows again. Plain data.
import type { FailureContext } from "../../core/gocode/clue";
import type { ForcedSite, Verdict, VerifyStep } from "../../loop/results";

export const STORAGE_KEY = "loop";
const VERSION = 1;

/** A test to loop. */
export interface Subject {
  /** The package's folder. */
  directory: string;
  title: string;
  /** `--run` and its pattern. */
  options: string[];
  goTestFlags: string[];
}

/** A flake that can be replayed. */
export interface Finding {
  replayFile: string;
  summary: string;
  sites: ForcedSite[];
  /** Enough of the failure to find its line. */
  failure: FailureContext;
  verdict?: { verdict: Verdict; summary: string; steps: VerifyStep[]; markdown: string };
}

/** The output of a failing run. */
export interface RunLog {
  file: string;
  title: string;
  detail: string;
}

export interface LoopState {
  subject: Subject;
  /** How the last job ended. `sentence` is too long for a row. */
  outcome?: { tone: "failed" | "passed" | "neutral" | "error"; title: string; detail?: string; sentence?: string };
  logs: RunLog[];
  notes: string[];
  finding?: Finding;
}

/** What a running job is doing. */
export interface Activity {
  title: string;
  detail?: string;
  /** For the status bar. */
  brief: string;
}

/** The argument of `flakelens.revealLoopItem`. */
export type LoopItem = { site: number; frame?: number } | { log: string } | "failure" | "verdict";

export function toStored(state: LoopState): unknown {
  return { version: VERSION, state };
}

/** Undefined for another version's. */
export function fromStored(stored: unknown): LoopState | undefined {
  const { version, state } = (stored ?? {}) as { version?: unknown; state?: LoopState };
  return version === VERSION ? state : undefined;
}
