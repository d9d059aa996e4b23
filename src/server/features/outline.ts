import { type DocumentSymbol, SymbolKind } from "vscode-languageserver";
import { topUserFrame } from "../../core/failures/stacks/frames";
import type { Failure } from "../../core/model";
import { summaryOf } from "../../core/report/analysedFailure";
import { describeAccess, describeGroup, placeOf, titleOf } from "../../core/text/phrases";
import { oneLine, withoutIcons } from "../../core/text/plainText";
import { type Page, type Placement, rangeOf } from "./page";

const MOST_FAILURES = 2000;
const MOST_PARTS = 50;

export function outlineOf(page: Page): DocumentSymbol[] {
  return page.placements.slice(0, MOST_FAILURES).map((placement) => ({
    name: symbolName(titleOf(placement.reported.failure)),
    detail: oneLine(summaryOf(placement.reported), 120),
    kind: SymbolKind.Event,
    range: rangeOf(page, placement.start, 0, placement.end),
    selectionRange: rangeOf(page, placement.line),
    children: partSymbols(page, placement),
  }));
}

/** Go to Symbol draws icons, and VS Code drops the whole outline for one name that is empty. */
function symbolName(text: string): string {
  return withoutIcons(text) || "No message";
}

function partSymbols(page: Page, placement: Placement): DocumentSymbol[] {
  const parts = partsOf(placement.reported.failure);
  return (parts.length > 1 ? parts : []).slice(0, MOST_PARTS).flatMap(({ name, detail, logLine }) => {
    const line = placement.lineOf(logLine);
    if (line === undefined || line < placement.start || line > placement.end) return [];
    const range = rangeOf(page, line);
    return [{ name: symbolName(oneLine(name, 120)), detail, kind: SymbolKind.Field, range, selectionRange: range }];
  });
}

function partsOf(failure: Failure): { name: string; detail?: string; logLine: number }[] {
  const { messages, accesses = [], goroutines = [], taskResults = [] } = failure;
  return [
    ...messages
      .filter(({ role }) => role === "failure")
      .map(({ text, location, logLine }) => ({ name: text, detail: location && placeOf(location), logLine })),
    ...accesses.map((access) => ({
      name: describeAccess(access),
      detail: access.frame && placeOf(access.frame),
      logLine: access.logLine,
    })),
    ...goroutines.map((group) => {
      const frame = topUserFrame(group.stack);
      return { name: describeGroup(group), detail: frame && placeOf(frame), logLine: group.logLine };
    }),
    ...taskResults.map(({ host, item, logLine }) => ({ name: host, detail: item && oneLine(item, 80), logLine })),
  ];
}
