// A report for a job summary or a pull request. Text from a log stands only in code, where GitHub makes no link or
// mention of it.
import type { KnownIssue } from "../../issues/model";
import { KIND_NAMES, placeOf } from "../../text/phrases";
import { codeBlock, codeSpan, escapeMarkdown, inertLine, printable } from "../../text/plainText";
import { briefSections, type Line, messageLines } from "../brief";
import type { MaskedReport } from "../model";
import { issueStanding, STANDINGS } from "../standing";

export interface MarkdownExtras {
  /** Markdown for the line under the heading: how often, and in which log. */
  facts?: string[];
  /** A paragraph of Markdown before the message. */
  lead?: string;
}

export function markdownOf(report: MaskedReport, { facts = [], lead }: MarkdownExtras = {}): string {
  const { kind, title, location, guessed, standing, issues, reproduce } = report;
  const message = messageLines(report);
  const where = [
    location && `${guessed ? "probably " : ""}at ${codeSpan(placeOf(location))}`,
    report.package && `in ${codeSpan(report.package)}`,
  ];
  return [
    `### ${codeSpan(title)}`,
    [KIND_NAMES[kind], ...where, ...facts].filter(Boolean).join(" "),
    lead,
    message.length > 0 && block(message),
    ...briefSections(report.sections).map(({ name, label, lines }) =>
      name === "cause" || name === "guess"
        ? `**${label}** ${escapeMarkdown(lines[0]?.text ?? "")}`
        : `**${label}**\n\n${block(lines)}`,
    ),
    standing === "new" && `**${STANDINGS.new.verdict}.** ${STANDINGS.new.meaning}`,
    issues.map(issueBullet).join("\n"),
    reproduce && `**Reproduce**\n\n${codeBlock(printable(reproduce))}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function issueBullet(issue: KnownIssue): string {
  const name = codeSpan(`${issueStanding(issue)}: ${issue.title}`);
  const address = /^https?:\/\//.test(issue.url ?? "") && issue.url?.replace(/[^\w.:/?=&#%~+-]/gu, percentEncoded);
  // A bracket in a link's text can end it in some renderers, even inside a code span.
  return `- ${name}${address ? ` ([open](${address}))` : ""}\n  ${codeSpan(issue.reasons.join("; "))}`;
}

function percentEncoded(character: string): string {
  return Array.from(new TextEncoder().encode(character), (byte) => `%${byte.toString(16).padStart(2, "0")}`).join("");
}

function block(lines: Line[]): string {
  return codeBlock(lines.map(({ text }) => inertLine(text)).join("\n"));
}
