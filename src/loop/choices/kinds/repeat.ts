// A random number comes out as an earlier one did.
import * as z from "zod";
import { describeOdds, drawOf, drawsBySite, RAREST } from "../draws";
import type { Candidate, Choice, Kind, Trace, TraceEvent } from "../model";
import { at, whichPass } from "../places";
import { firstAndLast, groupedBy, pointOf } from "../traces";

type Settings = { oneIn: number };

function repeating(event: TraceEvent, earlier: TraceEvent): Choice<Settings> {
  const settings = { oneIn: drawOf(event).count };
  return { kind: "repeat", ...pointOf(event), micros: 0, others: [pointOf(earlier)], settings };
}

export const repeat: Kind<Settings> = {
  name: "repeat",
  cause: "random",
  settings: z.object({ oneIn: z.int().min(2).max(RAREST) }),
  others: 1,
  candidates: ({ traces }): Candidate[] =>
    drawsByRange(traces.at(-1)).flatMap((events) => {
      const pairs = events.flatMap((event, at) =>
        events.slice(Math.max(0, at - 2), at).map((one) => repeating(event, one)),
      );
      return firstAndLast(pairs, 6, 2).map((choice, at) => ({ choice, weight: 0.8 / (1 + at / 2), costMicros: 0 }));
    }),
  variants(choice, { failing }): Choice[] {
    // Where a forced value fails the test by meeting an equal one, that equality is the cause.
    if (choice.kind !== "random") return [];
    const events = drawsByRange(failing).find((same) => same.some(({ site }) => site.id === choice.site.id)) ?? [];
    return events
      .flatMap((event, at) => {
        const earlier = events.slice(0, at).findLast((one) => drawOf(one).value === drawOf(event).value);
        return earlier ? [repeating(event, earlier)] : [];
      })
      .slice(0, 2);
  },
  oneIn: ({ settings }) => settings.oneIn,
  sentence(choice, name): string {
    const [earlier = choice] = choice.others;
    const isSameLine = earlier.file === choice.file && earlier.line === choice.line;
    const what = isSameLine ? "the same twice" : `the same as ${at(name(earlier))}${whichPass(earlier)}`;
    return `${choice.expression ?? "the draw"} ${at(name(choice))} gives ${what}: ${describeOdds(choice.settings.oneIn)}`;
  },
};

/** In the order of time. */
function drawsByRange(trace: Trace | undefined): TraceEvent[][] {
  const events = [...drawsBySite([trace]).values()]
    .flat()
    .filter((event) => drawOf(event).count <= RAREST && drawOf(event).form !== "order")
    .sort((a, b) => a.micros - b.micros);
  return [...groupedBy(events, (event) => drawOf(event).count).values()];
}
