// A goroutine is late at a site.
import { z } from "zod";
import { describeMicros } from "../../quantities";
import type { Choice, Kind, Point } from "../model";
import { moment, whichPass } from "../places";
import { duringStall } from "../traces";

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
  variants(choice, { failing }): Choice[] {
    // To let a second turn, a goroutine is stalled. If the stall alone fails the test, the clock is not the cause.
    const micros = choice.kind === "clock" && duringStall(failing, choice)?.stall.stalledMicros;
    return micros ? [delayAt(choice, micros)] : [];
  },
  stretched: (choice, micros) => ({ ...choice, micros }),
  sentence: (choice, name) =>
    `a goroutine is ${describeMicros(choice.micros)} late ${moment(choice, name(choice))}${whichPass(choice)}`,
};
