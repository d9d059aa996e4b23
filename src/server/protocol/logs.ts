// What the server tells the extension about logs.
import type { Change } from "../../core/diff/model";
import type { KnownIssue } from "../../core/issues/model";
import type { Failure } from "../../core/model";

/** Names a failure in requests, and as the first argument of every command that acts on one. */
export interface FailureRef {
  /** The URI of its log. */
  log: string;
  index: number;
}

export interface ReportedFailure {
  ref: FailureRef;
  failure: Failure;
  fingerprint: string;
  hasDiff: boolean;
  /** The first few changes that are not noise. */
  changes: Change[];
  /** Best first. */
  knownIssues: KnownIssue[];
}

export interface LogReport {
  uri: string;
  name: string;
  failures: ReportedFailure[];
  complete: boolean;
  notes: string[];
  issuesChecked: boolean;
  /** Where the log came from, for one that was fetched. */
  origin?: LogOrigin;
}

export interface LogOrigin {
  url: string;
  /** The commit that the job ran on. */
  commit?: string;
}
