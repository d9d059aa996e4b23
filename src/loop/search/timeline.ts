// When a plain run passed each site, and when its test looked at the results.
import type { Site, Trace } from "../choices/model";
import { isWorthDelaying, promiseOf } from "./profile";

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

export interface TimedPass extends Timed {
  site: Site;
  pass: number;
  goroutine: number;
  /** Whether the goroutine is a test's own. */
  inTest: boolean;
}

export class Timeline {
  /** In the order of time. */
  passes: TimedPass[] = [];
  moments: Timed[] = [];

  /** Replaces what an earlier trace told. */
  learn({ events, goroutines }: Trace): void {
    const counts = new Map<Site, number>();
    for (const { site } of events) counts.set(site, (counts.get(site) ?? 0) + 1);
    this.passes = [];
    this.moments = [];
    let step = 0;
    for (const { site, pass, micros, goroutine } of events) {
      if (micros < 0) continue;
      const inTest = goroutines.get(goroutine)?.isTest ?? false;
      // A site that is passed once likely reacts to the test. One that is passed often is likely routine background
      // work.
      const weight = promiseOf(site) / (counts.get(site) ?? 1);
      if (isWorthDelaying(site)) this.passes.push({ site, pass, micros, goroutine, inTest, step, weight });
      if (inTest && site.inTest) this.addMoment(site, micros, step++);
    }
  }

  private addMoment({ operation, position }: Site, micros: number, step: number): void {
    const last = this.moments.at(-1);
    const moment = last && micros - last.micros < MOMENT_MICROS ? last : { micros, step, weight: 1 };
    if (moment !== last) this.moments.push(moment);
    if (operation === "sleep" && position === "after") moment.weight = WEIGHT_AFTER_SLEEP;
  }
}
