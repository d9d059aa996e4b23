// A passing and a failing run of one test, and what sets them apart. Plain data: it is stored as JSON.
import type { SourceLocation } from "../model";

export type Side = "passing" | "failing";
export const SIDES: Side[] = ["passing", "failing"];

/** One of the two operations whose order decides the test. */
export interface OrderedOperation extends SourceLocation {
  /** The call or operation, in short: `s.record`. */
  text: string;
  /** The name of the goroutine that runs it. */
  goroutine: string;
}

export interface Tally {
  runs: number;
  failed: number;
}

/** The test passes when `first` runs before `second`, and fails the other way round. */
export interface Order {
  first: OrderedOperation;
  second: OrderedOperation;
  /** Fresh runs with each order forced. */
  confirmed: Record<Side, Tally>;
}

/** Why no pair is named. */
export type NoOrder =
  /** A map's order, a draw, the clock or a select's pick decides. */
  | "choice"
  /** The race detector objects to two accesses in either order. */
  | "race"
  /** The replay forces nothing. */
  | "nothing-forced"
  /** No other goroutine acts while the late one waits, so it races a timer or code without sites. */
  | "nothing-overtakes"
  /** Traced runs fail before the replay has made any goroutine late. */
  | "fails-unforced"
  | "not-reproduced"
  | "unconfirmed"
  | "out-of-time";

/** A value that chance picks. */
export interface ChoiceShown extends SourceLocation {
  /** `The map's order`. */
  what: string;
  values: Partial<Record<Side, string>>;
}

/** A goroutine of a deadlock, at the line where it waits for the next. */
export interface CycleStep extends SourceLocation {
  goroutine: string;
  waitsFor: string;
  /** Where it took the lock that the one before it waits for. */
  holds?: SourceLocation;
}

/** The answer without the runs: small enough for a replay file, a message or an agent. */
export interface Explanation {
  test: string;
  failure: { message: string; location?: SourceLocation };
  order?: Order;
  noOrder?: NoOrder;
  choices: ChoiceShown[];
  cycle: CycleStep[];
  /** The two accesses, where the failure is a data race. */
  race?: [SourceLocation, SourceLocation];
}

export const TIMELINE_VERSION = 1;

export interface Timeline extends Explanation {
  version: typeof TIMELINE_VERSION;
  operations: Operation[];
  /** A run that could not be brought about has no events. */
  runs: Record<Side, Run>;
}

/** What a goroutine does at one line, reached through one chain of calls. */
export interface Operation extends SourceLocation {
  /** `go`, `send`, `receive`, `lock`, `call`, `log`, … */
  kind: string;
  text: string;
  /** Innermost first, beginning with the operation's own function. */
  stack: Call[];
}

export interface Call extends SourceLocation {
  func: string;
}

export interface Run {
  /** In the order of their lanes. */
  goroutines: Goroutine[];
  events: TimelineEvent[];
  /** The trace had no room for some events. */
  truncated?: boolean;
}

export interface Goroutine {
  /** The runtime's number. */
  id: number;
  /** Its function. */
  name: string;
}

/** `late` begins a wait that Flakelens forced, which lasts until the goroutine's next event. */
export type Mark = "first" | "second" | "choice" | "late" | "blocked" | "failure" | "pass";

export type ArrowKind = "spawn" | "channel" | "lock" | "wait";

export interface TimelineEvent {
  /** An index into the run's `goroutines`. */
  lane: number;
  /** An index into `operations`. */
  operation: number;
  /** Since the run began. */
  micros: number;
  /** The event of another goroutine that this one follows from, or waits for. */
  arrow?: { from: number; kind: ArrowKind };
  mark?: Mark;
  /** A value that was chosen, or how long a wait was. */
  note?: string;
  /** Shows before anything is unfolded, as every marked event does. */
  matters?: boolean;
}
