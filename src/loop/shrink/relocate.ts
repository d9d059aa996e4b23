// A delay at any of several sites may cause the same failure. This moves each delay to the line that best explains it.
import { dirname } from "node:path";
import type { Binary } from "../build/model";
import { delayAt } from "../choices/kinds/delay";
import type { Point, Position, Site } from "../choices/model";
import { MOST_STALLED_PASSES, mostPasses, reachedSites, type Scenario, withChoice } from "../scenario";
import type { Baseline } from "../search/baseline";
import { isWorthDelaying } from "../search/profile";
import type { Scores } from "./scores";

const NEAR_LINES = 3;
const ALTERNATIVES_FOR_EACH_SCREEN_RUN = 6;
const POSITION_MERITS: Partial<Record<Position, number>> = { before: 1, deferred: -1 };

/** `scenario` always hits, and so does the result. */
export async function relocateDelays(scores: Scores, scenario: Scenario, baseline: Baseline): Promise<Scenario> {
  let moved = scenario;
  for (const [index, { kind }] of scenario.choices.entries()) {
    if (kind !== "delay") continue;
    moved = (await firstThatAlwaysHits(scores, singlePassesOf(scores, moved, index))) ?? moved;
    moved = (await firstThatAlwaysHits(scores, alternativesTo(scores, moved, index, baseline))) ?? moved;
  }
  return moved;
}

export async function firstThatAlwaysHits(scores: Scores, scenarios: Scenario[]): Promise<Scenario | undefined> {
  for (const scenario of await scores.sift(scenarios, { manyHit: true })) {
    if (await scores.alwaysHits(scenario)) return scenario;
  }
  return undefined;
}

/**
 * How well a delay here explains a failure. It prefers the code under test to the test or a library, a line that runs
 * once to one that runs often, and a call to the lock inside it.
 */
export function usefulnessOf({ site, pass }: Point, passes: number, binary: Binary): number {
  const merits = [
    site.file.endsWith("_test.go") ? 0 : 3,
    dirname(site.file) === binary.directory ? 2 : 0,
    passes === 1 ? 1.5 : 0,
    POSITION_MERITS[site.position] ?? 0,
    site.operation === "lock" || site.operation === "unlock" ? -2.5 : 0,
    // A delay on every pass would still fail a test that was rightly fixed with a retry.
    pass === "every" ? -2 : -Math.min(pass, 10) / 100,
  ];
  return merits.reduce((a, b) => a + b);
}

/** The passes of a site that are worth a try, likeliest first. `setup` of them come before the test. */
export function passesToTry(passes: number, setup: number): Point["pass"][] {
  const first = passes > setup ? setup + 1 : 1;
  if (passes <= first) return [first];
  return [...new Set([first, first + 1, passes, Math.min(first + 2, passes)]), "every"];
}

/** Of a delay on every pass, one pass is often all that matters. */
function singlePassesOf(scores: Scores, scenario: Scenario, index: number): Scenario[] {
  const delay = scenario.choices[index];
  if (delay?.pass !== "every") return [];
  const length = Math.min(MOST_STALLED_PASSES, mostPasses(scores.of(scenario).samples.hits).get(delay.site.id) ?? 0);
  return Array.from({ length }, (_, at) => withChoice(scenario, index, { ...delay, pass: at + 1 }));
}

function alternativesTo(scores: Scores, scenario: Scenario, index: number, baseline: Baseline): Scenario[] {
  const { binary } = scores.harness;
  const current = scenario.choices[index];
  if (!current) return [];
  const runs = scores.of(scenario).samples.hits;
  const most = mostPasses(runs, baseline.passes);
  const places = [current.site, ...(runs[0]?.observed.effects[index]?.stack ?? [])];
  const isNear = (site: Site): boolean =>
    places.some(({ file, line }) => sameFile(file, site.file) && Math.abs(line - site.line) <= NEAR_LINES);
  // Of equally useful lines the last is preferred, since it is the statement that comes too late.
  const rank = (point: Point): number =>
    usefulnessOf(point, most.get(point.site.id) ?? 0, binary) + point.site.line / 1e8;
  const toBeat = rank(current);

  return reachedSites(binary, most)
    .filter((site) => (site.position === "before" ? site.operation !== "log" : isWorthDelaying(site)))
    .filter((site) => !scenario.choices.some((choice, at) => at !== index && choice.site === site))
    .flatMap((site) => {
      const passes = most.get(site.id) ?? 0;
      const samePass = current.pass !== "every" && current.pass <= passes ? [current.pass] : [];
      const all = [...samePass, ...passesToTry(passes, baseline.first.observed.setupPasses.get(site.id) ?? 0)];
      return [...new Set(all)].map((pass) => ({ site, pass, rank: rank({ site, pass }) }));
    })
    .filter(({ rank }) => rank > toBeat)
    .sort((a, b) => Number(isNear(b.site)) - Number(isNear(a.site)) || b.rank - a.rank)
    .slice(0, ALTERNATIVES_FOR_EACH_SCREEN_RUN * scores.effort.screen)
    .sort((a, b) => b.rank - a.rank)
    .map((point) => withChoice(scenario, index, delayAt(point, current.micros)));
}

/** Go prints paths with forward slashes on every platform. */
function sameFile(printed: string, file: string): boolean {
  return printed.replaceAll("\\", "/") === file.replaceAll("\\", "/");
}
