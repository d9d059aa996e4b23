// The job summary: the ranking, and each flake's report.
import { describeRate, describeSeen, drawStrip } from "../../core/report/history";
import { maskedReportOf } from "../../core/report/masked";
import { markdownOf } from "../../core/report/outputs/markdown";
import { describeRow } from "../../core/report/ranking";
import { describeStanding } from "../../core/report/standing";
import { count, grouped } from "../../core/text/count";
import { codeSpan } from "../../core/text/plainText";
import type { Row } from "../../core/triage/model";
import type { MaskedRun } from "./maskedRun";
import { closingLine, remarksOf, verdictLines } from "./outcome";

/** GitHub drops a step's summary that is over 1 MiB, and other tools may write to it too. */
const MOST_BYTES = 700_000;
const MOST = { rows: 50, tests: 10 };
const STRIP_WIDTH = 20;

export function summaryMarkdown(report: MaskedRun): string {
  const { rows, runs } = report.ranking;
  const [verdict, ...objections] = verdictLines(report);
  const unread = report.logs.flatMap(({ error }) => error ?? []).slice(0, MOST.rows);
  const blocks = [
    `## Flakelens: ${closingLine(report)}`,
    verdict && `**${verdict.replace("--fail-on new", "`$&`")}**`,
    bullets(objections),
    bullets([...unread, ...remarksOf(report), ...report.issueNotes]),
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

function rankingTable({ ranking, findingOf, issuesChecked }: MaskedRun): string {
  const lines = ranking.rows.slice(0, MOST.rows).map((each) => {
    const { occurrences, title, verdict = "", strip, knownIssues } = describeRow(each, findingOf);
    const standing = describeStanding(knownIssues, issuesChecked);
    const cells = [
      grouped(occurrences.length),
      codeSpan(title),
      verdict,
      `${codeSpan(drawStrip(strip, STRIP_WIDTH))} ${describeRate(strip)}`,
      codeSpan(describeSeen(strip, ranking.runs)),
      standing ? codeSpan(standing) : "",
    ];
    return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  });
  return [
    "| Count | Failure | Verdict | Failed in | Seen | Issue |",
    "| ---: | --- | --- | --- | --- | --- |",
    ...lines,
  ].join("\n");
}

function rowSection({ flakes, tests, occurrences }: Row, report: MaskedRun): string {
  const [{ example, exampleRun }] = flakes;
  const times = occurrences.length > 1 ? `${count(occurrences.length, "time")}, as in ` : "";
  const otherTests = tests.filter((test) => test !== example.test);
  const listed = otherTests.slice(0, MOST.tests).map(codeSpan).join(", ");
  return markdownOf(maskedReportOf(report.findingOf(example), report.issuesChecked), {
    facts: [`(${times}${codeSpan(`${report.ranking.runs[exampleRun]?.name}:${example.logLine}`)})`],
    lead: listed && `Same cause in ${count(otherTests.length, "more test")}: ${listed}`,
  });
}

function bullets(lines: string[]): string {
  return lines.map((line) => `- ${codeSpan(line)}`).join("\n");
}
