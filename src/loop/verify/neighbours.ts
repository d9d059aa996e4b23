// A fix may break what else the package tests. These runs are made only on request.
import { topLevelTestOf } from "../../core/reproduce";
import { count } from "../../core/text/count";
import { experiment, measure } from "../experiment";
import type { Run, Scenario } from "../scenario";
import type { Objection, Verification } from "./model";

/** The tests run in groups, so that one slow test does not keep all others from being checked. */
const MOST_GROUPS = 16;
const STEP_MILLIS = 20_000;
const ROUNDS = 3;
const RUNS_TO_CALL_BROKEN = 3;
const MOST_SUSPECTS = 3;

/** Loops the package's other tests briefly, each beside this one. One that now fails every time leaves the verdict open. */
export async function loopNeighbours(verification: Verification): Promise<Objection | undefined> {
  const { baseline, evidence, maxMillis = STEP_MILLIS } = verification;
  const { harness, neighbours, tests } = baseline;
  if (neighbours.length === 0) return undefined;
  const step = evidence.step(`With the package's ${count(neighbours.length, "other test")}`);
  const suspects = new Set<string>();
  const isOurs = (run: Run): boolean =>
    run.failures.some((failure) => tests.includes(topLevelTestOf(failure)) && !evidence.asideOf(failure, run));
  // One process at a time, since tests that were not written to run side by side may collide.
  const design = { alone: true, maxMillis, limitMillis: harness.patienceMillis };
  const arms = await experiment(harness, {
    ...{ ...design, scenarios: groupsOf(neighbours), runs: ROUNDS, isHit: isOurs },
    enough: (all) => all.some(({ hits }) => hits > 0),
    onRun: (run) => {
      evidence.note(run);
      step.runs++;
      step.failed += Number(isOurs(run));
      evidence.show(step);
      for (const failure of run.failures.filter((each) =>
        [undefined, "other-test"].includes(evidence.asideOf(each, run)),
      )) {
        // A crash may name no test, and is then any of the group's.
        for (const name of [topLevelTestOf(failure) || (run.scenario.neighbours ?? [])].flat()) suspects.add(name);
      }
    },
  });
  const [culprit] = arms.flatMap(({ samples }) => samples.hits);
  if (culprit) return { verdict: "still-fails", run: culprit, step };

  const broken: string[] = [];
  for (const name of [...suspects].slice(0, MOST_SUSPECTS)) {
    const { hits, tries } = await measure(
      harness,
      { choices: [], neighbours: [name] },
      {
        ...{ ...design, runs: RUNS_TO_CALL_BROKEN },
        settled: (arm) => arm.hits < arm.tries,
      },
    );
    if (hits > 0 && hits === tries) broken.push(name);
  }
  const unchecked = arms.flatMap(({ tries, scenario }) => (tries === 0 ? (scenario.neighbours ?? []) : [])).length;
  if (unchecked > 0) evidence.doubts.push({ kind: "neighbours-unchecked", tests: unchecked });
  if (broken.length > 0) evidence.leaveUndecided({ kind: "neighbours-broken", tests: broken });
  return undefined;
}

function groupsOf(names: string[]): Scenario[] {
  const size = Math.ceil(names.length / MOST_GROUPS);
  return Array.from({ length: Math.ceil(names.length / size) }, (_, at) => ({
    choices: [],
    neighbours: names.slice(at * size, (at + 1) * size),
  }));
}
