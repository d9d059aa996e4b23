// What passes between the diff page and the extension.
import type { DiffQuery, TextKind, ViewState } from "../../core/diff/view/model";

/** What the extension knows about the diff's failure. */
export interface Heading {
  /** Names the diff, so that the panel can be restored. */
  panel: string;
  title: string;
  /** By a diff's log line: its message, and `pool_test.go:171` where there is a source line to go to. */
  said: Record<number, { message: string; source?: string } | undefined>;
  /** The log line of the diff to open on. */
  firstShown?: number;
  hasLog: boolean;
}

export type PageRequest =
  | { type: "heading" }
  | { type: "query"; query: DiffQuery }
  | { type: "copy"; state: ViewState; kind: TextKind }
  | { type: "copyMarkdown"; state: ViewState; swapped: boolean }
  | { type: "openTextDiff"; state: ViewState; swapped: boolean }
  | { type: "goToLog"; logLine: number }
  | { type: "goToSource"; logLine: number };

/** What the page keeps across a hide or a reload. */
export interface SavedPage {
  version: 1;
  panel: string;
  view?: ViewState;
  swapped: boolean;
  raw: boolean;
  scrollTop: number;
}
