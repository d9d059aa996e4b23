// Views that show some of a log's own lines, each behind its number.

import { count, grouped } from "../../core/text/count";
import { clip } from "../../core/text/plainText";
import { remark, type ViewLine } from "./viewLine";

export interface LogLine {
  text: string;
  logLine: number;
}

/** VS Code draws no more of a line than this. */
export const LONGEST_SHOWN = 10_000;

export function drawMentions(logName: string, name: string, lines: LogLine[], total: number): ViewLine[] {
  const found = `${total === 0 ? "No line" : count(total, "line")} of ${logName} ${total > 1 ? "mention" : "mentions"} ${name}`;
  const cut = total > lines.length ? `; the first ${grouped(lines.length)} are shown` : "";
  return [remark(found + cut), { text: "" }, ...numbered(lines).map(withJump)];
}

export function drawExcerpt(logName: string, lines: LogLine[]): ViewLine[] {
  const [first, last] = [lines[0], lines.at(-1)];
  if (!first || !last) return [remark(`${logName} has no such line`)];
  const heading = remark(`Lines ${grouped(first.logLine)} to ${grouped(last.logLine)} of ${logName}`);
  return [heading, { text: "" }, ...numbered(lines).map(withJump)];
}

function numbered(lines: LogLine[]): LogLine[] {
  const width = String(lines.at(-1)?.logLine).length;
  return lines.map(({ text, logLine }) => ({
    text: `${String(logLine).padStart(width)} │ ${clip(text, LONGEST_SHOWN).replace(/[\r\n]/g, " ")}`,
    logLine,
  }));
}

function withJump(line: LogLine): ViewLine {
  return { ...line, jump: { start: line.text.search(/\d/), end: line.text.indexOf(" │") } };
}
