// The words on a marked line, and in its hover.
import { bareFailure } from "../../core/failures/settle/findings";
import type { Mark } from "../../core/gocode/marks";
import type { SourceLocation } from "../../core/model";
import { type AnalysedFailure, findingOf, gistOf } from "../../core/report/analysedFailure";
import { briefSections, type Line, messageLines } from "../../core/report/brief";
import type { SectionName } from "../../core/report/model";
import { reportOf } from "../../core/report/report";
import { loopArgumentsOf } from "../../core/reproduce";
import { count } from "../../core/text/count";
import { KIND_NAMES, placeOf, titleOf } from "../../core/text/phrases";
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

const MOST_IN_HOVER = 3;
const WIDEST = 240;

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
  return `${doubt}${guess}${oneLine(wordsOn(first), 140)}${more > 0 ? ` (+${more} more)` : ""}`;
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

function wordsOn(placedMark: PlacedMark): string {
  const { reported, mark } = placedMark;
  if (mark.role === "origin") return `racing ${mark.access.goroutine} began here`;
  if (mark.role === "access") {
    const other = mark.other && `${mark.other.op}${mark.other.frame ? ` at ${placeOf(mark.other.frame)}` : ""}`;
    return `data race: this ${mark.access.op}${other ? ` against the ${other}` : ""}`;
  }
  return mark.role === "caller"
    ? `fails at ${placeOf(mark.callee)}: ${gistOf(reported)}`
    : gistOf(findingAt(placedMark));
}

/** A test's further failing message is reported as a failure of its own. The changes belong to its first. */
function findingAt({ reported, mark }: PlacedMark): AnalysedFailure {
  if (mark.role !== "failure" || mark.primary) return reported;
  const failure = { ...bareFailure("assertion", mark.message, mark.logLine), guessed: mark.guessed || undefined };
  return findingOf(failure, []);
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
    ...paragraphsOf(first),
    actions.filter(Boolean).join(" · "),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** The parts of the failure's report that concern this line. */
function paragraphsOf(placedMark: PlacedMark): (string | false)[] {
  const { reported, mark } = placedMark;
  const report = reportOf(findingAt(placedMark));
  const sections = briefSections(report.sections);
  const linesOf = (name: SectionName): Line[] => sections.find((each) => each.name === name)?.lines ?? [];
  const linked = (name: SectionName): string[] => linesOf(name).map((line) => withLink(reported, line));
  if ("access" in mark) {
    return [
      linesOf("accesses")
        .map((line) => `${line.text.startsWith(" ") ? "  " : ""}- ${withLink(reported, line)}`)
        .join("\n"),
    ];
  }
  const code = [
    ...messageLines(report).map(({ text }) => clip(text, WIDEST)),
    ...linesOf("changes").map(({ text }) => `  ${text}`),
  ];
  const callers = linked("callers");
  return [
    ...linked("guess").map((text) => `*${text}*`),
    code.length > 0 && codeBlock(code.join("\n")),
    ...linked("cause"),
    mark.role === "caller"
      ? `It fails in a helper, at ${link(reported, mark.callee)}.`
      : callers.length > 0 && `Called from ${callers.join(", from ")}.`,
  ];
}

function withLink(reported: ReportedFailure, { text, place }: Line): string {
  const words = clip(text.trim(), 2 * WIDEST);
  const at = place ? words.indexOf(placeOf(place)) : -1;
  if (!place || at < 0) return escapeMarkdown(words);
  const after = words.slice(at + placeOf(place).length);
  return escapeMarkdown(words.slice(0, at)) + link(reported, place) + escapeMarkdown(after);
}

function link({ ref }: ReportedFailure, { file, line }: SourceLocation): string {
  return commandLink(oneLine(placeOf({ file, line }), 80), "goToSource", ref, { file, line });
}
