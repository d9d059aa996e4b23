// One run of a made-up Go test, whose goroutines are generators, in virtual time. It obeys a plan as the hook does.
import type { Failure, FailureKind } from "../../src/core/model";
import type { Choice, Observed, Plan, Point, Site, Trace, TraceEvent } from "../../src/loop/choices/model";
import { nothingObserved } from "../../src/loop/exec/hookProtocol";
import type { RunSettings } from "../../src/loop/exec/model";
import type { Random } from "../../src/loop/search/random";

/** Sleeps for `millis`, or until `until` holds. The goroutine is then told whether it does. */
interface Wait {
  millis: number;
  until?: () => boolean;
}
export type Steps<Result = void> = Generator<Wait, Result, boolean>;
export type SimulatedTest = (t: SimulatedRun) => Steps;

interface Goroutine {
  id: number;
  steps: Steps;
  wakesAt: number;
  until?: () => boolean;
}

export interface SimulatedProcess {
  sites: Map<string, Site>;
  settings: RunSettings;
  random: Random;
  /** Stands for package variables: it lasts as long as the process. */
  globals: Record<string, any>;
  /** How many other processes of the binary are running. */
  copies(): number;
}

const STEP_MILLIS = 0.02;

export class SimulatedRun {
  readonly observed: Observed;
  readonly failures: Failure[] = [];
  skipped = false;
  /** Milliseconds since the run began. */
  now = 0;
  /** The test that is running. */
  name = "";
  private goroutines: Goroutine[] = [];
  private current = 0;
  private started = 0;
  private readonly stalling = new Set<number>();
  /** The events of goroutines that have not gone on yet. */
  private readonly arrivals = new Set<TraceEvent>();
  private readonly reached = new Set<Point>();
  private readonly counted = new Map<Point, number>();
  private readonly trace: Trace = {
    events: [],
    goroutines: new Map(),
    stacks: new Map(),
    epochMicros: 0,
    truncated: false,
  };

  constructor(
    readonly process: SimulatedProcess,
    readonly plan: Plan,
  ) {
    this.observed = nothingObserved(plan);
    if (plan.trace) this.observed.trace = this.trace;
  }

  /** Passes a site, such as `"pool.go:18"` or `"pool.go:18 lock"`. It must stand in the test's own text, in quotes. */
  *at(place: string): Steps {
    const { site, pass, forced } = this.pass(place);
    const arrived = this.now;
    const event = { goroutine: this.current, site, pass, micros: arrived * 1000 };
    this.arrivals.add(event);
    for (const [index, choice] of forced) {
      const millis = Math.min(choice.micros / 1000, this.plan.budgetMillis - this.observed.stalledMillis);
      if (millis < 0 || (millis === 0 && choice.micros > 0)) continue;
      const [effect, began, [other]] = [this.observed.effects[index]!, this.now, choice.others];
      const until = other && (() => this.reached.has(other));
      effect.times++;
      effect.stack = [{ func: site.func, file: site.file, line: site.line }];
      this.observed.stalledMillis += millis;
      this.stalling.add(index);
      const released = yield { millis, until };
      this.stalling.delete(index);
      effect.micros += (this.now - began) * 1000;
      effect.timedOut += Number(until !== undefined && !released);
      this.observed.stalledMillis -= millis - Math.min(millis, this.now - began);
    }
    const stalledMicros = (this.now - arrived) * 1000 || undefined;
    this.arrivals.delete(event);
    if (this.plan.trace) this.trace.events.push({ ...event, micros: this.now * 1000, stalledMicros });
    yield { millis: 0 };
  }

  *sleep(millis: number): Steps {
    yield { millis };
  }

  /** Waits for a condition, and tells whether it came. `limitAt` is the site of the limit: `"a_test.go:9 limit"`. */
  *until(until: () => boolean, limitMillis = Infinity, limitAt?: string): Steps<boolean> {
    const limit = limitAt === undefined ? undefined : this.pass(limitAt);
    let millis = limitMillis;
    for (const [index, { settings }] of limit?.forced ?? []) {
      millis += Number(settings.extraMicros) / 1000;
      this.observed.effects[index]!.times++;
    }
    return yield { millis, until };
  }

  go(body: () => Steps): void {
    this.start(body(), false);
  }

