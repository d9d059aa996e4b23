import type { Change, ObjectDiff, Subtlety } from "./model";

const INDEX = /^\d+$/;
const LINE = /^line \d+$/;
const IDENTIFIER = /^[\p{L}_][\p{L}\p{N}_]*$/u;
const INVISIBLE = /[\p{C}\p{Zl}\p{Zp}\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]/gu;
const NEEDS_QUOTES = /^$|^\s|\s$|[\p{C}\p{Zl}\p{Zp}]/u;
const LONGEST_VALUE = 120;
const SHARED_CONTEXT = 30;

const SUBTLETIES: Record<Subtlety, string> = {
  order: "same elements in another order",
  "nil-or-empty": "nil against empty",
  type: "same text, another type",
  invisible: "only white space or invisible characters differ",
  "time-zone": "one instant in two zones",
  "monotonic-clock": "only the monotonic clock reading differs",
};

export function describeSubtlety(subtlety: Subtlety): string {
  return SUBTLETIES[subtlety];
}

/** `Spec.Ports[0].Labels["example.com/role"]`; empty for the whole value. */
export function describePath(path: readonly string[]): string {
  return path
    .map((step, position) => {
      if (INDEX.test(step)) return `[${step}]`;
      if (LINE.test(step)) return position === 0 ? step : `, ${step}`;
      if (!IDENTIFIER.test(step)) return `[${quote(step)}]`;
      return position === 0 ? step : `.${step}`;
    })
    .join("");
}

/** `Status.Ready: 0 → 1`, on one line and with no control characters. */
export function describeChange(change: Change): string {
  const from = change.a === null || change.b === null ? 0 : sharedStart(change.a, change.b);
  const quoted = change.subtlety === "invisible";
  const [typeA, typeB] = change.types ? [` (${change.types.a})`, ` (${change.types.b})`] : ["", ""];
  const values = `${describeValue(change.a, from, quoted)}${typeA} → ${describeValue(change.b, from, quoted)}${typeB}`;
  const remark = change.subtlety && !change.types ? ` (${SUBTLETIES[change.subtlety]})` : "";
  const path = `${change.partialPath ? "…" : ""}${describePath(change.path)}`;
  return `${path && `${path}: `}${values}${remark}`.replace(INVISIBLE, escapeCharacter);
}

/** The changes that are not noise, each once. Volatile ones come last, since a UID or a time stamp says least. */
export function realChanges(diffs: readonly Pick<ObjectDiff, "changes">[]): Change[] {
  const changes = new Map<string, Change>();
  for (const change of diffs.flatMap((diff) => diff.changes)) {
    const identity = JSON.stringify([change.path, change.a, change.b]);
    if (!change.noise && !changes.has(identity)) changes.set(identity, change);
  }
  return [...changes.values()].sort((a, b) => Number(a.volatile ?? false) - Number(b.volatile ?? false));
}

/** Where to begin showing two long values, so that their first difference is in view. */
function sharedStart(a: string, b: string): number {
  if (Math.max(a.length, b.length) <= LONGEST_VALUE) return 0;
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  return same > LONGEST_VALUE - SHARED_CONTEXT ? same - SHARED_CONTEXT : 0;
}

function describeValue(value: string | null, from: number, quoted: boolean): string {
  if (value === null) return "(absent)";
  const end = from + LONGEST_VALUE;
  const shown = `${from > 0 ? "…" : ""}${value.slice(from, end)}${value.length > end ? "…" : ""}`;
  return quoted || NEEDS_QUOTES.test(shown) ? quote(shown) : shown;
}

function quote(text: string): string {
  return JSON.stringify(text).replace(INVISIBLE, escapeCharacter);
}

function escapeCharacter(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  return code > 0xffff ? `\\U${code.toString(16).padStart(8, "0")}` : `\\u${code.toString(16).padStart(4, "0")}`;
}
