// The plans that reorder what happens while a goroutine is late. All keep it late, so that two of them differ only in
// the order of the steps: a failure that a timer causes is then never blamed on a pair.
import { stretched } from "../choices/kinds";
import { delayAt } from "../choices/kinds/delay";
import { holdAt } from "../choices/kinds/hold";
import type { Choice, Point, Trace } from "../choices/model";
import { arrivalOf, cutAt, placeKey, type Stall, type Step, stepsOf } from "./steps";

/** Beyond so many, the goroutines that act last are left to run. */
const MOST_HELD = 16;
const MOST_UNDER_WAY = 4;

/** The time for which one goroutine was late in a failing run. */
export class Window {
  readonly late: Step;
  /** The steps that other goroutines began in it. */
  readonly overtaking: Step[];
  /** The steps that they had begun before it, and ended in it, such as a select whose timer fired. */
  readonly underWay: Step[];
  private readonly lateAt: Set<string>;

  /** `slackMicros` is the time that a goroutine gets to act, where no later event can show that it has. */
  constructor(
    trace: Trace,
    readonly choices: Choice[],
    readonly stall: Stall,
    private readonly slackMicros: number,
  ) {
    const steps = stepsOf(trace, choices, stall.choice);
    const { event } = stall;
    const isInside = (step: Step | undefined): boolean =>
      step !== undefined &&
      !step.event.unfinished &&
      step.event.micros >= arrivalOf(event) &&
      step.event.micros <= event.micros;
    const others = steps.filter((step) => step.event.goroutine !== event.goroutine);
    this.late = steps.find((step) => step.event === event) ?? { event, point: event };
    this.overtaking = others.filter(isInside);
    this.underWay = others.filter((step) => !isInside(step) && isInside(step.next)).slice(-MOST_UNDER_WAY);
    this.lateAt = new Set(trace.events.filter(({ goroutine }) => goroutine === event.goroutine).map(placeKey));
  }

  /** The others get as far as `overtaking[start]`, and wait there while the late goroutine catches up. */
  catchingUpAt(start: number): Choice[] {
    const cut = cutAt(this.overtaking, start, MOST_HELD);
    return cut[0] ? this.catchingUp(cut[0], cut) : this.choices;
  }

  /** The same, with a step that was under way kept from beginning. */
  catchingUpBefore(step: Step): Choice[] {
    const others = cutAt(this.overtaking, 0, MOST_HELD).filter(({ event }) => event.goroutine !== step.event.goroutine);
    return this.catchingUp(step, [step, ...others]);
  }

  /** The steps with which the late goroutine, and those that it set going, caught up in a run before `second` went on. */
  catchUpIn(steps: Step[], late: Step, second: Step): Step[] {
    const from = steps.indexOf(late);
    const between = steps.slice(from, Math.max(from + 1, steps.indexOf(second)));
    return between.filter(({ event }) => event.goroutine !== second.event.goroutine);
  }

  /** The catching up gets as far as `catchUp[start]`, and `second` runs just then. */
  overtakingAt(second: Step, catchUp: Step[], start: number): Choice[] {
    const cut = cutAt(catchUp, start, MOST_HELD);
    // Goroutines that have finished by then are waited for too: in another run they may be the slower ones.
    const lastSteps = new Map(catchUp.slice(0, start).map((step) => [step.event.goroutine, step]));
    // One that has done nothing yet is not waited for: it may be waiting for a step that is held.
    const arriving = cut.filter(({ event }, at) => at === 0 || lastSteps.has(event.goroutine));
    for (const { event } of cut) lastSteps.delete(event.goroutine);
    const finished = [...lastSteps.values()].slice(0, MOST_HELD / 2);

    const awaiting = ({ event, point }: Step): Choice => {
      const sinceRelease = Math.max(0, arrivalOf(event) - (catchUp[0]?.event.micros ?? 0));
      return holdAt(
        this.withItsLike(second.point),
        point,
        this.lagBehind(second) + 2 * sinceRelease + 4 * this.slackMicros,
      );
    };
    // Only time can tell that a goroutine's last step is done.
    const settling = finished.length > 0 ? [delayAt(second.point, this.slackMicros)] : [];
    const waitForSecond = 2 * durationOf(second) + (2 + settling.length) * this.slackMicros;
    const untilSecondIsDone = ({ point }: Step): Choice =>
      second.next ? holdAt(point, second.next.point, waitForSecond) : delayAt(point, waitForSecond);
    return [
      ...this.lateUntil(second),
      ...[...finished, ...arriving.slice(0, MOST_HELD / 2)].map(awaiting),
      ...settling,
      ...cut.map(untilSecondIsDone),
    ];
  }

  private catchingUp(second: Step, held: Step[]): Choice[] {
    const wait = this.lagBehind(second) + this.slackMicros;
    return [...this.lateUntil(second), ...held.map(({ point }) => delayAt(point, wait))];
  }

  /** The replay, with the goroutine late for as long as it took `second` to be done, and until it is about to begin. */
  private lateUntil(second: Step): Choice[] {
    const lateness = this.endFor(second) - arrivalOf(this.late.event);
    const shortened = (choice: Choice): Choice =>
      choice.kind === "hold"
        ? delayAt(choice, lateness)
        : (stretched(choice, Math.min(choice.micros, Math.max(1, lateness))) ?? choice);
    const choices = this.choices.map((choice, at) =>
      at === this.stall.choice && this.stall.isOnly ? shortened(choice) : choice,
    );
    return [...choices, holdAt(this.late.point, second.point, lateness + 2 * this.slackMicros)];
  }

  private endFor(second: Step): number {
    const { micros } = this.late.event;
    return this.stall.isOnly ? Math.min(micros, arrivalOf((second.next ?? second).event)) : micros;
  }

  /** How long the goroutine stays late once `second` is about to begin. */
  private lagBehind(second: Step): number {
    return Math.max(0, this.endFor(second) - arrivalOf(second.event));
  }

  /** Workers that run the same code would each overtake in turn, so all wait, unless the late goroutine is one. */
  private withItsLike(point: Point): Point {
    return point.pass === 1 && !this.lateAt.has(placeKey(point)) ? { ...point, pass: "every" } : point;
  }
}

function durationOf({ event, next }: Step): number {
  return next ? arrivalOf(next.event) - event.micros : 0;
}
