// What the diff page asks for and draws. The page holds a ViewState; everything else is worked out from it.

export type Side = "a" | "b";

export interface ViewState {
  /** Which of the failure's diffs. */
  diff: number;
  /** The rows that are open though they start closed, or the reverse. */
  toggled: number[];
  expandAll: boolean;
  hideVolatile: boolean;
  query: string;
  /** The selected row's position. */
  cursor: number;
}

export type ViewOptions = Pick<ViewState, "diff" | "expandAll" | "hideVolatile" | "query">;

export type Action =
  | { type: "stay" }
  | { type: "move"; row: number }
  | { type: "step"; by: number }
  | { type: "toggle"; row?: number }
  | { type: "enter" }
  | { type: "leave" }
  | { type: "seek"; what: "change" | "match"; direction: 1 | -1 }
  | { type: "goToChange"; index: number }
  | { type: "set"; options: Partial<ViewOptions> };

/** A piece of a value. `changed` marks characters that the other side lacks, `match` what was searched for. */
export interface Segment {
  text: string;
  mark?: "changed" | "match";
}

export interface DrawnValue {
  segments: Segment[];
  /** `preview` sums up a composite; `omitted` stands for what the log left out. */
  style: "scalar" | "string" | "text" | "preview" | "omitted";
}

export interface RowSide {
  key: Segment[];
  value: DrawnValue;
}

export interface Row {
  id: number;
  /** `contains` has a change below it; `ignored` differs in a way that does not count; `fold` stands for equal rows. */
  status: "equal" | "contains" | "changed" | "only-a" | "only-b" | "ignored" | "fold";
  /** From 1. */
  level: number;
  /** Absent for a leaf. */
  open?: boolean;
  a?: RowSide;
  b?: RowSide;
  /** A fold's text, or a note such as "same text, another type". */
  remark?: string;
}

/** The selected row in full. */
export interface Detail {
  path: string;
  remark?: string;
  a?: DrawnValue & { type?: string };
  b?: DrawnValue & { type?: string };
}

/** The view after an action. */
export interface Layout {
  state: ViewState;
  rowCount: number;
  /** The selected change's and match's places, from 0; -1 where the selected row is none. */
  changeAt: number;
  matchAt: number;
  matchCount: number;
  detail?: Detail;
}

export interface ListedChange {
  path: string;
  a?: DrawnValue;
  b?: DrawnValue;
  remark?: string;
}

export interface Summary {
  /** One for each of the failure's diffs. */
  tabs: { format: string; changeCount: number; logLine: number }[];
  labels: Record<Side, string>;
  /** The first of the `changeCount` changes. */
  changes: ListedChange[];
  changeCount: number;
  volatileCount: number;
  noiseCount: number;
  notes: string[];
  logLine: number;
}

export type TextKind = "path" | `value-${Side}` | `raw-${Side}` | `tree-${Side}`;

/** The questions that the page can ask. */
export interface DiffQueries {
  act(state: ViewState, action: Action): Layout;
  summary(state: ViewState): Summary;
  rows(state: ViewState, start: number, end: number): Row[];
  text(state: ViewState, kind: TextKind): string;
}

export type DiffQuery = {
  [Name in keyof DiffQueries]: { name: Name; args: Parameters<DiffQueries[Name]> };
}[keyof DiffQueries];

export const INITIAL_STATE: ViewState = {
  diff: 0,
  toggled: [],
  expandAll: false,
  hideVolatile: false,
  query: "",
  cursor: 0,
};
