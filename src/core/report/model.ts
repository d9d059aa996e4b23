// What there is to say about one failure, as plain text. Each output only escapes it and lays it out.
import type { KnownIssue } from "../issues/model";
import type { FailureKind, SourceLocation } from "../model";

export interface FailureReport {
  kind: FailureKind;
  title: string;
  /** What went wrong, in one line. */
  summary: string;
  test?: string;
  package?: string;
  location?: SourceLocation;
  /** Set where `location` and the message are a guess. */
  guessed?: true;
  logLine: number;
  /** Absent where the sections say the same, and better. */
  message?: Row;
  sections: Section[];
  /** Those worth showing, best first. */
  issues: KnownIssue[];
  /** `unchecked`: not all issues were read, so it may be known. */
  standing: "known" | "new" | "unchecked";
  /** The command that loops its test. */
  reproduce?: string;
}

/** The only kind of report that the outputs which leave the machine accept. */
export type MaskedReport = FailureReport & { masked: true };

export type SectionName =
  | "guess"
  | "callers"
  | "changes"
  | "accesses"
  | "stack"
  | "goroutines"
  | "hosts"
  | "failures"
  | "cause"
  | "logged"
  | "before";

export interface Section {
  name?: SectionName;
  label: string;
  rows: Row[];
  /** `301 goroutines in 2 groups` */
  total?: string;
  /** How an output with little room shortens it: to the first `most` rows, or to the last. */
  limit?: { most: number; noun: string; keep?: "last" };
}

export interface Row {
  /** May have several lines. */
  text: string;
  /** All that the log says, where `text` is less. */
  whole?: string;
  tone?: "strong" | "faint";
  /** The source line that `text` names. */
  place?: SourceLocation;
  /** Where the log says it. */
  logLine?: number;
  /** Left out where room is short: a frame of the runtime, or a goroutine of the test runner. */
  minor?: true;
  /** An address, which must stay in one piece so that it can be clicked. */
  unbroken?: true;
  children?: Row[];
}
