import type { KnownIssue } from "../../core/issues/model";
import type { Failure } from "../../core/model";
import type { AnalysedFailure } from "../../core/report/analysedFailure";
import type { Ranking } from "../../core/triage/model";
import type { FoundLog } from "../../io/many/model";

export interface ExplainOptions {
  issues?: string;
  repo?: string[];
  json?: boolean;
  format: "text" | "json" | "github" | "markdown";
  failOn: "any" | "new";
  exitStatus?: number;
  trustLabel?: string[];
  all?: boolean;
  failedChecks?: boolean;
  /** Megabytes. */
  maxSize: number;
  /** Seconds. */
  timeout: number;
}

export type InputOptions = Pick<ExplainOptions, "failedChecks" | "maxSize" | "timeout"> & { signal?: AbortSignal };

export interface LogStatus extends FoundLog {
  complete: boolean;
  notes: string[];
  /** Why it could not be read at all. */
  error?: string;
}

/** All that is left once the logs are read: examples and counts, whatever their number and size. */
export interface Explained {
  logs: LogStatus[];
  ranking: Ranking<FoundLog>;
  failureCount: number;
  issuesChecked: boolean;
  /** What the tracker has to say, where there are failures to match. */
  issueNotes: string[];
  match(failure: Failure): KnownIssue[];
  findingOf(failure: Failure): AnalysedFailure;
  /** Packages that failed with no failure found in them. */
  unexplained: string[];
  /** With `--fail-on new`: why the job stays red. */
  objections?: string[];
  /** Whether `--fail-on new` let a failure through. */
  passes(failure: Failure): boolean;
  notes: string[];
}
