// The result of comparing two printed values. Side `a` is A, want or expected; side `b` is B, got or actual.

/** Why two values that look alike differ, or why a difference may not matter. */
export type Subtlety = "order" | "nil-or-empty" | "type" | "invisible" | "time-zone" | "monotonic-clock";

export interface Change {
  /** Field names, map keys and indexes; positions where the printer gives no names. */
  path: string[];
  /** `null` where absent. Scalars are unquoted and numbers decimal. */
  a: string | null;
  b: string | null;
  /** Differs in every run and means nothing: a pointer's address. */
  noise?: true;
  /** A real change that is often beside the point: a time stamp, a UID, a resource version. */
  volatile?: true;
  subtlety?: Subtlety;
  /** Set where the subtlety is `type`. */
  types?: { a: string; b: string };
  /** The log shows only the end of the path. */
  partialPath?: true;
}

/** One side of a node. */
export interface Cell {
  /** `elided` stands for what the log left out; `text` is what could not be read as structure. */
  kind: "scalar" | "string" | "struct" | "map" | "list" | "elided" | "text";
  /** A leaf's whole value, unquoted; a one-line preview of a composite. */
  text: string;
  type?: string;
}

/** Two trees aligned into one. A node that only one side has lacks the other's cell, as do its children. */
export interface DiffNode {
  /** The step from its parent; empty for the root, for elided parts, and where the log does not show it. */
  key: string;
  /** A list element's index on side `b`, where it is not `key`. */
  keyB?: string;
  a?: Cell;
  b?: Cell;
  /** Set on the node that is the change itself; the same object as in `ObjectDiff.changes`. */
  change?: Change;
  children: DiffNode[];
}

export interface ObjectDiff {
  /** The printer: `go-cmp`, `testify`, `%+v`, … */
  format: string;
  /** The log's own words for the sides. Absent where it gives none. */
  labels?: { a: string; b: string };
  changes: Change[];
  root: DiffNode;
  /** Each side as the log printed it; for a printed diff, each side's lines. */
  raw: { a: string; b: string };
  logLine: number;
  /** What was cut, or could not be read as structure. */
  notes: string[];
}
