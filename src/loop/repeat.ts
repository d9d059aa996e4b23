// Loops any command until it fails, and reads the output of the run that did.
import { analyse } from "../core/failures/reader";
import type { Failure } from "../core/model";
import { count as counted } from "../core/text/count";
import { UserError } from "../core/userError";
import type { Context } from "./context";
import type { LoopOptions } from "./loop";
import { describeMicros } from "./quantities";
import { describeExit, spawnTree } from "./run/process";
import { keepLog } from "./store";

export interface RepeatResult {
  outcome: "failed" | "passed";
  runs: number;
  seconds: number;
  /** How the failing run ended: `exit status 2`. */
  ending?: string;
  log?: string;
  failures: Failure[];
  notes: string[];
}

/** Kept of each end of one run's output. */
const KEPT_BYTES = 16 << 20;
const DUMP_MILLIS = 2000;
const PROGRESS_MILLIS = 500;

export async function repeat(
  [program = "", ...args]: string[],
  { maxRuns = Number.POSITIVE_INFINITY, maxMillis }: Pick<LoopOptions, "maxRuns" | "maxMillis">,
  context: Context,
): Promise<RepeatResult> {
  const { workers = 1, ignore } = context.limits;
  const done = new AbortController();
  const signal = AbortSignal.any([
    context.signal,
    done.signal,
    ...(maxMillis ? [AbortSignal.timeout(Math.ceil(maxMillis))] : []),
  ]);
  const started = performance.now();
  const elapsed = (): number => (performance.now() - started) / 1000;
  const counts = { begun: 0, runs: 0, ignored: 0 };
  let failing: { output: string; ending: string } | undefined;

  const work = async (): Promise<void> => {
    while (!signal.aborted && counts.begun++ < maxRuns) {
      const { output, ending } = await runOnce(program, args, signal, context);
      if (signal.aborted) return;
      counts.runs++;
      if (ending === undefined) continue;
      if (ignore?.test(output)) counts.ignored++;
      else failing = { output, ending };
      if (failing) done.abort();
    }
  };
  const progress = setInterval(() => {
    const { runs } = counts;
    context.report({
      type: "searching",
      runs,
      failed: 0,
      seconds: elapsed(),
      runsPerSecond: runs / elapsed(),
      strategy: program,
    });
  }, PROGRESS_MILLIS);
  try {
    await Promise.all(Array.from({ length: workers }, work));
  } finally {
    done.abort();
    clearInterval(progress);
  }

  if (counts.runs === 0) {
    context.signal.throwIfAborted();
    throw new UserError(`No run of ${program} ended within the time limit.`, { hint: "Raise --max-time." });
  }
  const notes = counts.ignored > 0 ? [`${counted(counts.ignored, "failing run")} matched --ignore.`] : [];
  const result = { runs: counts.runs, seconds: elapsed(), notes };
  if (!failing) return { ...result, outcome: "passed", failures: [] };
  const { output, ending } = failing;
  const { failures } = analyse(output);
  return { ...result, outcome: "failed", ending, failures, log: await keepLog({ failures, output }) };
}

/** `ending` is absent for a run that passed. */
async function runOnce(
  program: string,
  args: string[],
  signal: AbortSignal,
  { toolchain, limits: { runTimeout } }: Context,
): Promise<{ output: string; ending?: string }> {
  const env = { ...process.env, ...toolchain.env };
  // `go test` would answer every run after the first from its cache.
  env.GOFLAGS = `-count=1 ${env.GOFLAGS ?? ""}`.trim();
  const tree = spawnTree(program, args, { cwd: toolchain.cwd, env, signal, stdio: ["ignore", "pipe", "pipe"] });
  const output = new BothEnds();
  for (const stream of [tree.child.stdout, tree.child.stderr])
    stream?.on("data", (chunk: Buffer) => output.push(chunk));
  let timeout: string | undefined;
  const timers = runTimeout
    ? [
        setTimeout(() => {
          timeout = `no end after ${describeMicros(runTimeout * 1000)}`;
          tree.quit();
        }, runTimeout),
        setTimeout(tree.kill, runTimeout + DUMP_MILLIS),
      ]
    : [];
  try {
    const exit = await tree.exited;
    const ending = timeout ?? (exit.code === 0 ? undefined : describeExit(exit));
    return { output: ending === undefined ? "" : output.text(), ending };
  } finally {
    for (const timer of timers) clearTimeout(timer);
  }
}

/** The start and the end of an output of any length. */
class BothEnds {
  private readonly head: Buffer[] = [];
  private readonly tail: Buffer[] = [];
  private headBytes = 0;
  private tailBytes = 0;
  private dropped = 0;

  push(chunk: Buffer): void {
    if (this.headBytes < KEPT_BYTES) {
      this.head.push(chunk);
      this.headBytes += chunk.length;
      return;
    }
    this.tail.push(chunk);
    this.tailBytes += chunk.length;
    while (this.tailBytes > KEPT_BYTES) {
      const length = this.tail.shift()?.length ?? 0;
      this.tailBytes -= length;
      this.dropped += length;
    }
  }

  text(): string {
    const gap = this.dropped > 0 ? [Buffer.from(`\n[flakelens left out ${counted(this.dropped, "byte")} here]\n`)] : [];
    return Buffer.concat([...this.head, ...gap, ...this.tail]).toString();
  }
}
