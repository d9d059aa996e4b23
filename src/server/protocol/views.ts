// The read-only `flakelens:` documents that the server draws from a log.
import { RequestType } from "vscode-languageserver";

export type ViewKind = { kind: "failures" } | { kind: "mentions"; name: string } | { kind: "excerpt"; logLine: number };

/** Draws a view of an open log, and from then on serves the language features for its URI. */
export const DrawViewRequest = new RequestType<{ uri: string; log: string; view: ViewKind }, string, void>(
  "flakelens/drawView",
);

/** The 0-based line of a view that shows a line of its log. */
export const ViewLineRequest = new RequestType<{ uri: string; logLine: number }, number | null, void>(
  "flakelens/viewLine",
);

/** The index of the failure that a 0-based line of a document belongs to. */
export const FailureAtRequest = new RequestType<{ uri: string; line: number }, number | null, void>(
  "flakelens/failureAt",
);

/** The line of the log that a 0-based line of a document shows. */
export const LogLineRequest = new RequestType<{ uri: string; line: number }, number | null, void>("flakelens/logLine");
