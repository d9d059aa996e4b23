// A random number comes out at one end of its range, or as it did in a run that failed.
import * as z from "zod";
import { type Draw, describeDraw, describeOdds, drawOf, drawsBySite, FORMS, RAREST } from "../draws";
import type { Candidate, Choice, Kind, Point, Site, TraceEvent } from "../model";
import { at, whichPass } from "../places";
import { firstAndLast, onePerPass } from "../traces";

/**
 * `low` and `high` lie within one part in `oneIn` of that end of the range, and `exact` is `value`.
 * `form` and `count` are what the range was when the choice was made.
 */
type Settings = { draw: "low" | "high" | "exact"; oneIn: number; value?: number } & Pick<Draw, "form" | "count">;

/** Odds to try, as one in N, once a rarer draw has failed. The widest range that still fails gives the true odds. */
const LIKELIER = [2, 4, 16, 256, 4096, 65_536];

function drawing({ site, pass }: Point, settings: Settings): Choice<Settings> {
  return { kind: "random", site, pass, micros: 0, others: [], settings };
}

export const random: Kind<Settings> = {
  name: "random",
  cause: "random",
  settings: z.object({
    draw: z.enum(["low", "high", "exact"]),
    oneIn: z.int().min(1).max(RAREST),
    value: z.int().min(0).max(RAREST).optional(),
    form: z.enum(FORMS),
    count: z.number().min(2),
  }),
  others: 0,
  candidates: ({ traces }) => [...drawsBySite(traces)].flatMap(([site, events]) => candidatesAt(site, events)),
  pins({ failing }): Choice[] {
    let oneIn = 1;
    const distanceFromEnd = ({ value, count }: Draw): number => Math.min(value, count - 1 - value) / count;
    return [...drawsBySite([failing]).values()]
      .flat()
      .filter((event) => drawOf(event).form !== "order")
      .sort((a, b) => distanceFromEnd(drawOf(a)) - distanceFromEnd(drawOf(b)))
      .flatMap((event) => {
        const settings = pinOf(drawOf(event));
        if (!settings || oneIn * settings.oneIn > RAREST) return [];
        oneIn *= settings.oneIn;
        return [drawing(event, settings)];
      });
  },
  variants(choice): Choice[] {
    const settings = choice.settings as Settings;
    if (choice.kind !== "random" || settings.form === "order") return [];
    const { draw, value = 0, count, form } = settings;
    const end = draw === "exact" ? (value < count / 2 ? "low" : "high") : draw;
    const likelier = LIKELIER.filter((oneIn) => oneIn < settings.oneIn && 2 * oneIn <= count);
    return likelier.map((oneIn) => drawing(choice, { draw: end, oneIn, form, count }));
  },
  oneIn: ({ settings, pass }) => (pass === "every" ? undefined : settings.oneIn),
  sentence(choice, name): string {
    const gives = `${choice.expression ?? "the draw"} ${at(name(choice))}${whichPass(choice)}`;
    if (choice.pass === "every") return `${gives} gives ${describeValue(choice.settings)} several times in a row`;
    return `${gives} gives ${describeValue(choice.settings)}: ${describeOdds(choice.settings.oneIn)}`;
  },
  taken: { position: "random", describe: (event) => describeDraw(drawOf(event)) },
};

function candidatesAt(site: Site, events: TraceEvent[]): Candidate[] {
  const passes = onePerPass(events);
  return (["low", "high"] as const).flatMap((draw) => {
    const candidate = (point: Point, { form, count }: Draw, weight: number): Candidate => ({
      choice: drawing(point, { draw, oneIn: Math.min(count, RAREST), form, count }),
      weight: draw === "low" ? weight : 0.8 * weight,
      costMicros: 0,
    });
    const single = firstAndLast(passes, 3, 1).map((event, at) => candidate(event, drawOf(event), 0.9 / (1 + at / 2)));
    const [first, second] = passes;
    const fitsTwice = first && second && drawOf(first).count ** 2 <= RAREST;
    return fitsTwice ? [...single, candidate({ site, pass: "every" }, drawOf(first), 0.5)] : single;
  });
}

/** A wide range cannot be pinned to its value, only to the end that it was near. */
function pinOf({ form, count, value }: Draw): Settings | undefined {
  if (count <= RAREST) return { draw: "exact", oneIn: count, value, form, count };
  const share = Math.min(value + 1, count - value) / count;
  const oneIn = Math.min(RAREST, 2 ** Math.floor(-Math.log2(share)));
  return oneIn >= 4 ? { draw: value < count / 2 ? "low" : "high", oneIn, form, count } : undefined;
}

function describeValue({ draw, oneIn, value = 0, form, count }: Settings): string {
  const width = Math.max(1, Math.floor(count / oneIn));
  if (draw === "exact") return describeDraw({ form, count, value });
  if (width === 1) return describeDraw({ form, count, value: draw === "low" ? 0 : count - 1 });
  if (form === "bytes" && width === 256) return describeDraw({ form, count: 256, value: draw === "low" ? 0 : 255 });
  const bound = describeDraw({ form, count, value: draw === "low" ? width : count - width });
  if (form === "bytes") return bound.replace("begin", draw === "low" ? "begin below" : "begin at or above");
  return draw === "low" ? `less than ${bound}` : `at least ${bound}`;
}
