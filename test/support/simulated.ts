// An executor for made-up tests, on which a minute of the loop takes milliseconds and a seed fixes the outcome.
//
//   const executor = new SimulatedExecutor();
//   const binary = executor.build({
//     *TestPost(t) {
//       let applied = false;
//       t.go(function* () { yield* t.at("ledger.go:15"); applied = true; });
//       yield* t.sleep(5);
//       if (!applied) t.fail("not applied");
//     },
//   });
//   const baseline = await requireBaseline(executor.request(binary, "^TestPost$"));
import { setMaxListeners } from "node:events";
import type { Binary } from "../../src/loop/build/model";
import type { Operation, Plan, Site } from "../../src/loop/choices/model";
import type {
  Batch,
  BatchRecord,
  Cancellation,
  Executor,
  RunOutcome,
  RunRecord,
  TestResult,
} from "../../src/loop/exec/model";
import { Queue } from "../../src/loop/exec/queue";
import type { TestRequest } from "../../src/loop/search/baseline";
import { Random } from "../../src/loop/search/random";
import { type SimulatedProcess, SimulatedRun, type SimulatedTest } from "./simulatedRun";
import { VirtualClock } from "./virtualClock";

export type { SimulatedRun, SimulatedTest };

export interface SimulatedPackage extends Partial<Binary> {
  /** A check in TestMain after the tests. It gives its complaint. */
  afterTests?(globals: Record<string, any>): string | undefined;
}

const START_MILLIS = 15;
/** What any run takes. It bounds how many runs, and so how much real time, a virtual second holds. */
const RUN_MILLIS = 3;
const PLACE = /"((\w+\.go):(\d+)(?: (\w+))?)"/g;

export class SimulatedExecutor implements Executor {
  readonly clock = new VirtualClock();
  readonly workers: number;
  /** The name of each test that has run, with how often. */
  readonly ran = new Map<string, number>();
  processes = 0;
  private readonly random: Random;
  private readonly queue: Queue;
  private readonly packages = new Map<
    Binary,
    { tests: Record<string, SimulatedTest>; running: number } & SimulatedPackage
  >();

  constructor({ seed = 1, workers = 2 } = {}) {
    this.workers = workers;
    this.random = new Random(seed);
    this.queue = new Queue(workers);
  }

  get load(): number {
    return this.queue.load;
  }

  /** The sites are the places that stand in the tests' text. A place with the same name is the same statement. */
  build(tests: Record<string, SimulatedTest>, { afterTests, ...overrides }: SimulatedPackage = {}): Binary {
    const { importPath = "example.com/flaky", directory = "/simulated/flaky" } = overrides;
    const places = new Map([...Object.values(tests).join().matchAll(PLACE)].map((match) => [match[1]!, match]));
    const sites = [...places.values()].map(
      ([, statement = "", file, line, operation = "send"], id): Site => ({
        ...{
          id,
          key: id,
          file: `${directory}/${file}`,
          package: importPath,
          line: Number(line),
          statement,
          ordinal: 0,
        },
        func: file!.replace(".go", ""),
        position: operation === "limit" ? "limit" : "before",
        operation: operation === "limit" ? "timer" : (operation as Operation),
        inTest: file!.endsWith("_test.go") || undefined,
      }),
    );
    const binary: Binary = {
      ...{ importPath, directory, sourceDirectories: [], module: { path: "example.com", root: "/simulated" }, sites },
      ...{ extraSites: [], tests: Object.keys(tests), examples: [], dependencies: [], notices: [], buildMillis: 0 },
      ...{ race: true, ginkgo: false, provesLeaks: true, asked: { gomaxprocs: [] } },
      launch: { path: "", env: {}, flags: [], moduleCopies: [] },
      ...overrides,
    };
    this.packages.set(binary, { tests, afterTests, running: 0 });
    return binary;
  }

  request(binary: Binary, run?: string, more: Partial<TestRequest> = {}): TestRequest {
    return { executor: this, binary, run, signal: new AbortController().signal, ...more };
  }

  async execute(batch: Batch, cancellation: Cancellation = {}): Promise<BatchRecord> {
    const { binary, weight = 1, exclusive } = batch;
    const { signal = new AbortController().signal, finish, expire } = cancellation;
    setMaxListeners(0, signal);
    const leave = await this.queue.enter(
      { weight, group: binary, exclusive: exclusive && (exclusive === "pool" ? "all" : "group") },
      signal,
    );
    const known = this.packages.get(binary)!;
    known.running++;
    try {
      const cancelled = !leave || signal.aborted || finish?.aborted || expire?.aborted;
      return cancelled ? { runs: [], millis: 0, startMillis: 0 } : await this.runProcess(batch, cancellation);
    } finally {
      known.running--;
      leave?.();
    }
  }

