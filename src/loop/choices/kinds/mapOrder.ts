// The order in which a map yields its keys.
import * as z from "zod";
import type { Candidate, Choice, Kind, Point, Site, TraceEvent } from "../model";
import { at, whichPass } from "../places";
import { firstAndLast, onePerPass, takenBySite } from "../traces";

/**
 * `from` is the runtime's own order, started at the key `first`: for a small map, just what the runtime gives by
 * itself. The sorted orders are ones that Go only allows. `second` is for people: a key that `first` overtakes.
 */
type Settings = { order: "from" | "ascending" | "descending"; first?: string; second?: string };

/** `keys` are the first few. They are not `named` where they hold addresses, which differ from run to run. */
type Taken = { size: number; keys: string[]; named: boolean };

const PINNED_PASSES = 16;

const takenOf = ({ taken }: TraceEvent): Taken => taken as Taken;

const startsAlike = (a: TraceEvent, b: TraceEvent): boolean => takenOf(a).keys[0] === takenOf(b).keys[0];

function ordering({ site, pass }: Point, settings: Settings): Choice<Settings> {
  return { kind: "map", site, pass, micros: 0, others: [], settings };
}

function startingAt(point: Point, first: string, usual: string[]): Choice<Settings> {
  return ordering(point, { order: "from", first, second: usual.find((key) => key !== first) });
}

const key = z.string().max(400).optional();

export const mapOrder: Kind<Settings> = {
  name: "map",
  cause: "map-order",
  settings: z.object({ order: z.enum(["from", "ascending", "descending"]), first: key, second: key }),
  others: 0,
  candidates: ({ traces }) => [...takenBySite(traces, "map")].flatMap(([site, events]) => candidatesAt(site, events)),
  pins({ failing, passing }): Choice[] {
    const usual = takenBySite([passing], "map");
    return [...takenBySite([failing], "map")].flatMap(([site, events]) =>
      events
        .map((event) => ({ event, other: usual.get(site)?.find(({ pass }) => pass === event.pass) ?? event }))
        .filter(({ event }) => takenOf(event).named && takenOf(event).size > 1)
        // The passes that differ from a passing run's come first.
        .sort((a, b) => Number(startsAlike(a.event, a.other)) - Number(startsAlike(b.event, b.other)))
        .slice(0, PINNED_PASSES)
        .map(({ event, other }) => startingAt(event, takenOf(event).keys[0] ?? "", takenOf(other).keys)),
    );
  },
  variants(choice, { failing }): Choice[] {
    if (choice.kind !== "map") return [];
    const { order } = choice.settings as Settings;
    const event = takenBySite([failing], "map")
      .get(choice.site)
      ?.find(({ pass }) => choice.pass === "every" || pass === choice.pass);
    const { keys = [], named } = event ? takenOf(event) : ({} as Partial<Taken>);
    if (order === "from" || !named) return [];
    // An order that the runtime gives today says more than one that it only may give.
    const natural = keys.slice(0, 3).map((first) => startingAt(choice, first, keys.toReversed()));
    return choice.settings.first === undefined
      ? [...natural, ordering(choice, { order, first: keys[0], second: keys[1] })]
      : natural;
  },
  sentence(choice, name): string {
    const { order, first, second } = choice.settings;
    const map = `the map ${at(name(choice))}${whichPass(choice)}`;
    const pair = first !== undefined && second !== undefined && `\`${first}\` before \`${second}\``;
    if (order === "from") return `${map} yields ${pair || `\`${first}\` first`}`;
    return `${map} yields its keys in ${order} order${pair ? `, ${pair}` : ""}`;
  },
  taken: {
    position: "map",
    describe(event): string {
      const { size, keys } = takenOf(event);
      return [...keys, ...(size > keys.length ? [`and ${size - keys.length} more`] : [])].join(", ");
    },
  },
};

function candidatesAt(site: Site, events: TraceEvent[]): Candidate[] {
  const passes = onePerPass(events);
  const [firstPass] = passes;
  if (!firstPass) return [];
  const every: Point = { site, pass: passes.length > 1 ? "every" : firstPass.pass };
  const starts = (point: Point, event: TraceEvent, weight: number): Candidate[] => {
    const { keys, named } = takenOf(event);
    // The order that this run had is known to pass.
    return (named ? keys.slice(1) : []).map((first, index) => ({
      choice: startingAt(point, first, keys),
      weight: weight / (1 + index / 4),
      costMicros: 0,
    }));
  };
  // Code that ranges over a map twice may expect the same order, so single passes are tried too.
  const single = passes.length > 1 ? firstAndLast(passes, 3, 3) : [];
  return [
    ...starts(every, firstPass, 0.7),
    ...single.flatMap((event) => starts(event, event, 0.35).slice(0, 3)),
    ...(["descending", "ascending"] as const).map((order) => ({
      choice: ordering(every, { order }),
      weight: 0.1,
      costMicros: 0,
    })),
  ];
}
