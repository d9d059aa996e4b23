// Where verify makes a goroutine later than the replay does.

import { basename } from "node:path";
import type { Binary } from "../build/model";
import { stretched } from "../choices/kinds";
import { delayAt } from "../choices/kinds/delay";
import type { Choice, Point } from "../choices/model";
import { standInsFor } from "../replay/anchor";
import type { StoredChoice } from "../replay/file";
import { type Passes, type Run, reachedSites, type Scenario, withChoice } from "../scenario";
import { isWorthDelaying, promiseOf } from "../search/profile";

/** A way to delay a goroutine. `isOwn` marks one at or next to the flake's place, where any failure counts. */
export interface Lateness {
  at(millis: number): Scenario;
  isOwn: boolean;
}

const OTHER_PASSES = 3;
const NEAREST_STAND_INS = 3;
const MOST_STAND_INS = 8;
const MOST_BLIND_POINTS = 12;

export function stalls(choice: Choice): boolean {
  return choice.micros > 0 && stretched(choice, 1) !== undefined;
}

/** Each stall of the scenario alone, and all together. `most` tells how often each site is passed now. */
export function longerStalls(scenario: Scenario, most: Passes): Lateness[] {
  const stalling = [...scenario.choices.entries()].filter(([, choice]) => stalls(choice));
  const alone = stalling.flatMap(([index, choice]) => {
    // A delay in place of a hold: after an edit, the test may reach what the hold waits for too early, and end it.
    const onPass = (pass: Point["pass"], isOwn: boolean): Lateness => ({
      at: (millis) => withChoice(scenario, index, delayAt({ site: choice.site, pass }, millis * 1000)),
      isOwn,
    });
    // An edit can add or remove passes, and so move the one that matters.
    const passes = most.get(choice.site.id) ?? 0;
    const own = choice.pass === "every" ? 1 : choice.pass;
    const others = [...new Set([own - 1, own + 1, 1, 2, passes])].filter(
      (pass) => pass >= 1 && pass <= passes && pass !== own,
    );
    const asItIs: Lateness = {
      at: (millis) => withChoice(scenario, index, stretched(choice, millis * 1000) ?? choice),
      isOwn: true,
    };
    return [
      onPass(own, true),
      ...others.slice(0, OTHER_PASSES).map((pass) => onPass(pass, choice.pass === "every" || own > passes)),
      ...(choice.kind === "delay" ? [] : [asItIs]),
    ];
  });
  const together: Lateness = {
    at: (millis) => ({
      ...scenario,
      choices: scenario.choices.map((each) => (stalls(each) && stretched(each, millis * 1000)) || each),
    }),
    isOwn: true,
  };
  return stalling.length > 1 ? [...alone, together] : alone;
}

/**
 * For each stall whose site is gone or no longer reached: delays at nearby sites, added to the rest of the scenario.
 */
export function standIns(scenario: Scenario, lost: StoredChoice[], binary: Binary, most: Passes): Lateness[] {
  const reached = reachedSites(binary, most).filter(isWorthDelaying);
  return lost.flatMap((choice) =>
    standInsFor(choice, reached)
      .slice(0, MOST_STAND_INS)
      .map((site, rank) => {
        const pass = choice.pass === "every" ? 1 : Math.min(choice.pass, most.get(site.id) ?? 1);
        return added(scenario, { site, pass }, rank < NEAREST_STAND_INS);
      }),
  );
}

/** Delays at the first steps of the test's background goroutines. Those near the recorded choices come first. */
export function blindDelays(scenario: Scenario, recorded: StoredChoice[], { observed: { trace } }: Run): Lateness[] {
  const inBackground = (trace?.events ?? []).filter(
    ({ site, pass, micros, goroutine }) =>
      pass <= 2 && micros >= 0 && isWorthDelaying(site) && !trace?.goroutines.get(goroutine)?.isTest,
  );
  const promise = ({ site, pass }: Point): number =>
    promiseOf(site) / Number(pass) +
    Number(recorded.some(({ file }) => file === basename(site.file))) +
    Number(recorded.some(({ func }) => func === site.func));
  return inBackground
    .sort((a, b) => promise(b) - promise(a))
    .slice(0, MOST_BLIND_POINTS)
    .map(({ site, pass }) =>
      added({ ...scenario, choices: scenario.choices.filter((each) => !stalls(each)) }, { site, pass }, false),
    );
}

function added(scenario: Scenario, point: Point, isOwn: boolean): Lateness {
  return { at: (millis) => ({ ...scenario, choices: [...scenario.choices, delayAt(point, millis * 1000)] }), isOwn };
}
