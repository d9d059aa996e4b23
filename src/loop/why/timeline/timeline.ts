// Two traced runs as the timeline that the page draws.
import type { Failure } from "../../../core/model";
import {
  type Explanation,
  type Operation,
  type Run,
  type Side,
  TIMELINE_VERSION,
  type Timeline,
} from "../../../core/timeline/model";
import { describeMicros } from "../../../core/timeline/sentences";
import type { Binary } from "../../build/model";
import { describeTaken } from "../../choices/kinds";
import type { Trace, TraceEvent } from "../../choices/model";
import type { Wait } from "../../detectors/model";
import type { RunRecord } from "../../exec/model";
import { framesOf, type Named, nameGoroutine } from "../naming";
import { arrivalOf } from "../steps";
import { addArrows } from "./arrows";
import { markWhatMatters } from "./focus";
import { type Draft, draftsOf } from "./operations";
import { withOutput } from "./output";

/** A traced run, and the events to mark in it. */
export interface MarkedRun {
  record: RunRecord;
  trace: Trace;
  failure?: Failure;
  pair: { mark: "first" | "second"; event: TraceEvent; name: Named }[];
  choices: TraceEvent[];
  /** The events at which a goroutine was made late. */
  late: TraceEvent[];
  /** In a passing run with no pair: the same steps, taken in time. */
  onTime: TraceEvent[];
}

export function timelineOf(
  explanation: Explanation,
  marked: Partial<Record<Side, MarkedRun>>,
  binary: Binary,
): Timeline {
  const operations = new OperationTable();
  const runOf = (run: MarkedRun | undefined): Run =>
    run ? numbered(eventsOf(run, binary), run.trace, operations) : { goroutines: [], events: [] };
  const runs = { passing: runOf(marked.passing), failing: runOf(marked.failing) };
  return { version: TIMELINE_VERSION, ...explanation, operations: operations.all, runs };
}

/** The file that a failure or a message names, often by its base name alone. Those of the test's package come first. */
export function findFile(name: string, { sites, directory }: Binary): string | undefined {
  const slashed = (path: string): string => `/${path}`.replaceAll("\\", "/");
  const files = [...new Set(sites.map(({ file }) => file))].filter((file) => slashed(file).endsWith(slashed(name)));
  return (
    files.find((file) => slashed(file) === `${slashed(directory)}/${name}`) ??
    (files.length === 1 ? files[0] : undefined)
  );
}

function eventsOf({ record, trace, failure, pair, choices, late, onTime }: MarkedRun, binary: Binary): Draft[] {
  const shown = draftsOf(trace, new Set([...pair.map(({ event }) => event), ...choices, ...onTime]));
  addArrows(shown, trace);
  for (const draft of shown) {
    const { event } = draft;
    if (event?.taken) draft.note = describeTaken(event);
    if (event && choices.includes(event)) draft.mark = "choice";
  }
  const files = new Map<string, string | undefined>();
  const drafts = withOutput(shown, record, failure, trace, (name) => {
    if (!files.has(name)) files.set(name, findFile(name, binary));
    return files.get(name);
  });
  for (const { mark, event, name } of pair) markPair(drafts, mark, event, name);
  for (const event of late) insertWait(drafts, event, trace, pair.length > 0);
  markCycle(drafts, record.deadlock?.cycle ?? []);
  markWhatMatters(drafts, onTime);
  return drafts;
}

/** The event is shown as the call that the answer names, which then needs no event of its own. */
function markPair(drafts: Draft[], mark: "first" | "second", event: TraceEvent, name: Named): void {
  const at = drafts.findIndex((draft) => draft.event === event);
  const draft = drafts[at];
  if (!draft) return;
  const level = draft.operation.stack.findIndex(({ file, line }) => file === name.file && line === name.line);
  draft.operation = { ...draft.operation, ...name, stack: draft.operation.stack.slice(Math.max(0, level)) };
  draft.mark = mark;
  draft.note = event.unfinished ? "too late to run" : undefined;
  const previous = drafts.slice(0, at).findLast((each) => each.event && each.goroutine === draft.goroutine);
  const isTheCall = level > 0 && previous?.operation.file === name.file && previous.operation.line === name.line;
  if (isTheCall && previous.operation.kind !== "go" && !previous.mark) {
    draft.arrow ??= previous.arrow;
    drafts.splice(drafts.indexOf(previous), 1);
  }
}

