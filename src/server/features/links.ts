import type { DocumentLink } from "vscode-languageserver";
import { locationsIn } from "../../core/log/locations";
import type { SourceLocation } from "../../core/model";
import { commandUri } from "../../core/text/plainText";
import type { FailureRef } from "../protocol/logs";
import { type Page, placementAt } from "./page";

/** The editor makes a decoration of each link, and stalls on many more. Past these, a hover offers the same. */
const MOST_LINKS = 5000;
/** A failure further away says nothing about which package a file is in. */
const REACH = 30;
/** VS Code draws no more of a line. */
const LONGEST_LINE = 10_000;
const NO_FAILURE = -1;

export function linksOf(page: Page): DocumentLink[] {
  const links: DocumentLink[] = [];
  const done = new Uint8Array(page.lines.length);
  const stretches = [
    ...page.placements.map(({ line }) => [line, line]),
    ...page.placements.map(({ start, end }) => [start, end]),
    [0, page.lines.length - 1],
  ] as [number, number][];
  for (const [start, end] of stretches) {
    for (let line = start; line <= end && links.length < MOST_LINKS; line++) {
      if (!done[line]) links.push(...linksOnLine(page, line));
      done[line] = 1;
    }
  }
  return links;
}

export function linksOnLine(page: Page, line: number): DocumentLink[] {
  const link = (start: number, end: number, tooltip: string, target: string): DocumentLink => ({
    range: { start: { line, character: start }, end: { line, character: end } },
    tooltip,
    target,
  });
  const links = locationsIn((page.lines[line] ?? "").slice(0, LONGEST_LINE)).map(({ location, start, end }) =>
    link(start, end, "Go to source", sourceUri(page, line, location)),
  );
  const { jump, logLine } = page.view?.[line] ?? {};
  if (!jump) return links;
  const target = commandUri("flakelens.revealInLog", [{ log: page.report.uri, logLine, asSaved: true }]);
  return [link(jump.start, jump.end, "Show in the whole log", target), ...links];
}

function sourceUri(page: Page, line: number, location: SourceLocation): string {
  const near = placementAt(page, line, page.view ? 0 : REACH);
  // Even with no failure nearby, the link names its log: the log's commit maps the line, and a pick among files is kept
  // for each log.
  const ref: FailureRef = near?.reported.ref ?? { log: page.report.uri, index: NO_FAILURE };
  return commandUri("flakelens.goToSource", [ref, location]);
}
