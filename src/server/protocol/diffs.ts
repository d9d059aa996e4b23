// How a diff panel gets its rows.
import { RequestType } from "vscode-languageserver";
import type { DiffQuery, ViewState } from "../../core/diff/view/model";
import type { Dump, Failure } from "../../core/model";

/** All that a diff is made from, so that a panel outlives its log. */
export type DiffSubject = { failure: Failure } | { a: Dump; b: Dump };

/** Works out a subject's diffs, and keeps them under the panel's name until it is closed. */
export const OpenDiffRequest = new RequestType<{ panel: string; subject: DiffSubject }, null, void>(
  "flakelens/openDiff",
);

export const DiffQueryRequest = new RequestType<{ panel: string; query: DiffQuery }, unknown, void>(
  "flakelens/diffQuery",
);

/** The diff's changes for an issue or a review, with secrets masked. */
export const DiffMarkdownRequest = new RequestType<
  { panel: string; state: ViewState; swapped: boolean; title: string; source?: string },
  string,
  void
>("flakelens/diffMarkdown");

export const CloseDiffRequest = new RequestType<{ panel: string }, null, void>("flakelens/closeDiff");
