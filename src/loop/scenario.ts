// A scenario is all that the loop varies for one run: the choices that it forces, and the conditions of its process.
import { sameFlake } from "../core/identity/same";
import type { Failure } from "../core/model";
import type { Binary } from "./build/model";
import type { Choice, Point, Site } from "./choices/model";
import type { RunRecord, RunSettings } from "./exec/model";

export type Conditions = Pick<RunSettings, "gomaxprocs" | "neighbours" | "shuffleSeed" | "contention" | "lingers">;

export interface Scenario extends Conditions {
  choices: Choice[];
}

export type Run = RunRecord & { scenario: Scenario };

/** How often each site was passed, by its id. */
export type Passes = Map<number, number>;

/** What `go test -run` does. */
export const PLAIN: Scenario = { choices: [] };

export const DEFAULT_BUDGET_MILLIS = 100;
/** How many passes a stall on every pass may hold up in one run. */
export const MOST_STALLED_PASSES = 20;

/** The conditions of a scenario or a replay, with nothing else in them. */
export function conditionsOf({ gomaxprocs, neighbours, shuffleSeed, contention, lingers }: Conditions): Conditions {
  return {
    ...(gomaxprocs && { gomaxprocs }),
    ...(neighbours?.length && { neighbours }),
    ...(shuffleSeed && { shuffleSeed }),
    ...(contention && { contention }),
    ...(lingers && { lingers }),
  };
}

export function hasConditions(conditions: Conditions): boolean {
  return Object.keys(conditionsOf(conditions)).length > 0;
}

/** The control of a scenario: the same process, with nothing forced. */
export function unforced(scenario: Scenario): Scenario {
  return { ...scenario, choices: [] };
}

export function withChoice(scenario: Scenario, index: number, choice: Choice): Scenario {
  return { ...scenario, choices: scenario.choices.with(index, choice) };
}

export function totalMicros(choices: Pick<Choice, "micros">[]): number {
  return choices.reduce((sum, { micros }) => sum + micros, 0);
}

/** Enough for every stall to be made in full, though a sleep takes longer than it was asked to. */
export function budgetFor({ choices }: Scenario): number {
  const each = choices.map(({ pass, micros }) => ({ micros: micros * (pass === "every" ? MOST_STALLED_PASSES : 1) }));
  return Math.ceil((1.5 * totalMicros(each)) / 1000) + DEFAULT_BUDGET_MILLIS;
}

/** The run's scenario without the choices that it never met. */
export function effectiveScenario({ scenario, observed }: Run): Scenario {
  return { ...scenario, choices: scenario.choices.filter((_, index) => observed.effects[index]?.times) };
}

/** Equal for equal choices of one binary. */
export function keyOfChoice({ kind, micros, others, settings, ...point }: Choice): string {
  const keyOfPoint = ({ site, pass, stack = 0 }: Point): string => `${site.id}#${pass}#${stack}`;
  return `${kind} ${[point, ...others].map(keyOfPoint).join()} ${micros} ${JSON.stringify(settings)}`;
}

export function keyOfScenario(scenario: Scenario): string {
  return `${scenario.choices.map(keyOfChoice).join(";")} ${JSON.stringify(conditionsOf(scenario))}`;
}

export function failsLike(run: RunRecord, failure: Failure): boolean {
  return run.outcome === "failed" && run.failures.some((each) => sameFlake(each, failure));
}

export function detectorOf(run: RunRecord): Extract<RunRecord, { outcome: "failed" }>["detector"] | undefined {
  return run.outcome === "failed" ? run.detector : undefined;
}

/** By site id: the most passes that any of these runs made, or that `known` has. */
export function mostPasses(runs: RunRecord[], known: Passes = new Map()): Passes {
  const most = new Map(known);
  for (const { observed } of runs) {
    // A run that crashed has counted no passes, but its trace has them.
    const traced = (observed.trace?.events ?? []).map(({ site, pass }) => [site.id, pass] as const);
    for (const [id, passes] of [...observed.passes, ...traced]) if (passes > (most.get(id) ?? 0)) most.set(id, passes);
  }
  return most;
}

export function reachedSites({ sites }: Pick<Binary, "sites">, passes: Passes): Site[] {
  return [...passes.keys()].flatMap((id) => sites[id] ?? []);
}
