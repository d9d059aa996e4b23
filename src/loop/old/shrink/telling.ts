// Many sites open the same window. This picks the one that tells a person most.
import { dirname } from "node:path";
import type { Delay, Harness, Run, Schedule, Site } from "../model";
import { mostPasses } from "../replay/record";
import { MOST_LATE_PASSES, withDelay } from "../schedules";
import type { Trials } from "./trials";

const NEAR_LINES = 3;
const ALTERNATIVES_FOR_EACH_SCREEN_RUN = 5;

/** Moves each delay of a schedule that holds to the most telling place where it still holds. */
export async function moveToTellingSites(trials: Trials, schedule: Schedule): Promise<Schedule> {
  let moved = schedule;
  for (const index of schedule.delays.keys()) {
    moved = (await firstThatHolds(trials, singlePassesOf(trials, moved, index))) ?? moved;
    moved = (await firstThatHolds(trials, alternativesTo(trials, moved, index))) ?? moved;
  }
  return moved;
}

async function firstThatHolds(trials: Trials, schedules: Schedule[]): Promise<Schedule | undefined> {
  for (const schedule of await trials.sift(schedules)) {
    if (await trials.holds(schedule, trials.effort.screen)) return schedule;
  }
  return undefined;
}

/** Of a delay on every pass, one pass is often all that matters. */
function singlePassesOf(trials: Trials, schedule: Schedule, index: number): Schedule[] {
  const delay = schedule.delays[index];
  if (delay?.pass !== "every") return [];
  const length = Math.min(MOST_LATE_PASSES, mostPasses(delay.site, trials.scoreOf(schedule).samples));
  return Array.from({ length }, (_, at) => withDelay(schedule, index, { pass: at + 1 }));
}

/**
 * The code under test says more than the test or a library, a line that runs once more than a shared one, and the
 * statement that comes too late more than the lock inside it.
 */
export function worthOf({ site, pass }: Pick<Delay, "site" | "pass">, passes: number, harness: Harness): number {
  const merits = [
    site.file.endsWith("_test.go") ? 0 : 3,
    dirname(site.file) === harness.packageDirectory ? 2 : 0,
    passes === 1 ? 1.5 : 0,
    { before: 1, inside: 0, after: 0, deferred: -1 }[site.position],
    /lock/i.test(site.operation) ? -2.5 : 0,
    // On every pass, a delay would also defeat a fix that retries.
    pass === "every" ? -2 : -Math.min(pass, 10) / 100,
  ];
  return merits.reduce((a, b) => a + b);
}

/** The passes of a site that are worth a try, likeliest first. */
export function passesToTry(passes: number): Delay["pass"][] {
  return passes <= 1 ? [1] : [...new Set([1, 2, passes, Math.min(3, passes)]), "every"];
}

export function reachedSites(harness: Harness, runs: Run[]): Site[] {
  const ids = new Set(runs.flatMap((run) => [...run.passes].filter(([, count]) => count > 0).map(([id]) => id)));
  return [...ids].flatMap((id) => harness.sites[id] ?? []);
}

function alternativesTo(trials: Trials, schedule: Schedule, index: number): Schedule[] {
  const { harness } = trials;
  const current = schedule.delays[index];
  const runs = [...trials.scoreOf(schedule).samples.slice(0, 2), harness.firstRun];
  if (!current) return [];
  const stack = runs[0]?.injections.find(({ site }) => site.id === current.site.id)?.stack ?? [];
  const places = [current.site, ...stack];
  const isNear = (site: Site): boolean =>
    places.some(({ file, line }) => sameFile(file, site.file) && Math.abs(line - site.line) <= NEAR_LINES);
  // Among equals, the last statement of the window is the one that comes too late.
  const rank = (site: Site, pass: Delay["pass"]): number =>
    worthOf({ site, pass }, mostPasses(site, runs), harness) + site.line / 1e8;
  const toBeat = rank(current.site, current.pass);

  return reachedSites(harness, runs)
    .filter((site) => !schedule.delays.some((delay, at) => at !== index && delay.site.id === site.id))
    .flatMap((site) => {
      const passes = mostPasses(site, runs);
      const samePass = current.pass !== "every" && current.pass <= passes ? [current.pass] : [];
      return [...new Set([...samePass, ...passesToTry(passes)])].map((pass) => ({
        site,
        pass,
        rank: rank(site, pass),
      }));
    })
    .filter(({ rank }) => rank > toBeat)
    .sort((a, b) => Number(isNear(b.site)) - Number(isNear(a.site)) || b.rank - a.rank)
    .slice(0, ALTERNATIVES_FOR_EACH_SCREEN_RUN * trials.effort.screen)
    .sort((a, b) => b.rank - a.rank)
    .map(({ site, pass }) => withDelay(schedule, index, { site, pass }));
}

/** Go prints paths with forward slashes on every platform. */
function sameFile(printed: string, file: string): boolean {
  return printed.replaceAll("\\", "/") === file.replaceAll("\\", "/");
}
