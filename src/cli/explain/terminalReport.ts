// A whole report for a person at a terminal. What matters most comes last, where the eye is.

import { describeRate, describeSeen, drawStrip } from "../../core/report/history";
import type { Section } from "../../core/report/model";
import { type DescribedRow, describeRow } from "../../core/report/ranking";
import { reportOf } from "../../core/report/report";
import { count, grouped } from "../../core/text/count";
import { printable } from "../../core/text/plainText";
import type { Row, Tally } from "../../core/triage/model";
import type { Explained } from "./model";
import { closingLine, remarksOf, verdictLines } from "./outcome";
import type { Screen } from "./screen";
import { drawnStanding, drawReport } from "./terminal";
import { wrap } from "./wrap";

/** With more flakes than this, several logs get the ranking alone, and one log gets the rest in brief. */
const MOST_DETAILED = 5;
const MOST_RANKED = 30;
const MOST_NAMED = 5;
const STRIP_WIDTH = 40;
const MARGIN = " ".repeat(8);

export function describeReport(report: Explained, all: boolean, screen: Screen): string {
  const { rows, runs } = report.ranking;
  const isOneRun = runs.length <= 1;
  const ordered = isOneRun ? inLogOrder(rows) : rows;
  const fits = all || rows.length <= MOST_DETAILED;
  const detailed = fits ? ordered : isOneRun ? ordered.slice(0, MOST_DETAILED) : [];
  const details = all
    ? detailed.flatMap(({ flakes }) => flakes.map((flake): Row => ({ ...flake, flakes: [flake] })))
    : detailed;
  // Where each failure has just one result, a ranking would add nothing to the details.
  const isRanked = !isOneRun && (!fits || rows.some((row) => resultsOf(row) > 1));
  const blocks = [
    ...details.map((row) => detailsOf(row, report, screen)),
    ...(isRanked ? rankingBlocks(report, all, screen) : []),
    ...(isOneRun && !fits ? [inBrief(ordered.slice(MOST_DETAILED), report, screen)] : []),
    ...(fits ? [] : [screen.paint.dim("Add --all for every failure in full.")]),
    closing(report, screen),
  ];
  return blocks.join("\n\n");
}

function resultsOf({ strip }: Tally): number {
  return strip.replaceAll("-", "").length;
}

function inLogOrder(rows: Row[]): Row[] {
  return rows.toSorted((a, b) => (a.occurrences[0]?.logLine ?? 0) - (b.occurrences[0]?.logLine ?? 0));
}

function detailsOf(row: Row, report: Explained, screen: Screen): string {
  const { runs } = report.ranking;
  const [{ example, exampleRun }] = row.flakes;
  const otherTests = row.tests.filter((test) => test !== example.test);
  const times = row.occurrences.length > 1 && count(row.occurrences.length, "time");
  const seen = runs.length > 1 ? [] : [times, row.verdict === "flaky" && "also passed in this log, so it is flaky"];
  const texts = { "Same cause": listed(otherTests), Seen: seen.filter(Boolean).join("; ") };
  const sections = Object.entries(texts).flatMap(([label, text]): Section[] =>
    text ? [{ label, rows: [{ text }] }] : [],
  );
  const log = runs[exampleRun]?.name;
  const context = { log: log === "-" ? "stdin" : log, sections };
  return drawReport(reportOf(report.findingOf(example), report.issuesChecked), context, screen);
}

function inBrief(rows: Row[], { findingOf, issuesChecked }: Explained, screen: Screen): string {
  const { paint, width } = screen;
  const lines = rows.slice(0, MOST_RANKED).flatMap((each) => {
    const row = describeRow(each, findingOf);
    const head = [
      `${paint.red("✗")} ${paint.bold(printable(row.title))}`,
      drawnStanding(row.knownIssues, issuesChecked, screen),
    ];
    return [head.filter(Boolean).join("  "), `  ${wrap(gistOf(row), width - 2, 1).join("")}`];
  });
  const more = rows.length - MOST_RANKED;
  return [...lines, ...(more > 0 ? [paint.dim(`… ${count(more, "more failure")}`)] : [])].join("\n");
}

