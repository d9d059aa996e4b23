// What there is to say about one failure, chosen and bounded, as plain text. The outputs escape it and lay it out.

import { describeChange, realChanges } from "../../core/diff/describe";
import { diffsOf } from "../../core/diff/diffsOf";
import type { ObjectDiff } from "../../core/diff/model";
import { isOwnFrame, isUserFrame } from "../../core/failures/stacks/frames";
import type { Failure, Frame, GoroutineGroup, RaceAccess, TaskResult } from "../../core/model";
import { count, grouped } from "../../core/text/count";
import { describeAccess, describeGroup, placeOf, shortFunction } from "../../core/text/phrases";
import { oneLine } from "../../core/text/plainText";

export interface Line {
  text: string;
  tone?: "strong" | "faint";
  /** An address, which must not be broken. */
  whole?: true;
}

export interface Section {
  label: string;
  lines: Line[];
}

export interface Details {
  message: Line[];
  sections: Section[];
}

const MOST = { messageLines: 12, changes: 12, frames: 5, groups: 4, events: 5, hosts: 3, others: 5, stderr: 6 };
/** A message that is bigger than this, and that a diff explains, is a dump. */
const SMALL = { lines: 5, width: 350 };
const ONE_LINE = 200;
/** Gomega prints an error's text, and then the same as a structure. */
const ERROR_STRUCTURE = /^( +<\*[^\n]+>: ?(?:\n +\S[^\n]*){1,20}?)\n {4}\{\n[\s\S]*?\n {4}\}$/m;
const SAYS_NOTHING = /^(?:\s*|race detected during execution of test)$/;

export function detailsOf(failure: Failure): Details {
  const diffs = diffsOf(failure);
  const changed = changeLines(diffs);
  const sections: Section[] = [
    { label: "Changed", lines: changed },
    { label: "Accesses", lines: (failure.accesses ?? []).flatMap(accessLines) },
    { label: "Stack", lines: frameLines(failure.stack ?? [], MOST.frames) },
    { label: "Goroutines", lines: goroutineLines(failure) },
    ...taskSections(failure.taskResults ?? []),
    { label: "Also", lines: otherMessages(failure, "failure") },
    { label: "Cause", lines: failure.cause ? [{ text: `${failure.cause.id}: ${failure.cause.advice}` }] : [] },
    { label: "Logged", lines: otherMessages(failure, "context") },
    { label: "Before", lines: eventLines(failure) },
  ];
  return {
    message: messageLines(failure, realChanges(diffs).length > 0),
    sections: sections.filter(({ lines }) => lines.length > 0),
  };
}

function messageLines({ kind, message, accesses, taskResults }: Failure, explained: boolean): Line[] {
  // Their sections say the same, and better.
  if (accesses?.length || taskResults?.length) return [];
  const lines = message
    .replace(ERROR_STRUCTURE, "$1")
    .split("\n")
    .filter((line) => line.trim());
  const small = lines.length <= SMALL.lines && lines.every((line) => line.length <= SMALL.width);
  if (kind === "leak" || (explained && !small)) {
    // quicktest puts each value on the line below its label.
    const head = lines.slice(0, /^\w+:$/.test(lines[0] ?? "") ? 2 : 1);
    return [{ text: oneLine(head.join(" "), SMALL.width) }];
  }
  return atMost(lines, MOST.messageLines, "more line", (text) => [{ text }]);
}

function changeLines(diffs: ObjectDiff[]): Line[] {
  const changes = realChanges(diffs).sort((a, b) => Number(a.volatile ?? false) - Number(b.volatile ?? false));
  const legends = new Set(diffs.flatMap(({ labels }) => (labels ? [`${labels.a} → ${labels.b}`] : [])));
  const notes = [...new Set(diffs.flatMap((diff) => diff.notes))].slice(0, 2).map(faint);
  if (changes.length === 0) return notes;
  return [
    ...atMost(changes, MOST.changes, "more change", (change) => [
      { text: describeChange(change), tone: change.volatile ? undefined : "strong" },
    ]),
    ...[...legends].slice(0, 1).map((legend) => faint(`(${legend})`)),
    ...notes,
  ];
}

function accessLines(access: RaceAccess): Line[] {
  const { frame, origin, stack } = access;
  const top = frame ?? stack[0];
  const callers = stack.filter((each) => isTelling(each) && each.logLine !== top?.logLine).slice(0, 2);
  return [
    { text: `${describeAccess(access)}${top ? ` at ${describeFrame(top)}` : ""}`, tone: "strong" },
    ...callers.map((caller) => faint(`  from ${describeFrame(caller)}`)),
    ...(origin && isOwnFrame(origin) ? [faint(`  started at ${describeFrame(origin)}`)] : []),
  ];
}

