import type { Dump, Failure, MessageFormat } from "../model";
import { CUT_SHORT, leaf } from "../values/model";
import { replacement } from "./align/nodes";
import { type Comparison, compareTexts } from "./comparison";
import { realChanges } from "./describe";

import type { Cell, DiffNode, ObjectDiff } from "./model";
import { rejoinSplitMessages } from "./parts/splitMessages";
import { PRINTERS } from "./printers";
import { readHandWritten } from "./printers/handWritten";
import { readKnownValues, withKnownLegend } from "./printers/knownFormat";
import { changesIn } from "./tree";

const MOST_DIFFS = 200;

/** The comparisons that a failure's messages and dumps show, in log order. */
export function diffsOf(failure: Failure): ObjectDiff[] {
  const messages = failure.kind === "panic" ? [] : rejoinSplitMessages(failure.messages);
  if (messages.length === 0 && (failure.kind === "panic" || failure.kind === "assertion")) {
    messages.push({ text: failure.message, logLine: failure.logLine });
  }
  const diffs: ObjectDiff[] = [];
  for (const { text, logLine, format } of messages) {
    if (diffs.length >= MOST_DIFFS) break;
    diffs.push(...((format && diffsInKnownFormat(text, format, logLine)) ?? diffsInMessage(text, logLine)));
  }
  return [...diffs, ...(failure.dumps ?? []).map(({ a, b }) => compareDumps(a, b))];
}

function diffsInKnownFormat(text: string, format: MessageFormat, logLine: number): ObjectDiff[] | undefined {
  const values = attempt(() => readKnownValues(text, format));
  if (values) return [finish(values, logLine)];
  const diffs = diffsInMessage(withKnownLegend(text, format) ?? "", logLine);
  return diffs.length > 0 ? diffs : undefined;
}

export function diffsInMessage(text: string, logLine: number): ObjectDiff[] {
  for (const read of PRINTERS) {
    const diffs = attempt(() => read(text)?.map((comparison) => finish(comparison, logLine)));
    if (diffs) return read === readHandWritten ? diffs : (labelledInstead(diffs, text, logLine) ?? diffs);
  }
  return [];
}

/** A message may print both values under their names, and then a diff that does not say which side is which. */
function labelledInstead(diffs: readonly ObjectDiff[], text: string, logLine: number): ObjectDiff[] | undefined {
  const [diff] = diffs;
  if (!diff || diffs.length > 1 || !/^a$/i.test(diff.labels?.a ?? "a")) return undefined;
  const comparison = attempt(() => readHandWritten(text))?.find(
    ({ labels, root }) => labels && root.children.length > 0,
  );
  const labelled = comparison && finish(comparison, logLine);
  return labelled && realChanges([labelled]).length === realChanges(diffs).length ? [labelled] : undefined;
}

/** Any two printed values. What has no structure is aligned by lines or by words. */
export function compareDumps(a: Dump, b: Dump): ObjectDiff {
  const labels = { a: a.label, b: b.label };
  const diff = attempt(() => finish(compareTexts(a.text.trim(), b.text.trim(), labels), b.logLine));
  if (diff) return diff;
  const root = replacement("", leaf("text", a.text), leaf("text", b.text));
  return finish({ format: "text", labels, root, raw: { a: a.text, b: b.text } }, b.logLine);
}

/** Survives a stack overflow: each value's depth is bounded, but its strings may hold further values. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function finish({ format, labels, root, raw, notes = [] }: Comparison, logLine: number): ObjectDiff {
  const changes = changesIn(root);
  const found = new Set(notes);
  addNotesOn(root, found);
  if (changes.some((change) => change.partialPath)) found.add("The log shows only the end of some paths.");
  if (changes.every((change) => change.noise) && found.size === 0) {
    found.add(
      changes.length > 0
        ? "Only addresses differ in the log. What they point to was not printed, and may differ."
        : raw.a.includes("***")
          ? "Both values print alike. They may differ in a secret that is masked."
          : "Both values print alike. They may differ in a type or a field that this printer does not show.",
    );
  }
  return { format, ...(labels && { labels }), changes, root, raw, logLine, notes: [...found] };
}

function noteOn(cell: Cell | undefined): string | undefined {
  if (cell?.kind === "text") return "Some text could not be read as structure, and is compared as words.";
  if (cell?.kind !== "elided") return undefined;
  if (cell.text === CUT_SHORT) return "A value is cut short in the log. What follows the cut is not compared.";
  return /removed|inserted|modified/.test(cell.text) ? "The printer left out further differences." : undefined;
}

function addNotesOn(node: DiffNode, notes: Set<string>): void {
  const note = noteOn(node.a) ?? noteOn(node.b);
  if (note) notes.add(note);
  for (const child of node.children) addNotesOn(child, notes);
}
