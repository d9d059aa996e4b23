// One test process, from its plan's file to the records of its runs.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { Plan } from "../choices/model";
import { dependenciesMetIn } from "../detectors/dependencies";
import { type Remains, recordBatch } from "../detectors/detect";
import { formatPlan, PLAN_VARIABLE, parseReport } from "./hookProtocol";
import { commandFor } from "./launch";
import type { Batch, BatchRecord, Cancellation } from "./model";
import { OutputFile } from "./outputFile";
import { temporaryVariables } from "./platform";
import { type ProcessTree, spawnTree } from "./process";
import { formatWatch, lastingOrigins, parseWatched, WATCH_VARIABLE } from "./watchProtocol";

/** How long a process may take to print its goroutines. */
const DUMP_MILLIS = 2000;
const SLACK_MILLIS = 5000;
const WATCH_MILLIS = 100;
/** Beside the plan's file: the hook writes `report` and `watch`, and looks for `stop` and `expire`. */
const SUFFIXES = ["", ".out", ".report", ".watch", ".stop", ".expire", ".trace"];

export interface Surroundings {
  planPath: string;
  /** For the test to use. */
  temporaryDirectory: string;
  /** What earlier processes of the binary took outside their tests. */
  usualStartMillis: number;
  /** Where goroutines began that outlasted the leak check in earlier processes. This one adds its own. */
  lasting: Set<string>;
}

export async function runProcess(batch: Batch, cancellation: Cancellation, around: Surroundings): Promise<BatchRecord> {
  const { binary, settings, sliceMillis } = batch;
  const { planPath, usualStartMillis } = around;
  const { limitMillis, leaks = false, watchDependencies } = settings;
  const traced = (plan: Plan): Plan => ({ ...plan, trace: plan.trace ?? "light" });
  const plans = watchDependencies ? batch.plans.map(traced) : batch.plans;
  const outsideMillis = limitMillis + longestBudget(batch) + 10 * usualStartMillis + SLACK_MILLIS;
  // A process of one run confirms or verifies, and there certainty matters more than speed.
  const lasting = plans.length > 1 ? [...around.lasting] : [];
  const flags = [...(settings.flags ?? []), ...(watchDependencies ? [`-test.trace=${planPath}.trace`] : [])];
  const { program, args, cwd, env } = commandFor(
    { ...batch, settings: { ...settings, flags } },
    {
      ...temporaryVariables(around.temporaryDirectory),
      [PLAN_VARIABLE]: planPath,
      [WATCH_VARIABLE]: formatWatch({ leaks, outsideMillis, lasting }),
    },
  );
  writeFileSync(planPath, formatPlan({ plans, limitMillis, sliceMillis }));
  const output = new OutputFile(`${planPath}.out`);
  try {
    const began = performance.now();
    const tree = spawnTree(program, args, { cwd, env, stdio: ["ignore", output.descriptor, output.descriptor] });
    const ending = await supervise(tree, cancellation, output, planPath, (hooked) =>
      hooked ? longestMillis(batch) + 2 * outsideMillis : outsideMillis,
    );
    const watched = parseWatched(contentOf(`${planPath}.watch`).toString());
    for (const origin of [...watched.values()].flatMap(lastingOrigins)) around.lasting.add(origin);
    const record = recordBatch(batch, {
      ...{ ...ending, millis: performance.now() - began, usualStartMillis, output },
      report: parseReport(contentOf(`${planPath}.report`).toString(), plans, binary.sites),
      watched,
    });
    for (const run of watchDependencies ? record.runs : []) {
      run.dependenciesMet = dependenciesMetIn(contentOf(`${planPath}.trace`), run.observed.trace, binary.dependencies);
    }
    return record;
  } finally {
    output.close();
    for (const suffix of SUFFIXES) remove(planPath + suffix);
  }
}

/** The hook keeps the time limits. These are for a process that has none, hangs before it, or is frozen. */
async function supervise(
  tree: ProcessTree,
  { signal, finish, expire }: Cancellation,
  output: OutputFile,
  planPath: string,
  allowedMillis: (hooked: boolean) => number,
): Promise<Pick<Remains, "exit" | "ended">> {
  const began = performance.now();
  let ended: Remains["ended"];
  let expiredAt = Number.POSITIVE_INFINITY;
  const watchdog = setInterval(() => {
    output.trim();
    const hooked = existsSync(`${planPath}.report`);
    const overdue = performance.now() - Math.min(began + allowedMillis(hooked), expiredAt + (hooked ? DUMP_MILLIS : 0));
    if (overdue > DUMP_MILLIS && ended) tree.kill();
    if (overdue < 0 || ended) return;
    ended = "timed-out";
    tree.quit();
  }, WATCH_MILLIS);

  const over = new AbortController();
  const on = (trigger: AbortSignal | undefined, act: () => void): void => {
    if (trigger?.aborted) act();
    else trigger?.addEventListener("abort", act, { signal: over.signal });
  };
  const leaveMark = (suffix: string): void => {
    try {
      writeFileSync(planPath + suffix, "");
    } catch {
      // The disk is full. The limits above still end the process.
    }
  };
  on(signal, () => {
    // A process that has just ended by itself keeps its result.
    if (tree.child.exitCode === null && tree.child.signalCode === null) ended = "cancelled";
    tree.kill();
  });
  on(finish, () => leaveMark(".stop"));
  on(expire, () => {
    expiredAt = performance.now();
    leaveMark(".stop");
    leaveMark(".expire");
  });
  try {
    const exit = await tree.exited;
    // It may also have ended by itself before the signal reached it.
    const beatTheKill = ended === "cancelled" && exit.code !== null && process.platform !== "win32";
    return { exit, ended: beatTheKill ? undefined : ended };
  } finally {
    clearInterval(watchdog);
    over.abort();
  }
}

function longestBudget({ plans }: Batch): number {
  return plans.reduce((longest, { budgetMillis }) => Math.max(longest, budgetMillis), 0);
}

/** If every test of the binary ran, and nearly reached its limit. */
function longestMillis(batch: Batch): number {
  const { binary, settings, plans, sliceMillis = Number.POSITIVE_INFINITY } = batch;
  const perRun =
    Math.max(1, binary.tests.length + binary.examples.length) * (settings.limitMillis + longestBudget(batch));
  return Math.min(plans.length * perRun, sliceMillis + perRun);
}

function contentOf(path: string): Buffer {
  return existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
}

function remove(path: string): void {
  try {
    rmSync(path, { force: true });
  } catch {
    // On Windows a process that the test left running may hold it. It goes with the whole folder.
  }
}
