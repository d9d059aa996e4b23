// The words on a marked line, and in its hover.
import { describeChange } from "../../core/diff/describe";
import { headlineOf } from "../../core/failures/messages/headline";
import type { Mark } from "../../core/gocode/marks";
import type { RaceAccess, SourceLocation } from "../../core/model";
import { loopArgumentsOf } from "../../core/reproduce";
import { count } from "../../core/text/count";
import { describeAccess, KIND_NAMES, placeOf, shortFunction, titleOf } from "../../core/text/phrases";
import { clip, codeBlock, commandLink, escapeMarkdown, oneLine } from "../../core/text/plainText";
import type { ReportedFailure } from "../../server/protocol/logs";
import { HOVER_COMMANDS } from "../names";
import type { Placed } from "./placement";

export interface PlacedMark {
  reported: ReportedFailure;
  logName: string;
  mark: Mark;
  placed: Placed;
}

export const SOURCE_HOVER_COMMANDS = [...HOVER_COMMANDS, "flakelens.loop"];

const GUESS = "A guess from the words: the source does not show whether this message failed the test.";
const MOST_IN_HOVER = 3;
const MESSAGE_LINES = 8;

/** For marks on one line, the most telling first. */
export function inlineText([first, ...others]: PlacedMark[]): string {
  if (!first) return "";
  const { mark, placed } = first;
  const doubt = {
    firm: "",
    likely: "",
    moved: `was line ${mark.location.line} in the log · `,
    edited: "edited since the log · ",
    changed: `file changed since the log · line ${mark.location.line} said: `,
  }[placed.state];
  const more = others.filter(
    (other) => other.mark.role !== "origin" && other.mark.role !== "caller" && other.reported !== first.reported,
  ).length;
  const guess = mark.role === "failure" && mark.guessed ? "probably: " : "";
  return `${doubt}${guess}${oneLine(gistOf(first), 140)}${more > 0 ? ` (+${more} more)` : ""}`;
}

export function doubtOf({ state, line }: Placed, logged: number): string | undefined {
  return {
    firm: undefined,
    likely: "Nothing confirms that the file is as it was when the test ran. If it has shifted, another line is meant.",
    moved: `The file has changed since the log: its line ${logged} is now line ${line}.`,
    edited: "This line has been edited since the log.",
    changed: `The file has changed since the log: line ${logged} no longer fits what the log says.`,
  }[state];
}

export function hoverText(marks: PlacedMark[]): string {
  const kinds = new Map<string, PlacedMark[]>();
  for (const each of marks) {
    const key = `${each.reported.fingerprint} ${each.mark.role} ${"access" in each.mark ? each.mark.access.op : ""}`;
    const alike = kinds.get(key) ?? [];
    kinds.set(key, alike);
    alike.push(each);
  }
  const sections = [...kinds.values()].slice(0, MOST_IN_HOVER).map(section);
  if (kinds.size > MOST_IN_HOVER)
    sections.push(`And ${count(kinds.size - MOST_IN_HOVER, "more failure")} on this line.`);
  return sections.join("\n\n---\n\n");
}

function gistOf({ reported: { failure, changes, changeCount }, mark }: PlacedMark): string {
  if (mark.role === "origin") return `racing ${mark.access.goroutine} began here`;
  if (mark.role === "caller") return `fails at ${placeOf(mark.callee)}: ${headlineOf(failure.message)}`;
  if (mark.role === "access") {
    const other = mark.other && `${mark.other.op}${mark.other.frame ? ` at ${placeOf(mark.other.frame)}` : ""}`;
    return `data race: this ${mark.access.op}${other ? ` against the ${other}` : ""}`;
  }
  const [change] = changes;
  if (change && change.path.length > 0 && mark.primary && failure.kind === "assertion") {
    return `${describeChange(change)}${changeCount > 1 ? ` and ${count(changeCount - 1, "more change")}` : ""}`;
  }
  const needsKind = failure.kind === "panic" && !/^(?:panic|fatal error)/.test(mark.message);
  return `${needsKind ? "panic: " : ""}${headlineOf(mark.message)}`.trim() || KIND_NAMES[failure.kind];
}

