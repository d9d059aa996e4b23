// The lines of a printed diff: each belongs to the `-` side, the `+` side or both.
import { indentOf, isBlank } from "../../values/lines";
import type { Legend } from "../legend";

export type Sign = "-" | "+" | " ";

export interface SignedLine {
  sign: Sign;
  /** After the sign's column. */
  text: string;
}

const STARTS_WITH_SIGN = /^\s*[-+]/;

/** Signs stand in the leftmost column that has any; further right, a `-` is part of a value. */
export function signLines(lines: readonly string[]): SignedLine[] {
  let column = Number.POSITIVE_INFINITY;
  for (const line of lines) if (STARTS_WITH_SIGN.test(line)) column = Math.min(column, indentOf(line));
  const inColumn = (line: string): boolean => STARTS_WITH_SIGN.test(line) && indentOf(line) === column;
  // Where indentation was lost, a negative number in the context has come to stand in that column too.
  const spaced = lines.some((line) => inColumn(line) && /\s/.test(line.charAt(column + 1)));
  return lines.map((line) => {
    if (inColumn(line) && !(spaced && /^-\d[\d.]*,/.test(line.slice(column)))) {
      return { sign: line[column] as Sign, text: line.slice(column + 1) };
    }
    return { sign: " ", text: line.slice(Math.min(indentOf(line), column + 1)) };
  });
}

/** Text that was copied from a rendered page has one space for each run of them. */
export function hasLostIndentation(lines: readonly SignedLine[]): boolean {
  return lines.every(({ sign, text }) => indentOf(text) <= (sign === " " ? 0 : 1));
}

/** Swaps the signs where the legend reverses them, so that `-` is always side `a`. */
export function oriented(lines: SignedLine[], legend: Legend): SignedLine[] {
  if (!legend.swapped) return lines;
  return lines.map(({ sign, text }) => ({ sign: sign === "-" ? "+" : sign === "+" ? "-" : sign, text }));
}

export function sideOf(lines: readonly SignedLine[], sign: Sign): SignedLine[] {
  return lines.filter((line) => line.sign === " " || line.sign === sign);
}

export function textOf(lines: readonly SignedLine[]): string {
  return lines.map((line) => line.text).join("\n");
}

export function rawOf(lines: readonly SignedLine[]): { a: string; b: string } {
  // go-cmp's margin is two columns wide, and its second may be a no-break space.
  const wide = lines.every(({ text }) => text === "" || /^[ \u00a0]/.test(text));
  const raw = (sign: Sign): string =>
    sideOf(lines, sign)
      .map(({ text }) => (wide ? text.slice(1) : text))
      .join("\n")
      .trimEnd();
  return { a: raw("-"), b: raw("+") };
}

/** Some log viewers put an empty line after every line. */
export function singleSpaced(lines: string[]): string[] {
  const doubled = lines.length > 3 && lines.every((line, index) => index % 2 === 0 || isBlank(line));
  return doubled ? lines.filter((_, index) => index % 2 === 0) : lines;
}
