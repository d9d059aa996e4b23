// A fix may break what else the package tests.
import { topLevelTestOf } from "../../../core/reproduce";
import { count as counted } from "../../../core/text/count";
import { unlessStopped } from "../context";
import type { Harness, Run, Schedule } from "../model";
import type { Replay } from "../replay/file";
import { failsAsRecorded } from "../replay/open";
import type { Evidence } from "./evidence";

/** The tests run in groups, so that one slow test does not keep all others from being checked. */
const MOST_GROUPS = 16;
const MOST_ROUNDS = 10;
const BRIEF_MILLIS = 2000;
const RUNS_TO_CALL_BROKEN = 3;
const MOST_SUSPECTS = 3;

interface Limits {
  signal: AbortSignal;
  maxMillis: number;
}

/** Loops the package's other tests briefly, each beside the target. Returns those that fail every time. */
export async function loopNeighbours(
  harness: Harness,
  replay: Replay,
  evidence: Evidence,
  limits: Limits,
): Promise<string[]> {
  const { neighbours } = harness.tests;
  if (neighbours.length === 0) return [];
  const step = evidence.step(`With the package's ${counted(neighbours.length, "other test")}`);
  const unchecked = new Set(neighbours);
  const suspects = new Set<string>();
  const onRun = (run: Run): undefined => {
    if (run.outcome === "void") return;
    for (const name of run.schedule.neighbours ?? []) unchecked.delete(name);
    step.runs++;
    if (failsAsRecorded(run, replay)) {
      step.failed++;
      evidence.judge(run);
    } else {
      for (const name of blamedBy(run)) suspects.add(name);
    }
    evidence.show(step);
  };

  const options = runOptionsOf(limits);
  const briefUntil = performance.now() + BRIEF_MILLIS;
  for (let round = 0; round < MOST_ROUNDS && performance.now() < briefUntil && !evidence.culprit; round++) {
    await unlessStopped(options.signal, harness.runMany(groupsOf(neighbours), { ...options, onRun }));
  }
  if (unchecked.size > 0 && !limits.signal.aborted) {
    evidence.notes.push(`${unchecked.size} of the package's other tests did not finish in time, and went unchecked.`);
  }

  const broken: string[] = [];
  for (const name of [...suspects].slice(0, MOST_SUSPECTS)) {
    if (await failsEveryTime(harness, name, limits)) broken.push(name);
    else evidence.notes.push(`${name} failed too, in another way, and not every time.`);
  }
  return broken;
}

function groupsOf(names: string[]): Schedule[] {
  const size = Math.ceil(names.length / MOST_GROUPS);
  return Array.from({ length: Math.ceil(names.length / size) }, (_, at) => ({
    delays: [],
    neighbours: names.slice(at * size, (at + 1) * size),
  }));
}

/** A crash may name no test, and is then any of the group's. */
function blamedBy({ failures, schedule: { neighbours = [] } }: Run): string[] {
  return failures.flatMap((failure) => topLevelTestOf(failure) || neighbours);
}

/** One run at a time, since groups that run side by side may collide. */
async function failsEveryTime(harness: Harness, name: string, limits: Limits): Promise<boolean> {
  const options = runOptionsOf(limits);
  const runs: Run[] = [];
  const fails = (run: Run): boolean => run.outcome === "failed";
  while (runs.length < RUNS_TO_CALL_BROKEN && runs.every(fails) && !options.signal.aborted) {
    const running = harness.run({ delays: [], neighbours: [name] }, options);
    await unlessStopped(
      options.signal,
      running.then((run) => runs.push(run)),
    );
  }
  return runs.length > 0 && runs.every(fails);
}

function runOptionsOf({ signal, maxMillis }: Limits): { signal: AbortSignal; runTimeout: number } {
  return { signal: AbortSignal.any([signal, AbortSignal.timeout(Math.ceil(maxMillis))]), runTimeout: 2 * maxMillis };
}
