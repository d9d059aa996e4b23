// A run that reached its time limit may be stuck, or only slow.
import type { RunRecord } from "../exec/model";

/** States that only another goroutine ends. A test's own deadline nearly always shows as a select, a sleep or I/O. */
const BLOCKED = /^(?:chan send|chan receive|semacquire|sync\.|select \(no cases\))/;

/** Whether the run is sure never to end, or has no goroutine that waits for anything but another. */
export function isStuck({ deadlock, failures }: RunRecord): boolean {
  if (deadlock?.certain || deadlock?.cycle.length) return true;
  const goroutines = failures.flatMap((failure) => failure.goroutines ?? []);
  const awake = goroutines
    .filter(({ state }) => !BLOCKED.test(state))
    .flatMap(({ state, count }) => Array(count).fill(state));
  // The alarm that ended the run is the one goroutine that may be running.
  return goroutines.some(({ state }) => BLOCKED.test(state)) && ["", "running"].includes(awake.join());
}
