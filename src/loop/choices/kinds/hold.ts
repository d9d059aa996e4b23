// A goroutine waits at one site until another has got to a second.
import { z } from "zod";
import type { Choice, Kind, Point } from "../model";
import { whichPass } from "../places";

/** The hold ends once a goroutine has arrived at `until`, or after `limitMicros`, which may be Infinity. */
export function holdAt({ site, pass, stack }: Point, until: Point, limitMicros: number): Choice {
  const micros = Math.round(limitMicros);
  return { kind: "hold", site, pass, ...(stack && { stack }), micros, others: [until], settings: {} };
}

export const hold: Kind = {
  name: "hold",
  cause: "schedule",
  settings: z.object({}),
  others: 1,
  stretched: (choice, micros) => ({ ...choice, micros }),
  sentence(choice, name): string {
    const [until = choice] = choice.others;
    return `${name(until)}${whichPass(until)} runs before ${name(choice)}${whichPass(choice)}`;
  },
};
