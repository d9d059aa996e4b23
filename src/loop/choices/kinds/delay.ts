// A goroutine is late at a site.
import { z } from "zod";
import { describeMicros } from "../../quantities";
import type { Choice, Kind, Point } from "../model";
import { moment, whichPass } from "../places";

/** A delay of 0 only yields the processor. */
export function delayAt({ site, pass, stack }: Point, micros: number): Choice {
  return { kind: "delay", site, pass, ...(stack && { stack }), micros: Math.round(micros), others: [], settings: {} };
}

export const delay: Kind = {
  name: "delay",
  cause: "schedule",
  settings: z.object({}),
  others: 0,
  stretched: (choice, micros) => ({ ...choice, micros }),
  sentence: (choice, name) =>
    `a goroutine is ${describeMicros(choice.micros)} late ${moment(choice, name(choice))}${whichPass(choice)}`,
};
