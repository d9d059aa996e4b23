import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { UserError } from "../../core/userError";
import { Contention } from "../exec/contention";
import { OutputFile } from "../exec/outputFile";
import { type ProcessTree, spawnTree } from "../exec/process";
import { removeTree, type Scratch } from "../exec/scratch";
import type { HarnessOptions, Schedule } from "../old/model";
import { patternWith } from "../old/schedules";
import type { TestBinary } from "./build";
import { formatPlan, HOOK_FAILED, PLAN_VARIABLE, type Plan, parseReport } from "./hookProtocol";
import { sharedController } from "./lanes";
import { type Batch, type Remains, readBatch } from "./verdicts";

/** The default of `go test`. */
export const GO_TEST_TIMEOUT_MILLIS = 600_000;
const DUMP_MILLIS = 5000;
const WATCH_MILLIS = 250;

export interface Execution {
  /** Kills the process. */
  signal?: AbortSignal;
  /** Ends the process once its current run is over. */
  finish?: AbortSignal;
  /** Runs with -v, and is given all that was printed. */
  onVerboseOutput?(text: string): void;
}

/** Starts test processes. Each makes the runs of one plan, under the settings of its first schedule. */
export class Runner {
  /** What a process takes beyond its tests: start, init, TestMain. Unknown until one has run. */
  startMillis: number | undefined;
  private readonly contention = new Contention();
  private readonly closing: ReturnType<typeof sharedController>;
  private readonly active = new Set<Promise<Batch>>();

  constructor(
    readonly binary: TestBinary,
    private readonly pattern: string | undefined,
    private readonly scratch: Scratch,
    private readonly options: Pick<HarnessOptions, "signal" | "ignore">,
  ) {
    this.closing = sharedController(options.signal);
  }

  /** Whether the whole harness is cancelled or disposed. */
  get closed(): boolean {
    return this.closing.signal.aborted;
  }

  throwIfClosed(): void {
    this.closing.signal.throwIfAborted();
  }

  async execute(plan: Plan, execution: Execution = {}): Promise<Batch> {
    if (this.closed || execution.signal?.aborted)
      return { runs: [], setup: new Map(), trace: [], millis: 0, failedAfterTests: false };
    const work = (): Promise<Batch> => this.scratch.withTestDirectory((path) => this.inProcess(plan, execution, path));
    const batch = plan.runs[0]?.schedule.contention ? this.contention.during(work) : work();
    this.active.add(batch);
    try {
      return await batch;
    } finally {
      this.active.delete(batch);
    }
  }

  async dispose(): Promise<void> {
    this.closing.abort();
    this.closing.release();
    await Promise.allSettled([...this.active, this.contention.dispose()]);
  }

  private async inProcess(plan: Plan, execution: Execution, temporary: string): Promise<Batch> {
    const { binary } = this;
    const schedule = plan.runs[0]?.schedule ?? { delays: [] };
    const planPath = this.scratch.newPath();
    writeFileSync(planPath, formatPlan(plan, binary.overlay?.sites.length ?? 0));
    const output = new OutputFile(`${planPath}.out`);
    const began = performance.now();
    try {
      const tree = spawnTree(binary.path, this.argumentsOf(plan, schedule, execution), {
        cwd: binary.graph.tested.Dir,
        env: this.environmentOf(schedule, planPath, temporary),
        stdio: ["ignore", output.descriptor, output.descriptor],
      });
      const { exit, ended } = await this.watch(tree, plan, execution, output, `${planPath}.stop`);
      const millis = performance.now() - began;
      if (exit.code === HOOK_FAILED && output.read().includes("flakelens hook: ")) {
        throw new UserError(`The test process could not use the loop's files: ${output.read().trim().slice(-300)}`);
      }
      execution.onVerboseOutput?.(output.read());
      const reportPath = `${planPath}.report`;
      const report = parseReport(existsSync(reportPath) ? readFileSync(reportPath, "utf8") : "", plan);
      return readBatch(
        binary,
        plan,
        { exit, ended, report, output, millis, startMillis: this.startMillis ?? 0 },
        this.options.ignore,
      );
    } finally {
      output.close();
      for (const suffix of ["", ".out", ".report", ".stop"]) removeTree(planPath + suffix);
    }
  }

