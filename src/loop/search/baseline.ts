// The first run, plain and alone. It shows that something runs at all, how long it takes and where it goes.
import { shortFunction } from "../../core/text/phrases";
import { UserError } from "../../core/userError";
import type { Binary } from "../build/model";
import { fileAndLine } from "../choices/places";
import type { Executor, RunSettings } from "../exec/model";
import { type JobResult, runProcesses } from "../experiment";
import type { Harness, Limits } from "../harness";
import { describeSeconds } from "../quantities";
import { DEFAULT_BUDGET_MILLIS, detectorOf, mostPasses, type Passes, PLAIN, type Run } from "../scenario";
import { isStuck } from "./hangs";

export interface TestRequest extends Pick<RunSettings, "run" | "flags" | "leaks"> {
  executor: Executor;
  binary: Binary;
  signal: AbortSignal;
  limits?: Limits;
  /** How many of the executor's workers the test may keep busy. All by default. */
  workers?: number;
  /** How long to wait for the first run. Past it, the outcome is `unfinished` unless the run looks stuck. */
  maxMillis?: number;
  /** How long the first run may take before it counts as hung, unless the user set a limit. By default, ten minutes. */
  firstLimitMillis?: number;
}

export interface Baseline {
  harness: Harness;
  /** It may have failed. */
  first: Run;
  /** How often plain runs pass each site. A search adds the sites that the first run missed. */
  passes: Passes;
  /** The top-level tests that ran, and the package's others. */
  tests: string[];
  neighbours: string[];
  /** How long it took to make this baseline. */
  millis: number;
}

export type BaselineOutcome =
  | { outcome: "ran"; baseline: Baseline }
  | { outcome: "skipped"; test?: string; reason?: string }
  /** Time was up, and the run did not look stuck. */
  | { outcome: "unfinished"; millis: number; run?: Run };

/** The default of `go test`. */
const GO_TEST_TIMEOUT_MILLIS = 600_000;
const SUSPICIOUS_MILLIS = 5000;
/** How much longer a run that may hang is given. Kubernetes' tests, and many others, wait 30 s before they fail. */
export const PATIENCE_MILLIS = 40_000;

/** Throws a UserError where no test starts, as for a pattern that matches none, and the signal's reason if stopped. */
export async function takeBaseline(request: TestRequest): Promise<BaselineOutcome> {
  const { executor, binary, signal, limits = {} } = request;
  const began = executor.clock.now();
  const untimed = untimedHarness(request);
  const results: JobResult[] = [];
  const jobs = [{ runs: [{ scenario: PLAIN, budgetMillis: 0, trace: "light" as const }], weight: 1, verbose: true }];
  await runProcesses(
    untimed,
    { next: () => jobs.pop(), done: (_, result) => results.push(result), isOver: () => false },
    request.maxMillis === undefined ? undefined : Math.max(1, request.maxMillis),
  );
  signal.throwIfAborted();

  const millis = executor.clock.now() - began;
  const { runs = [], expired, startMillis = 0 } = results[0] ?? {};
  const first = runs[0] ?? (expired && isStuck(expired) ? expired : undefined);
  if (!first) return { outcome: "unfinished", millis, run: expired };
  if (first.outcome === "skipped") return { outcome: "skipped", test: first.test, reason: first.reason };

  const hung = detectorOf(first) === "hang" || detectorOf(first) === "deadlock";
  // A run that hung says nothing of how long the test takes.
  const runMillis = hung ? 0 : first.millis;
  const timing = { runMillis, busyMillis: Math.min(runMillis, first.observed.busyMillis ?? runMillis), startMillis };
  const cap = binary.asked.timeoutMillis ?? Number.POSITIVE_INFINITY;
  const suspicious = SUSPICIOUS_MILLIS + 10 * runMillis;
  const tests = (first.tests ?? []).map(({ name }) => name).filter((name) => !name.includes("/"));
  const harness: Harness = {
    ...untimed,
    timing,
    settings: { ...untimed.settings, limitMillis: limits.runTimeout ?? Math.min(cap, suspicious) },
    patienceMillis: limits.runTimeout ?? Math.min(cap, suspicious + PATIENCE_MILLIS),
    // An Example runs once however high the count, and Ginkgo refuses a second run.
    sharesProcesses: !binary.ginkgo && tests.length > 0 && tests.every((name) => binary.tests.includes(name)),
  };
  const neighbours = tests.length > 0 ? binary.tests.filter((name) => !tests.includes(name)) : [];
  return { outcome: "ran", baseline: { harness, first, passes: mostPasses([first]), tests, neighbours, millis } };
}

/** As `takeBaseline`, for a command to which a skipped or unfinished test is an error. */
export async function requireBaseline(request: TestRequest): Promise<Baseline> {
  const taken = await takeBaseline(request);
  if (taken.outcome === "ran") return taken.baseline;
  if (taken.outcome === "skipped") {
    const said = taken.reason ? ` It said: ${taken.reason}` : "";
    throw new UserError(`${taken.test ?? "The test"} was skipped, so nothing ran.${said}`, {
      hint: "Give it the flags or the environment that it needs.",
    });
  }
  const frame = taken.run?.failures[0]?.stack?.find(({ file }) => file.endsWith("_test.go"));
  const where = frame ? ` The test was in ${shortFunction(frame.func)}, at ${fileAndLine(frame)}.` : "";
  throw new UserError(`No run finished in ${describeSeconds(taken.millis / 1000)}, so nothing is known.${where}`, {
    hint: "Allow more time, or set a time limit for one run to have it reported as a hang.",
  });
}

function untimedHarness(request: TestRequest): Harness {
  const { executor, binary, signal, limits = {}, workers, run, flags, leaks, firstLimitMillis } = request;
  const limitMillis = limits.runTimeout ?? binary.asked.timeoutMillis ?? firstLimitMillis ?? GO_TEST_TIMEOUT_MILLIS;
  return {
    ...{ executor, binary, signal },
    settings: { run: run || binary.asked.run, flags, leaks, limitMillis, ignore: limits.ignore },
    patienceMillis: limitMillis,
    budgetMillis: limits.budgetMillis ?? DEFAULT_BUDGET_MILLIS,
    workers: workers ?? executor.workers,
    oversubscribes: limits.workers === undefined,
    sharesProcesses: false,
    runsAlone: false,
    timing: { runMillis: 0, busyMillis: 0, startMillis: 0 },
  };
}
