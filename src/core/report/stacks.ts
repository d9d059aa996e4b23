// The sections of a report that are made of frames: a race's accesses, a panic's stack, and a dump's goroutines.
import { isOwnFrame, isUserFrame } from "../failures/stacks/frames";
import type { Failure, Frame, GoroutineGroup, RaceAccess } from "../model";
import { count } from "../text/count";
import { describeAccess, describeGroup, placeOf, shortFunction } from "../text/phrases";
import type { Row, Section } from "./model";

const TELLING_FRAMES = { ofStack: 5, ofOthers: 2 };

export function stackSections({ accesses = [], stack = [], goroutines = [] }: Failure): Section[] {
  const isTheStack = (group: GoroutineGroup): boolean =>
    group.count === 1 && group.stack[0]?.logLine === stack[0]?.logLine;
  const others = goroutines.filter((group) => !isTheStack(group));
  // Beside a stack or the user's own goroutines, those of the runtime and the test runner add nothing.
  const hasBetter = stack.length > 0 || others.some(runsUserCode);
  const total = others.reduce((sum, group) => sum + group.count, 0);
  return [
    { name: "accesses", label: "Accesses", rows: accesses.map(accessRow) },
    { name: "stack", label: "Stack", rows: frameRows(stack, TELLING_FRAMES.ofStack) },
    {
      name: "goroutines",
      label: "Goroutines",
      rows: others.map((group) => ({ ...groupRow(group), minor: (hasBetter && !runsUserCode(group)) || undefined })),
      total: total > others.length ? `${count(total, "goroutine")} in ${count(others.length, "group")}` : undefined,
      limit: { most: 4, noun: "more group" },
    },
  ];
}

function runsUserCode({ stack, createdBy }: GoroutineGroup): boolean {
  return stack.some(isUserFrame) || (createdBy !== undefined && isUserFrame(createdBy));
}

function accessRow(access: RaceAccess): Row {
  const { frame, origin, stack, logLine } = access;
  const top = frame ?? stack[0];
  const at = stack.findIndex((each) => each.logLine === top?.logLine);
  const callers = stack.slice(at + 1);
  const telling = callers.filter(isTelling).slice(0, TELLING_FRAMES.ofOthers);
  return {
    ...(top ? frameRow(top, `${describeAccess(access)} at `) : { text: describeAccess(access), logLine }),
    tone: "strong",
    children: [
      ...stack.slice(0, Math.max(at, 0)).map((inner) => aside(frameRow(inner, "inside "), false)),
      ...callers.map((caller) => aside(frameRow(caller, "from "), telling.includes(caller))),
      ...(origin ? [aside(frameRow(origin, "started at "), isOwnFrame(origin))] : []),
    ],
  };
}

function groupRow(group: GoroutineGroup): Row {
  const { stack, createdBy, logLine } = group;
  return {
    text: describeGroup(group),
    logLine,
    children: [
      ...frameRows(stack, TELLING_FRAMES.ofOthers).map((row) => aside(row, !row.minor)),
      ...(createdBy ? [aside(frameRow(createdBy, "started at "), isUserFrame(createdBy))] : []),
    ],
  };
}

/** A row for each frame. All but the `most` most useful are marked as minor. */
function frameRows(stack: Frame[], most: number): Row[] {
  const telling = stack.filter(isTelling);
  // Of a dependency's frames, only the one that failed matters beside the project's own.
  const own = telling.some(isOwnFrame) ? telling.filter((frame, at) => at === 0 || isOwnFrame(frame)) : telling;
  const shown = (own.length > 0 ? own : stack).slice(0, most);
  return stack.map((frame) => ({ ...frameRow(frame), minor: !shown.includes(frame) || undefined }));
}

/** The compiler's wrappers for `go` and `defer` only repeat the line of that statement. */
function isTelling(frame: Frame): boolean {
  return isUserFrame(frame) && !/\.(?:go|defer)wrap\d+$/.test(frame.func);
}

function frameRow(frame: Frame, lead = ""): Row {
  const { func, file, line } = frame;
  const text = `${lead}${placeOf(frame)}${func && ` in ${shortFunction(func)}`}`;
  return { text, whole: `${func}\n${file}:${line}`, place: { file, line } };
}

function aside(row: Row, tells: boolean): Row {
  return { ...row, tone: "faint", minor: !tells || undefined };
}
