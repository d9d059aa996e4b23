// A real second turns between two readings of the clock. No time is faked: the test is started at the right moment.
import * as z from "zod";
import type { Candidate, Choice, Kind, Trace, TraceEvent } from "../model";
import { fileAndLine } from "../places";
import { firstAndLast, groupedBy, isAt, pointOf } from "../traces";

/** How long after the test's start the second reading comes. */
type Settings = { leadMicros: number };

const SECOND = 1_000_000;
const LONGEST_STALL_MICROS = 100_000;
/** Only code that cuts a time to whole seconds can tell that one has turned. */
const CUTS_TO_SECONDS = /\.(?:Truncate|Round|Unix|Format|Second|Rfc3339Copy)\(|\bmetav1\./;

interface Pair {
  earlier: TraceEvent;
  later: TraceEvent;
  /** When the later reading came, from the test's start, not counting stalls. */
  leadMicros: number;
}

const timeOf = ({ taken }: TraceEvent): number => Number(taken?.epochMicros);

function turning({ earlier, later, leadMicros }: Pair, budgetMillis: number): Choice<Settings> {
  const micros = Math.min(LONGEST_STALL_MICROS, Math.round(budgetMillis * 1000));
  return { kind: "clock", ...pointOf(later), micros, others: [pointOf(earlier)], settings: { leadMicros } };
}

export const clock: Kind<Settings> = {
  name: "clock",
  cause: "clock",
  settings: z.object({ leadMicros: z.int().min(0) }),
  // The earlier reading.
  others: 1,
  waitMicros: SECOND / 2,
  candidates({ traces, budgetMillis }): Candidate[] {
    const pairs = pairsIn(traces.at(-1)).filter(({ earlier, later }) => timeOf(later) - timeOf(earlier) < SECOND / 2);
    const pairOf = new Map(pairs.map((pair) => [pair.later, pair]));
    const bySite = groupedBy([...pairOf.keys()], ({ site }) => site);
    return [...bySite.values()]
      .flatMap((events) => firstAndLast(events, 2, 1).flatMap((event) => pairOf.get(event) ?? []))
      .filter(() => budgetMillis > 0)
      .map((pair) => {
        const cuts = [pair.earlier, pair.later].filter(({ site }) => CUTS_TO_SECONDS.test(site.statement)).length;
        return { choice: turning(pair, budgetMillis), weight: [0.05, 0.5, 1][cuts] ?? 0, costMicros: SECOND / 2 };
      });
  },
  pins: ({ failing, budgetMillis }) =>
    turnsIn(failing)
      .filter(({ earlier, later }) => timeOf(later) - timeOf(earlier) < LONGEST_STALL_MICROS / 10)
      .map((pair) => turning(pair, budgetMillis)),
  variants(choice, { failing, budgetMillis }): Choice[] {
    // A long stall may fail the test only because a second turned during it. If so, the clock is the real cause.
    if (choice.kind === "clock" || choice.micros === 0) return [];
    const stalls = failing.events.filter((event) => event.stalledMicros && isAt(event, choice));
    return turnsIn(failing)
      .filter(({ earlier, later }) => stalls.some(({ micros }) => micros > earlier.micros && micros <= later.micros))
      .map((pair) => turning(pair, budgetMillis));
  },
  sentence(choice, name): string {
    const [earlier = choice] = choice.others;
    if (fileAndLine(earlier) === fileAndLine(choice))
      return `the second turns between two readings of ${choice.expression} at ${fileAndLine(choice)}`;
    const later = earlier.file === choice.file && name(choice) !== "here" ? `:${choice.line}` : name(choice);
    return `the second turns between ${name(earlier)} and ${later}`;
  },
  taken: { position: "clock", describe: (event) => new Date(timeOf(event) / 1000).toISOString().slice(11) },
};

/** Each reading with the one before it. */
function pairsIn(trace: Trace | undefined): Pair[] {
  const pairs: Pair[] = [];
  let earlier: TraceEvent | undefined;
  let stalled = 0;
  for (const later of trace?.events ?? []) {
    stalled += later.stalledMicros ?? 0;
    if (later.site.position !== "clock" || !later.taken || later.micros < 0) continue;
    if (earlier) pairs.push({ earlier, later, leadMicros: Math.max(0, later.micros - stalled) });
    earlier = later;
  }
  return pairs;
}

function turnsIn(trace: Trace): Pair[] {
  const secondOf = (event: TraceEvent): number => Math.floor(timeOf(event) / SECOND);
  return pairsIn(trace)
    .filter(({ earlier, later }) => secondOf(earlier) !== secondOf(later))
    .slice(-2);
}
