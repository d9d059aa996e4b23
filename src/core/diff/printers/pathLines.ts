// `path: first != second`, one to a line or, where the caller printed the slice with %v, all in one bracket.
//   go-test/deep  Spec.Ports.slice[1].Labels.map[app]: <does not have key> != web
//   kr/pretty     Spec.Ports[1].Labels["app"]: (missing) != "web"
import { matchBrackets, UNCLOSED } from "../../values/brackets";
import { isContainer, leaf, Trait, type Value } from "../../values/model";
import { parseValue } from "../../values/parse";
import { undoEscapes } from "../../values/quotes";
import { parseGoLiteral } from "../../values/syntaxes/goLiteral";
import { looseWord, NUMBER } from "../../values/words";
import type { Comparison } from "../comparison";
import { legendIn, roleOf } from "../legend";
import { compareEntries, type PathEntry, stepsOfPath } from "../parts/pathEntries";

const INDEX = String.raw`\[(?:"(?:[^"\\\n]|\\.){0,300}"|[^\]\n]{0,300})\]`;
const NAME = String.raw`[\p{L}_][\p{L}\d_]{0,100}`;
const PATH = new RegExp(String.raw`(?<=^|[\s[])(?:${NAME}|${INDEX})(?:\.${NAME}|${INDEX}){0,100}: `, "gu");
const ABSENT = /^(?:<does not have key>|<no value>|\(missing\))$/;
const DEEP_MARK =
  /\b(?:slice|map|array)\[[^\]]{0,300}\][.:]|<nil (?:pointer|map|slice)>|<does not have key>|<no value>/;
// A message that goes on to print two values, in which the operator is only text.
const LABELS_VALUES = /^[^\S\n]{0,40}(?:want|got|expected|actual) {0,8}:/im;
const OPERATOR = " != ";
const LOOKED_BACK = 4000;
const MOST_ENTRIES = 5000;
const MOST_MISSES = 20;
const DEEP_LIMIT = 10;

export function readPathLines(message: string): Comparison[] | undefined {
  const found = message.includes(OPERATOR) ? pathLinesIn(message) : undefined;
  if (!found || LABELS_VALUES.test(found.header)) return undefined;
  const comparison = compareEntries(found.entries, legendIn(found.header), found.format);
  if (found.format === "go-test/deep" && found.entries.length === DEEP_LIMIT) {
    comparison.notes = ["go-test/deep stops at ten differences, so there may be more."];
  } else if (found.entries.length === MOST_ENTRIES) {
    comparison.notes = [`Only the first ${MOST_ENTRIES} differences were read.`];
  }
  return [comparison];
}

interface Start {
  pathStart: number;
  valueStart: number;
  operator: number;
}

export function pathLinesIn(text: string): { header: string; entries: PathEntry[]; format: string } | undefined {
  const ends = matchBrackets(text);
  const starts: Start[] = [];
  let from = 0;
  let misses = 0;
  for (const operator of operatorsIn(text, ends)) {
    const start = startBefore(text, ends, from, operator, starts.length === 0);
    if (start) starts.push(start);
    else misses++;
    if (start || starts.length === 0) from = operator + OPERATOR.length;
    if (starts.length >= MOST_ENTRIES || misses >= MOST_MISSES) break;
  }
  const [first] = starts;
  if (!first) return undefined;

  const open = first.pathStart - 1;
  const listEnd = text[open] === "[" ? endOfList(text, ends[open] ?? 0) : -1;
  const printed = starts.map(({ pathStart, valueStart, operator }, index) => {
    const secondStart = operator + OPERATOR.length;
    const limit = starts[index + 1]?.pathStart ?? (listEnd > operator ? listEnd : text.length);
    return {
      path: stepsOfPath(text.slice(pathStart, valueStart - 2)),
      first: text.slice(valueStart, operator),
      second: text.slice(secondStart, endOfValue(text, ends, secondStart, limit)),
    };
  });
  const isDeep = DEEP_MARK.test(text) || printed.some(({ first, second }) => isBare(first) || isBare(second));
  const entries = printed.map(({ path, first, second }) => {
    const alone = ABSENT.test(first) || ABSENT.test(second);
    return { path, first: readSide(first, isDeep, alone), second: readSide(second, isDeep, alone) };
  });
  return { header: text.slice(0, first.pathStart), entries, format: isDeep ? "go-test/deep" : "kr/pretty" };
}

/** Where the printed slice's bracket closes. A bare string may hold a bracket that hides it. */
function endOfList(text: string, matched: number): number {
  return matched > 0 ? matched - 1 : text.trimEnd().endsWith("]") ? text.lastIndexOf("]") : -1;
}

function* operatorsIn(text: string, ends: Int32Array): Generator<number> {
  const marks = /"| != /g;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    if (mark[0] === OPERATOR) yield mark.index;
    else marks.lastIndex = Math.max(marks.lastIndex, ends[mark.index] ?? 0);
  }
}

