// What passes between the diff page and the extension.
import type { DiffQuery, TextKind, ViewState } from "../../core/diff/view/model";

/** What the extension knows about the diff's failure. */
export interface Heading {
  /** Names the diff, so that the panel can be restored. */
  panel: string;
  title: string;
  message: string;
  /** `pool_test.go:171`, where there is a source line to go to. */
  source?: string;
  hasLog: boolean;
}

export type PageRequest =
  | { type: "heading" }
  | { type: "query"; query: DiffQuery }
  | { type: "copy"; state: ViewState; kind: TextKind }
  | { type: "openTextDiff"; state: ViewState; swapped: boolean }
  | { type: "goToLog"; logLine: number }
  | { type: "goToSource" };

/** What the page keeps across a hide or a reload. */
export interface SavedPage {
  version: 1;
  panel: string;
  view?: ViewState;
  swapped: boolean;
  raw: boolean;
  scrollTop: number;
}
