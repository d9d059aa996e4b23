// The recorded scenario, in the code as it is now.
import { delayAt } from "../choices/kinds/delay";
import { type Arm, type Design, measure } from "../experiment";
import type { VerifyStep } from "../results";
import { conditionsOf, hasConditions, type Run, type Scenario } from "../scenario";
import { cleanRunsNeeded } from "../statistics";
import { PLAIN_STEP } from "./evidence";
import { searchInto } from "./freshSearch";
import type { Objection, Verification } from "./model";
import { stalls } from "./probes";

const FIRST_RUNS = 20;
/** Enough to bound the rate below 1%. */
const CLEAN_RUNS = 300;
/** Once enough runs have ruled the flake out, further ones are made only within this time. */
const MORE_RUNS_MILLIS = 5000;
const FAILURES_THAT_SETTLE = 5;
const SLOW_RUN_MILLIS = 2000;

/** The first runs of a replay that forces choices. `runs` show what it reaches now. */
export async function replayBriefly(
  verification: Verification,
  step: VerifyStep,
): Promise<{ objection?: Objection; runs: Run[] }> {
  const { evidence, placed } = verification;
  if (placed.scenario.choices.length === 0) return { runs: [] };
  // Only a verbose run shows that a subtest was skipped.
  const arm = await counted(verification, step, { runs: FIRST_RUNS, verbose: true });
  const objection = evidence.objectionOf(arm, step);
  const narrowed = objection && (await takesLongerNow(verification, objection.run));
  return {
    objection: narrowed ? { ...objection, verdict: "narrowed" } : objection,
    runs: Object.values(arm.samples).flat(),
  };
}

/** Enough runs in all to rule out a flake of the recorded rate, and more while time allows. */
export async function replayAtLength(verification: Verification, step: VerifyStep): Promise<Objection | undefined> {
  const { clock } = verification.baseline.harness.executor;
  const needed = cleanRunsNeeded(verification.replay);
  const until = clock.now() + MORE_RUNS_MILLIS;
  const arm = await counted(verification, step, {
    runs: Math.max(needed, CLEAN_RUNS) - step.runs,
    enough: () => clock.now() > until && step.runs >= needed,
  });
  return verification.evidence.objectionOf(arm, step);
}

/** For a replay that forces nothing. */
export async function repeatPlainly(verification: Verification): Promise<Objection | undefined> {
  const { replay, evidence, maxMillis } = verification;
  const step = evidence.step(PLAIN_STEP);
  const needed = cleanRunsNeeded(replay);
  // Runs that share a process are far faster, but state left by a neighbour needs a new one each time.
  if (needed <= CLEAN_RUNS || hasConditions(replay)) return replayAtLength(verification, step);
  if (evidence.plainFailure) return undefined;
  const options = { plain: true, conditions: conditionsOf(replay) };
  const { ledger } = await searchInto(verification, step, options, { maxRuns: needed, maxMillis });
  return ledger.found && { verdict: "still-fails", run: ledger.found.sighting.run, step };
}

/** Whether the failure now needs a longer delay: the shortest one that used to fail every time mostly passes. */
async function takesLongerNow(verification: Verification, culprit: Run): Promise<boolean> {
  const { placed, evidence, codeChanged } = verification;
  const { scenario, replay } = placed;
  if (!codeChanged || !evidence.mayBeFlake(culprit) || evidence.plainFailure) return false;
  const choices = scenario.choices.map((choice, index) => {
    const least = replay.choices[index]?.leastMicros;
    return least && stalls(choice) ? delayAt(choice, least) : choice;
  });
  if (choices.every((choice, index) => choice === scenario.choices[index])) return false;
  const design = { runs: 2 * FAILURES_THAT_SETTLE, settled: (arm: Arm) => arm.hits > 1 };
  const { hits, tries } = await series(verification, { ...scenario, choices }, design);
  return tries > 2 * hits && hits <= 1;
}

/** Runs that count in the step, until a few have failed. */
function counted(verification: Verification, step: VerifyStep, design: Omit<Design, "scenarios">): Promise<Arm> {
  const { baseline, evidence, placed } = verification;
  const settling = baseline.harness.timing.runMillis > SLOW_RUN_MILLIS ? 1 : FAILURES_THAT_SETTLE;
  return series(verification, placed.scenario, {
    ...design,
    settled: ({ hits, tries }) => hits >= settling || (hits > 0 && tries >= FIRST_RUNS),
    onRun: (run) => evidence.add(step, run),
  });
}

function series(
  { baseline: { harness }, evidence, maxMillis }: Verification,
  scenario: Scenario,
  design: Omit<Design, "scenarios">,
): Promise<Arm> {
  const limitMillis = scenario.neighbours?.length ? harness.patienceMillis : undefined;
  return measure(harness, scenario, { ...design, limitMillis, maxMillis, isHit: (run) => evidence.countsAgainst(run) });
}
