// `flakelens loop`: builds a test, investigates it, and keeps the logs and the replays of what it found.
import { randomInt } from "node:crypto";
import { sameFlake } from "../core/identity/same";
import type { Failure } from "../core/model";
import { topLevelTestOf } from "../core/reproduce";
import { count } from "../core/text/count";
import { oneLine } from "../core/text/plainText";
import { UserError } from "../core/userError";
import type { Binary } from "./build/model";
import { snapshotOf } from "./codeVersion";
import { aboutTest, type Context, doubtsAbout, failingRunOf, interferenceOf, logOf, withTools } from "./context";
import { type Doubt, describeDoubt } from "./doubts";
import { type OnStep, stepsOf, type TestId } from "./events";
import { type Investigated, type InvestigationOptions, investigate } from "./investigate";
import { rateOf } from "./rates";
import { keepShrunk } from "./replay/keep";
import type { Origin } from "./replay/record";
import type { Finding, FlakeCause, LoopResult } from "./results";
import { type Baseline, requireBaseline } from "./search/baseline";
import { type Counts, isAfterTests, type Ledger, type Sighting } from "./search/ledger";
import { doubtsLeft } from "./shrink/shrink";
import { answerBriefly, portableOrder } from "./why/answer";

export interface LoopOptions extends Omit<InvestigationOptions, "seed" | "onStep" | "onSighting" | "rebuild"> {
  /** Random by default. */
  seed?: number;
  /** Where the first finding's replay goes, in place of the cache. */
  save?: string;
}

export function loop(test: TestId, options: LoopOptions, context: Context): Promise<LoopResult> {
  const { signal, limits } = context;
  const { maxMillis, plain, hunted, seed = randomInt(2 ** 31) } = options;
  stepsOf(test, context.onEvent)({ type: "building" });
  return withTools(context, async (builder, executor) => {
    let buildMillis = 0;
    const build = async (more: string[]): Promise<Binary> => {
      const binary = await builder.build(test.package, { signal, plain, instrument: [...context.instrument, ...more] });
      buildMillis += binary.buildMillis;
      return binary;
    };
    const leaks = context.leaks || hunted?.kind === "leak" || undefined;
    const start = (binary: Binary): Promise<Baseline> =>
      requireBaseline({ executor, binary, signal, limits, run: test.run, leaks, maxMillis });

    const binary = await build([]);
    if (!plain) requireInstrumented(binary);
    const code = snapshotOf(binary.sourceDirectories);
    const onStep = stepsOf({ ...test, package: binary.importPath }, context.onEvent);
    for (const doubt of doubtsAbout(binary)) onStep({ type: "doubt", doubt });
    onStep({ type: "starting" });
    const baseline = await start(binary);

    const announced: Promise<void>[] = [];
    const investigated = await investigate(baseline, {
      ...{ ...options, seed, onStep },
      onSighting: (sighting, found) => announced.push(announce(sighting, options.rate ? undefined : found, onStep)),
      rebuild: async (dependencies) => {
        onStep({ type: "building" });
        // The search goes on with the binary that it has where a dependency cannot be built, or it is stopped.
        const wider = await build(dependencies).catch(() => undefined);
        return wider && !wider.instrumentingError ? start(wider).catch(() => undefined) : undefined;
      },
    });
    await Promise.all(announced);
    const { ledger, ranked, dependencies } = investigated;
    requireAnAnswer(ledger, signal);

    const { shrunk, sighting } = ranked[0] ?? {};
    const explains = shrunk?.control && !signal.aborted;
    if (explains) onStep({ type: "explaining" });
    const why = explains ? await answerBriefly(shrunk) : undefined;
    const findings = await findingsOf(investigated, options.save, {
      order: why?.order && portableOrder(why.order, binary.module.root),
      ...context.setup,
      instrument: [...context.instrument, ...dependencies],
      failuresSeen: [...ledger.sightings.map(({ failure }) => failure), ...ledger.neighbourFailures],
      code: (await code).digest,
    });
    const { runs, failed, millis, plain: plainCounts } = (!options.rate && ledger.found?.counts) || ledger.counts;
    const doubts = [
      ...(sighting && shrunk ? doubtsLeft(sighting, shrunk) : []),
      ...ledger.doubts,
      ...ledger.neighbourFailures.map(doubtAboutNeighbour),
      ...(leaks && !binary.provesLeaks ? [{ kind: "cannot-prove-leaks" } as const] : []),
    ];
    const shown = await failingRunOf(shrunk?.samples[0], binary, (each) => !!shrunk && sameFlake(each, shrunk.failure));
    const rated = findings.filter(({ wanted }) => options.rate || !wanted).sort((a, b) => b.failed - a.failed);
    return {
      ...aboutTest(binary, test.run, await code, doubts),
      outcome: shrunk ? "failed" : "passed",
      ...{ runs, failed, plain: plainCounts, seconds: millis / 1000, buildSeconds: buildMillis / 1000, seed },
      ...shown,
      failures: shown.failures.map((failure) => withoutRefutedGuess(failure, findings[0]?.replay?.cause)),
      neededDelays: shrunk && shrunk.scenario.choices.length > 0 && sighting?.plainCount === 0,
      replay: findings[0]?.replay,
      why,
      findings,
      rates: rated.map(({ wanted: _, afterTests: __, replay: ___, ...rate }) => rate),
      interference: await interferenceOf(ledger),
      suspicions: ledger.suspicions,
      untried: {
        choices: plain ? 0 : investigated.untriedChoices,
        neighbours: options.neighbours ? 0 : baseline.neighbours.length,
      },
      dependencies,
      cancelled: signal.aborted || undefined,
    };
  });
}