function gistOf({ place, summary, title }: DescribedRow): string {
  return place && !title.endsWith(place) ? `${place}: ${summary}` : summary;
}

function rankingBlocks(report: Explained, all: boolean, screen: Screen): string[] {
  const { rows, runs } = report.ranking;
  const { paint } = screen;
  const shown = all ? rows : rows.slice(0, MOST_RANKED);
  const legend = `${paint.red("█")} failed  ${paint.green("▁")} passed  · no result  ${paint.dim("(oldest log first)")}`;
  return [
    `${paint.bold(`Most frequent first, across ${count(runs.length, "log")}`)}   ${legend}`,
    ...shown.map((row) => rankedRow(describeRow(row, report.findingOf), report, screen)),
    ...(rows.length > shown.length ? [paint.dim(`… ${count(rows.length - shown.length, "more flake")}`)] : []),
  ];
}

function rankedRow(row: DescribedRow, { ranking, issuesChecked }: Explained, screen: Screen): string {
  const { paint, width } = screen;
  const { occurrences, strip, knownIssues } = row;
  const room = width - MARGIN.length;
  const tags = [drawnVerdict(row, screen), drawnStanding(knownIssues, issuesChecked, screen)];
  const bars = drawStrip(strip, Math.min(STRIP_WIDTH, room >> 1)).replace(/▁+|·+|[^▁·]+/g, (run) =>
    run.startsWith("▁") ? paint.green(run) : run.startsWith("·") ? paint.dim(run) : paint.red(run),
  );
  const last = occurrences.at(-1);
  const lastRun = last && ranking.runs[last.run];
  // The line below names the log, which is all there is to say of one occurrence without a time.
  const seen = occurrences.length > 1 || lastRun?.time ? `, ${describeSeen(strip, ranking.runs)}` : "";
  const history = wrap(`failed in ${describeRate(strip)}${seen}`, room, 2);
  const below = [
    ...wrap(gistOf(row), room, 2),
    ...(row.tests.length > 1 ? wrap(`in ${listed(row.tests)}`, room, 2) : []),
    ...history.map((line) => paint.dim(line)),
    `${bars}  ${paint.dim(printable(`${lastRun?.name}:${last?.logLine}`))}`,
  ];
  const head = [paint.bold(`${grouped(occurrences.length)}×`.padStart(6)), paint.bold(printable(row.title)), ...tags];
  return [head.filter(Boolean).join("  "), ...below.map((line) => MARGIN + line)].join("\n");
}

function drawnVerdict(row: DescribedRow, { paint }: Screen): string {
  if (row.verdict === "broken") return resultsOf(row) > 1 ? paint.red("broken") : paint.dim("no pass seen");
  return row.verdict ? paint.yellow(row.verdict) : "";
}

function closing(report: Explained, { paint, width }: Screen): string {
  const wrapped = (text: string): string[] => wrap(text, width, 6);
  const { failureCount, ranking, unexplained, logs } = report;
  const sawAll = ranking.runs.length > 0 && logs.every(({ complete, notes }) => complete && notes.length === 0);
  const isGreen = sawAll && failureCount === 0 && unexplained.length === 0;
  const [verdict, ...objections] = verdictLines(report);
  const tint = objections.length > 0 ? paint.red : paint.green;
  return [
    ...remarksOf(report).flatMap((remark) => wrapped(`! ${remark}`).map((line) => paint.yellow(line))),
    isGreen ? `${paint.green("✓")} ${closingLine(report)}` : paint.bold(closingLine(report)),
    ...aboutIssues(report).flatMap((note) => wrapped(note).map((line) => paint.dim(line))),
    ...(verdict ? [tint(verdict)] : []),
    ...objections.flatMap((objection) => wrapped(`  ${objection}`)),
  ].join("\n");
}

function aboutIssues({ failureCount, issuesChecked, issueNotes }: Explained): string[] {
  if (issueNotes.length > 0 || issuesChecked || failureCount === 0) return issueNotes;
  return ["Known issues were not checked: pass --issues PATH, or run flakelens sync."];
}

function listed(names: string[]): string {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${grouped(more)} more` : "");
}
