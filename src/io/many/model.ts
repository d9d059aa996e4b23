import type { Analysis } from "../../core/model";
import type { NamedLog } from "../../core/triage/model";
import type { ReadOptions } from "../logs/read";

/** Where a log lies on disk. */
export interface LogPlace {
  path: string;
  /** Its name inside the zip at `path`. */
  entry?: string;
}

export interface FoundLog extends NamedLog {
  place?: LogPlace;
  /** The page of its job. */
  url?: string;
  commit?: string;
}

export interface LogInput extends FoundLog {
  read(options: ReadOptions): Promise<Analysis>;
}

export interface Inputs {
  logs: LogInput[];
  /** What was left out, and why. */
  notes: string[];
}

/** Stands in for what could not be opened, so that it is named in its turn and the rest is still read. */
export function unreadable(name: string, error: unknown): LogInput {
  return { name, read: () => Promise.reject(error) };
}
