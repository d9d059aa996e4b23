// Judges the code as it is now against a recorded flake. Each step runs only while the verdict is still open.
import type { Doubt } from "../doubts";
import type { Replay } from "../replay/file";
import { goneNeighbours, type Placed, unreached } from "../replay/place";
import type { VerifyStep } from "../results";
import { type Run, totalMicros } from "../scenario";
import { type Baseline, PATIENCE_MILLIS, type TestRequest, takeBaseline } from "../search/baseline";
import { calibrate } from "../search/calibrate";
import { cleanRunsNeeded } from "../statistics";
import { type AsideRun, Evidence, PLAIN_STEP } from "./evidence";
import { lookAtFirstRun } from "./firstRuns";
import { searchAfresh } from "./freshSearch";
import { delayLonger } from "./longerDelays";
import type { JudgeOptions, Objection, Verification } from "./model";
import { loopNeighbours } from "./neighbours";
import { repeatPlainly, replayAtLength, replayBriefly } from "./replaying";

export interface Judgement {
  objection?: Objection;
  /** Without an objection: why the change is still not shown to be a fix. */
  undecided?: Doubt;
  /** The step that ran the replay. Absent where one of its sites is gone or is no longer reached. */
  replayed?: VerifyStep;
  searched?: VerifyStep;
  steps: VerifyStep[];
  beside: AsideRun[];
  doubts: Doubt[];
  /** The package's other tests, where they were not run. */
  untriedNeighbours: number;
}

/** The steps whose counts a verdict of `fixed` rests on. */
type Basis = Pick<Judgement, "replayed" | "searched">;

/** The stall that a fixed test must bear by default. A test whose own timeout is shorter does not wait long enough. */
const BUDGET_MILLIS = 250;
const SHORTEST_DEADLINE_MILLIS = 30;
/** A search that made fewer runs has hardly begun to vary the schedule. */
const LEAST_SEARCH_RUNS = 30;

export async function judge(
  request: TestRequest,
  replay: Replay,
  placed: Placed,
  options: JudgeOptions,
): Promise<Judgement> {
  const evidence = new Evidence(replay, options.onStep);
  evidence.step(PLAIN_STEP);
  const baselines = await takeBaselines(request, replay, options.maxMillis);
  if ("kind" in baselines) return { undecided: baselines, steps: [], beside: [], doubts: [], untriedNeighbours: 0 };

  const { asked, own } = baselines;
  const budgetMillis = Math.min(request.limits?.budgetMillis ?? BUDGET_MILLIS, oldDeadlineOf(replay) / 2);
  const baseline = { ...own, neighbours: asked.neighbours };
  const verification = { ...options, baseline, replay, placed, evidence, budgetMillis };
  evidence.doubts.push(...goneNeighbours(replay, request.binary.tests));
  const basis: Basis = {};
  let objection: Objection | undefined;
  for await (objection of objections(verification, [...new Set([asked, own])], basis)) {
    // A test that is skipped or no longer runs cannot be called fixed, so the remaining steps are pointless.
    if (objection || request.signal.aborted || ["skipped", "not-run"].includes(evidence.undecided?.kind ?? "")) break;
  }
  const stopped = request.signal.aborted ? ({ kind: "stopped" } as const) : undefined;
  return {
    ...{ ...basis, objection, beside: evidence.beside, doubts: evidence.doubts },
    undecided: objection ? undefined : (stopped ?? evidence.undecided ?? lackOfEvidence(verification, basis)),
    steps: evidence.steps.filter(({ runs }) => runs > 0),
    untriedNeighbours: options.neighbours ? 0 : asked.neighbours.length,
  };
}

/** Gives the outcome of each step in turn, and notes in `basis` which steps there were. */
async function* objections(
  initial: Verification,
  firstRuns: Baseline[],
  basis: Basis,
): AsyncGenerator<Objection | undefined> {
  const { evidence, replay, placed, maxMillis } = initial;
  for (const baseline of firstRuns) yield lookAtFirstRun(initial, baseline);
  const { baseline, ledger } = await calibrate(initial.baseline, maxMillis);
  for (const { run } of ledger.sightings) evidence.addPlain(run);
  const verification = { ...initial, baseline };

  let replayed: Run[] = [];
  if (replay.choices.length > 0) {
    const step = evidence.step(placed.gone.length > 0 ? "What is left of the replay" : "The replay");
    const { objection, runs } = await replayBriefly(verification, step);
    const missed = objection || runs.length === 0 ? [] : unreached(placed, runs);
    evidence.doubts.push(...missed);
    if (placed.gone.length === 0 && missed.length === 0) basis.replayed = step;
    replayed = runs;
    yield objection;
  } else {
    basis.replayed = evidence.step(PLAIN_STEP);
    yield repeatPlainly(verification);
  }
  yield evidence.plainFailure && {
    verdict: "still-fails",
    run: evidence.plainFailure,
    step: evidence.step(PLAIN_STEP),
  };
  yield delayLonger(verification, replayed);
  if (replay.choices.length > 0 && basis.replayed) yield replayAtLength(verification, basis.replayed);
  basis.searched = evidence.step("A fresh search");
  yield searchAfresh(verification, basis.searched);
  if (verification.neighbours) yield loopNeighbours(verification);
}

/** The change may have broken any of the tests that were asked for, though only one of them has the flake. */
async function takeBaselines(
  request: TestRequest,
  replay: Replay,
  maxMillis: number | undefined,
): Promise<{ asked: Baseline; own: Baseline } | Doubt> {
  const firstLimitMillis = PATIENCE_MILLIS + 10 * replay.plainMillis;
  const take = async (run: string | undefined): Promise<Baseline | Doubt> => {
    const taken = await takeBaseline({ ...request, run, firstLimitMillis, maxMillis });
    if (taken.outcome === "ran") return taken.baseline;
    if (taken.outcome === "skipped") return { kind: "skipped", test: taken.test ?? "The test" };
    return { kind: "no-run-finished", seconds: taken.millis / 1000 };
  };
  const asked = await take(replay.run);
  if ("kind" in asked) return asked;
  const own = replay.only ? await take(replay.only) : asked;
  return "kind" in own ? own : { asked, own };
}

/** How long the flaky test waited before it gave up, which was its timeout. Infinity where it did not wait. */
function oldDeadlineOf({ choices, failure, waitedMillis }: Replay): number {
  const stalled = totalMicros(choices.map(({ micros, leastMicros = micros }) => ({ micros: leastMicros }))) / 1000;
  const waitedInVain = failure?.kind === "assertion" && waitedMillis >= Math.max(SHORTEST_DEADLINE_MILLIS, 2 * stalled);
  return waitedInVain ? waitedMillis : Number.POSITIVE_INFINITY;
}

function lackOfEvidence(
  { replay, evidence, baseline }: Verification,
  { replayed, searched }: Basis,
): Doubt | undefined {
  const { race, provesLeaks, instrumentingError } = baseline.harness.binary;
  if (!race && replay.failure?.kind === "race") return { kind: "cannot-see", what: "race" };
  if (!provesLeaks && replay.leaks && replay.failure?.kind === "leak") return { kind: "cannot-see", what: "leak" };
  if (instrumentingError) return { kind: "not-instrumented", reason: instrumentingError };
  const runs = (replayed ?? searched)?.runs ?? 0;
  const needed = replayed ? cleanRunsNeeded(replay) : LEAST_SEARCH_RUNS;
  if (runs >= needed) return undefined;
  const hidden = evidence.beside.some(({ run }) => !evidence.isClean(run));
  return runs === 0 && hidden ? { kind: "masked" } : { kind: "too-few-runs", runs, needed };
}
