import { parsePair } from "../values/parse";
import { align } from "./align/align";
import type { ObjectDiff } from "./model";

/** What a printer's reader finds in a message; `diffsOf` lists its changes. */
export type Comparison = Pick<ObjectDiff, "format" | "labels" | "root" | "raw"> & { notes?: string[] };

/** Undefined where another printer wrote the message. An empty list means: this one did, and it compares nothing. */
export type PrinterReader = (message: string) => Comparison[] | undefined;

/** Compares two whole printed values. Without a `format`, their syntax names it. */
export function compareTexts(a: string, b: string, labels: ObjectDiff["labels"], format?: string): Comparison {
  const pair = parsePair(a, b);
  return { format: format ?? pair.syntax, labels, root: align("", pair.a, pair.b), raw: { a, b } };
}
