// When a plain run passed each site, and when its test looked at the results.

import type { TracedPass } from "../../run/hookProtocol";
import type { Site } from "../model";
import { weightOf } from "./profile";

/** Statements of the test that follow each other this closely are one moment. */
const MOMENT_MICROS = 1000;
/** A sleep in a test mostly stands in for a wait. */
const WEIGHT_AFTER_SLEEP = 4;

interface Timed {
  /** Since the run began. */
  micros: number;
  /** How many statements of the test came before. */
  step: number;
  weight: number;
}

export interface TimedPass extends Timed, Pick<TracedPass, "pass" | "inTest"> {
  site: Site;
}

export class Timeline {
  /** In the order of time. */
  passes: TimedPass[] = [];
  moments: Timed[] = [];

  constructor(private readonly sites: Site[]) {}

  /** Replaces what an earlier trace told. */
  learn(trace: TracedPass[]): void {
    const counts = new Map<number, number>();
    for (const { site } of trace) counts.set(site, (counts.get(site) ?? 0) + 1);
    this.passes = [];
    this.moments = [];
    let step = 0;
    for (const { site: id, pass, micros, inTest } of trace) {
      const site = this.sites[id];
      if (!site) continue;
      // What happens once is a reaction to the test. What happens all the time is a heartbeat.
      const weight = weightOf(site) / (counts.get(id) ?? 1);
      if (!site.redundant) this.passes.push({ site, pass, micros, inTest, step, weight });
      if (inTest && site.file.endsWith("_test.go")) this.addMoment(site, micros, step++);
    }
  }

  private addMoment({ operation, position }: Site, micros: number, step: number): void {
    const last = this.moments.at(-1);
    const moment = last && micros - last.micros < MOMENT_MICROS ? last : { micros, step, weight: 1 };
    if (moment !== last) this.moments.push(moment);
    if (operation === "timer" && position === "after") moment.weight = WEIGHT_AFTER_SLEEP;
  }
}
