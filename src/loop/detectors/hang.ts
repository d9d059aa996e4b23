// A run that did not end: which goroutines wait, and for whom.
import type { Failure } from "../../core/model";
import type { Binary } from "../build/model";
import type { Watched } from "../exec/watchProtocol";
import { goroutinesOf, isBlocked } from "./goroutines";
import { cycleOf, obstaclesOf, withLockHolders } from "./locks";
import type { Deadlock } from "./model";

const MOST_GOROUTINES = 100;

export function deadlockIn(
  { kind, dump, uses }: Omit<Watched, "test">,
  binary: Pick<Binary, "module" | "sites">,
): Deadlock {
  const dumped = goroutinesOf(dump, binary);
  const all = dumped.map(({ goroutine }) => goroutine);
  const obstacles = obstaclesOf(all, uses, binary.sites);
  const rankOf = ({ goroutine, proven }: (typeof dumped)[number]): number => (goroutine.test ? 0 : proven ? 1 : 2);
  const blocked = dumped
    .filter(({ goroutine, waitsForTests }) => goroutine.at && isBlocked(goroutine) && !waitsForTests)
    .sort((a, b) => rankOf(a) - rankOf(b))
    .map(({ goroutine }) => goroutine);
  const goroutines = withLockHolders(blocked, obstacles, new Set(all.map(({ id }) => id)));
  return {
    certain: kind === "deadlock",
    goroutines: goroutines.slice(0, MOST_GOROUTINES),
    cycle: cycleOf(goroutines, obstacles),
  };
}

/** The log tells of a deadlock as a time-out, which is how CI shows it, so that the two are one flake. */
export function asDeadlock(failure: Failure): Failure {
  return failure.kind === "timeout" ? { ...failure, message: "deadlock: the test can never go on" } : failure;
}
