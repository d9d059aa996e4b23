import type { Run, RunManyOptions, Schedule } from "../model";
import { settingKey, totalMicros } from "../schedules";
import type { Conditions } from "./conditions";
import { repeatWithPatience } from "./hang";
import type { PlannedRun } from "./hookProtocol";
import { inLanes, sharedController } from "./lanes";
import type { Runner } from "./runner";

const MAX_BATCH = 200;
/** Room for sleeps that take longer than asked. */
const SLACK_MILLIS = 20;

export async function runMany(
  runner: Runner,
  conditions: Conditions,
  schedules: Schedule[],
  options: RunManyOptions,
): Promise<Run[]> {
  const waiting = schedules.map((schedule, index) => ({ index, ...plannedRun(schedule, conditions, options) }));
  const runs: Run[] = [];
  const cancel = sharedController(options.signal);
  const finish = sharedController();

  const crowd = Math.max((conditions.mayCrowd && options.crowd) || 1, conditions.crowdWith(runner.startMillis ?? 0));
  const lanes = Math.min(schedules.length, conditions.workers * crowd);

  const takeBatch = (): typeof waiting => {
    const [first] = waiting;
    if (!first || !options.batch || !conditions.reuse || first.schedule.neighbours?.length) return waiting.splice(0, 1);
    const share = Math.min(MAX_BATCH, Math.ceil(waiting.length / lanes));
    const other = waiting
      .slice(0, share)
      .findIndex(({ schedule }) => settingKey(schedule) !== settingKey(first.schedule));
    return waiting.splice(0, other < 0 ? share : other);
  };

  await inLanes(lanes, async (_, failed) => {
    while (waiting.length > 0 && !finish.signal.aborted && !failed.aborted) {
      const taken = takeBatch();
      const limitMillis = options.runTimeout ?? conditions.limitFor(taken[0]?.schedule ?? { delays: [] });
      const batch = await runner.execute(
        { runs: taken, limitMillis },
        { signal: cancel.signal, finish: finish.signal },
      );
      const [last, planned] = [batch.runs.at(-1), taken[batch.runs.length - 1]];
      const limitIsAGuess = !options.runTimeout && !conditions.hangs && limitMillis < conditions.patienceMillis;
      if (last?.timedOut && planned && limitIsAGuess) {
        batch.runs.splice(-1, 1, (await repeatWithPatience(runner, conditions, planned, last, cancel.signal)) ?? last);
      }
      runner.throwIfClosed();
      cancel.signal.throwIfAborted();
      waiting.unshift(...taken.slice(batch.runs.length));
      for (const [at, run] of batch.runs.entries()) {
        const index = taken[at]?.index;
        if (finish.signal.aborted || index === undefined) return;
        runs[index] = run;
        if (options.onRun?.(run, index) === "stop") finish.abort();
      }
    }
  }).finally(cancel.release);
  return runs.filter(Boolean);
}

function plannedRun(schedule: Schedule, conditions: Conditions, options: RunManyOptions): PlannedRun {
  const asked = totalMicros(schedule.delays) / 1000;
  const budgetMillis = options.budgetMillis ?? Math.max(conditions.budgetMillis, asked + SLACK_MILLIS);
  return { schedule, budgetMillis, profile: true };
}
