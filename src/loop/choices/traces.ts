// Questions that several kinds ask of a trace.
import type { Point, Position, Site, Trace, TraceEvent } from "./model";

/** The events at which a choice took a value, by site. Those of init and TestMain are left out. */
export function takenBySite(traces: (Trace | undefined)[], position: Position): Map<Site, TraceEvent[]> {
  const events = traces.flatMap((trace) => trace?.events ?? []);
  return groupedBy(
    events.filter(({ site, taken, micros }) => site.position === position && taken && micros >= 0),
    ({ site }) => site,
  );
}

export function groupedBy<Key>(events: TraceEvent[], keyOf: (event: TraceEvent) => Key): Map<Key, TraceEvent[]> {
  const groups = new Map<Key, TraceEvent[]>();
  for (const event of events) {
    if (!groups.get(keyOf(event))?.push(event)) groups.set(keyOf(event), [event]);
  }
  return groups;
}

/** One event for each pass, where several traces have it. */
export function onePerPass(events: TraceEvent[]): TraceEvent[] {
  return [...new Map(events.map((event) => [event.pass, event])).values()].sort((a, b) => a.pass - b.pass);
}

export function firstAndLast<T>(items: T[], first: number, last: number): T[] {
  return items.filter((_, at) => at < first || at >= items.length - last);
}

export function pointOf({ site, pass }: Point): Point {
  return { site, pass };
}

export function isAt(event: TraceEvent, { site, pass }: Point): boolean {
  return event.site.id === site.id && (pass === "every" || pass === event.pass);
}

/** The longest stall at a point, and what the other goroutines did meanwhile. */
export function duringStall(trace: Trace, point: Point): { stall: TraceEvent; others: TraceEvent[] } | undefined {
  const [stall] = trace.events
    .filter((event) => event.stalledMicros && isAt(event, point))
    .sort((a, b) => (b.stalledMicros ?? 0) - (a.stalledMicros ?? 0));
  if (!stall) return undefined;
  const from = stall.micros - (stall.stalledMicros ?? 0);
  const others = trace.events.filter(
    ({ goroutine, micros, unfinished }) =>
      goroutine !== stall.goroutine && !unfinished && micros > from && micros <= stall.micros,
  );
  return { stall, others };
}