  private async runProcess(batch: Batch, { signal, finish, expire }: Cancellation): Promise<BatchRecord> {
    const { binary, settings, plans, sliceMillis = Infinity } = batch;
    const known = this.packages.get(binary)!;
    const sites = new Map(binary.sites.map((site) => [site.statement, site]));
    const process = { sites, settings, random: this.random, globals: {}, copies: () => known.running - 1 };
    const cut = AbortSignal.any([signal, expire].filter((each) => each !== undefined));
    const began = this.clock.now();
    const runs: RunRecord[] = [];
    this.processes++;
    await this.clock.sleep(START_MILLIS, cut);
    // Short runs are made several at a time, since each sleep of the clock is a turn of the event loop.
    let owed = 0;
    for (const [place, plan] of plans.entries()) {
      const run = this.runOnce(batch, process, plan, place);
      const isLast =
        run.outcome !== "passed" || place === plans.length - 1 || this.clock.now() + owed - began > sliceMillis;
      const runBegan = this.clock.now() + owed;
      owed += run.millis;
      if (owed > 50 || isLast) {
        await this.clock.sleep(owed, cut);
        owed = 0;
      }
      if (signal?.aborted) break;
      const millis = Math.max(0, this.clock.now() - runBegan);
      runs.push(expire?.aborted ? { ...run, ...hung(run.tests?.[0]?.name ?? "", false), millis } : run);
      if (isLast || finish?.aborted || expire?.aborted) break;
    }
    const last = runs.at(-1);
    const complaint = last?.outcome === "passed" && known.afterTests?.(process.globals);
    if (complaint) {
      const failures = [
        { ...hung("", false).failures[0]!, kind: "assertion" as const, test: undefined, message: complaint },
      ];
      runs[runs.length - 1] = { ...last, outcome: "failed", detector: "after-tests", failures, output: complaint };
    }
    return { runs, millis: this.clock.now() - began, startMillis: START_MILLIS };
  }

  private runOnce(
    { binary, settings }: Batch,
    process: SimulatedProcess,
    plan: Plan,
    placeInProcess: number,
  ): RunRecord {
    const { tests } = this.packages.get(binary)!;
    const pattern = new RegExp(settings.run?.split("/")[0] ?? "");
    const names = Object.keys(tests).filter((name) => pattern.test(name) || settings.neighbours?.includes(name));
    const run = new SimulatedRun(process, plan);
    let outcome: RunOutcome & { failures?: RunRecord["failures"] } = { outcome: "passed" };
    const ended: string[] = [];
    for (const name of names) {
      this.ran.set(name, (this.ran.get(name) ?? 0) + 1);
      const ending = run.runTest(name, tests[name]!);
      if (ending === "ended") {
        ended.push(name);
        continue;
      }
      if (ending === "deadlock") run.now += 200;
      outcome = hung(name, ending === "deadlock");
      break;
    }
    const millis = run.now + RUN_MILLIS;
    if (settings.lingers) run.linger();
    run.end();
    const { failures, observed } = run;
    const output = failures.map(({ test, message }) => `--- FAIL: ${test}\n    ${message}\n`).join("");
    if (names.length === 0) outcome = { outcome: "never-started", why: "no-match", error: "No test matches." };
    else if (failures.length > 0 && settings.ignore?.test(output))
      outcome = { outcome: "void", why: "ignored", failures: [] };
    else if (failures.length > 0) outcome = { outcome: "failed", detector: "exit" };
    else if (run.skipped) outcome = { outcome: "skipped", test: names[0] };
    observed.busyMillis = RUN_MILLIS;
    const results = names.map((name): TestResult => {
      if (outcome.failures && !ended.includes(name)) return { name, result: "unfinished" };
      if (failures.some(({ test }) => test?.split("/")[0] === name)) return { name, result: "failed" };
      return { name, result: run.skipped ? "skipped" : "passed" };
    });
    return { plan, placeInProcess, failures, output, millis, observed, tests: results, ...outcome };
  }
}

function hung(test: string, certain: boolean): RunOutcome & Pick<RunRecord, "failures" | "deadlock"> {
  const message = certain ? "deadlock" : "test timed out";
  return {
    outcome: "failed",
    detector: certain ? "deadlock" : "hang",
    failures: [{ kind: "timeout", test, message, logLine: 1, span: { start: 1, end: 1 }, messages: [], before: [] }],
    deadlock: { certain, goroutines: [], cycle: [] },
  };
}
