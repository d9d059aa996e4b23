import { inLanes } from "../../run/lanes";
import type { Subject } from "../subject";
import { Check, type Suspect } from "./check";
import { remedy } from "./remedies";

/**
 * Tries plain runs side by side and in one process, so that given schedules are not failed by a collision or by a
 * second run. A search learns the same as it goes. Gives notes on what it changed.
 */
export async function calibrate(subject: Subject, signal: AbortSignal | undefined): Promise<string[]> {
  const { runner, conditions, first } = subject;
  if (first.run.outcome !== "passed") return [];
  const notes: string[] = [];
  // Each turn but the last rules out one mode.
  for (;;) {
    const length = conditions.reuse ? Math.min(50, 2 + Math.floor(30 / (conditions.typicalMillis + 0.1))) : 1;
    const runs = Array.from({ length }, () => ({ schedule: { delays: [] }, budgetMillis: 0, profile: false }));
    const plan = { runs, limitMillis: conditions.limitMillis };
    let suspect: Suspect | undefined;
    const lanes = Math.max(conditions.workers, conditions.mayCrowd ? 2 : 1);
    await inLanes(lanes, async () => {
      const batch = await runner.execute(plan, { signal });
      const run = batch.runs.at(-1);
      const beside = Array<typeof plan>(lanes - 1).fill(plan);
      if (run?.outcome === "failed") suspect = { run, plan, batch, beside, overloaded: false };
    });
    if (!suspect) return notes;
    const { cause } = await new Check(subject, suspect, () => true, signal).verdict();
    if (signal?.aborted || runner.closed || cause === "flake" || cause === "overload" || cause === "slow") return notes;
    notes.push(remedy(cause, suspect.run.failures[0], conditions));
  }
}
