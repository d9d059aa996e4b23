// Goroutines that cannot go on.
import type { Frame } from "../../core/model";

/** `file` is the absolute path of the real file. */
export type Place = Omit<Frame, "logLine">;

export interface BlockedGoroutine {
  id: number;
  /** In the runtime's words: `chan send`, `sync.Mutex.Lock`, `select`. */
  waitsFor: string;
  /** Where it waits: its innermost frame outside the standard library. */
  at?: Place;
  /** The `go` statement that began it. */
  createdAt?: Place;
  /** The test whose own goroutine this is. */
  test?: string;
  stack: Place[];
  /** Where it waits for a lock: a goroutine that has it, where that one took it, and whether it has since ended. */
  lockHolder?: { id: number; tookAt: Place; ended: boolean };
}

/** Goroutines that began at one place and wait at one place. `id` is that of the first. */
export interface Leak extends BlockedGoroutine {
  count: number;
}

export interface Deadlock {
  /** Whether the runtime proved that the test can never go on. Otherwise it was blocked when its time ran out. */
  certain: boolean;
  /** The blocked goroutines that have a frame outside the standard library, the test's own first. */
  goroutines: BlockedGoroutine[];
  /** Each waits for the next, and the last for the first. Empty where no cycle is known, as for a lost wake-up. */
  cycle: Wait[];
}

export interface Wait {
  goroutine: BlockedGoroutine;
  /** Where this goroutine took the lock that the one before it waits for. */
  holds?: Place;
}
