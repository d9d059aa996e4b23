// The job summary. Text from a log stands only in code spans and blocks, where GitHub makes no link or mention of it.
import type { KnownIssue } from "../../core/issues/model";
import { describeRate, describeSeen, describeStanding, drawStrip, issueStanding } from "../../core/report/history";
import { describeRow } from "../../core/report/ranking";
import { reproduceCommandOf } from "../../core/reproduce";
import { maskSecrets } from "../../core/secrets/mask";
import { count, grouped } from "../../core/text/count";
import { KIND_NAMES, placeOf, titleOf } from "../../core/text/phrases";
import { clip, codeBlock, escapeMarkdown } from "../../core/text/plainText";
import type { Row } from "../../core/triage/model";
import { detailsOf, type Line } from "./details";
import type { Report } from "./model";
import { closingLine, remarksOf, verdictLines } from "./outcome";
import { printable, withoutRunnerCommands } from "./screen";

/** GitHub drops a step's summary that is over 1 MiB, and other tools may write to it too. */
const MOST_BYTES = 700_000;
const MOST = { rows: 50, issues: 3, tests: 10, lineLength: 500 };
const STRIP_WIDTH = 20;

export function summaryMarkdown(report: Report): string {
  const { rows, runs } = report.ranking;
  const [verdict, ...objections] = verdictLines(report);
  const unread = report.logs.flatMap(({ error }) => error ?? []).slice(0, MOST.rows);
  const blocks = [
    `## Flakelens: ${closingLine(report)}`,
    verdict && `**${verdict.replace("--fail-on new", "`$&`")}**`,
    bullets(objections),
    bullets([...unread, ...remarksOf(report)]),
    report.failureCount > 0 && !report.issuesChecked && "Known issues were not checked.",
    runs.length > 1 && rows.length > 0 && rankingTable(report),
  ].filter((block) => typeof block === "string" && block !== "");
  let bytes = Buffer.byteLength(blocks.join(""));
  let shown = 0;
  for (const row of rows.slice(0, MOST.rows)) {
    const section = rowSection(row, report);
    bytes += Buffer.byteLength(section);
    if (bytes > MOST_BYTES) break;
    blocks.push(section);
    shown++;
  }
  if (shown < rows.length) blocks.push(`… and ${count(rows.length - shown, "more failure")}.`);
  return blocks.join("\n\n");
}

function rankingTable({ ranking, match, issuesChecked }: Report): string {
  const lines = ranking.rows.slice(0, MOST.rows).map((each) => {
    const { occurrences, title, verdict = "", strip, knownIssues } = describeRow(each, match);
    const standing = describeStanding(knownIssues, issuesChecked);
    const cells = [
      grouped(occurrences.length),
      code(title),
      verdict,
      `${code(drawStrip(strip, STRIP_WIDTH))} ${describeRate(strip)}`,
      code(describeSeen(strip, ranking.runs)),
      standing ? code(standing) : "",
    ];
    return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  });
  return [
    "| Count | Failure | Verdict | Failed in | Seen | Issue |",
    "| ---: | --- | --- | --- | --- | --- |",
    ...lines,
  ].join("\n");
}

function rowSection({ flakes, tests, occurrences }: Row, report: Report): string {
  const [{ example, exampleRun }] = flakes;
  const { message, sections } = detailsOf(example);
  const facts = [
    KIND_NAMES[example.kind],
    occurrences.length > 1 && count(occurrences.length, "time"),
    example.location && `at ${code(placeOf(example.location))}`,
    example.package && `in ${code(example.package)}`,
    `(${code(`${report.ranking.runs[exampleRun]?.name}:${example.logLine}`)})`,
  ];
  const otherTests = tests.filter((test) => test !== example.test);
  const issues = report.match(example).slice(0, MOST.issues);
  const isNew = report.issuesChecked && !issues.some(({ confidence }) => confidence === "same");
  const command = reproduceCommandOf(example);
  return [
    `### ${code(titleOf(example))}`,
    facts.filter(Boolean).join(" "),
    otherTests.length > 0 &&
      `Same cause in ${count(otherTests.length, "more test")}: ${otherTests.slice(0, MOST.tests).map(code).join(", ")}`,
    message.length > 0 && block(message),
    ...sections.map(({ label, lines }) =>
      label === "Cause" ? `**Cause** ${escapeMarkdown(lines[0]?.text ?? "")}` : `**${label}**\n\n${block(lines)}`,
    ),
    isNew && "**New:** no issue reports this failure.",
    issues.map(issueBullet).join("\n"),
    command && `**Reproduce**\n\n${codeBlock(printable(command))}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function issueBullet(issue: KnownIssue): string {
  const name = code(`${issueStanding(issue)}: ${issue.title}`);
  const address = /^https?:\/\//.test(issue.url ?? "") && issue.url?.replace(/[^\w.:/?=&#%~+-]/gu, percentEncoded);
  // A bracket in a link's text can end it in some renderers, even inside a code span.
  return `- ${name}${address ? ` ([open](${address}))` : ""}\n  ${code(issue.reasons.join("; "))}`;
}

function percentEncoded(character: string): string {
  return Buffer.from(character).toString("hex").replace(/../g, "%$&");
}

function bullets(lines: string[]): string {
  return lines.map((line) => `- ${code(line)}`).join("\n");
}

function block(lines: Line[]): string {
  return codeBlock(lines.map(({ text }) => publishable(text)).join("\n"));
}

function code(text: string): string {
  const shown = publishable(text);
  const longestRun = Math.max(0, ...(shown.match(/`+/g) ?? []).map((run) => run.length));
  const [ticks, pad] = ["`".repeat(longestRun + 1), longestRun > 0 ? " " : ""];
  return shown.trim() && `${ticks}${pad}${shown}${pad}${ticks}`;
}

/** One bounded line without secrets: a summary is read by more people than a log. */
export function publishable(text: string): string {
  return clip(withoutRunnerCommands(printable(maskSecrets(text.slice(0, MOST.lineLength * 4)))), MOST.lineLength);
}
