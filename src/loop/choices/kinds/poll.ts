// Something changes in the middle of one round of a polling loop, so that the round sees part of the old state and
// part of the new. The number of that round differs from run to run, so no delay can be aimed at it.
import * as z from "zod";
import { describeMicros } from "../../quantities";
import type { Candidate, Choice, Kind, Point, Trace, TraceEvent } from "../model";
import { moment } from "../places";
import { groupedBy, pointOf } from "../traces";
import { earlierEnds } from "./hold";

/**
 * Each round passes the site `period` times, and the poller is held at a pass whose number modulo `period` is `phase`.
 * `open` means that the change has no known end, so the poller is held for the whole limit.
 */
type Settings = { period: number; phase: number; open?: boolean };

const FEWEST_ROUNDS = 3;
const MOST_WINDOWS = 12;
const MOST_CHANGES = 12;
const PAUSES = new Set(["sleep", "receive", "select", "range"]);
const READS = new Set(["atomic", "lock", "io", "call"]);
const WRITES = new Set(["atomic", "lock", "io", "send", "close", "cancel"]);

export const poll: Kind<Settings> = {
  name: "poll",
  cause: "schedule",
  settings: z.object({ period: z.int().min(1).max(1e6), phase: z.int().min(0).max(1e6), open: z.boolean().optional() }),
  // Where the change begins, and where it is complete.
  others: 2,
  candidates({ traces, budgetMillis }): Candidate[] {
    const trace = traces.at(-1);
    if (!trace) return [];
    const byGoroutine = groupedBy(trace.events, ({ goroutine }) => goroutine);
    return [...byGoroutine.values()].flatMap((own) => candidatesOf(own, trace, budgetMillis * 1000));
  },
  variants(choice, evidence): Choice[] {
    const [from, until] = choice.others;
    if (choice.kind !== "poll" || !from) return [];
    const { open, ...settings } = choice.settings;
    return earlierEnds(choice, evidence, open ? undefined : until).map((end) => ({
      ...choice,
      others: [from, end],
      settings,
    }));
  },
  stretched: (choice, micros) => ({ ...choice, micros }),
  sentence(choice, name): string {
    const [from = "", until = ""] = choice.others.map(name);
    const change = from === until ? `${from} runs` : `${from} and ${until} run`;
    const late = choice.settings.open ? `${describeMicros(choice.micros)} late` : "late";
    return `${change} in the middle of a round of polling that is ${late} ${moment(choice, name(choice))}`;
  },
};

function candidatesOf(own: TraceEvent[], trace: Trace, budgetMicros: number): Candidate[] {
  const round = roundOf(own);
  const [first] = round;
  if (!first) return [];
  const reads = round.filter(({ site }) => READS.has(site.operation) && ["before", "within"].includes(site.position));
  const windows = reads.slice(1, 1 + MOST_WINDOWS);
  const changes = changesDuring(trace, first.goroutine, own[0]?.micros ?? 0, own.at(-1)?.micros ?? 0, budgetMicros);
  // The polling ends because of a change, so the latest changes are the likeliest.
  return changes.flatMap(({ from, until, micros }, index) =>
    windows.flatMap(({ site, pass }): Candidate[] => {
      const period = round.filter((event) => event.site === site).length;
      const settings = { period, phase: pass % period };
      const choice: Choice = {
        kind: "poll",
        site,
        pass: "every",
        micros: budgetMicros,
        others: [from, until],
        settings,
      };
      const weight = ((site.operation === "call" ? 0.3 : 0.5) * (index + 2)) / (changes.length + 1);
      const open = { ...choice, others: [from, from], settings: { ...settings, open: true } };
      return [
        { choice, weight, costMicros: micros + 2000 },
        { choice: open, weight: 0.8 * weight, costMicros: budgetMicros },
      ];
    }),
  );
}

/** One whole round of the goroutine's busiest loop that pauses, from one pause up to the next. */
function roundOf(own: TraceEvent[]): TraceEvent[] {
  const pauses = own.filter(({ site }) => PAUSES.has(site.operation) && ["before", "inside"].includes(site.position));
  const [busiest = []] = [...groupedBy(pauses, ({ site }) => site).values()].sort((a, b) => b.length - a.length);
  const [from, to] = busiest;
  return from && to && busiest.length >= FEWEST_ROUNDS ? own.slice(own.indexOf(from), own.indexOf(to)) : [];
}

interface Change {
  from: Point;
  until: Point;
  micros: number;
}

/**
 * The rare writes of other goroutines during the polling. Each change runs from one write to the last that follows
 * soon.
 */
function changesDuring(trace: Trace, poller: number, from: number, to: number, budgetMicros: number): Change[] {
  const bySite = groupedBy(trace.events, ({ site }) => site);
  const rare = trace.events.filter(
    ({ goroutine, site }) => goroutine !== poller && WRITES.has(site.operation) && (bySite.get(site)?.length ?? 0) <= 4,
  );
  return rare
    .filter(({ site, micros }) => site.position === "before" && micros > from && micros < to)
    .slice(-MOST_CHANGES)
    .flatMap((start) => {
      const end = rare.findLast(({ micros }) => micros > start.micros && micros < start.micros + budgetMicros / 2);
      return end ? [{ from: pointOf(start), until: pointOf(end), micros: end.micros - start.micros }] : [];
    });
}
