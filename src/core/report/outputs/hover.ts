// A report as Markdown for a hover or a tooltip, with links that run the editor's commands.
import type { KnownIssue } from "../../issues/model";
import { KIND_NAMES, placeOf } from "../../text/phrases";
import { clip, codeBlock, commandLink, escapeMarkdown, oneLine } from "../../text/plainText";
import { briefSections, type Line, messageLines } from "../brief";
import type { FailureReport } from "../model";
import { nameOfIssue, STANDINGS, standingOf } from "../standing";

/** The first argument of the commands that the links run. */
interface Ref {
  log: string;
}

const LONGEST_LINE = 400;

/** `issuesNote` says which issues were read. */
export function hoverOf(report: FailureReport, ref: Ref, issuesNote = ""): string {
  const { standing, issues } = report;
  const message = messageLines(report);
  return [
    headingOf(report),
    message.length > 1 ? block(message) : message.map(({ text }) => escaped(text)).join(""),
    ...briefSections(report.sections).map(({ name, label, lines }) => {
      if (name === "changes") return `**${label}** · ${commandLink("Show diff", "showDiff", ref)}\n\n${block(lines)}`;
      const [only] = lines;
      if (only && lines.length === 1) return `**${label}:** ${linked(only, ref)}`;
      return `**${label}**\n\n${lines.map((line) => `${line.text.startsWith("  ") ? "  " : ""}- ${linked(line, ref)}`).join("\n")}`;
    }),
    standing !== "known" && `**${STANDINGS[standing].verdict}.** ${STANDINGS[standing].meaning} ${escaped(issuesNote)}`,
    ...issues.map((issue) => issueOf(issue, ref)),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function headingOf({ kind, test, package: importPath }: FailureReport): string {
  const title = `**${KIND_NAMES[kind]}${test ? `: ${escaped(test)}` : ""}**`;
  return importPath ? `${title} in ${escaped(importPath)}` : title;
}

function linked({ text, place, logLine }: Line, ref: Ref): string {
  const line = oneLine(text, LONGEST_LINE);
  const name = place ? placeOf(place) : "";
  const at = place ? line.indexOf(name) : -1;
  const toLog = logLine === undefined ? "" : ` ${commandLink("↗", "revealInLog", { log: ref.log, logLine })}`;
  if (!place || at < 0) return escapeMarkdown(line) + toLog;
  const link = commandLink(name, "goToSource", ref, { file: place.file, line: place.line });
  return escapeMarkdown(line.slice(0, at)) + link + escapeMarkdown(line.slice(at + name.length)) + toLog;
}

function issueOf(issue: KnownIssue, ref: Ref): string {
  const link = commandLink(nameOfIssue(issue, 100), "openIssue", ref, issue.id);
  return `**${standingOf(issue)}:** ${link}\n\n${issue.reasons.map((reason) => `- ${escaped(reason)}`).join("\n")}`;
}

const block = (lines: Line[]): string => codeBlock(lines.map(({ text }) => clip(text, LONGEST_LINE)).join("\n"));
const escaped = (text: string): string => escapeMarkdown(oneLine(text, LONGEST_LINE));
