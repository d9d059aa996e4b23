// A whole value with `-` and `+` lines in it: go-cmp, gotest.tools' DeepEqual, godebug, any diff of lines.
//   Sync() mismatch (-want +got):
//     pool.Pool{
//   - 	Size: 3,
//   + 	Size: 2,
//     	... // 2 identical fields
//     }
// Each side's lines make a value of their own, so both are parsed and aligned like any other two.

import { isBlank } from "../../values/lines";
import { isContainer, type Value } from "../../values/model";
import { parsePair } from "../../values/parse";
import { readGoLiteral } from "../../values/syntaxes/goLiteral";
import { align } from "../align/align";
import { hasChange } from "../align/nodes";
import type { Comparison } from "../comparison";
import { type Legend, legendIn, legendOfNames, signedLegendIn } from "../legend";
import { readExcerptsAsStructure } from "../parts/excerpts";
import { alignHunks } from "../parts/hunks";
import {
  oriented,
  rawOf,
  type Sign,
  type SignedLine,
  sideOf,
  signLines,
  singleSpaced,
  textOf,
} from "../parts/signedLines";

const SIGNED = /^\s*[-+]/;
const FILE_HEADER = /^\s*(?:---|\+\+\+) (.*)$/;
const LEGEND_ON_TWO_LINES =
  /^ {0,40}([-+] ?(?:want|got|expected|actual))\n {0,40}([-+] ?(?:want|got|expected|actual))$/im;
