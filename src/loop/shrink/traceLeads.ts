// Where the trace of a failing run suggests a delay.
import { delayAt } from "../choices/kinds/delay";
import type { Choice, Point, Trace, TraceEvent } from "../choices/model";
import { duringStall, groupedBy } from "../choices/traces";
import { isWorthDelaying } from "../search/profile";

const NEARBY_STEPS = 20;
/** Bounds the work on a long trace. */
const MOST_STEPS_COMPARED = 400;

/**
 * The steps that came after other goroutines' steps in the failing run, but before them in every passing run. The most
 * overtaken come first. A site with many passes counts less, since their numbers vary from run to run.
 */
export function overtakenSteps(failing: Trace, passing: Trace[]): Point[] {
  const keyOf = ({ site, pass }: TraceEvent): string => `${site.id} ${pass}`;
  const orders = passing.map(({ events }) => new Map(events.map((event, at) => [keyOf(event), at])));
  const places = failing.events.map((event) => orders.map((order) => order.get(keyOf(event))));
  // A step that a passing run never took, such as the call of t.Error, counts as that run's last.
  const leads = (ours: number, theirs: number): boolean =>
    orders.length > 0 &&
    orders.every((_, run) => (places[ours]?.[run] ?? Infinity) < (places[theirs]?.[run] ?? Infinity));
  const bySite = groupedBy(failing.events, ({ site }) => site);
  const scores = new Map<TraceEvent, number>();
  const previous = new Map<number, number>();
  for (const [at, event] of failing.events.entries()) {
    const last = previous.get(event.goroutine);
    previous.set(event.goroutine, at);
    let overtakers = 0;
    for (let other = Math.max((last ?? -1) + 1, at - MOST_STEPS_COMPARED); other < at; other++) {
      overtakers += Number(leads(at, other));
    }
    if (overtakers === 0) continue;
    // It fell behind somewhere between its last step and this one.
    for (const step of [event, failing.events[last ?? -1]]) {
      if (step) scores.set(step, Math.log2(1 + overtakers) / Math.sqrt(bySite.get(step.site)?.length ?? 1));
    }
  }
  // A goroutine that was still behind when the run ended has no later step to show it.
  for (const at of previous.values()) {
    const last = failing.events[at];
    const wentOn = passing.some(({ events }, run) => {
      const there = places[at]?.[run];
      return (
        there !== undefined && events.slice(there + 1).some(({ goroutine }) => goroutine === events[there]?.goroutine)
      );
    });
    if (last && wentOn && !failing.goroutines.get(last.goroutine)?.isTest)
      scores.set(last, 2 / (bySite.get(last.site)?.length ?? 1));
  }
  return [...scores]
    .filter(([{ site }]) => site.position === "before" || isWorthDelaying(site))
    .sort(([, a], [, b]) => b - a)
    .map(([{ site, pass }]) => ({ site, pass }));
}

/**
 * The same delay at the steps that its goroutine took just before and after it. Where several goroutines share a site,
 * the number of a pass is luck, so the steps that fewest others take come first.
 */
export function alongItsGoroutine(choice: Choice, failing: Trace): Choice[] {
  const stall = choice.kind === "delay" ? duringStall(failing, choice)?.stall : undefined;
  if (!stall) return [];
  const bySite = groupedBy(failing.events, ({ site }) => site);
  const sharing = ({ site }: TraceEvent): number => bySite.get(site)?.length ?? 0;
  const own = failing.events.filter(
    ({ goroutine, site }) => goroutine === stall.goroutine && site.position !== "limit",
  );
  const at = own.indexOf(stall);
  return own
    .slice(Math.max(0, at - NEARBY_STEPS), at + NEARBY_STEPS)
    .filter((event) => sharing(event) < sharing(stall))
    .sort((a, b) => sharing(a) - sharing(b))
    .map(({ site, pass }) => delayAt({ site, pass }, choice.micros));
}
