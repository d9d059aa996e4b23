// From the counts to a verdict, and its reason in one sentence.

import { count as counted, grouped } from "../../../core/text/count";
import { describeCleanRuns, describeMicros } from "../../quantities";
import { cleanRunsNeeded } from "../../statistics";
import type { VerifyResult, VerifyStep } from "../events";
import type { Harness, Run } from "../model";
import type { Replay } from "../replay/file";
import { failsAsRecorded } from "../replay/open";
import { stallMillis, totalMicros } from "../schedules";

export interface Findings {
  /** The recipe as recorded. Absent where a site is gone or is no longer reached. */
  replayed?: VerifyStep;
  searched?: VerifyStep;
  /** Other tests of the package that fail every time. */
  brokenTests: string[];
  /** How much longer passing runs take now, where that is more than any delay that was tried. */
  untestedWaitMillis?: number;
}

interface Outcome {
  /** A run that counts against the fix. */
  culprit: Run | undefined;
  steps: VerifyStep[];
  stopped: boolean;
  harness: Pick<Harness, "race" | "sites">;
}

type Judgement = Pick<VerifyResult, "verdict" | "summary">;

/** A search that made fewer runs has hardly begun to vary the schedule. */
const LEAST_SEARCH_RUNS = 30;

export function verdictOf(replay: Replay, findings: Findings, outcome: Outcome): Judgement {
  const { replayed, searched } = findings;
  const counts = [`failed ${fraction({ failed: replay.hits, runs: replay.tries })} before`];
  if (replayed?.runs) counts.push(`${fraction(replayed)} now`);
  const judged = (verdict: Judgement["verdict"], ...reasons: string[]): Judgement => ({
    verdict,
    summary: [...counts, ...reasons].join("; "),
  });

  const { culprit } = outcome;
  if (culprit) {
    const otherwise = failsAsRecorded(culprit, replay) ? [] : ["the failure reads differently now"];
    const step = outcome.steps.find(({ failed }) => failed > 0);
    if (!step || step === replayed) return judged("still-fails", ...otherwise);
    const stall = stallMillis(culprit) * 1000;
    const delay = stall > 0 ? `with ${describeMicros(stall)} of delay` : "without delays";
    const where = step === searched ? `a fresh search made it fail ${delay}` : `${fraction(step)} ${delay}`;
    const takesLonger = replay.delays.length > 0 && replayed !== undefined && stall > totalMicros(replay.delays);
    return judged(takesLonger && otherwise.length === 0 ? "narrowed" : "still-fails", where, ...otherwise);
  }

  const doubt = doubtAbout(replay, findings, outcome);
  if (doubt) return judged("inconclusive", doubt);
  if (replayed) return judged("fixed", describeCleanRuns(replayed.runs));
  return judged("fixed", `the replay no longer applies, and a fresh search failed ${fraction(searched)}`);
}

function doubtAbout(replay: Replay, findings: Findings, { stopped, harness }: Outcome): string | undefined {
  const { replayed, searched, brokenTests, untestedWaitMillis } = findings;
  if (stopped) return "it was stopped before the end";
  if (!harness.race && replay.failure?.kind === "race")
    return "the flake is a data race, and this build cannot see one";
  if (brokenTests.length > 0) return `${brokenTests.slice(0, 3).join(", ")} failed in every run`;
  if (untestedWaitMillis) {
    const [wait, budget] = [describeMicros(untestedWaitMillis * 1000), Math.ceil(untestedWaitMillis / 500)];
    return `every run takes ${wait} longer than before, which may be a sleep, so verify with --delay-budget ${budget}s`;
  }
  if (replayed) {
    const needed = cleanRunsNeeded(replay);
    if (replayed.runs >= needed) return undefined;
    return `a flake this rare takes ${counted(needed, "clean run")} to rule out, so allow more time`;
  }
  if (harness.sites.length === 0) return "the replay no longer applies, and nothing could be delayed in its place";
  const runs = searched?.runs ?? 0;
  if (runs >= LEAST_SEARCH_RUNS) return undefined;
  return `the replay no longer applies, and the fresh search made only ${counted(runs, "run")}, so allow more time`;
}

function fraction({ failed, runs }: Omit<VerifyStep, "title"> = { failed: 0, runs: 0 }): string {
  return `${grouped(failed)}/${grouped(runs)}`;
}
