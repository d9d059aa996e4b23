// A select takes one case among those that are ready. The goroutine may also be late until that case is.
import * as z from "zod";
import type { Candidate, Choice, Kind, Point, Site, TraceEvent } from "../model";
import { at, whichPass } from "../places";
import { firstAndLast, onePerPass, takenBySite } from "../traces";

/** `case` counts from 0, without `default`. `text` is for people. */
type Settings = { case: number; text: string };

const PINNED_PASSES = 6;
const SHORT_WAIT_MICROS = 10_000;

function preferring({ site, pass }: Point, index: number, micros: number): Choice<Settings> {
  const settings = { case: index, text: site.cases?.[index]?.text ?? "" };
  return { kind: "select", site, pass, micros, others: [], settings };
}

const caseOf = ({ taken }: TraceEvent): number => Number(taken?.case);

export const select: Kind<Settings> = {
  name: "select",
  cause: "schedule",
  settings: z.object({ case: z.int().min(0).max(65_535), text: z.string().max(1000) }),
  others: 0,
  candidates: ({ traces, budgetMillis }) =>
    [...takenBySite(traces, "select")].flatMap(([site, events]) => candidatesAt(site, events, budgetMillis * 1000)),
  pins({ failing, passing }): Choice[] {
    const usual = takenBySite([passing], "select");
    return [...takenBySite([failing], "select")].flatMap(([site, events]) =>
      events
        .filter((event) => caseOf(event) >= 0)
        .filter(
          (event) => !usual.get(site)?.some((other) => other.pass === event.pass && caseOf(other) === caseOf(event)),
        )
        .slice(-PINNED_PASSES)
        .map((event) => preferring(event, caseOf(event), 0)),
    );
  },
  variants: (choice) => (choice.kind === "select" && choice.micros > 0 ? [{ ...choice, micros: 0 }] : []),
  stretched: (choice, micros) => ({ ...choice, micros }),
  sentence(choice, name): string {
    const takes = `the select ${at(name(choice))}${whichPass(choice)} takes \`${choice.settings.text}\``;
    return choice.micros > 0 ? `a goroutine is so late that ${takes}` : takes;
  },
  taken: {
    position: "select",
    describe: (event) => (caseOf(event) < 0 ? "default" : `case ${event.site.cases?.[caseOf(event)]?.text}`),
  },
};

function candidatesAt(site: Site, events: TraceEvent[], budgetMicros: number): Candidate[] {
  const passes = onePerPass(events);
  const waits = [...new Set([Math.min(SHORT_WAIT_MICROS, budgetMicros), budgetMicros])].filter(Boolean);
  return (site.cases ?? []).flatMap((_, index) => {
    // A case that every run takes needs no help.
    if (events.every((event) => caseOf(event) === index)) return [];
    const others = firstAndLast(
      passes.filter((event) => caseOf(event) !== index),
      1,
      2,
    );
    const weight = 1 / Math.sqrt(site.cases?.length ?? 1);
    const ifReady = preferring({ site, pass: passes.length > 1 ? "every" : (passes[0]?.pass ?? 1) }, index, 0);
    return [
      { choice: ifReady, weight: 0.8 * weight, costMicros: 0 },
      ...others.flatMap((event) =>
        waits.map((micros) => ({
          choice: preferring(event, index, micros),
          weight: (weight * (micros > SHORT_WAIT_MICROS ? 0.2 : 0.6)) / others.length,
          costMicros: micros,
        })),
      ),
    ];
  });
}
