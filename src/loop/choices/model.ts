// A choice is a place where a run could go more than one way. The instrumenter lists the places as sites, a plan
// forces some, and a trace records those that a run met. Only the files in kinds/ know the kinds.
import type { ZodType } from "zod";

/**
 * Where a site lies in its statement. A goroutine can be delayed or held at any site but a `limit`.
 * - `before`, `after`: the statement.
 * - `inside`: at the start of a body: a goroutine's function, a `select` case, a loop over a channel.
 * - `deferred`: just before the call of a `defer` statement runs.
 * - `within`: between two operations of one statement, as after the `Load` in `n.Store(n.Load() + 1)`.
 * - `select`, `map`, `random`, `clock`: where the runtime picks a case or an order, draws a number, or reads the time.
 * - `limit`: where a duration becomes a time limit. A fixed sleep is none.
 */
export const POSITIONS = [
  ...["before", "after", "inside", "deferred", "within"],
  ...["select", "map", "random", "clock", "limit"],
] as const;
export type Position = (typeof POSITIONS)[number];

/** What a statement does, by its types. `signal` is `WaitGroup.Done` or a `Cond`'s; `log` is `t.Log`, `t.Error` and kin. */
export type Operation =
  | ("go" | "send" | "receive" | "close" | "select" | "range")
  | ("lock" | "unlock" | "wait" | "signal" | "once" | "atomic" | "cancel")
  | ("sleep" | "timer" | "io" | "log" | "call" | "statement");

export interface Site {
  /** Its index among a build's sites. */
  id: number;
  /** What the hook calls it. */
  key: number;
  /** Absolute path of the real file. */
  file: string;
  package: string;
  /** The statement's first line, or the expression's where the site has one. */
  line: number;
  position: Position;
  /** The enclosing declaration: `(*Pool).Submit`. */
  func: string;
  /** The statement's text (the head of a compound one), with white space folded. */
  statement: string;
  /** The statement's 0-based place among the equal statements of `func`. */
  ordinal: number;
  /** The site's 0-based place among those of its statement and position. Absent for the first. */
  index?: number;
  operation: Operation;
  /** The part of the statement that the site is about: `n.Load()`, `rand.Intn`, the map, the duration. */
  expression?: string;
  /** The text of the channel, lock or WaitGroup that the operation uses. */
  operand?: string;
  /** Other packages whose shared objects the statement uses, by import path. Goroutines may meet there. */
  enters?: string[];
  /** For a `select`: each case but `default`. */
  cases?: { text: string; line: number }[];
  /** Set in a test file, or in one that imports `testing`. */
  inTest?: true;
  /** Set where a delay is not worth trying, mostly since a neighbouring site is the same moment. */
  redundant?: true;
}

/** Some passes of one site. Every run numbers them as a fresh process would: from 1, init and TestMain included. */
export interface Point {
  site: Site;
  pass: number | "every";
  /** Counts only the passes with this `TraceEvent.stack`. It holds for one version of the code, so it is never stored. */
  stack?: number;
  /**
   * The index of an earlier choice of the plan. Passes are counted only from when the run first reaches that choice.
   */
  since?: number;
}

export type ChoiceSettings = Record<string, string | number | boolean | undefined>;

/** One forced choice. To store it, keep `kind`, `micros` and `settings`, and an anchor and pass for each point. */
export interface Choice<Settings extends ChoiceSettings = ChoiceSettings> extends Point {
  kind: string;
  /** The longest that it stalls a goroutine in one pass, which counts against the budget. */
  micros: number;
  /** Its further points, such as the one that a hold waits for. */
  others: Point[];
  settings: Settings;
}

/** What one run is to do. */
export interface Plan {
  /** Those at one point take effect in this order. */
  choices: Choice[];
  /** The most that all choices together may stall. May be Infinity. */
  budgetMillis: number;
  /** A `light` trace leaves out most later passes of a busy site, and `stack`, `object` and `output`. */
  trace?: "light" | "detailed";
  /** Reports the passes of every site. A traced run does so anyway. */
  countPasses?: boolean;
}

export interface StackFrame {
  func: string;
  file: string;
  line: number;
}

/** What one forced choice did in one run. */
export interface Effect {
  /** How often the run passed its site. */
  passes: number;
  /** How often it took effect. */
  times: number;
  /** How long it stalled goroutines in all. */
  micros: number;
  /** How often a stall ran to its limit without seeing what it waited for. */
  timedOut: number;
  /** Whether the test ended while a goroutine was still stalled, and so did not wait for it. */
  outlastedTest: boolean;
  /** Where it first took effect, innermost first. */
  stack: StackFrame[];
}