/** A message that differs only in order reads like a map's doing. The cause that the runs show overrules that. */
export function withoutRefutedGuess(failure: Failure, shown: FlakeCause | undefined): Failure {
  const isRefuted =
    failure.cause?.id === "map-order" && shown !== undefined && !["map-order", "chance"].includes(shown);
  return isRefuted ? { ...failure, cause: undefined } : failure;
}

export function requireInstrumented({ importPath, instrumentingError }: Binary): void {
  if (!instrumentingError) return;
  throw new UserError(
    `${importPath} builds, but could not be instrumented, so nothing can be forced:\n${instrumentingError}`,
    {
      hint: "Plain runs still work: measure how often the test fails.",
    },
  );
}

/** A pass must mean that the test was really searched. */
function requireAnAnswer({ found, passed, counts, sightings, doubts }: Ledger, signal: AbortSignal): void {
  if (found || passed > 0) return;
  const [commonest] = sightings.toSorted((a, b) => b.count - a.count);
  if (!commonest) {
    signal.throwIfAborted();
    throw new UserError("No run counted, so nothing is known.", { hint: doubts.map(describeDoubt).join(" ") });
  }
  const { location, message } = commonest.failure;
  const said = oneLine(location ? `${location.file}:${location.line}: ${message}` : message, 200);
  throw new UserError(
    `Each of ${count(counts.runs, "run")} failed in another way, so the hunt proves nothing: ${said}`,
    {
      hint: "Make the test pass here first. It may need a service, a variable or a flag.",
    },
  );
}

/** `found` has the counts at the first wanted failure, where this is the one. */
async function announce(
  { run, failure, scenario }: Sighting,
  found: Counts | undefined,
  onStep: OnStep,
): Promise<void> {
  const log = await logOf(run);
  if (!found) return onStep({ type: "otherFailure", log, failure });
  const failures = [...new Set([failure, ...run.failures])];
  const { runs, millis } = found;
  onStep({ type: "found", runs, seconds: millis / 1000, log, failures, neededDelays: scenario.choices.length > 0 });
}

async function findingsOf(
  { ranked, ledger }: Investigated,
  save: string | undefined,
  origin: Origin,
): Promise<Finding[]> {
  const { runs, plain } = ledger.counts;
  const findings: Finding[] = [];
  for (const { sighting, shrunk } of ranked) {
    const { fingerprint, failure, wanted, count: hits, plainCount } = sighting;
    findings.push({
      ...{ fingerprint, failure, wanted, log: await logOf(shrunk?.samples[0] ?? sighting.run) },
      ...rateOf({ hits, tries: runs }, { hits: plainCount, tries: plain.runs }),
      afterTests: isAfterTests(sighting) || undefined,
      replay:
        shrunk &&
        (await (findings.length === 0
          ? keepShrunk(shrunk, origin, save)
          : keepShrunk(shrunk, { ...origin, order: undefined }))),
    });
  }
  return findings;
}

function doubtAboutNeighbour(failure: Failure): Doubt {
  return { kind: "neighbour-failed", test: topLevelTestOf(failure), message: oneLine(failure.message, 120) };
}
