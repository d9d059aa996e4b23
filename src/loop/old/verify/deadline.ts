// Any test with a deadline fails if a goroutine is held for longer. That says nothing against a fix.
import type { Run } from "../model";
import type { Replay } from "../replay/file";
import { stallMillis, totalMicros } from "../schedules";

/** The most delay that a fix is put to by default. A deadline below it is itself a wait that is too short. */
export const AMPLIFIED_MILLIS = 250;

const DEADLINE_WORDS = /\btime[ds]?[ -]?out\b|deadline|never satisfied|\bin time\b|\bwithin \d|gave up|took too long/i;
const SHORTEST_DEADLINE_MILLIS = 10;
const CLOCK_ERROR_MILLIS = 30;

export interface Circumstances {
  /** Whether the run failed as the replay says. */
  same: boolean;
  /** How long a passing run takes now. */
  plainMillis: number;
  /** Whether passing runs take clearly longer than they did: the mark of a fix that sleeps. */
  waitsLonger: boolean;
}

/** A race or a panic never is. */
export function mayBeDeadline(run: Run): boolean {
  const asserted = run.failures.every(({ kind }) => kind === "assertion" || kind === "log-error");
  return asserted && stallMillis(run) >= SHORTEST_DEADLINE_MILLIS;
}

/** Whether the test merely gave up on a goroutine that was being held. */
export function ranOutOfTime(run: Run, { same, plainMillis, waitsLonger }: Circumstances): boolean {
  if (!mayBeDeadline(run)) return false;
  const stall = stallMillis(run);
  // It went on waiting long after the goroutine was let go, so something was lost.
  if (run.millis > plainMillis + 1.5 * stall + CLOCK_ERROR_MILLIS) return false;

  const saysSo = run.failures.some(({ message, cause }) => cause?.id === "deadline" || DEADLINE_WORDS.test(message));
  if (saysSo && !same) return true;
  // A sleep is spent in every run, and a deadline only in one that fails.
  return stall > AMPLIFIED_MILLIS && !waitsLonger && (saysSo || run.millis < stall);
}

/** Where the flake is a wait in vain, its length shows the test's deadline, and delays must stay well below it. */
export function safeMillis({ waitedMillis, delays, failure }: Replay): number {
  if (failure?.kind !== "assertion") return Number.POSITIVE_INFINITY;
  const recorded = totalMicros(delays) / 1000;
  return waitedMillis >= Math.max(CLOCK_ERROR_MILLIS, 2 * recorded) ? waitedMillis / 2 : Number.POSITIVE_INFINITY;
}