/** What the hook saw of one run. */
export interface Observed {
  /** One for each choice of the plan. */
  effects: Effect[];
  /** What the stalls really took together. */
  stalledMillis: number;
  /**
   * By site id. Complete for a process's first run and under `countPasses`, unless the process crashed. Otherwise it
   * holds the plan's sites, and those that no earlier run of the process passed.
   */
  passes: Map<number, number>;
  /** The passes made in init and TestMain, which only a process's first run can force. */
  setupPasses: Map<number, number>;
  /** The processor time of the run, with `countPasses` or a trace. */
  busyMillis?: number;
  /** Written as the run goes, so it survives a crash. */
  trace?: Trace;
}

export interface Trace {
  /** In the order in which goroutines went on. */
  events: TraceEvent[];
  goroutines: Map<number, Goroutine>;
  /** By `TraceEvent.stack`: the callers, innermost first, from the site's own frame. */
  stacks: Map<number, StackFrame[]>;
  /** The time of day at which the run began, in microseconds since 1970. */
  epochMicros: number;
  /** Whether the run made more events than a trace holds. */
  truncated: boolean;
}

export interface TraceEvent {
  goroutine: number;
  site: Site;
  pass: number;
  /** When the goroutine went on from the site, since the run began. Negative in init and TestMain. */
  micros: number;
  /** How long it was stalled there first. An event whose stall never ended is last, with `unfinished`. */
  stalledMicros?: number;
  unfinished?: true;
  /** Equal for equal callers, in every build of the same code. */
  stack?: number;
  /** The address of the channel, lock, WaitGroup or atomic value that the statement uses. */
  object?: number;
  /** How many bytes the process had printed by then. */
  output?: number;
  /** What the choice at the site took, forced or not. `describeTaken` in kinds.ts puts it in words. */
  taken?: Record<string, unknown>;
}

export interface Goroutine {
  id: number;
  /** The function that it was started with: for a test's goroutine, the test. */
  func: string;
  /** Absent for the main goroutine and for one that a timer started. */
  parent?: number;
  /** The `go` statement, which may lie in a library. */
  createdAt?: StackFrame;
  /** Whether it runs a test, a subtest or an Example. */
  isTest: boolean;
}

export type Cause = "schedule" | "map-order" | "random" | "clock" | "deadline";

export interface Candidate {
  choice: Choice;
  /** How promising it is, up to 1. */
  weight: number;
  /** About how much time it adds to a run, in the budget or not. */
  costMicros: number;
}

/** What is known of runs without forced choices. */
export interface Survey {
  /** Of runs that passed, the latest last. */
  traces: Trace[];
  budgetMillis: number;
}

/** What a shrinker knows of a choice. */
export interface Evidence {
  /** Of a run in which the choice was forced and the test failed. */
  failing: Trace;
  /** Of a run that passed, if there was one. */
  passing?: Trace;
  budgetMillis: number;
}

/** As much of a point as a sentence needs, so that a replay file can be described without a build. */
export interface Place extends Pick<Site, "file" | "line" | "position" | "expression"> {
  pass: Point["pass"];
}

export interface Described<Settings extends ChoiceSettings = ChoiceSettings> extends Place {
  kind: string;
  micros: number;
  others: Place[];
  settings: Settings;
}

/** One kind of choice. Use it through the functions of kinds.ts. */
export interface Kind<Settings extends ChoiceSettings = ChoiceSettings> {
  name: string;
  cause: Cause;
  /** Checks stored settings, which are untrusted. */
  settings: ZodType<Settings>;
  /** How many `others` a choice has. */
  others: number;
  /** Choices that are worth forcing. */
  candidates?(survey: Survey): Candidate[];
  /** Choices that make every run do what this failing one did by chance. */
  pins?(evidence: Evidence): Choice[];
  /** Choices of this kind that might replace `choice`, which is of any kind, and be simpler or surer. Best first. */
  variants?(choice: Choice, evidence: Evidence): Choice[];
  /** The same choice with a stall of up to `micros`. Absent where a longer stall would mean nothing. */
  stretched?(choice: Choice<Settings>, micros: number): Choice<Settings>;
  /** About how long a run waits for the right moment to begin. */
  waitMicros?: number;
  /** In one of how many runs it happens by itself, where that is known. */
  oneIn?(choice: Described<Settings>): number | undefined;
  /** Ends "Fails when …". `name` gives `pool.go:18`, or `here`. */
  sentence(choice: Described<Settings>, name: (place: Place) => string): string;
  /** The position of the sites whose events have `taken`, and that value in words. */
  taken?: { position: Position; describe(event: TraceEvent): string };
}
