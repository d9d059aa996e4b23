// A failure explained in Markdown, for a hover or a tooltip. Nothing from a log or an issue goes in unescaped.
import { describeChange } from "../diff/describe";
import { topUserFrame } from "../failures/stacks/frames";
import type { KnownIssue } from "../issues/model";
import type { Failure, GoroutineGroup, LoggedEvent, RaceAccess, SourceLocation, TaskResult } from "../model";
import { count } from "../text/count";
import {
  describeAccess,
  describeCause,
  describeGroup,
  firstLineOf,
  KIND_NAMES,
  placeOf,
  shortFunction,
} from "../text/phrases";
import { clip, codeBlock, commandLink, escapeMarkdown, oneLine } from "../text/plainText";
import type { Finding } from "./finding";
import { nameOfIssue, standingOf, verdictWithout } from "./standing";

export interface Explained extends Finding {
  /** The first argument of the commands that the links run. */
  ref: { log: string };
}

const MOST_LISTED = 5;
const MESSAGE_LINES = 10;

export function explain(finding: Explained, issuesChecked: boolean): string {
  const { failure } = finding;
  return [
    headingOf(failure),
    messageOf(finding),
    changesOf(finding),
    ...(failure.taskResults ?? []).slice(0, 2).map(taskOf),
    listOf(failure.accesses ?? [], (access) => accessOf(finding, access)),
    listOf(failure.goroutines ?? [], (group) => groupOf(finding, group)),
    failure.cause && `**${escapeMarkdown(describeCause(failure.cause))}.** ${escapeMarkdown(failure.cause.advice)}`,
    ...issuesOf(finding, issuesChecked),
    beforeOf(finding),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function headingOf({ kind, test, package: importPath }: Failure): string {
  const title = `**${KIND_NAMES[kind]}${test ? `: ${escapeMarkdown(oneLine(test, 200))}` : ""}**`;
  return importPath ? `${title} in ${escapeMarkdown(oneLine(importPath, 200))}` : title;
}

function messageOf({ failure, changeCount }: Finding): string | undefined {
  if (failure.accesses?.length || failure.taskResults?.length || failure.message.trim() === "") return undefined;
  // The changes stand for the dumps that follow a message's first line.
  const lines = (changeCount > 0 ? firstLineOf(failure.message) : failure.message).split("\n", MESSAGE_LINES + 1);
  if (lines.length === 1) return escapeMarkdown(oneLine(lines.join(""), 400));
  return codeBlock(lines.map((line, index) => (index < MESSAGE_LINES ? clip(line, 200) : "…")).join("\n"));
}

function changesOf({ ref, failure, hasDiff, changes, changeCount }: Explained): string | undefined {
  if (!hasDiff) return undefined;
  const show = commandLink("Show diff", "showDiff", ref);
  if (changeCount === 0) return `The printed values do not differ, but for addresses. ${show}`;
  const shown = changes.slice(0, MOST_LISTED).map(describeChange);
  if (changeCount > shown.length) shown.push(`and ${changeCount - shown.length} more`);
  const across = failure.dumps?.length ? " to the object across this error" : "";
  return `**${count(changeCount, "change")}**${across} · ${show}\n\n${codeBlock(shown.join("\n"))}`;
}

function taskOf({ host, item, unreachable, command, stderr, message }: TaskResult): string {
  const fields = Object.entries({ Item: item, Command: command, Stderr: stderr, Message: message });
  return [
    `- Host: ${escapeMarkdown(oneLine(host, 200))}${unreachable ? " (unreachable)" : ""}`,
    ...fields.flatMap(([label, text]) => (text ? [`- ${label}: ${escapeMarkdown(oneLine(text, 400))}`] : [])),
  ].join("\n");
}

function accessOf(finding: Explained, access: RaceAccess): string {
  const { frame, origin } = access;
  const where = frame ? ` in ${escapeMarkdown(shortFunction(frame.func))} at ${sourceLink(finding, frame)}` : "";
  return `${escapeMarkdown(describeAccess(access))}${where}${origin ? `, started at ${sourceLink(finding, origin)}` : ""}`;
}

function groupOf(finding: Explained, group: GoroutineGroup): string {
  const frame = topUserFrame(group.stack) ?? group.stack[0];
  const where = frame ? ` in ${escapeMarkdown(shortFunction(frame.func))} at ${sourceLink(finding, frame)}` : "";
  return `${logLink(finding, describeGroup(group), group.logLine)}${where}`;
}

function issuesOf({ ref, knownIssues }: Explained, issuesChecked: boolean): string[] {
  const describe = (issue: KnownIssue): string => {
    const reasons = listOf(issue.reasons, (reason) => escapeMarkdown(oneLine(reason, 200)));
    return `**${standingOf(issue)}:** ${commandLink(nameOfIssue(issue, 100), "openIssue", ref, issue.id)}\n\n${reasons}`;
  };
  const verdict = verdictWithout(knownIssues, issuesChecked);
  const meaning = issuesChecked
    ? "None of the issues that were read reports it."
    : "Not all issues were read, so it may be known.";
  return [...(verdict ? [`**${verdict}.** ${meaning}`] : []), ...knownIssues.slice(0, 2).map(describe)];
}

function beforeOf(finding: Explained): string | undefined {
  const { before } = finding.failure;
  if (before.length === 0) return undefined;
  const describe = ({ level, text, count: times, logLine }: LoggedEvent): string =>
    `${logLink(finding, times > 1 ? `${level} ×${times}` : level, logLine)} ${escapeMarkdown(oneLine(text, 200))}`;
  // Those with a cause say most, and after them the latest.
  const latest = before.toReversed();
  const ranked = [...latest.filter(({ cause }) => cause), ...latest.filter(({ cause }) => !cause)];
  return `**Logged before**\n\n${listOf(ranked, describe)}`;
}

function listOf<Item>(items: Item[], describe: (item: Item) => string): string {
  const rest = items.length > MOST_LISTED ? [`and ${items.length - MOST_LISTED} more`] : [];
  return [...items.slice(0, MOST_LISTED).map(describe), ...rest].map((line) => `- ${line}`).join("\n");
}

function sourceLink({ ref }: Explained, { file, line }: SourceLocation): string {
  return commandLink(placeOf({ file, line }), "goToSource", ref, { file, line });
}

function logLink({ ref }: Explained, text: string, logLine: number): string {
  return commandLink(text, "revealInLog", { log: ref.log, logLine });
}
