// Why a replay fails: the pair of operations whose order decides it, or the choice that does, and two runs that show it.
import type { Failure } from "../../core/model";
import type { NoOrder, Side } from "../../core/timeline/model";
import { causeOf, stretched } from "../choices/kinds";
import { delayAt } from "../choices/kinds/delay";
import type { Choice, Site } from "../choices/model";
import type { RunRecord } from "../exec/model";
import type { Harness } from "../harness";
import { totalMicros } from "../scenario";
import { findPair, type Pair } from "./pair";
import { stallsIn } from "./steps";
import { type Flake, OutOfTime, Trials } from "./trials";
import { Window } from "./window";

export interface WhyRequest extends Flake {
  test: string;
  /** What to say of the failure where no traced run shows it. */
  recorded?: Pick<Failure, "message" | "location">;
  maxMillis: number;
}

/** What the experiments showed. `explain` puts it in the user's terms. */
export interface Evidence {
  /** A traced run of the replay itself. */
  replayed?: RunRecord;
  found?: Pair & { window: Window };
  noOrder?: NoOrder;
  /** Traced runs to show. */
  runs: Partial<Record<Side, RunRecord>>;
}

/** Later rounds allow for a busy machine, then for a test with tight time limits of its own, and for a rarer failure. */
const ROUNDS = [
  { slackMicros: 15_000, repeats: 1 },
  { slackMicros: 60_000, repeats: 2 },
  { slackMicros: 4000, repeats: 4 },
];
const TIME_FOR_MORE_ROUNDS_MILLIS = 20_000;
const MOST_STALLS = 3;
/** Tracing slows every goroutine, so the late one may have to be later still. */
const STRETCHES = [1, 4, 16];
/** Runs that tracing slows differ in length by about this share of the stall. */
const SPREAD_OF_TRACED_RUNS = 0.2;
const BEYOND_A_RUN = 1.5;
const BEYOND_A_HOLD_MICROS = 5000;
const RUNS_FOR_CHANCE = 200;

export async function gatherEvidence(harness: Harness, request: WhyRequest): Promise<Evidence> {
  const end = harness.executor.clock.now() + request.maxMillis;
  const choices = request.scenario.choices.flatMap((choice) => withOwnDelay(choice, harness.binary.sites));
  // A run that tracing slows keeps a core busy, however much a plain one sleeps.
  const trialsOf = (repeats = 1, isSlowed = false): Trials =>
    isSlowed
      ? new Trials({ ...harness, oversubscribes: false }, request, end, repeats, "detailed")
      : new Trials(harness, request, end, repeats);
  const evidence: Evidence = { runs: {}, noOrder: reasonNotToSearch(choices) };
  try {
    const plain = trialsOf().traced([], "passing");
    const [failing, passing] = await Promise.allSettled([
      traceFailure(choices, request.scenario.choices, plain, trialsOf()),
      plain,
    ]);
    if (passing.status === "fulfilled") evidence.runs.passing = passing.value;
    if (failing.status === "rejected") throw failing.reason;
    evidence.replayed = failing.value?.run;
    evidence.runs.failing = failing.value?.run;
    if (!failing.value) evidence.noOrder ??= "not-reproduced";
    else if (failing.value.choices.some(waitsForACase)) evidence.noOrder = "choice";
    else if (!evidence.noOrder) await searchWindows(failing.value, roundsFor(request), trialsOf, evidence);
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    if (!evidence.found) evidence.noOrder ??= "out-of-time";
  }
  return evidence;
}

/** A select that waits for its case would go on waiting in the order that passes, so its wait becomes a delay. */
function withOwnDelay(choice: Choice, sites: Site[]): Choice[] {
  const { file, line } = choice.site;
  const before = sites.find((site) => site.file === file && site.line === line && site.position === "before");
  if (!waitsForACase(choice) || !before) return [choice];
  return [delayAt({ site: before, pass: choice.pass }, choice.micros), { ...choice, micros: 0 }];
}

function waitsForACase({ site, micros }: Choice): boolean {
  return site.position === "select" && micros > 0;
}

function reasonNotToSearch(choices: Choice[]): NoOrder | undefined {
  const cause = causeOf(choices);
  if (!cause) return "nothing-forced";
  return cause !== "schedule" || choices.every(({ micros }) => micros === 0) ? "choice" : undefined;
}

interface Traced {
  run: RunRecord;
  choices: Choice[];
  /** Set where tracing slows the test so much that the stalls had to be longer. */
  isSlowed?: boolean;
}

