// A goroutine is late at a site.
import * as z from "zod";
import { describeMicros } from "../../quantities";
import type { Candidate, Choice, Kind, Point, TraceEvent } from "../model";
import { moment, whichPass } from "../places";
import { duringStall, groupedBy } from "../traces";

const MOST_FLIPS = 12;
/**
 * Operations that two goroutines can make on one object in either order. A receive or a wait mostly enforces an order.
 */
const RACING = new Set(["lock", "atomic", "send", "close", "once"]);
/** At a site with more passes, the number of the one that matters differs from run to run. */
const MOST_PASSES = 8;
const MARGIN_MICROS = 3000;

/** A delay of 0 only yields the processor. */
export function delayAt({ site, pass, stack, since }: Point, micros: number): Choice {
  const point = { site, pass, ...(stack && { stack }), ...(since !== undefined && { since }) };
  return { kind: "delay", ...point, micros: Math.round(micros), others: [], settings: {} };
}

export const delay: Kind = {
  name: "delay",
  cause: "schedule",
  settings: z.object({}),
  others: 0,
  candidates: ({ traces, budgetMillis }) => flipsIn(traces.at(-1)?.events ?? [], budgetMillis * 1000),
  variants(choice, { failing }): Choice[] {
    // To let a second turn, a goroutine is stalled. If the stall alone fails the test, the clock is not the cause.
    const micros = choice.kind === "clock" && duringStall(failing, choice)?.stall.stalledMicros;
    return micros ? [delayAt(choice, micros)] : [];
  },
  stretched: (choice, micros) => ({ ...choice, micros }),
  sentence: (choice, name) =>
    `a goroutine is ${describeMicros(choice.micros)} late ${moment(choice, name(choice))}${whichPass(choice)}`,
};

/**
 * Delays just long enough to flip two goroutines' uses of one lock, channel or atomic value. A light trace has no
 * addresses, so the object is guessed from its name. The search's own tactics try all other delays.
 */
function flipsIn(events: TraceEvent[], budgetMicros: number): Candidate[] {
  const uses = events.filter(
    ({ site, micros }) => micros >= 0 && site.position === "before" && site.operand && RACING.has(site.operation),
  );
  const bySite = groupedBy(uses, ({ site }) => site);
  const byObject = groupedBy(uses, ({ site }) => `${site.package} ${/\w*$/.exec(site.operand ?? "")}`);
  const flips = [...byObject.values()].flatMap((same) =>
    same.flatMap((first, at): Candidate[] => {
      const second = same[at + 1];
      const passes = bySite.get(first.site)?.length ?? 0;
      if (!second || second.goroutine === first.goroutine || passes > MOST_PASSES) return [];
      const needed = 1.5 * (second.micros - first.micros) + MARGIN_MICROS;
      if (second.micros - first.micros >= budgetMicros) return [];
      const micros = Math.min(needed, budgetMicros);
      return [
        {
          choice: delayAt({ site: first.site, pass: first.pass }, micros),
          weight: 0.4 / Math.sqrt(passes),
          costMicros: micros,
        },
      ];
    }),
  );
  return flips.sort((a, b) => b.weight - a.weight).slice(0, MOST_FLIPS);
}