/** The path whose first value ends at `operator`. deep leaves strings bare, so a `word: ` in one looks like a path. */
function startBefore(
  text: string,
  ends: Int32Array,
  from: number,
  operator: number,
  isFirst: boolean,
): Start | undefined {
  const stretch = outsideValues(text, ends, from, operator);
  const lineStart = stretch.lastIndexOf("\n") + 1;
  let best: (Start & { score: number }) | undefined;
  // Only a line's start and end are searched, since a bare value between them may be of any length.
  const windows =
    stretch.length - lineStart > 2 * LOOKED_BACK ? [lineStart, stretch.length - LOOKED_BACK] : [lineStart];
  for (const offset of windows) {
    for (const match of stretch.slice(offset, offset + 2 * LOOKED_BACK).matchAll(PATH)) {
      let pathStart = from + offset + match.index;
      const valueStart = pathStart + match[0].length;
      // This `[` opens the printed slice, and is not an index in a path.
      const close = ends[pathStart] ?? 0;
      if (text[pathStart] === "[" && (close > operator || close === UNCLOSED)) pathStart++;
      const path = text.slice(pathStart, valueStart - 2);
      const before = stretch.slice(lineStart, pathStart - from);
      const opensLine = before.trim() === "" && (lineStart > 0 || from === 0);
      const opensList = isFirst && before.endsWith("[");
      const nested = /[.[]/.test(path);
      if (
        (!nested && !/^\p{Lu}/u.test(path) && !(opensList || (opensLine && lineStart > 0))) ||
        /^(?:Messages|Expected|Want|Got|Actual)$/.test(path)
      )
        continue;
      if (isFirst && !nested && !opensLine && !opensList && !before.endsWith(": ")) continue;
      const score =
        4 * Number(opensList || (opensLine && lineStart > 0)) + 2 * Number(nested) + Number(/^\p{Lu}/u.test(path));
      if (!best || score > best.score) best = { pathStart, valueStart, operator, score };
    }
  }
  const value = best && text.slice(best.valueStart, operator);
  // `got != want` is a legend, and `err != nil` a condition.
  const isWords = value !== undefined && isFirst && /^(?:\w+ )?\w+$/.test(value) && (roleOf(value) || value === "err");
  return isWords ? undefined : best;
}

/** The text with the inside of braces and strings blanked, but for the keys of paths. */
function outsideValues(text: string, ends: Int32Array, from: number, to: number): string {
  let blanked = "";
  let copied = from;
  for (let at = from; at < to; at++) {
    const end = ends[at] ?? 0;
    if (end <= 0 || end > to || text[at] === "[" || (text[at] === '"' && text[at - 1] === "[")) continue;
    blanked += text.slice(copied, at) + "#".repeat(end - at);
    copied = end;
    at = end - 1;
  }
  return blanked + text.slice(copied, to);
}

/** A value ends with its line, unless a brace is open. */
function endOfValue(text: string, ends: Int32Array, start: number, limit: number): number {
  let at = start;
  while (at < limit && text[at] !== "\n") at = text[at] === "{" ? Math.max(at + 1, ends[at] ?? 0) : at + 1;
  return at >= limit && text[limit - 1] === " " && limit < text.length - 1
    ? Math.max(start, limit - 1)
    : Math.min(at, limit);
}

/** Whether this is go-test/deep's output. It leaves strings bare, and kr/pretty quotes them. */
function isBare(text: string): boolean {
  return !/^(?:["'&{[(%]|(?:true|false|nil)$|[\w.*]+[{([]|[\w.*]+\.\w+$)/.test(text) && !NUMBER.test(text);
}

function readSide(printed: string, isDeep: boolean, alone: boolean): Value | undefined {
  if (ABSENT.test(printed)) return undefined;
  if (/^<nil (?:pointer|map|slice)>$/.test(printed)) return leaf("scalar", "nil", Trait.nil);
  const text = isDeep ? printed : withoutQuoteVerb(printed.replace(" (previously visited)", ""), alone);
  const value = (isDeep ? undefined : parseGoLiteral(text)) ?? parseValue(text);
  return value && (!isDeep || isContainer(value)) ? value : looseWord(text);
}

/** kr/pretty prints the value of a missing key with %q, which makes a character of a number. */
function withoutQuoteVerb(text: string, alone: boolean): string {
  if (!alone) return text;
  const verbs = /"(?:[^"\\]|\\.){0,2000}"|'((?:[^'\\]|\\.){1,10})'|%!q\([^=()]{1,100}=([^()]{0,200})\)/g;
  return text.replace(verbs, (whole, character?: string, other?: string) => {
    if (character === undefined) return other ?? whole;
    const byte = /^\\x([\da-f]{2})$/.exec(character)?.[1];
    return String(byte ? Number.parseInt(byte, 16) : undoEscapes(character).codePointAt(0));
  });
}
