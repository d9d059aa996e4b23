// Delay Here: tests a person's own idea of where the window is, against runs without the delay.

import { fingerprinter } from "../core/identity/flakeMap";
import { sameFlake } from "../core/identity/same";
import { count as counted } from "../core/text/count";
import { UserError } from "../core/userError";
import type { Binary } from "./build/model";
import { delayAt } from "./choices/kinds/delay";
import type { Choice, Point } from "./choices/model";
import { fileAndLine } from "./choices/places";
import { snapshotOf } from "./codeVersion";
import { aboutTest, type Context, failingRunOf, interferenceOf, withTools } from "./context";
import type { Doubt } from "./doubts";
import { stepsOf, type TestId } from "./events";
import { type Arm, compare, type Design, measure } from "./experiment";
import { type LoopOptions, requireInstrumented } from "./loop";
import { describeMicros } from "./quantities";
import { rateOf } from "./rates";
import { keepShrunk } from "./replay/keep";
import { named } from "./replay/place";
import type { LoopResult } from "./results";
import { failsLike, MOST_STALLED_PASSES, PLAIN, type Scenario } from "./scenario";
import { type Baseline, requireBaseline } from "./search/baseline";
import { calibrate } from "./search/calibrate";
import type { Shrunk } from "./shrink/shrink";

export interface Guess extends Pick<Point, "pass"> {
  /** Absolute, with links resolved. */
  file: string;
  line: number;
  micros: number;
}

const DEFAULT_RUNS = 20;

export function tryGuesses(
  test: TestId,
  guesses: Guess[],
  { maxRuns, maxMillis, save }: Pick<LoopOptions, "maxRuns" | "maxMillis" | "save">,
  context: Context,
): Promise<LoopResult> {
  const { signal, limits, instrument, leaks } = context;
  stepsOf(test, context.onEvent)({ type: "building" });
  return withTools(context, async (builder, executor) => {
    const binary = await builder.build(test.package, { signal, instrument, extraSites: guesses });
    requireInstrumented(binary);
    const scenario = { choices: guesses.map((guess) => delayFor(guess, binary)) };
    const code = snapshotOf(binary.sourceDirectories);
    const onStep = stepsOf({ ...test, package: binary.importPath }, context.onEvent);
    onStep({ type: "starting" });
    const first = await requireBaseline({ executor, binary, signal, limits, run: test.run, leaks, maxMillis });
    const { baseline, ledger } = await calibrate(first, maxMillis);

    const began = executor.clock.now();
    const elapsed = (): number => (executor.clock.now() - began) / 1000;
    const strategy = guesses.map((guess) => `${describeMicros(guess.micros)} at ${fileAndLine(guess)}`).join(", ");
    const { tried, shrunk, doubts } = await testGuess(baseline, scenario, {
      runs: maxRuns ?? (maxMillis ? Number.POSITIVE_INFINITY : DEFAULT_RUNS),
      maxMillis,
      onRun: (_, { tries: runs, failed }) =>
        onStep({ type: "searching", runs, failed, seconds: elapsed(), runsPerSecond: runs / elapsed(), strategy }),
    });
    const seconds = elapsed();
    const origin = { ...context.setup, instrument, chosen: true as const, code: (await code).digest };
    const replay = shrunk && (await keepShrunk(shrunk, origin, save));
    const shown = await failingRunOf(shrunk?.samples[0], binary, (each) => !!shrunk && sameFlake(each, shrunk.failure));
    const rate = shrunk && rateOf(shrunk, shrunk.control ?? shrunk);
    return {
      ...aboutTest(binary, test.run, await code, doubts),
      outcome: shrunk ? "failed" : "passed",
      ...{ runs: tried.tries, failed: tried.failed, plain: { failed: 0, runs: 0 }, seconds, seed: 0 },
      buildSeconds: binary.buildMillis / 1000,
      ...{ ...shown, replay, neededDelays: shrunk && shrunk.control !== undefined },
      findings:
        shrunk && rate
          ? [
              {
                ...rate,
                fingerprint: fingerprinter()(shrunk.failure),
                failure: shrunk.failure,
                log: shown.log,
                wanted: true,
                replay,
              },
            ]
          : [],
      ...{ rates: [], suspicions: [], dependencies: [], untried: { choices: 0, neighbours: 0 } },
      interference: await interferenceOf(ledger),
      cancelled: signal.aborted || undefined,
    };
  });
}

