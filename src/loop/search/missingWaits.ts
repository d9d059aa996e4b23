// Aims delays at the commonest flake: the test looks before another goroutine is done. Where a test passes thousands
// of sites, blind delays seldom last across the moment at which it looks. A trace tells which would.
import type { Delay, Site } from "../model";
import type { TracedPass } from "../run/hookProtocol";
import { weightOf } from "./profile";
import type { Random } from "./random";

/** Statements of the test that follow each other this closely are one moment. */
const MOMENT_MICROS = 1000;
const MARGIN_MICROS = 2000;
const MAX_DELAYS = 8;

interface Moment {
  micros: number;
  weight: number;
}

export class MissingWaits {
  private readonly moments: Moment[] = [];
  /** Passes of the other goroutines. */
  private readonly background: (TracedPass & { weight: number })[];

  constructor(
    private readonly sites: Site[],
    trace: TracedPass[],
  ) {
    const passes = new Map<number, number>();
    for (const { site } of trace) passes.set(site, (passes.get(site) ?? 0) + 1);
    this.background = trace.flatMap((each) => {
      const site = sites[each.site];
      // What happens once is a reaction to the test. What happens all the time is a heartbeat.
      return each.inTest || !site || site.redundant
        ? []
        : [{ ...each, weight: weightOf(site) / (passes.get(each.site) ?? 1) }];
    });

    for (const { site: id, micros, inTest } of trace) {
      const site = sites[id];
      if (!inTest || !site?.file.endsWith("_test.go")) continue;
      const last = this.moments.at(-1);
      const moment = last && micros - last.micros < MOMENT_MICROS ? last : { micros, weight: 1 };
      if (moment !== last) this.moments.push(moment);
      // A sleep in a test mostly stands in for a wait.
      if (site.operation === "timer" && site.position === "after") moment.weight = 4;
    }
  }

  /** Delays that each last from a pass in the background until just after one moment of the test. */
  next(random: Random, budgetMicros: number): Delay[] {
    for (const moment of random.shuffled(this.moments, ({ weight }) => weight).slice(0, 5)) {
      const stretch = random.logUniform(1.1, 2);
      const reaching = this.background
        .filter(({ micros }) => micros <= moment.micros)
        .map((each) => ({ ...each, micros: Math.round((moment.micros - each.micros) * stretch + MARGIN_MICROS) }));
      const delays: Delay[] = [];
      let left = budgetMicros;
      for (const { site: id, pass, micros } of random.shuffled(reaching, ({ weight }) => weight)) {
        const site = this.sites[id];
        if (!site || micros > left || delays.length === MAX_DELAYS) continue;
        delays.push({ site, pass, micros });
        left -= micros;
      }
      if (delays.length > 0) return delays;
    }
    return [];
  }
}