async function traceFailure(
  replayed: Choice[],
  asRecorded: Choice[],
  plain: Promise<RunRecord | undefined>,
  trials: Trials,
): Promise<Traced | undefined> {
  for await (const factor of stretchesFor(replayed, plain)) {
    const choices = replayed.map((choice) => stretched(choice, choice.micros * factor) ?? choice);
    const run = await traceWidely(choices, trials);
    if (run) return withOneStall({ run, choices, isSlowed: factor > 1 }, trials);
  }
  const run = (await trials.traced(asRecorded, "failing")) ?? (await trials.traced(asRecorded, "failing", "light"));
  return run && { run, choices: asRecorded };
}

/** The last, where the usual ones fall short of it, keeps a goroutine late for longer than a whole traced run. */
async function* stretchesFor(choices: Choice[], plain: Promise<RunRecord | undefined>): AsyncGenerator<number> {
  const stalls = choices.filter((choice) => choice.micros > 0 && stretched(choice, choice.micros));
  if (stalls.length === 0) return yield 1;
  yield* STRETCHES;
  const runMicros = 1000 * ((await plain)?.millis ?? 0);
  const outlasting = Math.ceil((BEYOND_A_RUN * runMicros) / Math.min(...stalls.map(({ micros }) => micros)));
  if (outlasting > Math.max(...STRETCHES)) yield outlasting;
}

/** A goroutine that is late twice cannot catch up after either stall, so the two become one where that fails too. */
async function withOneStall(traced: Traced, trials: Trials): Promise<Traced> {
  const { run, choices } = traced;
  const stalls = run.observed.trace ? stallsIn(run.observed.trace, choices) : [];
  const isOneGoroutine = new Set(stalls.map(({ event }) => event.goroutine)).size === 1;
  if (!isOneGoroutine || choices.length < 2 || choices.some(({ kind }) => kind !== "delay")) return traced;
  for (const choice of choices) {
    const alone = [delayAt(choice, totalMicros(choices))];
    const failing = await traceWidely(alone, trials);
    if (failing) return { ...traced, run: failing, choices: alone };
  }
  return traced;
}

/** A hold may end just before the step that matters, so its goroutine stays a little longer where that still fails. */
async function traceWidely(choices: Choice[], trials: Trials): Promise<RunRecord | undefined> {
  const longer = choices.flatMap(({ site, others, micros }, since) =>
    others.length > 0 && micros > 0 && site.position !== "clock"
      ? delayAt({ site, pass: 1, since }, BEYOND_A_HOLD_MICROS)
      : [],
  );
  const widely = longer.length > 0 ? await trials.traced([...choices, ...longer], "failing", "detailed", 2) : undefined;
  return widely ?? trials.traced(choices, "failing", "detailed", choices.length === 0 ? RUNS_FOR_CHANCE : undefined);
}

/** Each round has a trace of its own, and one in which a poll comes at a bad moment leads nowhere. */
function roundsFor({ maxMillis }: WhyRequest): typeof ROUNDS {
  return maxMillis < TIME_FOR_MORE_ROUNDS_MILLIS ? ROUNDS : [...ROUNDS, ...ROUNDS];
}

async function searchWindows(
  first: Traced,
  rounds: typeof ROUNDS,
  trialsOf: (repeats: number, isSlowed?: boolean) => Trials,
  evidence: Evidence,
): Promise<void> {
  const { choices } = first;
  let reason: NoOrder = "fails-unforced";
  for (const [round, { slackMicros, repeats }] of rounds.entries()) {
    const trials = trialsOf(repeats, first.isSlowed);
    const run = round === 0 ? first.run : await traceWidely(choices, trials);
    const trace = run?.observed.trace;
    if (!trace) continue;
    for (const stall of stallsIn(trace, choices).slice(0, MOST_STALLS)) {
      const spread = first.isSlowed ? SPREAD_OF_TRACED_RUNS * (stall.event.stalledMicros ?? 0) : 0;
      const window = new Window(trace, choices, stall, Math.max(slackMicros, spread));
      const pair = await findPair(window, trials);
      if (typeof pair === "string") {
        if (reason !== "unconfirmed") reason = pair;
        continue;
      }
      Object.assign(evidence, {
        found: { ...pair, window },
        replayed: run,
        runs: { passing: pair.caughtUp, failing: run },
      });
      const [passing, failing] = await Promise.all([
        trials.traced(pair.plans.passing, "passing"),
        trials.traced(pair.plans.failing, "failing"),
      ]);
      evidence.runs = { passing: passing ?? pair.caughtUp, failing: failing ?? run };
      return;
    }
  }
  evidence.noOrder = reason;
}
