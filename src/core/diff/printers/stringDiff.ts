// Kubernetes' StringDiff, ObjectDiff and ObjectGoPrintDiff, up to 1.14: what both texts begin with, then each rest.
//   {"name":"edge-
//
//   A: a","size":3}
//
//   B: b","size":3}
// The cut is by byte, so only the joined texts can be parsed.
import { isBlank } from "../../values/lines";
import { isContainer, leaf } from "../../values/model";
import { parsePair } from "../../values/parse";
import { align } from "../align/align";
import type { Comparison } from "../comparison";
import { inOrder, legendIn } from "../legend";
import { singleSpaced } from "../parts/signedLines";

const REST_A = /(?:^|\n)[^\S\n]{0,80}A:(?: |$)/m;
const REST_B = /\n[^\S\n]{0,80}B:(?: |$)/m;
const VALUE_START = /(?<=^|\s)(?:\(\*?[\w.[\]*]+\)|&?[\w.[\]*]{0,200}\{|\[|map\[)/g;
const INLINE_SPEW = /\(\*?\w+\.\w+\)\{\w+:\(/;
const MOST_STARTS = 8;

export function readStringDiff(message: string): Comparison[] | undefined {
  const markA = message.includes("A:") ? REST_A.exec(message) : null;
  const afterA = markA && message.slice(markA.index + markA[0].length);
  const markB = afterA === null ? null : REST_B.exec(afterA);
  if (!markA || afterA === null) return undefined;
  // A log that was cut before the second rest has nothing to compare.
  if (!markB) return followsBlank(message, markA.index) && !afterA.trim().includes("\n") ? [] : undefined;
  const before = sharedStartOf(message.slice(0, markA.index));
  const restA = withoutBlankEnd(afterA.slice(0, markB.index));
  let restB = withoutBlankEnd(afterA.slice(markB.index + markB[0].length));
  if (!areMarks(message, markA.index, restA, restB)) return undefined;
  // The caller's words may follow.
  if (!restA.includes("\n")) restB = restB.split(/\n\s{0,80}\n/, 1)[0] ?? "";

  const compare = (start: number, structured: boolean): Comparison | undefined => {
    const legend = legendIn(before.slice(0, start));
    const [a, b] = inOrder(legend, before.slice(start) + restA, before.slice(start) + restB);
    const pair = structured ? parsePair(a, b) : { a: leaf("string", a), b: leaf("string", b), syntax: "" };
    if (structured && !isContainer(pair.a) && !isContainer(pair.b)) return undefined;
    const format = pair.syntax === "JSON" ? "ObjectDiff" : pair.syntax === "spew" ? "ObjectGoPrintDiff" : "StringDiff";
    const split = before.endsWith("\ufffd") ? ["The printer cut a character in two, and the log lost it."] : [];
    return {
      format,
      labels: legend.labels ?? { a: "A", b: "B" },
      root: align("", pair.a, pair.b),
      raw: { a, b },
      notes: split,
    };
  };
  let tries = 0;
  for (const { index } of before.matchAll(VALUE_START)) {
    const comparison = compare(index, true);
    if (comparison) return [comparison];
    if (++tries >= MOST_STARTS) break;
  }
  const start = startOfPlainText(before);
  const comparison = (start === before.length && compare(start, true)) || compare(start, false);
  return comparison && [comparison];
}

/** `A:` and `B:` may as well be fields of a value. The printer puts an empty line before each, which a paste may lose. */
function areMarks(message: string, at: number, restA: string, restB: string): boolean {
  if (INLINE_SPEW.test(message.slice(0, Math.min(at, 2000)))) return true;
  const lines = message.split("\n");
  if (followsBlank(message, at) && singleSpaced(lines).length === lines.length) return true;
  return !restA.includes("\n") && !/\n[^\S\n]{0,200}(?:[-+][^\S\n]{0,200})?(?:[}\]]|\w+:)/.test(restB);
}

function followsBlank(message: string, at: number): boolean {
  return at > 0 && isBlank(message.slice(message.lastIndexOf("\n", at - 1) + 1, at));
}

/** The printer puts two line breaks before `A:`, and the pattern has taken one. Any more belong to the value. */
function sharedStartOf(text: string): string {
  const shared = withoutBlankEnd(text);
  const breaks = text.slice(shared.length).split("\n").length - 1;
  return breaks === 2 && !shared.endsWith(":") ? `${shared}\n` : shared;
}

/** Keeps the spaces at the end of the last line, where the cut may have fallen. */
function withoutBlankEnd(text: string): string {
  const lineEnd = text.indexOf("\n", text.trimEnd().length);
  return lineEnd < 0 ? text : text.slice(0, lineEnd);
}

/** Where the caller's words end: after the first colon that ends a line, or else the first of all. */
function startOfPlainText(before: string): number {
  const colon = /:[^\S\n]{0,8}(?:\n|$)/.exec(before) ?? /: /.exec(before);
  return colon ? colon.index + colon[0].length : 0;
}
