// The input of every language feature: a document's lines, and where its failures lie among them.
import type { Range } from "vscode-languageserver";
import type { Analysis } from "../../core/model";
import type { LogReport, ReportedFailure } from "../protocol/logs";
import type { ViewLine } from "../views/viewLine";

/** Lines are 0-based, and inside the document. */
export interface Placement {
  reported: ReportedFailure;
  start: number;
  end: number;
  /** The line that says what failed. */
  line: number;
  /** Where the document shows one of the failure's log lines. */
  lineOf(logLine: number): number | undefined;
}

export interface Page {
  uri: string;
  report: LogReport;
  lines: string[];
  placements: Placement[];
  /** Set where the document is the log itself, in a format that is hard to read, such as `-json`. */
  encoding?: Analysis["encoding"];
  /** Set where the document is not the log itself, but a view that was drawn from it. */
  view?: ViewLine[];
}

export function pageOfLog(text: string, report: LogReport, encoding?: Analysis["encoding"]): Page {
  const lines = text.includes("\r") ? text.split(/\r\n|\r|\n/) : text.split("\n");
  // While a log grows or shrinks, its report can be a moment behind its text.
  const lineOf = (logLine: number): number => Math.max(0, Math.min(logLine, lines.length) - 1);
  const placements = report.failures.map((reported) => {
    const { span, logLine } = reported.failure;
    const [start, end] = [Math.min(span.start, logLine), Math.max(span.end, logLine)];
    return { reported, start: lineOf(start), end: lineOf(end), line: lineOf(logLine), lineOf };
  });
  return { uri: report.uri, report, lines, placements, encoding };
}

export function pageOfView(uri: string, view: ViewLine[], report: LogReport): Page {
  const placements: Placement[] = [];
  for (let start = 0; start < view.length; start++) {
    const reported = report.failures[view[start]?.failure ?? -1];
    if (!reported) continue;
    let end = start;
    while (view[end + 1]?.failure === reported.ref.index) end++;
    placements.push(placeInView(view, reported, start, end));
    start = end;
  }
  return { uri, report, lines: view.map(({ text }) => text), placements, view };
}

function placeInView(view: ViewLine[], reported: ReportedFailure, start: number, end: number): Placement {
  const lineOf = (logLine: number): number | undefined => {
    for (let line = start + 1; line <= end; line++) if (view[line]?.logLine === logLine) return line;
    return undefined;
  };
  return { reported, start, end, line: lineOf(reported.failure.logLine) ?? start, lineOf };
}

export function logLineAt(page: Page, line: number): number | undefined {
  return page.view ? page.view[line]?.logLine : line + 1;
}

/** The line of a view that shows a log line: a failure's own line where it is that. */
export function lineShowing(page: Page, logLine: number): number | undefined {
  const own = page.placements.find(({ reported }) => reported.failure.logLine === logLine);
  const line = own?.line ?? page.view?.findIndex((shown) => shown.logLine === logLine) ?? -1;
  return line < 0 ? undefined : line;
}

/** The failure that a line is part of, else the nearest within `reach` lines. Tests in parallel overlap. */
export function placementAt({ placements }: Page, line: number, reach = 0): Placement | undefined {
  let best: Placement | undefined;
  let bestDistance = reach;
  for (const placement of placements) {
    const distance = Math.max(0, placement.start - line, line - placement.end);
    if (distance > bestDistance) continue;
    if (!best || distance < bestDistance || Math.abs(placement.line - line) < Math.abs(best.line - line)) {
      best = placement;
      bestDistance = distance;
    }
  }
  return best;
}

/** From `start` to the end of the line `lastLine`. */
export function rangeOf(page: Page, line: number, start = 0, lastLine = line): Range {
  return { start: { line, character: start }, end: { line: lastLine, character: page.lines[lastLine]?.length ?? 0 } };
}
