import { type Diagnostic, type DiagnosticRelatedInformation, DiagnosticSeverity } from "vscode-languageserver";
import { locationsIn } from "../../core/log/locations";
import type { Failure } from "../../core/model";
import { summaryOf } from "../../core/report/analysedFailure";
import { describeAccess, describeGroup, firstLineOf, placeOf } from "../../core/text/phrases";
import { oneLine } from "../../core/text/plainText";
import { type Page, type Placement, rangeOf } from "./page";

/** VS Code keeps no more for one document. */
const MOST_DIAGNOSTICS = 1000;
const MOST_RELATED = 8;

export function diagnosticsOf(page: Page): Diagnostic[] {
  return page.placements.slice(0, MOST_DIAGNOSTICS).map((placement) => {
    const { reported, line } = placement;
    const { failure } = reported;
    return {
      range: rangeOf(page, line, startOfFailure(page.lines[line] ?? "", failure)),
      severity: DiagnosticSeverity.Error,
      source: "flakelens",
      code: failure.cause?.id ?? failure.kind,
      message: failure.test ? `${oneLine(failure.test, 200)}: ${summaryOf(reported)}` : summaryOf(reported),
      relatedInformation: relatedTo(page, placement),
    };
  });
}

/** The column at which the failure's own text starts, after any CI prefix. */
function startOfFailure(text: string, { location, message }: Failure): number {
  const place = locationsIn(text).find((printed) => location && placeOf(printed.location) === placeOf(location));
  const marker = text.search(/panic: |fatal error: |WARNING: DATA RACE|--- FAIL|(?:fatal|failed): \[/);
  const words = text.indexOf(firstLineOf(message).slice(0, 24));
  const starts = [place?.start ?? -1, marker, words > 0 ? words : -1].filter((start) => start >= 0);
  return starts.length > 0 ? Math.min(...starts) : Math.max(0, text.search(/\S/));
}

function relatedTo(page: Page, placement: Placement): DiagnosticRelatedInformation[] {
  const { messages, accesses = [], goroutines = [], dumps = [], before } = placement.reported.failure;
  const failing = messages.filter(({ role }) => role === "failure");
  const related: [logLine: number, message: string][] = [];
  for (const access of accesses) {
    related.push([access.logLine, `${describeAccess(access)}${access.frame ? ` at ${placeOf(access.frame)}` : ""}`]);
  }
  for (const { logLine, text } of failing.slice(0, MOST_RELATED + 1)) related.push([logLine, `Also failed: ${text}`]);
  for (const group of goroutines.slice(0, 3)) related.push([group.logLine, describeGroup(group)]);
  for (const { a, b } of dumps) related.push([a.logLine, "The object before"], [b.logLine, "The object after"]);
  for (const { logLine, text } of before.slice(-3)) related.push([logLine, `Logged before: ${text}`]);

  return related
    .flatMap(([logLine, message]) => {
      const line = placement.lineOf(logLine);
      if (line === undefined || line === placement.line) return [];
      return [{ location: { uri: page.uri, range: rangeOf(page, line) }, message: oneLine(message, 160) }];
    })
    .slice(0, MOST_RELATED);
}
