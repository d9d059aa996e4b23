// A failure as `--json` prints it. Scripts rely on these field names, so they must not change.
import { diffsOf } from "../../core/diff/diffsOf";
import type { Change } from "../../core/diff/model";
import type { KnownIssue } from "../../core/issues/model";
import type { Failure, FailureKind, Message, SourceLocation } from "../../core/model";
import { findingOf, headlineOfFinding } from "../../core/report/analysedFailure";

export interface FailureJson {
  kind: FailureKind;
  log: string;
  logLine: number;
  test?: string;
  package?: string;
  message: string;
  headline: string;
  location?: SourceLocation;
  guessed: boolean;
  callers?: SourceLocation[];
  messages: MessageJson[];
  diffs: { format: string; labels?: { a: string; b: string }; changes: ChangeJson[] }[];
  accesses?: ({ op: "read" | "write" } & SourceLocation)[];
  cause?: string;
  fingerprint: string;
  knownIssues: KnownIssueJson[];
}

type MessageJson = Pick<Message, "text" | "role" | "known" | "location" | "logLine">;
type ChangeJson = Pick<Change, "path" | "a" | "b" | "noise">;
type KnownIssueJson = Pick<KnownIssue, "id" | "title" | "url" | "confidence" | "reasons" | "state">;

export function failureJson(
  failure: Failure,
  log: string,
  fingerprint: string,
  knownIssues: KnownIssue[],
): FailureJson {
  const diffs = diffsOf(failure);
  return {
    kind: failure.kind,
    log,
    logLine: failure.logLine,
    test: failure.test,
    package: failure.package,
    message: failure.message,
    headline: headlineOfFinding(findingOf(failure, diffs)),
    location: failure.location && locationJson(failure.location),
    guessed: failure.guessed ?? false,
    callers: failure.callers?.map(locationJson),
    messages: failure.messages.map(({ text, role, known, location, logLine }) => ({
      text,
      role,
      known,
      location,
      logLine,
    })),
    diffs: diffs.map(({ format, labels, changes }) => ({
      format,
      labels,
      changes: changes.map(({ path, a, b, noise }) => ({ path, a, b, noise })),
    })),
    accesses: failure.accesses?.flatMap(({ op, frame, stack }) => {
      const top = frame ?? stack[0];
      return top ? [{ op, ...locationJson(top) }] : [];
    }),
    cause: failure.cause?.id,
    fingerprint,
    knownIssues: knownIssues.map(knownIssueJson),
  };
}

export function knownIssueJson({ id, title, url, confidence, reasons, state }: KnownIssue): KnownIssueJson {
  return { id, title, url, confidence, reasons, state };
}

function locationJson({ file, line }: SourceLocation): SourceLocation {
  return { file, line };
}
