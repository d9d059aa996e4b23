// What to force under a debugger, and where to stop.
import type { SourceLocation } from "../../core/model";
import type { Explanation } from "../../core/timeline/model";
import { delayAt } from "../choices/kinds/delay";
import type { Choice, Point, Position, Trace } from "../choices/model";
import { type Step, stepsOf } from "../why/steps";
import type { Evidence } from "../why/why";

export interface DebugPlan {
  /** The last is the stop. */
  choices: Choice[];
  stop: SourceLocation;
  /** Where the late goroutine waits meanwhile. */
  held?: SourceLocation & { goroutine: string };
}

/** Only the time for which the process runs counts towards a stall, and each step runs it for a few milliseconds. */
const WHILE_STEPPING_MICROS = 100_000;
/** A statement can be inserted there. */
const STOPPABLE: Position[] = ["before", "inside", "after"];

/** Stops at the operation that overtakes, with the other of the pair held. */
export function planInWindow({ found, replayed }: Evidence, { order }: Explanation): DebugPlan | undefined {
  const trace = replayed?.observed.trace;
  if (!found || !order || !trace) return undefined;
  const { window, first, second, catchUp } = found;
  const earlier = stepsUpTo(stepsOf(trace, window.choices, window.stall.choice), second);
  const isNamed = ({ event: { site } }: Step): boolean =>
    site.file === order.second.file && site.line === order.second.line;
  const inWindow = earlier.filter(
    ({ event }) => event === second.event || window.overtaking.some((step) => step.event === event),
  );
  const stop = inWindow.findLast((step) => isNamed(step) && step.event.site.position === "before") ?? earlier.at(-1);
  if (!stop) return undefined;

  const overtaking = window.overtakingAt({ ...stop, next: second.next }, catchUp, catchUp.indexOf(first));
  const choices = [...overtaking, delayAt(first.point, WHILE_STEPPING_MICROS), stopAt(stop.point)];
  return { choices, stop: placeOf(stop), held: { ...order.first } };
}

/** Stops at the replay's last choice: once a stall there is over, or just before a value is picked. */
export function planAtChoice(choices: Choice[], trace: Trace | undefined): DebugPlan | undefined {
  const last = choices.at(-1);
  if (!last) return undefined;
  if (STOPPABLE.includes(last.site.position)) return { choices: [...choices, stopAt(last)], stop: last.site };
  const events = trace?.events.filter(({ site }) => site.id === last.site.id) ?? [];
  const forced = events.find(({ pass }) => pass === last.pass) ?? events[0];
  const upTo = forced && trace?.events.slice(0, trace.events.indexOf(forced));
  const stop = upTo?.findLast(
    ({ goroutine, site }) => goroutine === forced?.goroutine && STOPPABLE.includes(site.position),
  );
  return stop && { choices: [...choices, stopAt({ site: stop.site, pass: stop.pass })], stop: stop.site };
}

/** It is no kind that a replay file may hold: see go/hook/stop.go. */
function stopAt(point: Point): Choice {
  return { ...delayAt(point, 0), kind: "stop" };
}

/** The steps of `last`'s goroutine, as far as `last`, at which it can be stopped. */
function stepsUpTo(steps: Step[], last: Step): Step[] {
  return steps
    .slice(0, steps.findIndex(({ event }) => event === last.event) + 1)
    .filter(({ event }) => event.goroutine === last.event.goroutine && STOPPABLE.includes(event.site.position));
}

function placeOf({ event: { site } }: Step): SourceLocation {
  return { file: site.file, line: site.line };
}
