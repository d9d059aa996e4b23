// One failure, for a person at a terminal.
import { relative } from "node:path";
import { issueLabel, type KnownIssue } from "../../core/issues/model";
import type { Failure } from "../../core/model";
import { describeStanding } from "../../core/report/history";
import { reproduceCommandOf } from "../../core/reproduce";
import { KIND_NAMES, placeOf, titleOf } from "../../core/text/phrases";
import { detailsOf, type Line, type Section } from "./details";
import { printable, type Screen, screenOf, withoutRunnerCommands, wrap } from "./screen";

export interface FailureContext {
  log?: string;
  knownIssues?: KnownIssue[];
  /** Whether a tracker was asked, so that no match means a new failure. */
  issuesChecked?: boolean;
  /** False leaves out the command to reproduce. */
  reproduce?: boolean;
  /** More to say, after the failure's own details. */
  sections?: Section[];
}

const LABEL_WIDTH = 12;
const INDENT = "  ";
const MOST_ROWS = { message: 3, detail: 4 };
const MOST_ISSUES = 3;

export function describeFailure(failure: Failure, context: FailureContext = {}, screen: Screen = screenOf()): string {
  const { paint, width } = screen;
  const { message, sections } = detailsOf(failure);
  const all = [...sections, ...(context.sections ?? []), ...issueSections(context)];
  const command = context.reproduce === false ? undefined : reproduceCommandOf(failure);
  // These are never broken, so that they can be clicked and copied.
  const unbroken = [
    ...(context.log ? [labelled("Log", [printable(`${context.log}:${failure.logLine}`)], screen)] : []),
    ...(command ? [labelled("Reproduce", [paint.cyan(printable(command))], screen)] : []),
  ];
  const blocks = [
    heading(failure, context, screen),
    message.flatMap((line) => drawn(line, width - INDENT.length, MOST_ROWS.message, screen)).map((row) => INDENT + row),
    [...all.map((section) => drawnSection(section, screen)), ...unbroken].flat(),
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

function heading(
  failure: Failure,
  { knownIssues = [], issuesChecked = false }: FailureContext,
  screen: Screen,
): string[] {
  const { paint } = screen;
  const standing = drawnStanding(knownIssues, issuesChecked, screen);
  const tag = standing && `  ${standing}`;
  const { kind, test, location, package: name } = failure;
  const title = `${paint.red("✗")} ${paint.bold(printable(titleOf(failure)))}`;
  const place = location && `at ${paint.cyan(printable(placeOf(location)))}`;
  // Without a test, the title has said what and where.
  if (!test) return [place && kind !== "log-error" ? `${title} ${place}${tag}` : title + tag];
  const facts = [KIND_NAMES[kind], place, name && paint.dim(`in ${printable(name)}`)];
  return [title + tag, INDENT + facts.filter(Boolean).join(" ")];
}

function issueSections({ knownIssues = [], issuesChecked }: FailureContext): Section[] {
  const same = knownIssues.filter(({ confidence }) => confidence === "same");
  const related = knownIssues.filter(({ confidence }) => confidence === "related");
  const isNew = issuesChecked && same.length === 0;
  const sections: Section[] = [
    { label: "Issue", lines: isNew ? [{ text: "New: no issue reports this failure." }] : [] },
    { label: "Known", lines: same.slice(0, MOST_ISSUES).flatMap(issueLines) },
    { label: "Related", lines: related.slice(0, same.length > 0 ? 1 : MOST_ISSUES).flatMap(issueLines) },
  ];
  return sections.filter(({ lines }) => lines.length > 0);
}

function issueLines(issue: KnownIssue): Line[] {
  const { title, state, closedAt, reasons, url, local, confidence } = issue;
  const closed = state === "closed" ? ` (closed${closedAt ? ` ${closedAt.slice(0, 10)}` : ""})` : "";
  const address = url ?? (local && `${shortPath(local.path)}:${local.line}`);
  return [
    { text: `${issueLabel(issue)}${closed}: ${title}`, tone: confidence === "same" ? "strong" : undefined },
    { text: `  ${reasons.join("; ")}`, tone: "faint" },
    ...(address ? [{ text: `  ${address}`, tone: "faint", whole: true } as const] : []),
  ];
}

function shortPath(path: string): string {
  const fromHere = relative(".", path);
  return fromHere.startsWith("..") ? path : fromHere;
}

function drawnSection({ label, lines }: Section, screen: Screen): string[] {
  const room = screen.width - INDENT.length - LABEL_WIDTH;
  const most = label === "Cause" ? undefined : MOST_ROWS.detail;
  const rows = lines.flatMap((line) => drawn(line, room, most, screen));
  return labelled(label, rows, screen);
}

function labelled(label: string, rows: string[], { paint }: Screen): string[] {
  return rows.map(
    (row, at) => INDENT + (at === 0 ? paint.dim(label.padEnd(LABEL_WIDTH)) : " ".repeat(LABEL_WIDTH)) + row,
  );
}

function drawn({ text, tone, whole }: Line, room: number, most: number | undefined, { paint }: Screen): string[] {
  const rows = whole ? [printable(text)] : wrap(text, room, most);
  return tone ? rows.map((row) => (tone === "strong" ? paint.yellow(row) : paint.dim(row))) : rows;
}
