// The evidence in the user's terms: a short explanation, and the timeline behind it.

import type { Failure } from "../../core/model";
import { maskSecrets } from "../../core/secrets/mask";
import { firstLineOf } from "../../core/text/phrases";
import { clip } from "../../core/text/plainText";
import type {
  ChoiceShown,
  CycleStep,
  Explanation,
  Order,
  OrderedOperation,
  Side,
  Timeline,
} from "../../core/timeline/model";
import type { Binary } from "../build/model";
import { describeTaken } from "../choices/kinds";
import type { Choice, Position, Trace, TraceEvent } from "../choices/model";
import type { RunRecord } from "../exec/model";
import { sourceLines } from "../replay/anchor";
import { actingEvent, nameGoroutine, nameStep } from "./naming";
import { type Step, stallsIn, stepAt, stepsOf } from "./steps";
import { endsWait } from "./timeline/operations";
import { findFile, type MarkedRun, timelineOf } from "./timeline/timeline";
import type { Evidence, WhyRequest } from "./why";

const CHOICE_NAMES: Partial<Record<Position, string>> = {
  select: "The select",
  map: "The map's order",
  random: "The draw",
  clock: "The clock",
};
const MOST_WAITS_SHOWN = 5;

export function explain(
  evidence: Evidence,
  { test, scenario, isFlake, recorded }: WhyRequest,
  binary: Binary,
): { explanation: Explanation; timeline: Timeline } {
  const order = orderOf(evidence, binary);
  const points = scenario.choices.flatMap((choice) =>
    CHOICE_NAMES[choice.site.position] ? [...choice.others, choice] : [],
  );
  const valued = points.filter(({ site }) => CHOICE_NAMES[site.position]);
  const stalled = scenario.choices.filter(({ micros }) => micros > 0).slice(0, MOST_WAITS_SHOWN);
  const { passing, failing } = evidence.runs;
  const failure = failing?.failures.find(isFlake) ?? recorded ?? { message: "" };
  const file = failure.location && findFile(failure.location.file, binary);
  const race = raceOf(failing?.failures.find(isFlake));
  const noOrder = race && evidence.noOrder !== "choice" ? "race" : (evidence.noOrder ?? "unconfirmed");
  const explanation: Explanation = {
    test,
    failure: {
      message: clip(maskSecrets(firstLineOf(failure.message)), 300),
      location: failure.location && { file: file ?? failure.location.file, line: failure.location.line },
    },
    order,
    noOrder: order ? undefined : noOrder,
    choices: valued.flatMap((point) => choiceShown(point, evidence.runs)),
    cycle: cycleOf(failing),
    race,
  };

  const marked = (side: Side, record: RunRecord | undefined): MarkedRun | undefined => {
    const trace = record?.observed.trace;
    if (!trace) return undefined;
    const stalls = side === "failing" ? stallsIn(trace, evidence.replayed?.plan.choices ?? []) : [];
    const pair = order ? pairIn(trace, side, evidence, order) : [];
    const isLate = (event: TraceEvent): boolean =>
      event.goroutine !== pair.find(({ mark }) => mark === "second")?.event.goroutine;
    return {
      record,
      trace,
      failure: record.failures.find(isFlake),
      pair,
      choices: order ? [] : valued.flatMap((point) => eventOfChoice(point, trace) ?? []),
      late: [...new Set(stalls.map(({ event }) => event))].filter(isLate).slice(0, MOST_WAITS_SHOWN),
      onTime: side === "passing" && !order ? stalled.flatMap((choice) => eventOfChoice(choice, trace) ?? []) : [],
    };
  };
  return {
    explanation,
    timeline: timelineOf(
      explanation,
      { passing: marked("passing", passing), failing: marked("failing", failing) },
      binary,
    ),
  };
}

function orderOf({ found, replayed }: Evidence, binary: Binary): Order | undefined {
  const [caughtUp, failed] = [found?.caughtUp.observed.trace, replayed?.observed.trace];
  if (!found || !caughtUp || !failed) return undefined;
  const named = (step: Step, trace: Trace): OrderedOperation => ({
    ...nameStep(step, trace, { ...binary, linesOf: sourceLines() }),
    goroutine: nameGoroutine(step.event.goroutine, trace),
  });
  return { first: named(found.first, caughtUp), second: named(found.second, failed), confirmed: found.confirmed };
}

function pairIn(trace: Trace, side: Side, { found }: Evidence, order: Order): MarkedRun["pair"] {
  if (!found) return [];
  const steps = stepsOf(trace, found.window.choices, found.window.stall.choice);
  return (["first", "second"] as const).flatMap((mark) => {
    const step = stepAt(steps, found[mark].point);
    const { file, line, text } = order[mark];
    // The step that comes first in this run is shown where it begins, and the other where it has acted.
    const leads = (mark === "first") === (side === "passing");
    if (!step) return [];
    const acted = step.next && endsWait(step.next.event, step.event) ? step.next.event : actingEvent(step);
    return { mark, event: leads ? step.event : acted, name: { file, line, text } };
  });
}

function eventOfChoice(
  { site, pass }: Pick<Choice, "site" | "pass">,
  trace: Trace | undefined,
): TraceEvent | undefined {
  const events = trace?.events.filter((event) => event.site.id === site.id) ?? [];
  return events.find((event) => event.pass === pass) ?? events.at(-1);
}

function choiceShown(point: Pick<Choice, "site" | "pass">, runs: Evidence["runs"]): ChoiceShown[] {
  const valueIn = (run: RunRecord | undefined): string | undefined => {
    const event = eventOfChoice(point, run?.observed.trace);
    const value = event && describeTaken(event);
    return value;
  };
  const { file, line, position } = point.site;
  const values = { passing: valueIn(runs.passing), failing: valueIn(runs.failing) };
  return [{ file, line, what: CHOICE_NAMES[position] ?? "", values }];
}

function raceOf(failure: Failure | undefined): Explanation["race"] {
  const [one, other] = (failure?.accesses ?? []).map(({ frame }) => frame && { file: frame.file, line: frame.line });
  return one && other && [one, other];
}

function cycleOf(run: RunRecord | undefined): CycleStep[] {
  const trace = run?.observed.trace;
  return (run?.deadlock?.cycle ?? []).flatMap(({ goroutine: { id, at, waitsFor }, holds }) => {
    const goroutine = trace ? nameGoroutine(id, trace) : `goroutine ${id}`;
    return at
      ? { file: at.file, line: at.line, goroutine, waitsFor, holds: holds && { file: holds.file, line: holds.line } }
      : [];
  });
}
