// Which events of a trace the timeline shows. A statement has several sites, and is shown at the one where it acts.
import { oneLine } from "../../../core/text/plainText";
import type { Operation, TimelineEvent } from "../../../core/timeline/model";
import type { Site, Trace, TraceEvent } from "../../choices/model";
import { framesOf, statementOf } from "../naming";
import { placeKey } from "../steps";

/** An event of the timeline, before lanes and operations are numbered. */
export interface Draft extends Pick<TimelineEvent, "micros" | "mark" | "note" | "matters"> {
  goroutine: number;
  operation: Operation;
  /** Absent for a line of output, and for the end. */
  event?: TraceEvent;
  arrow?: { from: Draft; kind: NonNullable<TimelineEvent["arrow"]>["kind"] };
}

/** They may wait, so they have acted only once they are over. */
const WAITING: Site["operation"][] = ["lock", "receive", "wait", "select", "range"];

/** The events in `kept` are shown whatever they are. */
export function draftsOf(trace: Trace, kept: Set<TraceEvent>): Draft[] {
  const nextOf = new Map<TraceEvent, TraceEvent>();
  const previousOf = new Map<TraceEvent, TraceEvent>();
  const latest = new Map<number, TraceEvent>();
  for (const event of trace.events) {
    const previous = latest.get(event.goroutine);
    if (previous) {
      nextOf.set(previous, event);
      previousOf.set(event, previous);
    }
    latest.set(event.goroutine, event);
  }

  const isShown = (event: TraceEvent): boolean => {
    const { position, operation } = event.site;
    if (kept.has(event) || position === "deferred") return true;
    // A goroutine's first statement shows that it has started.
    if (position === "inside" && operation === "go") return !nextOf.has(event);
    if (position === "inside" && isCaseOrRange(event.site)) return true;
    const next = nextOf.get(event);
    if (position === "before") return operation !== "log" && !endsWait(next, event) && !givesValueOf(next, event);
    const previous = previousOf.get(event);
    if (position === "after" || position === "inside")
      return endsWait(event, previous) && !(previous && kept.has(previous));
    return isValued(event.site) || (position === "select" && !event.taken);
  };
  const operations = new Map<string, Operation>();
  return trace.events.filter(isShown).map((event) => {
    const operation = operations.get(placeKey(event)) ?? operationOf(event, trace);
    operations.set(placeKey(event), operation);
    return { goroutine: event.goroutine, micros: event.micros, operation, event };
  });
}

function isValued({ position }: Site): boolean {
  return position === "map" || position === "random" || position === "clock";
}

/** A plain statement that draws a number, reads the clock or walks a map is shown once, with that value. */
function givesValueOf(next: TraceEvent | undefined, { site }: TraceEvent): boolean {
  const isPlain = site.operation === "call" || site.operation === "statement";
  return isPlain && next !== undefined && isValued(next.site) && next.site.statement === site.statement;
}

function isCaseOrRange({ operation }: Site): boolean {
  return operation === "select" || operation === "range";
}

export function endsWait(end: TraceEvent | undefined, start: TraceEvent | undefined): boolean {
  if (!end || start?.site.position !== "before" || !WAITING.includes(start.site.operation)) return false;
  const { position, line, operation } = end.site;
  if (position === "select" || (position === "inside" && operation === start.site.operation)) return true;
  return (
    (position === "after" || position === "inside") && line === start.site.line && operation === start.site.operation
  );
}

function operationOf(event: TraceEvent, trace: Trace): Operation {
  const { site } = event;
  const { file, line } = site;
  const isStart = site.position === "inside" && site.operation === "go";
  const text = isStart
    ? "starts"
    : site.position === "deferred"
      ? statementOf(site).replace(/^defer /, "")
      : statementOf(site);
  const isDeferring = site.position === "before" && site.statement.startsWith("defer ");
  const kind = isStart ? "start" : isDeferring ? "defer" : kindOf(site);
  return { file, line, kind, text: oneLine(text, 160), stack: framesOf(event, trace) };
}

function kindOf(site: Site): string {
  const { position, operation, statement } = site;
  if (isValued(site)) return position;
  if (position !== "inside" || !isCaseOrRange(site) || statement.startsWith("default")) return operation;
  return operation === "select" && !/(?:^case|=)\s*<-/.test(statement) ? "send" : "receive";
}
