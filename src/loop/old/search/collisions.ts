// Two copies of a test may collide only within microseconds. These are ways to make that happen again.

import type { Plan, PlannedRun } from "../../run/hookProtocol";
import type { Delay, Run } from "../model";
import type { Subject } from "../subject";

const PROCESS_MILLIS = 100;
const MAX_RUNS_IN_PROCESS = 2000;
const SWEEP_MICROS = 5000;
const MAX_SWEPT_SITES = 100;

/** The runs of each process that is to run beside the others. */
type Way = PlannedRun[][];

/** `planned` repeats `run`, which failed in the process of `plan`. The likeliest way comes first. */
export function waysToCollide(
  { conditions, sites, first }: Subject,
  { run, plan, beside }: { run: Run; plan: Plan; beside: Plan[] },
  planned: PlannedRun,
): Way[] {
  if (beside.length === 0) return [];
  const shares = conditions.reuse && !run.schedule.neighbours;
  const withDelays = (delays: Delay[]): PlannedRun => ({ ...planned, schedule: { ...planned.schedule, delays } });
  const filling = (each: PlannedRun, delayedMillis: number): PlannedRun[] => {
    const fitting = Math.ceil(PROCESS_MILLIS / (conditions.typicalMillis + delayedMillis));
    return Array<PlannedRun>(shares ? Math.min(MAX_RUNS_IN_PROCESS, fitting) : 1).fill(each);
  };
  const plain = filling(withDelays([]), 0);
  const asItFailed = [filling(planned, run.delayedMillis), ...beside.map(() => plain)];
  const asTheyRan = [plan, ...beside].map(({ runs }) => (runs[0]?.schedule.neighbours ? plain : runs));

  // One copy rests at each site in turn, and so inside the window, while the other keeps coming through.
  const sweep = sites
    .filter(({ id, redundant }) => !redundant && first.run.passes.has(id))
    .slice(0, MAX_SWEPT_SITES)
    .map((site) => withDelays([{ site, pass: 1, micros: SWEEP_MICROS }]));
  return [asItFailed, ...(shares && sweep.length > 0 ? [[sweep, plain]] : []), asTheyRan];
}
