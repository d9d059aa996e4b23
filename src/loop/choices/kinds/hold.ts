// A goroutine waits at one site until another has got to a second. It is surer than a delay, since it does not
// depend on the machine's speed, and quicker, since it ends as soon as it has done its work.
import * as z from "zod";
import type { Choice, Evidence, Kind, Point, Trace, TraceEvent } from "../model";
import { moment, whichPass } from "../places";
import { duringStall, groupedBy, isAt, pointOf } from "../traces";
import { delayAt } from "./delay";

/** A site with more passes is part of a loop, in which the number of a pass differs from run to run. */
const MOST_PASSES = 8;

/** The hold ends once a goroutine has arrived at `until`, or after `limitMicros`, which may be Infinity. */
export function holdAt(point: Point, until: Point, limitMicros: number): Choice {
  return { ...delayAt(point, limitMicros), kind: "hold", others: [until] };
}

export const hold: Kind = {
  name: "hold",
  cause: "schedule",
  settings: z.object({}),
  others: 1,
  variants(choice, evidence): Choice[] {
    if (choice.kind !== "delay" && choice.kind !== "hold") return [];
    const limit = Math.max(choice.micros, evidence.budgetMillis * 1000);
    return earlierEnds(choice, evidence, choice.others[0]).map((until) => holdAt(choice, until, limit));
  },
  stretched: (choice, micros) => ({ ...choice, micros }),
  sentence(choice, name): string {
    const [until = choice] = choice.others;
    const late = `${name(choice)}${whichPass(choice)}`;
    const other = `${name(until)}${whichPass(until)}`;
    // Only at a `before` site has the held goroutine yet to run its own line.
    if (choice.position === "before" && name(choice) !== "here") return `${other} runs before ${late}`;
    return `${other} runs while a goroutine is late ${moment(choice, name(choice))}${whichPass(choice)}`;
  },
};

/**
 * Points at which a stall at `point` could end sooner, earliest first: a sample of what other goroutines did during it,
 * before `until`. Calling again with each one that works narrows it down.
 */
export function earlierEnds(point: Point, { failing, passing }: Evidence, until?: Point): Point[] {
  const during = duringStall(failing, point)?.others ?? [];
  const reached = until ? during.findIndex((event) => isAt(event, until)) : -1;
  if (until && reached < 0) return [];
  const events = during.slice(0, reached < 0 ? undefined : reached).filter(isLandmarkIn(failing));
  const overtaking = events.filter(isOvertakingIn(passing, point));
  const ends = overtaking.length > 0 || until ? overtaking : events;
  const shares = until ? [0, 0.5, 0.99] : [0, 0.25, 0.5, 0.75, 0.99];
  return [...new Set(shares.flatMap((share) => ends[Math.floor(share * ends.length)] ?? []))].map(pointOf);
}

/** An event that shows an operation to have happened, and that has the same pass in every run. */
function isLandmarkIn(trace: Trace): (event: TraceEvent) => boolean {
  const bySite = groupedBy(trace.events, ({ site }) => site);
  const pauses = trace.events.filter(({ site }) => site.operation === "sleep" || site.operation === "timer");
  // How often a goroutine looks between sleeps depends on the machine's speed.
  const isPolled = (events: TraceEvent[] = []): boolean =>
    events.some((event, at) => {
      const next = events[at + 1];
      const between =
        next?.goroutine === event.goroutine
          ? pauses.filter(({ micros }) => micros >= event.micros && micros <= next.micros)
          : [];
      return between.some(({ goroutine }) => goroutine === event.goroutine);
    });
  return ({ site }) =>
    (bySite.get(site)?.length ?? 0) <= MOST_PASSES &&
    !isPolled(bySite.get(site)) &&
    ["before", "after", "inside", "within"].includes(site.position) &&
    !["sleep", "timer", "log"].includes(site.operation) &&
    !(site.position === "inside" && site.operation === "go");
}

/** Keeps the events that did not come before `point` in the passing run, since only those can cause the failure. */
function isOvertakingIn(passing: Trace | undefined, point: Point): (event: TraceEvent) => boolean {
  const events = passing?.events ?? [];
  const ahead = events.slice(
    0,
    Math.max(
      0,
      events.findIndex((event) => isAt(event, point)),
    ),
  );
  const keys = new Set(ahead.map(({ site, pass }) => `${site.id} ${pass}`));
  return ({ site, pass }) => !keys.has(`${site.id} ${pass}`);
}
