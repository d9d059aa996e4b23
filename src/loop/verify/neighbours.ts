// A fix may break what else the package tests.

import { count as counted } from "../../core/view/wording";
import { unlessStopped } from "../context";
import type { Harness, Run } from "../model";
import type { Replay } from "../replay/file";
import { failsAsRecorded } from "../replay/open";
import type { Evidence } from "./evidence";

const MOST_RUNS = 10;
const LEAST_RUNS = 3;
const BRIEF_MILLIS = 2000;

/** Runs the whole package a few times, one run at a time. Returns the other tests that failed every time. */
export async function loopNeighbours(
  harness: Harness,
  replay: Replay,
  evidence: Evidence,
  { signal, maxMillis }: { signal: AbortSignal; maxMillis: number },
): Promise<string[]> {
  const { neighbours } = harness.tests;
  if (neighbours.length === 0) return [];
  const step = evidence.step(`With the package's ${counted(neighbours.length, "other test")}`);
  const limit = AbortSignal.any([signal, AbortSignal.timeout(Math.ceil(maxMillis))]);
  const started = performance.now();
  const failing = new Map<string, number>();
  const count = (run: Run): void => {
    if (run.outcome === "void") return;
    step.runs++;
    if (failsAsRecorded(run, replay)) {
      step.failed++;
      evidence.judge(run);
    } else if (run.outcome === "failed") {
      const names = run.failures.map(({ test }) => test ?? "The package");
      for (const name of new Set(names.length > 0 ? names : ["The package"]))
        failing.set(name, (failing.get(name) ?? 0) + 1);
    }
    evidence.show(step);
  };

  for (let tries = 0; tries < MOST_RUNS && !limit.aborted && !evidence.culprit; tries++) {
    if (tries >= LEAST_RUNS && performance.now() - started > BRIEF_MILLIS) break;
    await unlessStopped(
      limit,
      harness.run({ delays: [], neighbours }, { signal: limit, runTimeout: 2 * maxMillis }).then(count),
    );
  }

  if (step.runs === 0 && !signal.aborted)
    evidence.notes.push("The package's other tests did not finish in time, so they were not checked.");
  for (const [name, failed] of failing) {
    evidence.notes.push(
      `${name} failed in ${failed} of ${counted(step.runs, "run")} of the whole package, in another way.`,
    );
  }
  return [...failing].filter(([, failed]) => failed === step.runs).map(([name]) => name);
}
