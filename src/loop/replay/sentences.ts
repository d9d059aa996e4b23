// What a replay says, in words.
import { grouped } from "../../core/text/count";
import { causeOf, sentenceOf } from "../choices/kinds";
import { fileAndLine } from "../choices/places";
import { describeRate } from "../quantities";
import type { FlakeCause } from "../results";
import type { Tally } from "../statistics";
import type { Replay, StoredChoice } from "./file";

const NAMED_NEIGHBOURS = 5;

/** The choices that are shown to cause the failure. */
export function provenChoices({ choices, unproven }: Replay): StoredChoice[] {
  return unproven ? [] : choices;
}

export function causeOfReplay(replay: Replay): FlakeCause {
  if (replay.limit) return "deadline";
  return causeOf(provenChoices(replay)) ?? (replay.neighbours.length > 0 && !replay.unproven ? "neighbour" : "chance");
}

/** The whole finding: `Fails 20 of 20 times when a goroutine is 5 ms late before pool.go:31.` */
export function describeReplay(replay: Replay): string {
  const choices = provenChoices(replay);
  const sentence = choices.length > 0 ? describeForced(replay, choices) : describeUnforced(replay);
  return `${sentence.charAt(0).toUpperCase()}${sentence.slice(1)}.`;
}

/** For a label on the line of one choice: `fails 20 of 20 times when a goroutine is 5 ms late here`. */
export function describeHere(replay: Replay, index: number): string {
  const here = replay.choices[index];
  return describeForced(replay, [...(here ? [here] : []), ...replay.choices.toSpliced(index, 1)], here);
}

/** For a label on the line of the time limit. */
export function describeLimitHere(replay: Replay): string {
  return `${fails(replay)} when this time limit runs out; a longer one would pass`;
}

function describeForced(replay: Replay, choices: StoredChoice[], here?: StoredChoice): string {
  const when = choices.map((choice) => sentenceOf(choice, { here: choice === here })).join(" and ");
  const limit = replay.limit ? `, only because the time limit at ${fileAndLine(replay.limit)} runs out` : "";
  return `${fails(replay)} when ${when}${describeConditions(replay)}${limit}`;
}

function describeUnforced(replay: Replay): string {
  const conditions = describeConditions(replay);
  if (replay.unproven) return `${fails(replay)} with what the search had forced, which is not shown to be the cause`;
  if (replay.neighbours.length > 0) return `${fails(replay)}${conditions.slice(1)}: look for state that they share`;
  if (replay.hits === replay.tries && replay.tries > 1) return `${fails(replay)} with nothing forced${conditions}`;
  const rate = `with nothing forced it fails ${describeRate(replay)}${conditions}`;
  return replay.allTried ? `each site was tried, and none makes it likelier: ${rate}` : rate;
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
