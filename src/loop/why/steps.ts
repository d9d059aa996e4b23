// A trace as steps. A step is what one goroutine does between two of its events, and so the least that a hold can move.
import type { Choice, Point, Position, Trace, TraceEvent } from "../choices/model";

export interface Step {
  event: TraceEvent;
  /** Finds the event again in another run. */
  point: Point;
  /** The goroutine's next step, whose start shows that this one is done. */
  next?: Step;
}

/** A time for which a forced choice kept a goroutine waiting. */
export interface Stall {
  /** The choice's index in the plan. */
  choice: number;
  event: TraceEvent;
  /** Whether the choice stalled only this once in the run. */
  isOnly: boolean;
}

/** The other sites pick a value, and their events are written only afterwards. */
const HOLDABLE: Position[] = ["before", "after", "inside", "deferred", "within"];

export const arrivalOf = ({ micros, stalledMicros = 0 }: TraceEvent): number => micros - stalledMicros;

/** The last to begin comes first, since it is the nearest to the failure. */
export function stallsIn({ events }: Trace, choices: Choice[]): Stall[] {
  const stalled = events.filter(({ stalledMicros }) => stalledMicros !== undefined);
  return choices
    .flatMap(({ site }, choice) => {
      const own = stalled.filter((event) => event.site.id === site.id);
      return own.map((event) => ({ choice, event, isOnly: own.length === 1 }));
    })
    .sort((a, b) => arrivalOf(b.event) - arrivalOf(a.event));
}

/**
 * In the order of the trace. How often a loop has polled before a goroutine becomes late differs from run to run, so
 * the passes of a place that was met before then are counted from when the choice `since` first stalled.
 */
export function stepsOf(trace: Trace, choices: Choice[], since: number): Step[] {
  const stall = stallsIn(trace, choices).findLast(({ choice }) => choice === since);
  const began = stall ? arrivalOf(stall.event) : Infinity;
  const events = trace.events.filter(({ site, stalledMicros }) => HOLDABLE.includes(site.position) || stalledMicros);
  const counts = new Map<string, { before: number; after: number }>();
  const points = new Map<TraceEvent, Point>();
  for (const event of events.toSorted((a, b) => arrivalOf(a) - arrivalOf(b))) {
    const { site, stack } = event;
    const count = counts.get(placeKey(event)) ?? { before: 0, after: 0 };
    counts.set(placeKey(event), count);
    if (arrivalOf(event) < began) points.set(event, { site, stack, pass: ++count.before });
    else
      points.set(event, { site, stack, pass: ++count.after, ...((count.before > 0 || trace.truncated) && { since }) });
  }

  const latest = new Map<number, Step>();
  return events.map((event) => {
    const step: Step = { event, point: points.get(event) ?? event };
    const previous = latest.get(event.goroutine);
    if (previous) previous.next = step;
    latest.set(event.goroutine, step);
    return step;
  });
}

/** The step of another run that `point` names. */
export function stepAt(steps: Step[], point: Point): Step | undefined {
  const passes = steps.filter(({ event }) => placeKey(event) === placeKey(point));
  const counted = point.since === undefined ? passes : passes.filter((step) => step.point.since !== undefined);
  const inOrder = (counted.length > 0 ? counted : passes).sort((a, b) => arrivalOf(a.event) - arrivalOf(b.event));
  return inOrder[point.pass === "every" ? 0 : point.pass - 1];
}

/** Equal for one site reached through the same calls. */
export function placeKey({ site, stack }: Pick<Point, "site" | "stack">): string {
  return `${site.id} ${stack}`;
}

/** Of each goroutine, its first step from `start` on: holding them all stops the run just there. */
export function cutAt(steps: Step[], start: number, most: number): Step[] {
  const firsts = new Map<number, Step>();
  for (const step of steps.slice(start)) {
    if (firsts.size === most) break;
    if (!firsts.has(step.event.goroutine)) firsts.set(step.event.goroutine, step);
  }
  return [...firsts.values()];
}
