// A message whose format string the source has shown, so that nothing about its values is left to guess.
import type { MessageFormat, TypeShape } from "../../model";
import { container, has, isContainer, leaf, Trait, type Value } from "../../values/model";
import { parsePair } from "../../values/parse";
import { printedBy } from "../../values/printf";
import { align } from "../align/align";
import type { Comparison } from "../comparison";

export function readKnownValues(message: string, { text, values }: MessageFormat): Comparison | undefined {
  const printed = values && printedBy(text, message);
  const [want, got] = values && printed ? [printed[values.want]?.trim(), printed[values.got]?.trim()] : [];
  if (want === undefined || got === undefined) return undefined;
  const pair = parsePair(want, got);
  const [a, b] = [named(pair.a, values?.shape), named(pair.b, values?.shape)];
  // Names on one side only would leave nothing to pair up.
  const root = hasSameNaming(a, b) ? align("", a, b) : align("", pair.a, pair.b);
  return { format: pair.syntax, labels: { a: "want", b: "got" }, root, raw: { a: want, b: got } };
}

/** The message's diff, under the legend that its call's arguments give. */
export function withKnownLegend(message: string, { text, diff }: MessageFormat): string | undefined {
  const printed = diff && printedBy(text, message)?.[diff.verb];
  return printed && `diff ${diff?.minus === "got" ? "(-got +want)" : "(-want +got)"}:\n${printed}`;
}

/** Gives a struct that `%v` printed its fields' names. One with a `String` method has other parts, and stays. */
function named(value: Value, shape: TypeShape | undefined): Value {
  if (!shape || !isContainer(value)) return value;
  const { fields, element } = shape;
  if (element) return { ...value, children: value.children.map((child) => named(child, element)) };
  const parts = fields && has(value, Trait.positional) ? partsFor(value.children, fields) : undefined;
  if (!fields || !parts) return value;
  const children = parts.map((part, at) => ({ ...named(part, fields[at]), key: fields[at]?.name }));
  return { ...container("struct", children), key: value.key, type: value.type };
}

/** `%v` puts no quotes around a string, so one that holds spaces looks like several fields. */
function partsFor(words: readonly Value[], fields: TypeShape[]): readonly Value[] | undefined {
  const surplus = words.length - fields.length;
  if (words.some(({ kind }) => kind === "elided")) return undefined;
  if (surplus === 0) return words;
  const at = fields.findIndex(({ isString }) => isString);
  if (surplus < 0 || at < 0 || at !== fields.findLastIndex(({ isString }) => isString)) return undefined;
  const pieces = words.slice(at, at + surplus + 1);
  if (pieces.some(isContainer)) return undefined;
  return words.toSpliced(at, pieces.length, leaf("string", pieces.map(({ text }) => text).join(" "), Trait.loose));
}

function hasSameNaming(a: Value, b: Value): boolean {
  const hasUnnamed = (value: Value): boolean => has(value, Trait.positional) || value.children.some(hasUnnamed);
  return hasUnnamed(a) === hasUnnamed(b);
}
