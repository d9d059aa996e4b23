import type { ObjectDiff } from "../core/diff/model";
import type { Failure } from "../core/model";
import type { FailureRef } from "./protocol/logs";

/** What the server knows about the open logs, for the requests that act on one failure. */
export interface Analyses {
  failure(ref: FailureRef): Failure | undefined;
  /** Computed at the first call, and kept until the log is forgotten. */
  diffs(ref: FailureRef): ObjectDiff[];
  /** Fires when a log is closed or has been read again, so that its refs may now name other failures. */
  onDidForget(listener: (logUri: string) => void): void;
}