const OPENS = /[{[(]\s*$/;
const MOST_STARTS = 6;
const MOST_DIFFS = 20;

export function readSignedDiff(message: string): Comparison[] | undefined {
  if (!/\n[^\S\n]{0,200}[-+]/.test(message) && !/: +[-+]/.test(message.slice(0, 400))) return undefined;
  if (hasOnlyNegativeNumbers(message)) return undefined;
  const found: Comparison[] = [];
  let lines = singleSpaced(message.replace(LEGEND_ON_TWO_LINES, "($1 $2)").split("\n"));
  let legend: Legend | undefined;
  while (lines.length > 0 && found.length < MOST_DIFFS) {
    const next = readFirst(lines, legend);
    if (!next) break;
    found.push(next.comparison);
    ({ legend, rest: lines } = next);
  }
  // A header with no lines below it means that the log was cut before the first change.
  return found.length > 0 || fileHeaderIn(lines) ? found : undefined;
}

/** In indented JSON, a line of a list may begin with a minus. */
function hasOnlyNegativeNumbers(message: string): boolean {
  return !/^[^\S\n]{0,200}(?:\+|-(?!\d))/m.test(message) && !hasSignedLegend(message);
}

interface Found {
  comparison: Comparison;
  legend: Legend;
  rest: string[];
}

function readFirst(lines: string[], earlier: Legend | undefined): Found | undefined {
  const legendLine = lines.findIndex((line) => SIGNED.test(line) && isOnlyLegend(line));
  const fileHeader = fileHeaderIn(lines);
  const isChange = (line: string, index: number): boolean =>
    SIGNED.test(line) && index !== legendLine && index >= (fileHeader?.end ?? 0);
  const firstChange = lines.findIndex(isChange);
  if (firstChange < 0) return undefined;

  const legendBefore = (header: string): Legend => {
    const legend = fileHeader?.legend ?? legendIn(header);
    return legend.labels ? legend : (earlier ?? legendAfter(lines) ?? legend);
  };
  for (const { index, column } of startsOfValue(lines.slice(0, firstChange))) {
    const first = lines[index] ?? "";
    const legend = legendBefore([...lines.slice(0, index), first.slice(0, column)].join("\n"));
    const body = [
      { sign: " " as Sign, text: ` ${first.slice(column).trimStart()}` },
      ...signLines(lines.slice(index + 1)),
    ];
    const value = readValue(oriented(body, legend), firstChange - index);
    if (!value) continue;
    const format = fileHeader && value.format === "go-cmp" ? "gotest.tools" : value.format;
    const comparison = { format, labels: legend.labels, root: value.root, raw: value.raw };
    return { comparison, legend, rest: lines.slice(index + value.lineCount) };
  }

  // Only a legend tells a diff of other text from a list with dashes.
  const start = fileHeader?.end ?? lines.slice(0, firstChange).findLastIndex(hasSignedLegend) + 1;
  if (start === 0) return undefined;
  const legend = legendBefore(lines.slice(0, start).join("\n"));
  const header = lines[start - 1] ?? "";
  const inline = fileHeader ? "" : header.slice(signedLegendIn(header)?.end).replace(/^[^:]{0,20}:? ?/, "");
  const body = isBlank(inline) ? lines.slice(start) : [inline, ...lines.slice(start)];
  return { comparison: compareLines(oriented(signLines(body), legend), legend), legend, rest: [] };
}

function legendAfter(lines: readonly string[]): Legend | undefined {
  const last = lines.findLast((line) => !isBlank(line)) ?? "";
  const legend = last.length < 80 && !SIGNED.test(last) ? signedLegendIn(last) : undefined;
  return legend && { swapped: legend.swapped, labels: legend.labels };
}

function hasSignedLegend(line: string): boolean {
  return signedLegendIn(line.slice(0, 400)) !== undefined;
}

function isOnlyLegend(line: string): boolean {
  return line.length < 60 && /^\s*[-+]\w+,? [-+]\w+:?\s*$/.test(line);
}

/** `--- want`, then `+++ got`. In gotest.tools these are the arguments, or arrows where it has no source. */
export function fileHeaderIn(lines: readonly string[]): { legend: Legend; end: number } | undefined {
  const plus = lines.findIndex((line) => line.trimStart().startsWith("+++ "));
  const minus = lines.slice(0, Math.max(plus, 0)).findLastIndex((line) => !isBlank(line));
  const [first, second] = [minus, plus].map((index) =>
    FILE_HEADER.exec(lines[index] ?? "")?.[1]
      ?.split("\t")[0]
      ?.trim(),
  );
  if (first === undefined || second === undefined) return undefined;
  return { legend: first === "←" ? { swapped: false } : legendOfNames(first, second), end: plus + 1 };
}

/** Where the value may begin: on a line that opens a bracket, perhaps after the caller's words. */
function startsOfValue(lines: readonly string[]): { index: number; column: number }[] {
  const index = lines.findIndex((line) => OPENS.test(line.slice(-40)));
  const line = lines[index];
  if (line === undefined) return [];
  // `Status: pool.Status{` is the middle of a diff whose start was cut off.
  if (/^\s+(?:\w+|"[^"]*"): \S+$/.test(line) && !/^\s*diff/i.test(line)) return [];
  const afterColons = Array.from(line.matchAll(/:\s+|\)\s+|\s{2,}/g), (match) => match.index + match[0].length);
  const columns = [0, ...afterColons.slice(-MOST_STARTS), line.trimEnd().search(/\S{1,300}$/)];
  return [...new Set(columns)].map((column) => ({ index, column }));
}

function readValue(
  lines: SignedLine[],
  firstChange: number,
): (Pick<Comparison, "format" | "root" | "raw"> & { lineCount: number }) | undefined {
  // Only go-cmp starts with the value's type. godebug diffs plain lines, so its unsigned lines say nothing of structure.
  const isCmp = !/^\s*[{[]\s*$/.test(lines[0]?.text ?? "");
  const a = readSide(lines, "-", isCmp);
  const b = a && readSide(lines, "+", isCmp);
  if (!a || !b || Math.max(a.lineCount, b.lineCount) <= firstChange) return undefined;
  const lineCount = Math.max(a.lineCount, b.lineCount);
  const format = isCmp ? "go-cmp" : /^\s*"/.test(lines[1]?.text ?? "") ? "line diff" : "godebug";
  const root = align("", a.value, b.value);
  readExcerptsAsStructure(root);
  return { format, root, raw: rawOf(lines.slice(0, lineCount)), lineCount };
}

function readSide(lines: SignedLine[], sign: Sign, isCmp: boolean): { value: Value; lineCount: number } | undefined {
  const side = sideOf(lines, sign);
  const text = `${textOf(side)}\n`;
  const shared = new Uint8Array(text.length + 1);
  const ends: number[] = [];
  for (const line of side) {
    const start = ends.at(-1) ?? 0;
    ends.push(start + line.text.length + 1);
    if (line.sign === " ") shared.fill(1, start, ends.at(-1));
  }
  const read = readGoLiteral(text, isCmp ? { isShared: (offset) => shared[offset] === 1 } : {});
  const last = read && side[ends.findIndex((end) => end >= read.end)];
  return read && last && { value: read.value, lineCount: lines.indexOf(last) + 1 };
}

function compareLines(lines: SignedLine[], { labels }: Legend): Comparison {
  const shown = lines.slice(0, lines.findLastIndex((line) => !isBlank(line.text) || line.sign !== " ") + 1);
  const raw = rawOf(shown);
  const { a, b, syntax } = parsePair(raw.a, raw.b);
  const whole = syntax !== "text" && (isContainer(a) || !(raw.a + raw.b).includes("\n")) ? align("", a, b) : undefined;
  const root = whole && hasChange(whole) ? whole : alignHunks([{ lines: shown }]);
  return { format: "line diff", labels, root, raw };
}
