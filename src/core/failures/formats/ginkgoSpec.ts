// One spec's report, of Ginkgo v1 or v2.
import type { Line } from "../../log/lines";
import { FENCE } from "../../log/pastes";
import { dedent, indentOf, isBlank } from "../../log/text";
import type { Failure, FailureKind, Message, SourceLocation } from "../../model";
import { asCaughtPanic, asLeak, isLeakReport } from "../messages/assertions";
import { bareFailure, failureOf } from "../settle/findings";
import { UNSHOWN } from "../settle/halves";
import { placeIn } from "../stacks/frames";

const NODES =
  "It|(?:Just)?(?:Before|After)Each|(?:Before|After)All|DeferCleanup(?: \\(\\w+\\))?|Report(?:Before|After)Each|Measurement";
const MARKER = new RegExp(`(?:TOP-LEVEL )?\\[(?:${NODES}|Top Level)\\] ?`, "g");
/** v1 marks the node that failed at the end of its line. */
export const ENDS_IN_MARKER = new RegExp(String.raw`^(.+ \[(?:${NODES})\])$`);
/** How a message ends. With --github-output it is an annotation, which the Actions page shows without its place. */
export const FAILED_AT = new RegExp(
  String.raw`^(?:In \[[\w ()]+\] at: (.{1,1000}?):(\d+)(?: @(?: .{0,40})?)?|::error file=(.{1,1000}?),line=(\d+)::.{0,80}|(?:Error: )?(?:${NODES}|\w+Suite) \d\d/\d\d/\d\d [\d:.]{8,12})$`,
);
const FAILED_INSIDE = /^ *The function passed to \w+ failed at (.{1,1000}?):(\d+) with:$/m;
// Prow's page puts a message's copy and its status before it.
const OPENING =
  /^(?:(?:.{0,2000} |\{)(?:failed|panicked|timedout) )?\[(FAILED|PANICKED!?|TIMEDOUT|INTERRUPTED|ABORTED)\] (?!in \[|\[\d)/;
const END_OF_OUTPUT = /^(?:<< |Attempt #\d+ Failed|```$)/;
const MAX_ATTEMPTS = 100;
const LABEL_COLOUR = "\x1b[38;5;204m";

export function kindOf(state: string): FailureKind {
  return /panic/i.test(state) ? "panic" : /timed?out/i.test(state) ? "timeout" : "assertion";
}

/** A spec's text without node markers, nor v2's labels. */
export function specName({ text, styled }: Line, mayHaveLabels: boolean): string {
  const name = text.trim().replace(MARKER, "").trim();
  const open = name.endsWith("]") && mayHaveLabels ? name.lastIndexOf(" [") : -1;
  if (open < 0) return name;
  const last = name.slice(open + 2, -1);
  // Labels have a colour of their own. Without colour, take `[a, b]` and `[slow]` for labels, and `[Slow]` for text.
  const coloured = styled?.includes("\x1b[38;5;") === true;
  const isLabels = coloured
    ? styled?.includes(LABEL_COLOUR)
    : last.includes(", ") || /^[a-z][\w-]*$/.test(last) || name.slice(0, open).includes(`[${last}]`);
  return isLabels ? name.slice(0, open).trimEnd() : name;
}

/** The lines under a header that name the spec: texts, each followed by its place. */
export function readHeading(lines: Line[], v2: boolean): { name: string | undefined; rest: Line[] } {
  const texts: string[] = [];
  let at = 0;
  let previous: Line | undefined;
  for (; at < lines.length; at++) {
    const line = lines[at] as Line;
    if (placeIn(line.text)) continue;
    const isFirstOfCut = at === 0 && !isBlank(line.text) && !OPENING.test(line.text.trim());
    const isLastOfCut = ENDS_IN_MARKER.test(line.text.trimEnd());
    if (isBlank(line.text) || !(isFirstOfCut || isLastOfCut || placeIn(lines[at + 1]?.text ?? ""))) break;
    if (previous && isInnermost(previous, line)) break;
    texts.push(specName(line, v2));
    previous = line;
  }
  const name = texts.filter(Boolean).join(" ");
  return { name: name === "" || /^\[\w+Suite\]/.test(name) ? undefined : name, rest: lines.slice(at) };
}

/** Whether the spec's name ends here. Without blank lines, a one-line message looks like one more container. */
function isInnermost({ text }: Line, next: Line): boolean {
  return text.includes("[It]") || (indentOf(text) > 0 && indentOf(next.text) <= indentOf(text));
}

function messageOf(lines: Line[], location: SourceLocation | undefined, last: Line): Message | undefined {
  const own = lines.slice(lines.findIndex(({ text }) => !isBlank(text)));
  const [first] = own;
  if (!first || isBlank(first.text)) return undefined;
  // Where Prow's copy of the message runs into its first line, that line's indentation is the copy's.
  const margin =
    /^\s*\S.* \[[A-Z]+!?\] /.test(first.text) && OPENING.test(first.text.trim())
      ? indentOf(last.text)
      : indentOf(first.text);
  const text = own
    .map((line) => dedent(line.text, margin))
    .join("\n")
    .trimStart();
  return {
    text: text.replace(OPENING, "").trimEnd(),
    role: "failure",
    location,
    logLine: first.logLine,
    endLogLine: last.logLine,
  };
}

function withKind(kind: FailureKind, message: Message, after: Line[]): Failure {
  const failure = failureOf(kind, message);
  if (isLeakReport(message.text)) return asLeak(failure, [message]);
  if (kind !== "panic") return failure;
  const traceAt = after.findIndex(({ text }) => text.trim() === "Full Stack Trace");
  const value = after
    .slice(0, Math.max(0, traceAt))
    .map(({ text }) => text.trim())
    .filter((text) => text && !placeIn(text));
  const stack = after.slice(traceAt + 1);
  const span = { start: message.logLine, end: after.at(-1)?.logLine ?? message.endLogLine };
  const whole = { ...failure, span, message: value.join("\n") || message.text.replace(/^Test Panicked *\n/, "") };
  return asCaughtPanic(whole, stack.map(({ text }) => text).join("\n"), stack[0]?.logLine ?? message.logLine);
}

/** v2: each message ends at `In [It] at: file:N`. One failure for each attempt; later messages join it. */
export function readFailuresV2(lines: Line[], state: string): Failure[] {
  const failures: Failure[] = [];
  let from = 0;
  let attemptEnded = true;
  for (const [index, line] of lines.entries()) {
    const text = line.text.trim();
    if (/^Attempt #\d+ Failed/.test(text)) attemptEnded = true;
    if (OPENING.test(text) || END_OF_OUTPUT.test(text)) from = END_OF_OUTPUT.test(text) ? index + 1 : index;
    const ending = FAILED_AT.exec(text);
    const message = ending && messageOf(lines.slice(from, index), undefined, line);
    if (!message) continue;
    const [file, number] = [...ending.slice(1), ...(FAILED_INSIDE.exec(message.text)?.slice(1) ?? [])].filter(Boolean);
    if (file) message.location = { file, line: Number(number) };
    const kind = kindOf(OPENING.exec(lines[from]?.text.trim() ?? "")?.[1] ?? state);
    from = index + 1;
    const isAttempt = /^Failure recorded during attempt \d+:\n/.test(message.text);
    message.text = message.text.replace(/^Failure recorded during attempt \d+:\n/, "");
    const last = failures.at(-1);
    if (last && !attemptEnded && !isAttempt) last.messages.push(message);
    else if (failures.length < MAX_ATTEMPTS)
      failures.push(withKind(kind, message, kind === "panic" ? lines.slice(index + 1) : []));
    attemptEnded = isAttempt;
  }
  return failures;
}

export function opensFailure(text: string): boolean {
  return OPENING.test(text.trim());
}

/** v2: a message without the line that gives its place. Gomega may have named one itself. */
export function readCutFailure(pasted: Line[]): Failure | undefined {
  const fence = pasted.findIndex(({ text }) => text === FENCE);
  const lines = withoutCutPlace(fence < 0 ? pasted : pasted.slice(0, fence));
  const [first] = lines;
  const last = lines.findLast(({ text }) => !isBlank(text));
  const message = first && last && messageOf(lines, undefined, { ...last, text: first.text });
  if (!message) return undefined;
  const [, file, line] = FAILED_INSIDE.exec(message.text) ?? [];
  const kind = kindOf(OPENING.exec(first.text.trim())?.[1] ?? "");
  return withKind(kind, { ...message, location: file ? { file, line: Number(line) } : undefined }, []);
}

/** A paste may end inside the place that follows a message. */
function withoutCutPlace(lines: Line[]): Line[] {
  return /^\s*\/\S*\s*$/.test(lines.at(-1)?.text ?? "") ? lines.slice(0, -1) : lines;
}

/** v2's timeline says only where each attempt failed. */
export function readTimeline(lines: Line[]): Failure[] {
  let attemptEnded = true;
  return lines.flatMap(({ text, logLine }) => {
    if (/^\s*Attempt #\d+ Failed/.test(text)) attemptEnded = true;
    const [, state, file, line] =
      /^\[(FAILED|PANICKED|TIMEDOUT)\] in \[[\w ()]+\] - (.{1,1000}?):(\d+)(?: @|$)/.exec(text.trim()) ?? [];
    if (!state || !file || !attemptEnded) return [];
    attemptEnded = false;
    const failure = bareFailure(kindOf(state), UNSHOWN, logLine);
    return [{ ...failure, location: { file, line: Number(line) } }];
  });
}

/** v1: the message, then its place on a line of its own. */
export function readFailureV1(lines: Line[], state: string): Failure | undefined {
  const traceAt = lines.findIndex(({ text }) => text.trim() === "Full Stack Trace");
  const own = traceAt < 0 ? lines : lines.slice(0, traceAt);
  const kind = kindOf(state);
  const afterBlank = own.findIndex(({ text }, at) => placeIn(text) && isBlank(own[at - 1]?.text ?? "x"));
  const at = afterBlank < 0 ? own.findLastIndex(({ text }) => placeIn(text)) : afterBlank;
  const last = own[at] ?? own.at(-1);
  const message = last && messageOf(at < 0 ? withoutCutPlace(own) : own.slice(0, at), placeIn(last.text), last);
  return message && withKind(kind, message, at < 0 ? [] : lines.slice(at + 1));
}