function section(alike: PlacedMark[]): string {
  const [first] = alike;
  if (!first) return "";
  const { reported, logName, mark, placed } = first;
  const { failure, ref, hasDiff, knownIssues } = reported;
  const occurrences = new Set(alike.map((each) => each.reported)).size;
  const kind = failure.test ? `${KIND_NAMES[failure.kind]}: ` : "";
  const times = occurrences > 1 ? `, ${occurrences} times` : "";
  const doubt = doubtOf(placed, mark.location.line);
  const [issue] = knownIssues;
  const issueKind = issue?.confidence === "same" ? "Known issue" : "Related issue";
  const actions = [
    commandLink("Show in log", "revealInLog", { log: ref.log, logLine: mark.logLine }),
    hasDiff && commandLink("Show diff", "showDiff", ref, mark.logLine),
    issue && commandLink(`${issueKind}: ${oneLine(issue.title, 50)}`, "openIssue", ref, issue.id),
    loopArgumentsOf(failure) && commandLink("Loop until it fails", "loop", ref),
  ];
  return [
    `**${escapeMarkdown(kind + titleOf(failure))}** in ${escapeMarkdown(oneLine(logName, 80))}${times}`,
    doubt && `*${doubt}*`,
    mark.role === "failure" && mark.guessed && `*${GUESS}*`,
    "access" in mark ? raceBody(reported, mark.access) : failureBody(reported, mark),
    mark.role === "caller" && `It fails in a helper, at ${link(reported, mark.callee)}.`,
    mark.role === "failure" &&
      mark.primary &&
      failure.callers &&
      `Called from ${failure.callers.map((each) => link(reported, each)).join(", from ")}.`,
    actions.filter(Boolean).join(" · "),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function failureBody(
  { failure, changes, changeCount }: ReportedFailure,
  mark: Mark & { role: "failure" | "caller" },
): string {
  const { message, primary } = mark.role === "caller" ? { message: failure.message, primary: true } : mark;
  const shown = primary ? changes.filter((change) => change.path.length > 0) : [];
  // Where the changes are known, the dumps below the message's first line would only hide them.
  const limit = shown.length > 0 ? 1 : MESSAGE_LINES;
  const lines = message.trim().split("\n", limit + 1);
  const text = [
    ...lines.slice(0, limit).map((line) => clip(line, 240)),
    ...(lines.length > limit && shown.length === 0 ? ["…"] : []),
    ...shown.map((change) => `  ${describeChange(change)}`),
    ...(shown.length > 0 && changeCount > changes.length
      ? [`  and ${count(changeCount - changes.length, "more change")}`]
      : []),
  ];
  const advice = primary && failure.cause ? `\n\n${escapeMarkdown(failure.cause.advice)}` : "";
  return `${message.trim() ? codeBlock(text.join("\n")) : ""}${advice}`;
}

function link({ ref }: ReportedFailure, { file, line }: SourceLocation): string {
  return commandLink(oneLine(placeOf({ file, line }), 80), "goToSource", ref, { file, line });
}

function raceBody(reported: ReportedFailure, own: RaceAccess): string {
  const { failure } = reported;
  const accesses = [own, ...(failure.accesses ?? []).filter((access) => access !== own)];
  return accesses
    .map((access) => {
      const { frame, origin, originStack } = access;
      const at = frame
        ? ` at ${link(reported, frame)} in ${escapeMarkdown(oneLine(shortFunction(frame.func), 80))}`
        : "";
      const isTest = originStack[0]?.func === "testing.(*T).Run";
      const began = origin
        ? `The goroutine began at ${link(reported, origin)}.`
        : isTest
          ? "It is the test's own goroutine."
          : "";
      return `- ${escapeMarkdown(oneLine(describeAccess(access), 60))}${at}${began ? `  \n  ${began}` : ""}`;
    })
    .join("\n");
}