/** Runs the scenario, and where it fails, compares it with plain runs. `shrunk` has a control only if that is clear. */
export async function testGuess(
  baseline: Baseline,
  scenario: Scenario,
  design: Pick<Design, "runs" | "maxMillis" | "onRun">,
): Promise<{ tried: Arm; shrunk?: Shrunk; doubts: Doubt[] }> {
  const { harness } = baseline;
  const tried = await measure(harness, scenario, design);
  if (tried.tries === 0) {
    harness.signal.throwIfAborted();
    throw new UserError("No run counted, so nothing is known.");
  }
  const doubts = scenario.choices.flatMap((_, index) => checkReach(tried, index));
  const [failing] = tried.samples.hits;
  const [failure] = failing?.failures ?? [];
  if (!failing || !failure) return { tried, doubts };

  const { treated, control, clear } = await compare(harness, [scenario, PLAIN], {
    runs: Math.min(DEFAULT_RUNS, Math.max(tried.tries, 6)),
    isHit: (run) => failsLike(run, failure),
    maxMillis: design.maxMillis,
  });
  const common = { baseline, failure, failuresSeen: [], doubts: [] };
  const countsOf = ({
    scenario,
    hits,
    tries,
    samples,
  }: Arm): Pick<Shrunk, "scenario" | "hits" | "tries" | "samples"> =>
    hits > 0
      ? { scenario, hits, tries, samples: samples.hits }
      : { scenario, hits: 1, tries: tries + 1, samples: [failing] };
  const { hits: controlHits, tries: controlTries } = control;
  if (clear) {
    return {
      tried,
      doubts,
      shrunk: { ...common, ...countsOf(treated), control: { hits: controlHits, tries: controlTries } },
    };
  }
  doubts.push({ kind: "guess-not-to-blame", hits: treated.hits, tries: treated.tries, controlHits, controlTries });
  return { tried, doubts, shrunk: { ...common, ...countsOf(controlHits > 0 ? control : treated) } };
}

/** A delay that was never made proves nothing, so that is an error unless the test failed anyway. */
function checkReach({ scenario, samples, tries, failed }: Arm, index: number): Doubt[] {
  const choice = scenario.choices[index];
  if (!choice) return [];
  const { site, pass } = choice;
  const effects = [...samples.hits, ...samples.passes].flatMap(({ observed }) => observed.effects[index] ?? []);
  const passes = Math.max(0, ...effects.map((effect) => effect.passes));
  if (effects.some(({ times }) => times > 0)) {
    return pass === "every" && passes > MOST_STALLED_PASSES
      ? [{ kind: "first-passes-only", site: named(site), passes }]
      : [];
  }
  if (failed > 0) return [{ kind: "site-not-reached", site: named(site) }];
  const reached = passes === 0 ? "never reached" : `never reached pass ${pass} of`;
  throw new UserError(
    `In ${counted(tries, "run")} the test ${reached} ${fileAndLine(site)}, so nothing was delayed there.`,
  );
}

function delayFor(guess: Guess, { extraSites, sites, importPath }: Binary): Choice {
  const site = sites[extraSites.find(({ file, line }) => file === guess.file && line === guess.line)?.id ?? -1];
  if (site) return delayAt({ site, pass: guess.pass }, guess.micros);
  throw new UserError(`There is no statement to delay at ${fileAndLine(guess)} in the build of ${importPath}.`, {
    hint: "Choose a line inside a function. A dependency must be instrumented.",
  });
}