/** Where the pair is forced, the wait has no length of its own: it lasts until the goroutine is overtaken. */
function insertWait(drafts: Draft[], event: TraceEvent, trace: Trace, isForPair: boolean): void {
  const { goroutine, site, stalledMicros = 0 } = event;
  const micros = arrivalOf(event);
  const operation = { file: site.file, line: site.line, kind: "late", text: "", stack: framesOf(event, trace) };
  const after = drafts.findLastIndex(
    (draft) => draft.micros <= micros && draft.event !== event && !draft.event?.unfinished && draft.mark !== "failure",
  );
  drafts.splice(after + 1, 0, {
    goroutine,
    micros,
    operation,
    mark: "late",
    note: isForPair ? "is late" : `is ${describeMicros(stalledMicros)} late`,
  });
}

/** Each waiting goroutine's last event gets an arrow from where the next took the lock, or from where that one waits. */
function markCycle(drafts: Draft[], cycle: Wait[]): void {
  const eventsOfStep = ({ goroutine }: Wait): Draft[] =>
    drafts.filter((draft) => draft.event && draft.goroutine === goroutine.id);
  cycle.forEach((wait, at) => {
    const blocked = eventsOfStep(wait).at(-1);
    const holder = cycle[(at + 1) % cycle.length] ?? wait;
    const took = eventsOfStep(holder).findLast(
      ({ operation }) => operation.file === holder.holds?.file && operation.line === holder.holds.line,
    );
    if (!blocked) return;
    blocked.mark ??= "blocked";
    blocked.note = "blocked for ever";
    blocked.arrow =
      took && took.micros <= blocked.micros && took.goroutine !== blocked.goroutine
        ? { from: took, kind: "lock" }
        : undefined;
    if (took) took.matters = true;
  });
}

/** Lanes come in the same order in both runs: the test, the pair, and then the others as they appear. */
function numbered(drafts: Draft[], trace: Trace, operations: OperationTable): Run {
  const marked = (mark: Draft["mark"]): number[] =>
    drafts.flatMap((draft) => (draft.mark === mark ? draft.goroutine : []));
  const leading = [...marked("first"), ...marked("second"), ...marked("choice"), ...marked("blocked")];
  const all = [...new Set(drafts.map(({ goroutine }) => goroutine))];
  const isTest = (id: number): boolean => trace.goroutines.get(id)?.isTest === true;
  const test = leading.find(isTest) ?? all.find(isTest) ?? [];
  const ids = [...new Set([test, leading, all].flat())];
  const lanes = new Map(ids.map((id, lane) => [id, lane]));
  const indexes = new Map(drafts.map((draft, index) => [draft, index]));
  return {
    goroutines: ids.map((id) => ({ id, name: nameGoroutine(id, trace) })),
    events: drafts.map(({ goroutine, operation, micros, arrow, mark, note, matters }) => ({
      lane: lanes.get(goroutine) ?? 0,
      operation: operations.indexOf(operation),
      micros: Math.max(0, Math.round(micros)),
      arrow: arrow && indexes.has(arrow.from) ? { from: indexes.get(arrow.from) ?? 0, kind: arrow.kind } : undefined,
      mark,
      note,
      matters,
    })),
    truncated: trace.truncated || undefined,
  };
}

class OperationTable {
  readonly all: Operation[] = [];
  private readonly indexes = new Map<Operation, number>();

  indexOf(operation: Operation): number {
    const index = this.indexes.get(operation) ?? this.all.push(operation) - 1;
    this.indexes.set(operation, index);
    return index;
  }
}
