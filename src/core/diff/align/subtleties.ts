// Differences that are easy to overlook or to misread: types, time zones, invisible characters, nil against empty.
import { has, isContainer, Trait, type Value } from "../../values/model";
import { instantOf, instantOfFields, isTime } from "../../values/time";
import type { Change, DiffNode, Subtlety } from "../model";

const UNSEEN = /[\s\p{Cf}\p{Cc}]/gu;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const VOLATILE_KEY = /^(?:uid|resource_?version)$|timestamp$/i;
const MONOTONIC = / m=[+-][\d.]+$/;

export function subtletyOf(a: Value, b: Value): Subtlety | undefined {
  if ((has(a, Trait.nil) && isEmpty(b)) || (has(b, Trait.nil) && isEmpty(a))) return "nil-or-empty";
  if (isContainer(a) || isContainer(b)) return undefined;
  if (isTime(a.text) && isTime(b.text)) {
    if (a.text.replace(MONOTONIC, "") === b.text.replace(MONOTONIC, "")) return "monotonic-clock";
    const instant = instantOf(a.text);
    return instant !== undefined && instant === instantOf(b.text) ? "time-zone" : undefined;
  }
  if (visible(a.text) === visible(b.text)) return "invisible";
  return a.text.includes("\n") && sortedLines(a.text) === sortedLines(b.text) ? "order" : undefined;
}

function isEmpty(value: Value): boolean {
  return isContainer(value) && value.children.length === 0;
}

function visible(text: string): string {
  return text.replace(UNSEEN, "").normalize();
}

function sortedLines(text: string): string {
  return text.split("\n").sort().join("\n");
}

export function isVolatile(key: string, a: Value, b: Value): boolean {
  if (isContainer(a) || isContainer(b) || has(a, Trait.nil) || has(b, Trait.nil)) return false;
  return VOLATILE_KEY.test(key) || (isTime(a.text) && isTime(b.text)) || (UUID.test(a.text) && UUID.test(b.text));
}

/** The two types, where the log shows that they differ. */
export function differingTypes(a: Value, b: Value): Change["types"] {
  if (a.type !== undefined && b.type !== undefined) return a.type === b.type ? undefined : { a: a.type, b: b.type };
  const isLoose = has(a, Trait.loose) || has(b, Trait.loose);
  if (has(a, Trait.nil) && has(b, Trait.nil) && a.type !== b.type && !isLoose) {
    return { a: a.type ?? "nil", b: b.type ?? "nil" };
  }
  if (a.kind === b.kind || isContainer(a) || isLoose) return undefined;
  const typeOf = (value: Value): string => value.type ?? (value.kind === "string" ? "string" : "unquoted");
  return { a: typeOf(a), b: typeOf(b) };
}

/** Explains the changes in a `time.Time` that was printed as its private fields. */
export function explainTimeFields(fields: readonly DiffNode[]): void {
  const [wall, ext, loc] = fields;
  if (fields.length !== 3 || wall?.key !== "wall" || ext?.key !== "ext" || loc?.key !== "loc") return;
  const [instantA, instantB] = (["a", "b"] as const).map((side) =>
    instantOfFields(wall[side]?.text ?? "", ext[side]?.text ?? ""),
  );
  for (const { key, change } of fields) {
    if (!change || change.noise) continue;
    change.volatile = true;
    if (instantA !== undefined && instantA === instantB)
      change.subtlety = key === "loc" ? "time-zone" : "monotonic-clock";
  }
}
