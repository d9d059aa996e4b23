// What a replay says, in words.

import { grouped } from "../../../core/text/count";
import { describeMicros, describeRate, ordinal } from "../../quantities";
import type { Tally } from "../../statistics";
import type { ReplaySummary } from "../events";
import type { RecordedDelay, Replay } from "./file";

/** Beyond the default budget and its margin, a delay is more than a scheduler's ordinary lateness. */
const STALL_MICROS = 150_000;
const NAMED_NEIGHBOURS = 5;

export function causeOf({ delays, neighbours }: Replay): ReplaySummary["cause"] {
  if (delays.length > 0) return "schedule";
  return neighbours.length > 0 ? "neighbour" : "chance";
}

/** The whole finding: `Fails 20 of 20 times when a goroutine is 5 ms late before pool.go:31.` */
export function describeReplay(replay: Replay): string {
  const places = replay.delays.map((delay) => ({ delay, place: describePlace(delay) }));
  const sentence = places.length > 0 ? describeLateness(replay, places) : describeUndelayed(replay);
  return `${sentence.charAt(0).toUpperCase()}${sentence.slice(1)}.`;
}

/** For a label on the line of one delay: `fails 20 of 20 times when a goroutine is 5 ms late here`. */
export function describeHere(replay: Replay, index: number): string {
  const places = replay.delays.map((delay, at) => ({ delay, place: at === index ? "here" : describePlace(delay) }));
  return describeLateness(replay, [...places.splice(index, 1), ...places]);
}

export function describePlace({ position, file, line }: Pick<RecordedDelay, "position" | "file" | "line">): string {
  const preposition = {
    before: "before",
    after: "after",
    inside: "on entering",
    deferred: "before the deferred call of",
  };
  return `${preposition[position]} ${file}:${line}`;
}

/** `2nd pass`; nothing where the site is only passed once. */
function describePass({ pass, passes }: Pick<RecordedDelay, "pass" | "passes">): string | undefined {
  if (passes <= 1 && (pass === 1 || pass === "every")) return undefined;
  return `${pass === "every" ? pass : ordinal(pass)} pass`;
}

function describeLateness(replay: Replay, places: { delay: RecordedDelay; place: string }[]): string {
  const where = places.map(({ delay, place }) => {
    const pass = describePass(delay);
    return { length: describeMicros(delay.micros), place: pass ? `${place} (${pass})` : place };
  });
  if (places.some(({ delay }) => delay.micros > STALL_MICROS && !delay.chosen)) {
    const stalls = where.map(({ length, place }) => `of ${length} ${place}`).join(" and ");
    return `needs a stall ${stalls}, and then ${fails(replay)}${describeConditions(replay)}`;
  }
  const late = where.map(({ length, place }) => `${length} late ${place}`).join(" and one is ");
  return `${fails(replay)} when a goroutine is ${late}${describeConditions(replay)}`;
}

function describeUndelayed(replay: Replay): string {
  const conditions = describeConditions(replay);
  if (replay.neighbours.length > 0) return `${fails(replay)}${conditions.slice(1)}: look for state that they share`;
  if (replay.hits === replay.tries && replay.tries > 1) return `${fails(replay)} with no delay at all${conditions}`;
  const rate = `without delays it fails ${describeRate(replay)}${conditions}`;
  return replay.delaysRuledOut ? `the schedule is not the cause: no delay makes it likelier, and ${rate}` : rate;
}

function fails({ hits, tries }: Tally): string {
  return `fails ${grouped(hits)} of ${grouped(tries)} times`;
}

function describeConditions({ neighbours, gomaxprocs, contention, lingers }: Replay): string {
  const unnamed = neighbours.length - NAMED_NEIGHBOURS;
  const names = `${neighbours.slice(0, NAMED_NEIGHBOURS).join(", ")}${unnamed > 0 ? ` and ${unnamed} more` : ""}`;
  const conditions = [
    neighbours.length > 0 && `, in one process with ${names}`,
    gomaxprocs && `, with GOMAXPROCS=${gomaxprocs}`,
    contention && ", on busy cores",
    lingers && ", if the process goes on after the test",
  ];
  return conditions.filter(Boolean).join("");
}
