// The kinds of choice, and all that a policy may ask of them.

import { clock } from "./kinds/clock";
import { delay } from "./kinds/delay";
import { hold } from "./kinds/hold";
import { limit } from "./kinds/limit";
import { mapOrder } from "./kinds/mapOrder";
import { poll } from "./kinds/poll";
import { random } from "./kinds/random";
import { repeat } from "./kinds/repeat";
import { select } from "./kinds/select";
import type { Candidate, Cause, Choice, Described, Evidence, Kind, Place, Point, Survey, TraceEvent } from "./model";
import { fileAndLine } from "./places";

/** Their variants are offered in this order. */
const KINDS: Kind[] = [clock, delay, hold, poll, select, mapOrder, repeat, random, limit];

/** Undefined for a name that this release does not know. */
export function findKind(name: string): Kind | undefined {
  return KINDS.find((kind) => kind.name === name);
}

function kindOf({ kind }: { kind: string }): Kind {
  const found = findKind(kind);
  if (!found) throw new Error(`No kind of choice is called ${kind}.`);
  return found;
}

/** What the traces suggest beyond plain delays, most promising first. */
export function candidatesFrom(survey: Survey): Candidate[] {
  return KINDS.flatMap((kind) => kind.candidates?.(survey) ?? []).sort((a, b) => b.weight - a.weight);
}

/** Choices that fix what a failing run left to chance. Add them all, and let delta debugging drop the idle ones. */
export function pinsFrom(evidence: Evidence): Choice[] {
  return KINDS.flatMap((kind) => kind.pins?.(evidence) ?? []);
}

/** Replacements that may be simpler or surer, best first. Keep the first that fails as often, and ask again. */
export function variantsOf(choice: Choice, evidence: Evidence): Choice[] {
  return KINDS.flatMap((kind) => kind.variants?.(choice, evidence) ?? []);
}

/** The choice with a stall of up to `micros`, or undefined for a kind that does not work by stalling. */
export function stretched(choice: Choice, micros: number): Choice | undefined {
  return kindOf(choice).stretched?.(choice, Math.round(micros));
}

/** About how much longer a run takes with these choices. */
export function waitMicrosOf(choices: Choice[]): number {
  return choices.reduce((sum, choice) => sum + choice.micros + (findKind(choice.kind)?.waitMicros ?? 0), 0);
}

/** The cause of a failure that needs all these choices. Timing is the commonest, so any other cause says more. */
export function causeOf(choices: { kind: string }[]): Cause | undefined {
  const causes = choices.map((choice) => kindOf(choice).cause);
  return causes.find((cause) => cause !== "schedule") ?? causes[0];
}

export function described({ kind, micros, others, settings, ...point }: Choice): Described {
  const placeOf = ({ site: { file, line, position, expression }, pass }: Point): Place => ({
    file,
    line,
    position,
    expression,
    pass,
  });
  return { ...placeOf(point), kind, micros, others: others.map(placeOf), settings };
}

/** Ends "Fails when …": `worker.go:40 runs before pool.go:18`. With `here`, for a label on the choice's own line. */
export function sentenceOf(choice: Described, { here = false } = {}): string {
  return kindOf(choice).sentence(choice, (place) => (here && place === choice ? "here" : fileAndLine(place)));
}

/** In one of how many runs the choice happens by itself, where that is known. */
export function oneIn(choice: Described): number | undefined {
  return kindOf(choice).oneIn?.(choice);
}

/** What a select, a map's order, a draw, the clock or a time limit took in this event, in a few words. */
export function describeTaken(event: TraceEvent): string | undefined {
  return event.taken && KINDS.find(({ taken }) => taken?.position === event.site.position)?.taken?.describe(event);
}
