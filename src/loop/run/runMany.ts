// Runs given schedules, each in a process of its own, as `go test -count=1` would.
import type { Run, RunManyOptions, Schedule } from "../old/model";
import { totalMicros } from "../old/schedules";
import type { Conditions } from "./conditions";
import { repeatWithPatience } from "./hang";
import { inLanes, sharedController } from "./lanes";
import type { Runner } from "./runner";

/** Room for sleeps that take longer than asked. */
const SLACK_MILLIS = 20;

export async function runMany(
  runner: Runner,
  conditions: Conditions,
  schedules: Schedule[],
  options: RunManyOptions,
): Promise<Run[]> {
  const cancel = sharedController(options.signal);
  const runOne = async (schedule: Schedule): Promise<Run | undefined> => {
    const asked = totalMicros(schedule.delays) / 1000;
    const budgetMillis = options.budgetMillis ?? Math.max(conditions.budgetMillis, asked + SLACK_MILLIS);
    const planned = { schedule, budgetMillis, profile: true };
    const limitMillis = options.runTimeout ?? conditions.limitFor(schedule);
    const [run] = (await runner.execute({ runs: [planned], limitMillis }, { signal: cancel.signal })).runs;
    const limitIsAGuess = !options.runTimeout && !conditions.hangs && limitMillis < conditions.patienceMillis;
    if (!run?.timedOut || !limitIsAGuess) return run;
    return (await repeatWithPatience(runner, conditions, planned, run, cancel.signal)) ?? run;
  };

  const runs: Run[] = [];
  const waiting = schedules.entries();
  const crowd = Math.max((conditions.mayCrowd && options.crowd) || 1, conditions.crowdWith(runner.startMillis ?? 0));
  let stopped = false;
  await inLanes(Math.min(schedules.length, conditions.workers * crowd), async (_, failed) => {
    for (const [index, schedule] of waiting) {
      const run = await runOne(schedule);
      runner.throwIfClosed();
      cancel.signal.throwIfAborted();
      if (run && !stopped) {
        runs[index] = run;
        stopped = options.onRun?.(run, index) === "stop";
      }
      if (stopped || failed.aborted) return;
    }
  }).finally(cancel.release);
  return runs.filter(Boolean);
}
