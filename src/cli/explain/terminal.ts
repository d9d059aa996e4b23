// One failure's report, for a person at a terminal.
import { relative } from "node:path";
import { diffsOf } from "../../core/diff/diffsOf";
import { issueLabel, type KnownIssue } from "../../core/issues/model";
import type { Failure } from "../../core/model";
import { findingOf } from "../../core/report/analysedFailure";
import { briefSections, type Line, messageLines } from "../../core/report/brief";
import type { FailureReport, Row, Section } from "../../core/report/model";
import { reportOf } from "../../core/report/report";
import { describeStanding, STANDINGS } from "../../core/report/standing";
import { KIND_NAMES, placeOf } from "../../core/text/phrases";
import { printable, withoutRunnerCommands } from "../../core/text/plainText";
import { type Screen, screenOf } from "./screen";
import { wrap } from "./wrap";

export interface FailureContext {
  log?: string;
  /** False leaves out the command to reproduce. */
  reproduce?: boolean;
  /** More to say, after the failure's own details. */
  sections?: Section[];
}

const LABEL_WIDTH = 12;
const INDENT = "  ";
const MOST_ROWS = { message: 3, detail: 4 };

/** For a failure of a local run, which no tracker was asked about. */
export function describeFailure(failure: Failure, context: FailureContext = {}, screen: Screen = screenOf()): string {
  return drawReport(reportOf(findingOf(failure, diffsOf(failure))), context, screen);
}

export function drawReport(report: FailureReport, context: FailureContext, screen: Screen): string {
  const { paint, width } = screen;
  const sections = briefSections([...report.sections, ...(context.sections ?? []), ...issueSections(report)]);
  const command = context.reproduce === false ? undefined : report.reproduce;
  // These are never broken, so that they can be clicked and copied.
  const unbroken = [
    ...(context.log ? labelled("Log", [printable(`${context.log}:${report.logLine}`)], screen) : []),
    ...(command ? labelled("Reproduce", [paint.cyan(printable(command))], screen) : []),
  ];
  const room = width - INDENT.length - LABEL_WIDTH;
  const details = sections.flatMap(({ name, label, lines }) => {
    const rows = lines.flatMap((line) => drawn(line, room, name === "cause" ? undefined : MOST_ROWS.detail, screen));
    return labelled(label, rows, screen);
  });
  const blocks = [
    heading(report, screen),
    messageLines(report)
      .flatMap((line) => drawn(line, width - INDENT.length, MOST_ROWS.message, screen))
      .map((row) => INDENT + row),
    [...details, ...unbroken],
  ];
  const filled = blocks.filter((rows) => rows.length > 0);
  return withoutRunnerCommands(filled.map((rows) => rows.join("\n")).join("\n\n"));
}

/** `known #417` or `new`, coloured by whether it needs a look. */
export function drawnStanding(knownIssues: KnownIssue[], issuesChecked: boolean, { paint }: Screen): string {
  const standing = printable(describeStanding(knownIssues, issuesChecked) ?? "");
  const [best] = knownIssues;
  return standing && (best?.confidence === "same" && best.state === "open" ? paint.green : paint.magenta)(standing);
}

function heading(report: FailureReport, screen: Screen): string[] {
  const { paint } = screen;
  const { kind, test, location, guessed, package: name } = report;
  const standing = drawnStanding(report.issues, report.standing !== "unchecked", screen);
  const tag = standing && `  ${standing}`;
  const title = `${paint.red("✗")} ${paint.bold(printable(report.title))}`;
  const place = location && `${guessed ? "probably " : ""}at ${paint.cyan(printable(placeOf(location)))}`;
  // Without a test, the title has said what and where.
  if (!test) return [place && kind !== "log-error" ? `${title} ${place}${tag}` : title + tag];
  const facts = [KIND_NAMES[kind], place, name && paint.dim(`in ${printable(name)}`)];
  return [title + tag, INDENT + facts.filter(Boolean).join(" ")];
}

function issueSections({ issues, standing }: FailureReport): Section[] {
  const rows = (wanted: KnownIssue["confidence"]): Row[] =>
    issues.filter(({ confidence }) => confidence === wanted).map(issueRow);
  return [
    { label: "Issue", rows: standing === "new" ? [{ text: `New. ${STANDINGS.new.meaning}` }] : [] },
    { label: "Known", rows: rows("same") },
    { label: "Related", rows: rows("related") },
  ];
}

function issueRow(issue: KnownIssue): Row {
  const { title, state, closedAt, reasons, url, local, confidence } = issue;
  const closed = state === "closed" ? ` (closed${closedAt ? ` ${closedAt.slice(0, 10)}` : ""})` : "";
  const address = url ?? (local && `${shortPath(local.path)}:${local.line}`);
  return {
    text: `${issueLabel(issue)}${closed}: ${title}`,
    tone: confidence === "same" ? "strong" : undefined,
    children: [
      { text: reasons.join("; "), tone: "faint" },
      ...(address ? [{ text: address, tone: "faint", unbroken: true } as const] : []),
    ],
  };
}

function shortPath(path: string): string {
  const fromHere = relative(".", path);
  return fromHere.startsWith("..") ? path : fromHere;
}

function labelled(label: string, rows: string[], { paint }: Screen): string[] {
  return rows.map(
    (row, at) => INDENT + (at === 0 ? paint.dim(label.padEnd(LABEL_WIDTH)) : " ".repeat(LABEL_WIDTH)) + row,
  );
}

function drawn({ text, tone, unbroken }: Line, room: number, most: number | undefined, { paint }: Screen): string[] {
  const rows = unbroken ? [printable(text)] : wrap(text, room, most);
  return tone ? rows.map((row) => (tone === "strong" ? paint.yellow(row) : paint.dim(row))) : rows;
}
