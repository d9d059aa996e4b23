// Kubernetes' ObjectGoPrintSideBySide: two spew dumps in padded columns, paired by line number and not aligned.
//   (pool.Pool) {          (pool.Pool) {
//    Size: (int) 3          Size: (int) 2
//   }                      }
import { endOfQuoted } from "../../values/quotes";
import { HEX_ROW } from "../../values/syntaxes/spewDump";
import { type Comparison, compareTexts } from "../comparison";
import { inOrder, legendIn } from "../legend";

const FIRST_ROW = /(\(\S[^\n]{0,300}\{) {1,4000}\(\S[^\n]{0,300}[{>)]\s*$/;
const OPENS_TYPE = /(?:^|\s)\((?:\*|\[|map\[|\w+\.)/;

export function readSideBySide(message: string): Comparison[] | undefined {
  if (!/\{ {1,4000}\(/.test(message)) return undefined;
  const lines = message.split("\n");
  const first = lines.slice(0, 50).findIndex((line) => line.length < 5000 && FIRST_ROW.test(line));
  const column = lines[first]?.search(OPENS_TYPE) ?? -1;
  if (column < 0) return undefined;
  const header = [...lines.slice(0, first), lines[first]?.slice(0, column)].join("\n");

  const columns = [new Column(), new Column()] as const;
  const [left, right] = columns;
  for (const line of [lines[first]?.slice(column) ?? "", ...lines.slice(first + 1)]) {
    const row = line.trim();
    const end = left.done ? 0 : right.done ? row.length : endOfLeft(row);
    left.add(row.slice(0, end));
    right.add(row.slice(end).trim());
  }
  const legend = legendIn(header);
  const [a, b] = inOrder(legend, left.lines.join("\n"), right.lines.join("\n"));
  return [compareTexts(a, b, legend.labels, "ObjectGoPrintSideBySide")];
}

class Column {
  readonly lines: string[] = [];
  private depth = 0;

  get done(): boolean {
    return this.lines.length > 0 && this.depth <= 0;
  }

  add(text: string): void {
    if (text === "" || this.done) return;
    if (text.startsWith("}")) this.depth--;
    this.lines.push(" ".repeat(Math.min(Math.max(this.depth, 0), 40)) + text);
    if (text.endsWith("{")) this.depth++;
  }
}

/** Splits by content, not by column: a paste loses indentation, and Go pads by runes where strings count UTF-16. */
function endOfLeft(row: string): number {
  const bytes = HEX_ROW.exec(row.replace(/(?<=\|.{1,16}\|) {2}.*/, ""));
  if (bytes) return bytes[0].length;
  const marks = /"| {2}|(?<=\{) | (?=\}\)?$)/g;
  for (let mark = marks.exec(row); mark; mark = marks.exec(row)) {
    if (mark[0] !== '"') return mark.index;
    const end = endOfQuoted(row, mark.index);
    if (end < 0) break;
    marks.lastIndex = end;
  }
  return row.length;
}
