// Small facts about schedules and the runs made under them.
import { sameFlake } from "../../core/identity/same";
import { baseName } from "../../core/log/text";
import type { Failure } from "../../core/model";
import { quoteRegExp } from "../../core/reproduce";
import type { Delay, Run, Schedule, Setting } from "./model";

export const DEFAULT_BUDGET_MILLIS = 100;
/** How many passes a delay on every pass may hold up in one run. */
export const MOST_LATE_PASSES = 20;
/** The most processes for each worker, where runs mostly sleep. */
export const MAX_CROWD = 4;

export function totalMicros(delays: Pick<Delay, "micros">[]): number {
  return delays.reduce((sum, { micros }) => sum + micros, 0);
}

/** Enough for every delay to be made in full, though a sleep takes longer than it was asked to. */
export function budgetMillisFor({ delays }: Schedule): number {
  const micros = delays.reduce((sum, { pass, micros }) => sum + micros * (pass === "every" ? MOST_LATE_PASSES : 1), 0);
  return Math.ceil((1.5 * micros) / 1000) + DEFAULT_BUDGET_MILLIS;
}

export function withDelay(schedule: Schedule, index: number, change: Partial<Delay>): Schedule {
  return { ...schedule, delays: schedule.delays.map((delay, at) => (at === index ? { ...delay, ...change } : delay)) };
}

/** The setting of a schedule or a replay, with nothing else in it. */
export function settingOf({ gomaxprocs, neighbours, shuffleSeed, contention, lingers }: Setting): Setting {
  return { gomaxprocs, neighbours: neighbours?.length ? neighbours : undefined, shuffleSeed, contention, lingers };
}

export function settingKey(setting: Setting): string {
  return JSON.stringify(settingOf(setting));
}

/** Whether `go test -run` alone gives this setting. */
export function isOrdinary(setting: Setting): boolean {
  return settingKey(setting) === settingKey({});
}

/** A `|` outside parentheses separates whole `-run` patterns, each with its own subtest parts. */
export function patternWith(run: string | undefined, neighbours: string[] = []): string | undefined {
  return run && [run, ...neighbours.map((name) => `^${quoteRegExp(name)}$`)].join("|");
}

export function copies(schedule: Schedule, count: number): Schedule[] {
  return Array.from({ length: count }, () => schedule);
}

/** One assertion is one failure, whatever values it prints. Lines compare only within one version of the code. */
export function sameFailure(a: Failure, b: Failure): boolean {
  if (sameFlake(a, b)) return true;
  if (a.kind !== "assertion" || b.kind !== "assertion" || a.test !== b.test || !a.location || !b.location) return false;
  return a.location.line === b.location.line && baseName(a.location.file) === baseName(b.location.file);
}

/** A run can fail with no failure to read in its output: by `os.Exit`, say. Two such runs are alike. */
export function failsLike(run: Run, failures: Failure[]): boolean {
  if (run.outcome !== "failed") return false;
  if (failures.length === 0) return run.failures.length === 0;
  return run.failures.some((failure) => failures.some((known) => sameFailure(failure, known)));
}

/** What the run's delays were to add up to. The test may have ended before they did. */
export function stallMillis({ schedule, injections, budgetMillis }: Run): number {
  const late = schedule.delays.map(({ site, pass, micros }) => {
    const delayed = injections.find((injection) => injection.site.id === site.id)?.delayed ?? 0;
    return micros * (pass === "every" ? delayed : Math.min(1, delayed));
  });
  return Math.min(budgetMillis, late.reduce((a, b) => a + b, 0) / 1000);
}

/** What the test spent on waiting in vain in a failing run: about its own deadline, where the flake is a hang. */
export function waitedMillis(run: Run, plainMillis: number): number {
  return Math.max(0, run.millis - plainMillis - Math.max(run.delayedMillis, stallMillis(run)));
}

/** How many times more processes than cores suit runs that sleep for most of their time. */
export function crowdFor(runMillis: number, plainMillis: number): number {
  return Math.max(1, Math.min(MAX_CROWD, Math.floor(runMillis / (3 * Math.max(plainMillis, 20)))));
}

/** Delays that overlap, or that nobody waited for, can add up to more than the run took. */
export function undelayedMillis({ millis, delayedMillis }: Run): number {
  return delayedMillis < millis / 2 ? millis - delayedMillis : millis;
}
