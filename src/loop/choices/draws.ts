// The random numbers of a trace.
import { grouped } from "../../core/text/count";
import type { Site, Trace, TraceEvent } from "./model";
import { groupedBy, takenBySite } from "./traces";

/** All the draws that a run forces happen together at least once in so many runs. go/hook/random.go enforces it. */
export const RAREST = 2 ** 20;

export const FORMS = ["number", "fraction", "bytes", "order"] as const;

/**
 * `value` is from 0 to `count` - 1. A fraction is their quotient, bytes are the first one or two, and an order has a
 * value only where it was forced.
 */
export type Draw = { form: (typeof FORMS)[number]; count: number; value: number; seed: number; seeding: number };

export const drawOf = ({ taken }: TraceEvent): Draw => taken as Draw;

/** Leaves out sources that share their seed with another, since those must give the same numbers. */
export function drawsBySite(traces: (Trace | undefined)[]): Map<Site, TraceEvent[]> {
  const free = traces.flatMap((trace) => {
    const events = [...takenBySite([trace], "random").values()].flat();
    const bySeed = groupedBy(events, (event) => drawOf(event).seed);
    return [...bySeed.values()].filter((same) => new Set(same.map((event) => drawOf(event).seeding)).size === 1).flat();
  });
  return groupedBy(free, ({ site }) => site);
}

export function describeDraw({ form, count, value }: Pick<Draw, "form" | "count" | "value">): string {
  if (form === "fraction") return String(Number((value / count).toPrecision(6)));
  if (form === "bytes") return `bytes that begin 0x${value.toString(16).padStart(count > 256 ? 4 : 2, "0")}`;
  if (form === "order")
    return ["the order unchanged", "the reverse order"][[0, count - 1].indexOf(value)] ?? "some order";
  return Number.isSafeInteger(value) ? String(value) : `about ${value.toPrecision(6)}`;
}

export function describeOdds(oneIn: number): string {
  return `once in ${grouped(oneIn)} runs`;
}
