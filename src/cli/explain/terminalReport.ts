// A whole report for a person at a terminal. What matters most comes last, where the eye is.
import { type DescribedRow, describeRow } from "../../core/triage/describe";
import type { Row } from "../../core/triage/model";
import { describeRate, describeSeen, describeStanding, drawStrip } from "../../core/triage/wording";
import { count, grouped } from "../../core/view/wording";
import type { Section } from "./details";
import type { Report } from "./model";
import { closingLine, remarksOf, verdictLines } from "./outcome";
import { printable, type Screen, wrap } from "./screen";
import { describeFailure } from "./terminal";

/** Several logs with more flakes than this get the ranking alone. */
const MOST_DETAILED = 5;
const MOST_RANKED = 30;
const MOST_NAMED = 5;
const STRIP_WIDTH = 40;
const MARGIN = " ".repeat(8);

export function describeReport(report: Report, all: boolean, screen: Screen): string {
  const { rows, runs } = report.ranking;
  const ranked = runs.length > 1 && rows.length > 0;
  const detailed = !ranked ? inLogOrder(rows) : all || rows.length <= MOST_DETAILED ? rows : [];
  const details = all
    ? detailed.flatMap(({ flakes }) => flakes.map((flake): Row => ({ ...flake, flakes: [flake] })))
    : detailed;
  const blocks = [
    ...details.map((row) => detailsOf(row, report, screen)),
    ...(ranked ? rankingBlocks(report, all, screen) : []),
    ...(rows.length > detailed.length ? [screen.paint.dim("Add --all for every flake in full.")] : []),
    closing(report, screen),
  ];
  return blocks.join("\n\n");
}

function inLogOrder(rows: Row[]): Row[] {
  return rows.toSorted((a, b) => (a.occurrences[0]?.logLine ?? 0) - (b.occurrences[0]?.logLine ?? 0));
}

function detailsOf(row: Row, report: Report, screen: Screen): string {
  const { runs } = report.ranking;
  const [{ example, exampleRun }] = row.flakes;
  const otherTests = row.tests.filter((test) => test !== example.test);
  const times = row.occurrences.length > 1 && count(row.occurrences.length, "time");
  const seen = runs.length > 1 ? [] : [times, row.verdict === "flaky" && "also passed in this log, so it is flaky"];
  const texts = { "Same cause": listed(otherTests), Seen: seen.filter(Boolean).join("; ") };
  const sections = Object.entries(texts).flatMap(([label, text]): Section[] =>
    text ? [{ label, lines: [{ text }] }] : [],
  );
  const log = runs[exampleRun]?.name;
  const context = { log: log === "-" ? "stdin" : log, knownIssues: report.match(example), sections };
  return describeFailure(example, { ...context, issuesChecked: report.issuesChecked }, screen);
}

function rankingBlocks(report: Report, all: boolean, screen: Screen): string[] {
  const { rows, runs } = report.ranking;
  const { paint } = screen;
  const shown = all ? rows : rows.slice(0, MOST_RANKED);
  const legend = `${paint.red("█")} failed  ${paint.green("▁")} passed  · no result  ${paint.dim("(oldest log first)")}`;
  return [
    `${paint.bold(`Most frequent first, across ${count(runs.length, "log")}`)}   ${legend}`,
    ...shown.map((row) => rankedRow(describeRow(row, report.match), report, screen)),
    ...(rows.length > shown.length ? [paint.dim(`… ${count(rows.length - shown.length, "more flake")}`)] : []),
  ];
}

function rankedRow(row: DescribedRow, { ranking, issuesChecked }: Report, { paint, width }: Screen): string {
  const { occurrences, verdict, strip, place, knownIssues } = row;
  const room = width - MARGIN.length;
  const tags = [
    verdict && (verdict === "flaky" ? paint.yellow(verdict) : paint.red(verdict)),
    printable(describeStanding(knownIssues, issuesChecked) ?? ""),
  ];
  const bars = drawStrip(strip, Math.min(STRIP_WIDTH, room >> 1)).replace(/▁+|·+|[^▁·]+/g, (run) =>
    run.startsWith("▁") ? paint.green(run) : run.startsWith("·") ? paint.dim(run) : paint.red(run),
  );
  const last = occurrences.at(-1);
  const below = [
    ...wrap(place ? `${place}: ${row.summary}` : row.summary, room, 2),
    ...(row.tests.length > 1 ? wrap(`in ${listed(row.tests)}`, room, 2) : []),
    `${bars}  failed in ${describeRate(strip)}`,
    ...wrap(describeSeen(strip, ranking.runs), room, 2).map((line) => paint.dim(line)),
    ...(last ? [paint.dim(printable(`${ranking.runs[last.run]?.name}:${last.logLine}`))] : []),
  ];
  const head = [paint.bold(`${grouped(occurrences.length)}×`.padStart(6)), paint.bold(printable(row.title)), ...tags];
  return [head.filter(Boolean).join("  "), ...below.map((line) => MARGIN + line)].join("\n");
}

function closing(report: Report, { paint, width }: Screen): string {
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

function aboutIssues({ failureCount, issuesChecked, issueNotes }: Report): string[] {
  if (issueNotes.length > 0 || issuesChecked || failureCount === 0) return issueNotes;
  return ["Known issues were not checked: pass --issues PATH, or run flakelens sync."];
}

function listed(names: string[]): string {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${grouped(more)} more` : "");
}
