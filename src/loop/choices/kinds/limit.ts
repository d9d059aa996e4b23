// A time limit is made longer. It is an experiment, never searched for or stored: where a failure goes away with a
// longer limit, that limit is its cause.
import * as z from "zod";
import { describeMicros } from "../../quantities";
import type { Choice, Kind, Site } from "../model";
import { at } from "../places";

type Settings = { extraMicros: number };

/** `site` has the position `limit`. A limit of zero or less stays as it is. */
export function longerLimit(site: Site, extraMicros: number): Choice<Settings> {
  const settings = { extraMicros: Math.round(extraMicros) };
  return { kind: "limit", site, pass: "every", micros: 0, others: [], settings };
}

export const limit: Kind<Settings> = {
  name: "limit",
  cause: "deadline",
  settings: z.object({ extraMicros: z.int().min(0) }),
  others: 0,
  sentence: (choice, name) =>
    `the time limit ${at(name(choice))} is ${describeMicros(choice.settings.extraMicros)} longer`,
  taken: { position: "limit", describe: ({ taken }) => `a limit of ${describeMicros(Number(taken?.micros))}` },
};
