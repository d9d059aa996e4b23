// This is kept out of screen.ts, since the library takes 20 ms to load and JSON output does not need it.
import wrapAnsi from "wrap-ansi";
import { printable } from "../../core/text/plainText";

/** Printable lines of at most `width`, broken at spaces. What exceeds `most` lines is cut, with an ellipsis. */
export function wrap(text: string, width: number, most = Number.POSITIVE_INFINITY): string[] {
  const line = printable(text.slice(0, width * (most + 1))).trimEnd();
  const indent = " ".repeat(Math.min(line.length - line.trimStart().length, width >> 1));
  const rows = wrapAnsi(line, width - indent.length - 1, { hard: true }).split("\n");
  return rows.slice(0, most).map((row, at) => `${indent}${row}${at === most - 1 && rows.length > most ? "…" : ""}`);
}
