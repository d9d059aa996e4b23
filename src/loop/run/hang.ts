import type { Run } from "../old/model";
import type { Conditions } from "./conditions";
import type { PlannedRun } from "./hookProtocol";
import type { Runner } from "./runner";

const STATE = /^goroutine \d+ [^[\n]*\[([^\],]+)/gm;
const BLOCKED = /^(chan send|chan receive|semacquire|sync\.|select \(no cases\))/;

/** The states of the goroutines in a dump, without the first: that is the alarm's own. */
export function goroutineStates(output: string): string[] {
  return Array.from(output.matchAll(STATE), ([, state = ""]) => state).slice(1);
}

/**
 * Repeats a run that reached the loop's time limit, with a longer one: the test may only be slow, or be about
 * to fail by a deadline of its own. What happens sets the limit of later runs.
 */
export async function repeatWithPatience(
  runner: Runner,
  conditions: Conditions,
  planned: PlannedRun,
  hung: Run,
  signal: AbortSignal | undefined,
): Promise<Run | undefined> {
  // A deadline nearly always shows as a select, a sleep or I/O.
  const deadlocked = goroutineStates(hung.output).every((state) => BLOCKED.test(state));
  const { limitMillis, patienceMillis } = conditions;
  const plan = {
    runs: [planned],
    limitMillis: deadlocked ? Math.min(2 * limitMillis, patienceMillis) : patienceMillis,
  };
  const [again] = (await runner.execute(plan, { signal })).runs;
  if (again?.timedOut) conditions.hangs = true;
  else if (again) conditions.noteEnded(again.millis);
  return again;
}
