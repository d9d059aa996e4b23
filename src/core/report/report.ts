// The one place that decides what is said about a failure.
import { describeChange } from "../diff/describe";
import { headlineOf } from "../failures/messages/headline";
import type { KnownIssue } from "../issues/model";
import type { Failure, LoggedEvent, Message, TaskResult } from "../model";
import { reproduceCommandOf } from "../reproduce";
import { HIDDEN } from "../secrets/span";
import { count, grouped } from "../text/count";
import { describeCause, placeOf, titleOf } from "../text/phrases";
import { oneLine } from "../text/plainText";
import { type AnalysedFailure, isDump, leadOf, SMALL, summaryOf } from "./analysedFailure";
import type { FailureReport, Row, Section } from "./model";
import { stackSections } from "./stacks";

const ONE_LINE = 200;
const MOST_ISSUES = 3;
/** Gomega prints an error's text, and then the same as a structure. */
const ERROR_STRUCTURE = /^( +<\*[^\n]+>: ?(?:\n +\S[^\n]*){1,20}?)\n {4}\{\n[\s\S]*?\n {4}\}$/m;
const SAYS_NOTHING = /^(?:\s*|race detected during execution of test)$/;
const GUESS = "This message may not be the failure: only the test's source can tell t.Log from t.Error.";

export function reportOf(finding: AnalysedFailure, issuesChecked = false): FailureReport {
  const { failure, knownIssues } = finding;
  const { kind, test, location, guessed, logLine, cause, callers = [], taskResults = [] } = failure;
  const sections: Section[] = [
    { name: "guess", label: "Guess", rows: guessed ? [{ text: GUESS, tone: "faint" }] : [] },
    { name: "callers", label: "Called from", rows: callers.map((place) => ({ text: placeOf(place), place })) },
    { name: "changes", label: "Changed", rows: changeRows(finding) },
    ...stackSections(failure),
    { name: "hosts", label: "Host", rows: taskResults.map(hostRow), limit: { most: 3, noun: "more host" } },
    {
      name: "failures",
      label: "Also",
      rows: otherMessages(failure, "failure"),
      limit: { most: 5, noun: "more failed check" },
    },
    { name: "cause", label: "Cause", rows: cause ? [{ text: `${describeCause(cause)}: ${cause.advice}` }] : [] },
    // What was said last is nearest to the failure.
    {
      name: "logged",
      label: "Logged",
      rows: otherMessages(failure, "context"),
      limit: { most: 5, noun: "earlier line", keep: "last" },
    },
    {
      name: "before",
      label: "Before",
      rows: eventRows(failure),
      limit: { most: 5, noun: "earlier event", keep: "last" },
    },
  ];
  const isKnown = knownIssues.some(({ confidence }) => confidence === "same");
  return {
    kind,
    title: titleOf(failure),
    summary: summaryOf(finding),
    test,
    package: failure.package,
    location,
    guessed,
    logLine,
    message: messageRow(finding),
    sections: sections.filter(({ rows }) => rows.length > 0),
    issues: issuesWorthShowing(knownIssues),
    standing: isKnown ? "known" : issuesChecked ? "new" : "unchecked",
    reproduce: reproduceCommandOf({ ...failure, test: runnablePartOf(failure) }),
  };
}

function messageRow(finding: AnalysedFailure): Row | undefined {
  const { kind, message, accesses, taskResults, logLine } = finding.failure;
  if (accesses?.length || taskResults?.length || message.trim() === "") return undefined;
  const text = message.replace(ERROR_STRUCTURE, "$1");
  const lines = text.split("\n").filter((line) => line.trim());
  const isCut = isDump(finding, text);
  // A dump or a leak's list is cut to its first words, since the sections show its changes or goroutines.
  const lead = isCut ? leadOf(message) || headlineOf(message) : oneLine(lines[0] ?? "", SMALL.width);
  return { text: isCut || kind === "leak" ? lead : lines.join("\n"), whole: message, logLine };
}

function changeRows({ changes, changeCount, diffNotes }: AnalysedFailure): Row[] {
  const rows = changes.map(
    (change): Row => ({ text: describeChange(change), tone: change.volatile ? undefined : "strong" }),
  );
  const unlisted = changeCount > changes.length ? [`… ${count(changeCount - changes.length, "more change")}`] : [];
  return [...rows, ...[...unlisted, ...diffNotes].map((text): Row => ({ text, tone: "faint" }))];
}

function hostRow({ host, unreachable, item, command, stderr, message, logLine }: TaskResult): Row {
  const fields = { Item: item, Command: command, Stderr: stderr, Message: message === stderr ? undefined : message };
  return {
    text: unreachable ? `${host} (unreachable)` : host,
    logLine,
    children: Object.entries(fields).flatMap(([label, text]) =>
      text?.trim() ? { text: `${label}: ${text.trim().replaceAll("\n", "\n  ")}`, logLine } : [],
    ),
  };
}

function otherMessages({ messages, message }: Failure, wanted: Message["role"]): Row[] {
  const main = messages.find(({ role, text }) => role === "failure" && text === message);
  return messages
    .filter((each) => each.role === wanted && each !== main && !SAYS_NOTHING.test(each.text))
    .map((each) => ({ ...saidRow(each), tone: wanted === "context" ? "faint" : undefined }));
}

function eventRows({ kind, before }: Failure): Row[] {
  // In a log with no tests, each earlier error is a failure of its own.
  const events = kind === "log-error" ? before.filter(({ level }) => level === "warning") : before;
  return events.map((event) => saidRow(event, `${event.level}${event.count > 1 ? ` ×${grouped(event.count)}` : ""} `));
}

function saidRow({ text, location, logLine }: Message | LoggedEvent, lead = ""): Row {
  const place = location ? `${placeOf(location)}: ` : "";
  return { text: lead + place + oneLine(headlineOf(text), ONE_LINE), whole: text, place: location, logLine };
}

/** Beside a known issue, one related issue is enough. */
function issuesWorthShowing(issues: KnownIssue[]): KnownIssue[] {
  const same = issues.filter(({ confidence }) => confidence === "same").slice(0, MOST_ISSUES);
  const related = issues.filter(({ confidence }) => confidence === "related");
  return [...same, ...related.slice(0, same.length > 0 ? 1 : MOST_ISSUES)];
}

/** A name with a masked secret in it would match no test, so the command runs the subtest's parent. */
function runnablePartOf({ test, framework }: Failure): string | undefined {
  const hidden = test?.indexOf(HIDDEN) ?? -1;
  if (!test || hidden < 0) return test;
  return test.slice(0, framework ? hidden : Math.max(0, test.lastIndexOf("/", hidden))).replace(/\/+$/, "");
}