function goroutineLines({ goroutines = [], stack }: Failure): Line[] {
  const isShown = (group: GoroutineGroup): boolean =>
    group.count === 1 && group.stack[0]?.logLine === stack?.[0]?.logLine;
  const others = goroutines.filter((group) => !isShown(group));
  const own = others.filter((group) => [...group.stack, group.createdBy].some((frame) => frame && isUserFrame(frame)));
  // Where a stack is shown already, the runtime's and the test runner's goroutines add nothing.
  const telling = own.length > 0 || stack?.length ? own : others;
  return atMost(telling, MOST.groups, "more group", (group) => [
    { text: describeGroup(group) },
    ...frameLines(group.stack, 2).map(({ text }) => faint(`  ${text}`)),
    ...(group.createdBy && isUserFrame(group.createdBy)
      ? [faint(`  started at ${describeFrame(group.createdBy)}`)]
      : []),
  ]);
}

function frameLines(stack: Frame[], most: number): Line[] {
  const telling = stack.filter(isTelling);
  // Of a dependency's frames, only the one that failed matters beside the project's own.
  const own = telling.some(isOwnFrame) ? telling.filter((frame, at) => at === 0 || isOwnFrame(frame)) : telling;
  return (own.length > 0 ? own : stack).slice(0, most).map((frame) => ({ text: describeFrame(frame) }));
}

/** The compiler's wrappers for `go` and `defer` only repeat the line of that statement. */
function isTelling(frame: Frame): boolean {
  return isUserFrame(frame) && !/\.(?:go|defer)wrap\d+$/.test(frame.func);
}

function describeFrame(frame: Frame): string {
  return frame.func ? `${placeOf(frame)} in ${shortFunction(frame.func)}` : placeOf(frame);
}

function taskSections(results: TaskResult[]): Section[] {
  const text = (label: string, value: string | undefined): Section => ({
    label,
    lines: atMost(value?.trim() ? value.trim().split("\n") : [], MOST.stderr, "more line", (line) => [{ text: line }]),
  });
  const rest = results.slice(MOST.hosts);
  return [
    ...results
      .slice(0, MOST.hosts)
      .flatMap(({ host, unreachable, item, command, stderr, message }) => [
        text("Host", unreachable ? `${host} (unreachable)` : host),
        text("Item", item),
        text("Command", command),
        text("Stderr", stderr),
        text("Message", message === stderr ? undefined : message),
      ]),
    text("Also on", [...new Set(rest.map(({ host, item }) => (item ? `${host} (${item})` : host)))].join(", ")),
  ];
}

function otherMessages({ messages, message }: Failure, wanted: "failure" | "context"): Line[] {
  const first = messages.find(({ role, text }) => role === "failure" && text === message);
  const others = messages.filter((each) => each.role === wanted && each !== first && !SAYS_NOTHING.test(each.text));
  const lines = others.map(({ location, text }) => located(location && placeOf(location), text));
  if (wanted === "failure") return atMost(lines, MOST.others, "more failed check", (text) => [{ text }]);
  // What a test said last is nearest to its failure.
  const earlier = lines.length - MOST.others;
  return [...(earlier > 0 ? [`… ${count(earlier, "earlier line")}`] : []), ...lines.slice(-MOST.others)].map(faint);
}

function eventLines({ kind, before }: Failure): Line[] {
  // In a log with no tests, each earlier error is a failure of its own.
  const events = kind === "log-error" ? before.filter(({ level }) => level === "warning") : before;
  const earlier = events.length - MOST.events;
  const lines = events.slice(-MOST.events).map(({ level, location, text, count: times }) => ({
    text: `${level}${times > 1 ? ` ×${grouped(times)}` : ""} ${located(location && placeOf(location), text)}`,
  }));
  return earlier > 0 ? [faint(`… ${count(earlier, "earlier event")}`), ...lines] : lines;
}

function located(place: string | undefined, text: string): string {
  return `${place ? `${place}: ` : ""}${oneLine(text, ONE_LINE)}`;
}

function atMost<Item>(items: Item[], most: number, noun: string, linesOf: (item: Item) => Line[]): Line[] {
  // A line that says "1 more" might as well be that one.
  if (items.length <= most + 1) return items.flatMap(linesOf);
  return [...items.slice(0, most).flatMap(linesOf), faint(`… ${count(items.length - most, noun)}`)];
}

function faint(text: string): Line {
  return { text, tone: "faint" };
}
