import { type Hover, MarkupKind, type Position, type Range } from "vscode-languageserver";
import { hoverOf } from "../../core/report/outputs/hover";
import { reportOf } from "../../core/report/report";
import { linksOf, linksOnLine } from "./links";
import { logLineAt, type Page, type Placement } from "./page";

const MOST_EXPLAINED = 3;

export function hoverAt(page: Page, position: Position): Hover | null {
  const { line, character } = position;
  const explained = page.placements.filter((placement) => speaksOn(page, placement, line)).slice(0, MOST_EXPLAINED);
  if (explained.length > 0) {
    const { issuesChecked, issuesNote } = page.report;
    const texts = explained.map(({ reported }) => hoverOf(reportOf(reported, issuesChecked), reported.ref, issuesNote));
    return markdown(texts.join("\n\n---\n\n"));
  }
  const link = linksOnLine(page, line).find(
    ({ range }) => range.start.character <= character && character <= range.end.character,
  );
  // A document has a limited number of links, so a hover offers the link on the lines that got none.
  if (!link || linksOf(page).some(({ range }) => range.start.line === line)) return null;
  return markdown(`[${link.tooltip}](${link.target})`, link.range);
}

/** Whether a line names the failure or says why: a hover on all of a long dump would be in the way. */
function speaksOn(page: Page, placement: Placement, line: number): boolean {
  if (line < placement.start || line > placement.end) return false;
  if (line === placement.line || (page.view && line === placement.start)) return true;
  const { test, messages, accesses = [], taskResults = [] } = placement.reported.failure;
  if (test && page.lines[line]?.includes(`--- FAIL: ${test} `)) return true;
  const logLine = logLineAt(page, line) ?? 0;
  return (
    messages.some((said) => said.role === "failure" && said.logLine <= logLine && logLine <= said.endLogLine) ||
    [...accesses, ...taskResults].some((part) => part.logLine === logLine)
  );
}

const markdown = (value: string, range?: Range): Hover => ({ contents: { kind: MarkupKind.Markdown, value }, range });
