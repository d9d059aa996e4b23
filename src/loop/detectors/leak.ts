// Goroutines that a run began and left behind. Only those that the runtime proves stuck are a failure.
import { placeOf } from "../../core/text/phrases";
import type { Binary } from "../build/model";
import type { Watched } from "../exec/watchProtocol";
import { goroutinesOf, isBlocked } from "./goroutines";
import { cycleOf, obstaclesOf, withLockHolders } from "./locks";
import type { BlockedGoroutine, Deadlock, Leak, Place } from "./model";

export interface Leftovers {
  leaks: Leak[];
  suspicions: Leak[];
  /** Where goroutines that were left behind wait for each other's locks. */
  deadlock?: Deadlock;
  /** The proven leaks as goleak would print them, so that a saved log reads as one and matches one from CI. */
  report: string;
  message: string;
}

/** Waits that end by themselves. */
const PASSING = /^(?:sleep|syscall|GC |garbage|preempted)/;

export function leftoversIn({ dump, uses }: Watched, binary: Pick<Binary, "module" | "sites">): Leftovers {
  const dumped = goroutinesOf(dump, binary).filter(({ goroutine }) => !goroutine.test);
  const all = dumped.map(({ goroutine }) => goroutine);
  const obstacles = obstaclesOf(all, uses, binary.sites);
  const goroutines = withLockHolders(all, obstacles, new Set(all.map(({ id }) => id)));
  const proven = goroutines.filter((_, index) => dumped[index]?.proven);
  const unproven = goroutines.filter(
    (goroutine, index) => !dumped[index]?.proven && isBlocked(goroutine) && !PASSING.test(goroutine.waitsFor),
  );
  const cycle = cycleOf(proven, obstacles);
  const entries = dumped
    .filter(({ proven }) => proven)
    .map(({ goroutine: { id, waitsFor, stack }, text }) => {
      const frames = text.slice(text.indexOf("\n") + 1);
      return `Goroutine ${id} in state ${waitsFor}, with ${stack[0]?.func} on top of the stack:\n${frames}\n`;
    });
  return {
    leaks: folded(proven),
    suspicions: folded(unproven),
    ...(cycle.length > 0 && { deadlock: { certain: true, goroutines: proven, cycle } }),
    message: describeLeaks(proven),
    report: entries.length > 0 ? `found unexpected goroutines:\n[${entries.join(" ")}]\n` : "",
  };
}

function describeLeaks(proven: BlockedGoroutine[]): string {
  const [first] = proven;
  const where = (word: string, place: Place | undefined): string => (place ? ` ${word} ${placeOf(place)}` : "");
  const more = proven.length > 1 ? `; ${proven.length} are stuck in all` : "";
  return `a goroutine${where("that began at", first?.createdAt)} waits for ever${where("at", first?.at)} (${first?.waitsFor})${more}`;
}

function folded(goroutines: BlockedGoroutine[]): Leak[] {
  const leaks = new Map<string, Leak>();
  for (const goroutine of goroutines) {
    const key = JSON.stringify([goroutine.at, goroutine.createdAt, goroutine.waitsFor]);
    const leak = leaks.get(key) ?? { ...goroutine, count: 0 };
    leak.count++;
    leaks.set(key, leak);
  }
  return [...leaks.values()];
}
