//   Not equal:
//   expected: &pool.Pool{Size:3, Limits:(*pool.Limits)(0xc000010000)}
//   actual  : &pool.Pool{Size:3, Limits:(*pool.Limits)(0xc000010008)}
//
//   Diff:
//   --- Expected
//   +++ Actual
//   @@ -4,3 +4,3 @@

import { CUT_SHORT, has, Trait, type Value } from "../../values/model";
import { parsePair, parseValue } from "../../values/parse";
import { parseGoLiteral } from "../../values/syntaxes/goLiteral";
import { alignUnordered } from "../align/align";
import { hasChange, onlyOn } from "../align/nodes";
import { type Comparison, compareTexts } from "../comparison";
import { alignHunks } from "../parts/hunks";
import { mergeHunks } from "../parts/testifyHunks";
import { outlineNode } from "../tree";
import { hunksIn } from "./unified";

const FORMAT = "testify";
const LISTS = { a: "list A", b: "list B" };
const UNEQUAL = /^[^\S\n]{0,40}(?:Not equal|Error message not equal|Not same)\b/m;
const EXPECTED = /\n[^\S\n]{0,40}expected {0,8}: ?/;
const ACTUAL = /\n[^\S\n]{0,40}(actual|received) {0,8}: ?/;
const DIFF = /\n[^\S\n]{0,40}Diff:[^\S\n]{0,40}(?:\n|$)/;
const MESSAGES = /\n[^\S\n]{0,40}Messages:\s/;
// Before 2017: `Not equal: 1 (expected)`, then `!= 2 (actual)`.
const OLD_UNEQUAL = /^\s*Not equal: (.*) \(expected\)\s+!= (.*) \(actual\)/;
const LENGTH = /should have (\d+) item\(s\), but has (\d+)$/;
// These assertions print "expected", but do not compare two values for equality.
const NO_COMPARISON =
  /^\s*(?:Should not be:|Target error should|Relative error is too high|An error is expected|func .* should)/;

export function readTestify(message: string): Comparison[] | undefined {
  const [error = ""] = message.split(MESSAGES, 1);
  if (NO_COMPARISON.test(error.slice(0, 200)) && error === message) return [];
  if (/^\s*elements differ/.test(error)) return readElementsMatch(error);
  const length = LENGTH.exec(error.trimEnd().slice(-80));
  if (length) return [compareTexts(length[1] ?? "", length[2] ?? "", { a: "should have", b: "has" }, FORMAT)];
  if (!UNEQUAL.test(error.slice(0, 2000))) return undefined;

  const [values = "", diff = ""] = error.split(DIFF, 2);
  const sides = sidesIn(values);
  if (!sides) return undefined;
  // `Same` prints each pointer's address beside its value.
  const printed = (text: string): string =>
    error.includes("Not same") ? text.replace(/^0x[\da-f]+ | \(\*[^\s()]+\)\(0x[\da-f]+\)$/, "") : text;
  const comparison = compareTexts(printed(sides.a), printed(sides.b), { a: "expected", b: sides.actual }, FORMAT);
  const hunks = hunksIn(diff);
  if (comparison.root.a?.kind !== "string") comparison.root = mergeHunks(comparison.root, hunks);
  // Of two long strings, only the diff may reach as far as their difference.
  else if (hunks.length > 0 && values.includes("<... truncated>")) comparison.root = alignHunks(hunks);
  if (!hasChange(comparison.root) && error.includes("Not same")) {
    comparison.notes = ["The values are equal, but they are two objects."];
  }
  return [comparison];
}

function sidesIn(values: string): { a: string; b: string; actual: string } | undefined {
  const [expected, actual] = [EXPECTED.exec(values), ACTUAL.exec(values)];
  if (!expected || !actual || actual.index < expected.index) {
    const old = values.length < 20_000 ? OLD_UNEQUAL.exec(values) : null;
    return old ? { a: old[1] ?? "", b: old[2] ?? "", actual: "actual" } : undefined;
  }
  const a = values.slice(expected.index + expected[0].length, actual.index).trim();
  const b = values.slice(actual.index + actual[0].length).trim();
  return { a: printedValue(a), b: printedValue(b), actual: actual[1] ?? "" };
}

/** A value has one line. In a paste, prose may follow it, or a terminal may have wrapped it. */
function printedValue(text: string): string {
  const lines = text.split(/\n\s*\n/, 1)[0]?.split("\n") ?? [];
  const [first = ""] = lines;
  if (lines.length === 1) return first;
  const candidates = [first.trimEnd(), lines.map((line) => line.trimStart()).join("")];
  return candidates.find((candidate) => /[\w"})]$/.test(candidate) && isWhole(parseGoLiteral(candidate))) ?? text;
}

function isWhole(value: Value | undefined): boolean {
  return value !== undefined && !has(value, Trait.cut) && value.children.at(-1)?.text !== CUT_SHORT;
}

function readElementsMatch(error: string): Comparison[] | undefined {
  const [, a, b] = error.split(/\n[^\S\n]{0,40}list[AB]:[^\S\n]{0,40}\n/).map((part) => part.trim());
  if (a === undefined || b === undefined) return readExtraElements(error);
  const pair = parsePair(a, b);
  return [{ format: FORMAT, labels: LISTS, root: alignUnordered(pair.a, pair.b), raw: { a, b } }];
}

/** Where a paste stops before the whole lists, the elements that only one of them has are known, but not their places. */
function readExtraElements(error: string): Comparison[] {
  const extraIn = (list: string): string =>
    error
      .split(`extra elements in list ${list}:`, 2)[1]
      ?.split(/extra elements in list|list[AB]:/, 1)[0]
      ?.trim() ?? "";
  const raw = { a: extraIn("A"), b: extraIn("B") };
  const root = outlineNode("", "list");
  for (const side of ["a", "b"] as const) {
    for (const element of parseValue(raw[side])?.children ?? []) root.children.push(onlyOn(side, "", element));
  }
  return hasChange(root) ? [{ format: FORMAT, labels: LISTS, root, raw }] : [];
}