  /** The hook times each test. This limit is for a hang outside them: in init, TestMain or an example. */
  private async watch(
    tree: ProcessTree,
    plan: Plan,
    { signal, finish }: Execution,
    output: OutputFile,
    stopPath: string,
  ): Promise<Pick<Remains, "exit" | "ended">> {
    const tests = 1 + (plan.runs[0]?.schedule.neighbours?.length ?? 0);
    const perRun = tests * plan.limitMillis + Math.max(...plan.runs.map((run) => run.budgetMillis));
    const running = plan.runs.length > 1 ? (plan.sliceMillis ?? perRun * plan.runs.length) + perRun : perRun;
    const deadline = performance.now() + running + 10 * (this.startMillis ?? 0) + DUMP_MILLIS;
    let ended: Remains["ended"];
    const watchdog = setInterval(() => {
      output.trim();
      if (performance.now() > deadline + DUMP_MILLIS) tree.kill();
      if (performance.now() < deadline || ended) return;
      ended = "timed-out";
      tree.quit();
    }, WATCH_MILLIS);
    const stop = (): void => {
      ended = "stopped";
      tree.kill();
    };
    const askToStop = (): void => writeFileSync(stopPath, "");
    const stoppers = [signal, this.closing.signal];
    for (const each of stoppers) each?.addEventListener("abort", stop);
    finish?.addEventListener("abort", askToStop);
    try {
      return { exit: await tree.exited, ended };
    } finally {
      clearInterval(watchdog);
      for (const each of stoppers) each?.removeEventListener("abort", stop);
      finish?.removeEventListener("abort", askToStop);
    }
  }

  private argumentsOf(plan: Plan, { neighbours, shuffleSeed, lingers }: Schedule, execution: Execution): string[] {
    const { overlay, flags } = this.binary;
    const pattern = patternWith(this.pattern, neighbours);
    const timeout = overlay ? GO_TEST_TIMEOUT_MILLIS + plan.limitMillis : plan.limitMillis;
    // The user's come last, since the flag package stops at the first word that is no flag.
    const theirs = flags.binary.filter((flag) => !(shuffleSeed && flag.startsWith("-test.shuffle=")));
    return [
      "-test.paniconexit0",
      `-test.timeout=${Math.ceil(timeout)}ms`,
      // The hook lingers in one more round, whose tests it skips.
      `-test.count=${plan.runs.length + (lingers ? 1 : 0)}`,
      ...(pattern ? [`-test.run=${pattern}`] : []),
      ...(shuffleSeed ? [`-test.shuffle=${shuffleSeed}`] : []),
      ...(execution.onVerboseOutput ? ["-test.v"] : []),
      ...theirs.filter((flag) => !(execution.onVerboseOutput && flag.startsWith("-test.v="))),
    ];
  }

  private environmentOf(schedule: Schedule, planPath: string, temporary: string): NodeJS.ProcessEnv {
    const { env, graph, flags } = this.binary;
    const gomaxprocs = schedule.gomaxprocs ?? flags.gomaxprocs[0];
    return {
      ...env,
      PWD: graph.tested.Dir,
      [process.platform === "win32" ? "TMP" : "TMPDIR"]: temporary,
      // Otherwise a passing process sleeps for a second at its exit. The user's options come last and win.
      GORACE: ["atexit_sleep_ms=0", env.GORACE].filter(Boolean).join(" "),
      ...(gomaxprocs && { GOMAXPROCS: String(gomaxprocs) }),
      [PLAN_VARIABLE]: planPath,
    };
  }
}
