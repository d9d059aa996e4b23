// An explanation in words, for the terminal, the editor and the page alike.
import type { SourceLocation } from "../model";
import { placeOf } from "../text/phrases";
import type { ChoiceShown, CycleStep, Explanation, NoOrder, Order, OrderedOperation, Tally } from "./model";

export function describeOperation(operation: OrderedOperation): string {
  return `${placeOf(operation)} \`${operation.text}\``;
}

export function describeOrder({ first, second }: Order): string {
  const whose = first.file === second.file && first.line === second.line ? "another goroutine's " : "";
  return `Passes when ${describeOperation(first)} runs before ${whose}${describeOperation(second)}; fails the other way round.`;
}

export function describeConfirmation({ confirmed: { passing, failing } }: Order): string {
  return `Forced that way, ${describeTally(passing, "passed")}. Forced the other way, ${describeTally(failing, "failed")}.`;
}

/** The race detector objects to two accesses in either order, so for a race the pair is what orders them by accident. */
export function describeRace([one, other]: [SourceLocation, SourceLocation]): string {
  return `Only that order keeps ${placeOf(one)} and ${placeOf(other)} from a data race: synchronise those two.`;
}

export function describeTally({ runs, failed }: Tally, outcome: "passed" | "failed"): string {
  return `${outcome === "failed" ? failed : runs - failed} of ${runs} runs ${outcome}`;
}

export const NO_ORDER: Record<NoOrder, string> = {
  choice: "No pair of operations decides it: a value that chance picks does.",
  race: "No single pair decides it: it is a data race, which fails whichever access comes first.",
  "nothing-forced": "No pair of operations is confirmed: the replay forces nothing, so there is no order to reverse.",
  "nothing-overtakes":
    "No pair of operations decides it: no other goroutine acts while this one is late, so it races a timer, or code that is not instrumented.",
  "fails-unforced":
    "No pair of operations is confirmed: traced, the test fails before any goroutine is made late. It may have a tight time limit.",
  "not-reproduced": "No pair of operations is confirmed: the replay did not fail while it was traced.",
  unconfirmed: "No pair of operations is confirmed: none made the test fail in one order and pass in the other.",
  "out-of-time": "No pair of operations was confirmed in the time allowed.",
};

export function describeNoOrder({ noOrder = "unconfirmed", race }: Pick<Explanation, "noOrder" | "race">): string {
  return race ? `${NO_ORDER[noOrder]} Synchronise ${placeOf(race[0])} and ${placeOf(race[1])}.` : NO_ORDER[noOrder];
}

export function describeChoice(choice: ChoiceShown): string {
  const { passing, failing } = choice.values;
  const values = [failing && `fails with ${failing}`, passing && `passes with ${passing}`].filter(Boolean);
  return `${choice.what} at ${placeOf(choice)}${values.length > 0 ? `: ${values.join("; ")}` : ""}.`;
}

export function describeWait(step: CycleStep): string {
  const holding = step.holds ? ` holds the lock from ${placeOf(step.holds)}, and` : "";
  return `${step.goroutine}${holding} waits at ${placeOf(step)} (${step.waitsFor})`;
}

export function describeMicros(micros: number): string {
  if (micros < 1000) return `${Math.round(micros)} µs`;
  return micros < 1e6 ? `${Number((micros / 1000).toPrecision(3))} ms` : `${Number((micros / 1e6).toPrecision(3))} s`;
}