  /** As `t.Error`, or a race or a panic. `test` is a subtest's name. */
  fail(message: string, { line = 99, kind = "assertion" as FailureKind, test = this.name } = {}): void {
    const location = { file: "flaky_test.go", line };
    this.failures.push({
      kind,
      test,
      message,
      location,
      logLine: 2,
      span: { start: 1, end: 2 },
      messages: [],
      before: [],
    });
  }

  skip(): void {
    this.skipped = true;
  }

  /** From 0 to 1. No plan can force it. */
  chance(): number {
    return this.process.random.next();
  }

  /** Runs one test to its end. A test whose goroutines all wait for ever is a deadlock. */
  runTest(name: string, test: SimulatedTest): "ended" | "hang" | "deadlock" {
    this.name = name;
    const own = this.start(test(this), true);
    const ending = this.runWhile(() => this.goroutines.includes(own));
    for (const index of this.stalling) this.observed.effects[index]!.outlastedTest = true;
    return ending;
  }

  /** As the hook's report does, the trace ends with the goroutines that are still stalled. */
  end(): void {
    const micros = this.now * 1000;
    for (const event of this.arrivals)
      this.trace.events.push({ ...event, micros, stalledMicros: micros - event.micros, unfinished: true });
  }

  /** Lets stalled goroutines go on after the test, and gives them a moment to act. */
  linger(): void {
    this.runWhile(() => this.stalling.size > 0);
    const end = this.now + 10;
    this.runWhile(() => this.goroutines.some(({ wakesAt, until }) => wakesAt < end || until?.()));
  }

  private runWhile(goesOn: () => boolean): "ended" | "hang" | "deadlock" {
    const limit = this.process.settings.limitMillis + this.plan.budgetMillis;
    while (goesOn()) {
      const wakes = (each: Goroutine) => (each.until?.() ? Math.min(this.now, each.wakesAt) : each.wakesAt);
      const next = this.goroutines.reduce((a, b) => (wakes(b) < wakes(a) ? b : a));
      if (wakes(next) === Infinity) return "deadlock";
      this.now = Math.min(limit, Math.max(this.now, wakes(next)));
      if (this.now === limit) return "hang";
      this.current = next.id;
      const { done, value } = next.steps.next(next.until?.() ?? false);
      if (done) this.goroutines = this.goroutines.filter((each) => each !== next);
      else Object.assign(next, { wakesAt: this.now + value.millis + this.jitter(), until: value.until });
    }
    return "ended";
  }

  private start(steps: Steps, isTest: boolean): Goroutine {
    const goroutine = { id: ++this.started, steps, wakesAt: this.now + this.jitter() };
    this.goroutines.push(goroutine);
    const parent = isTest ? undefined : this.current;
    this.trace.goroutines.set(goroutine.id, { id: goroutine.id, func: this.name, isTest, parent });
    return goroutine;
  }

  private pass(place: string): { site: Site; pass: number; forced: [number, Choice][] } {
    const site = this.process.sites.get(place);
    if (!site) throw new Error(`"${place}" does not stand in the text of a simulated test.`);
    const pass = this.passesOf(site) + 1;
    this.observed.passes.set(site.id, pass);
    for (const [index, choice] of this.plan.choices.entries()) {
      if (choice.site === site) this.observed.effects[index]!.passes = pass;
    }
    const forced = [...this.plan.choices.entries()].filter(([, choice]) => {
      for (const other of choice.others) this.matches(other, site, pass);
      return this.matches(choice, site, pass);
    });
    return { site, pass, forced };
  }

  private passesOf(site: Site): number {
    return this.observed.passes.get(site.id) ?? 0;
  }

  private matches(point: Point, site: Site, pass: number): boolean {
    const since = point.since === undefined ? undefined : this.plan.choices[point.since]!;
    if (point.site !== site || (since && !this.reached.has(since))) return false;
    this.counted.set(point, since ? (this.counted.get(point) ?? 0) + 1 : pass);
    const matches = point.pass === "every" || point.pass === this.counted.get(point);
    if (matches) this.reached.add(point);
    return matches;
  }

  private jitter(): number {
    return STEP_MILLIS * (0.5 + this.process.random.next());
  }
}
