// The records of a traced run, which go/hook/trace.go writes, put together as a trace.
import type { Goroutine, Site, StackFrame, Trace, TraceEvent } from "../choices/model";

interface EventRecord extends Pick<TraceEvent, "goroutine" | "pass" | "stack" | "output" | "taken"> {
  /** `stall` is written as a stall begins, in case that the process ends before the event. */
  type: "event" | "stall";
  site: number;
  /** Since the process began. */
  micros: number;
  stalled?: number;
}

export type TraceRecord =
  | EventRecord
  | { type: "object"; goroutine: number; site: number; object: number }
  | { type: "goroutine"; id: number; stack: string }
  | { type: "stack"; id: number; frames: StackFrame[] }
  | { type: "truncated" };

/** `began` is absent where no test began. */
export function traceOf(records: TraceRecord[], sites: Map<number, Site>, began = { micros: 0, epoch: 0 }): Trace {
  const trace: Trace = {
    events: [],
    goroutines: new Map(),
    stacks: new Map(),
    epochMicros: began.epoch,
    truncated: false,
  };
  const stalls = new Map<number, TraceEvent>();
  const objects = new Objects();
  for (const record of records) {
    if (record.type === "truncated") trace.truncated = true;
    else if (record.type === "stack") trace.stacks.set(record.id, record.frames);
    else if (record.type === "goroutine") trace.goroutines.set(record.id, goroutineOf(record.id, record.stack));
    else {
      const site = sites.get(record.site);
      if (!site) continue;
      if (record.type === "object") objects.note(record.goroutine, site, record.object);
      else if (record.type === "stall") {
        // Of several choices at one site, the first begins the wait.
        if (!stalls.has(record.goroutine)) stalls.set(record.goroutine, eventOf(record, site, began.micros));
      } else {
        const event = eventOf(record, site, began.micros);
        stalls.delete(event.goroutine);
        objects.add(event);
        trace.events.push(event);
      }
    }
  }
  trace.events.sort((a, b) => a.micros - b.micros);
  const end = trace.events.at(-1)?.micros ?? 0;
  for (const event of stalls.values()) {
    const stalledMicros = Math.max(0, end - event.micros);
    trace.events.push({ ...event, micros: Math.max(end, event.micros), stalledMicros, unfinished: true });
  }
  return trace;
}

function eventOf(
  { goroutine, pass, micros, stalled, stack, output, taken }: EventRecord,
  site: Site,
  began: number,
): TraceEvent {
  const event: TraceEvent = { goroutine, site, pass, micros: micros - began };
  if (stalled !== undefined) event.stalledMicros = stalled;
  if (stack !== undefined) Object.assign(event, { stack, output });
  if (taken) event.taken = taken;
  return event;
}

/** A statement evaluates its channel or lock once, after its `before` site and ahead of its other sites. */
class Objects {
  private readonly byStatement = new Map<string, number>();
  private readonly before = new Map<string, TraceEvent>();

  note(goroutine: number, site: Site, object: number): void {
    const key = statementKey(goroutine, site);
    this.byStatement.set(key, object);
    const event = this.before.get(key);
    if (event) event.object = object;
    this.before.delete(key);
  }

  add(event: TraceEvent): void {
    if (event.stack === undefined || !event.site.operand) return;
    const key = statementKey(event.goroutine, event.site);
    if (event.site.position === "before") this.before.set(key, event);
    else event.object = this.byStatement.get(key);
  }
}

function statementKey(goroutine: number, { file, func, statement, ordinal }: Site): string {
  return [goroutine, file, func, statement, ordinal].join("\n");
}

//   goroutine 19 [running]:
//   example.com/pool.(*Pool).work(0xc000012345)
//   	/src/pool/pool.go:40 +0x1d
//   created by example.com/pool.New in goroutine 7
//   	/src/pool/pool.go:18 +0x9a
const FRAME = /^(created by )?(\S+?)(?:\([^()]*\)| in goroutine (\d+))?\n\t(.*):(\d+)/gm;
const NOT_ITS_OWN = /^(?:testing|runtime)\.|^main\.main$|\.gowrap\d+$|\/flakelenshook\./;

function goroutineOf(id: number, stack: string): Goroutine {
  const goroutine: Goroutine = { id, func: "", isTest: false };
  for (const [, created, func = "", parent, file = "", line] of stack.matchAll(FRAME)) {
    if (created) {
      goroutine.createdAt = { func, file, line: Number(line) };
      if (parent) goroutine.parent = Number(parent);
    } else if (/^testing\.(?:tRunner|fRunner|runExample)$/.test(func)) goroutine.isTest = true;
    else if (!NOT_ITS_OWN.test(func)) goroutine.func = func;
  }
  return goroutine;
}
