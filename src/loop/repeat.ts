// Loops any command until it fails, and reads the output of the run that did.
import { setMaxListeners } from "node:events";
import { basename } from "node:path";
import { analyse } from "../core/failures/reader";
import type { Failure } from "../core/model";
import { count as counted } from "../core/text/count";
import { UserError } from "../core/userError";
import { SourceFacts } from "../io/workspace/sourceFacts";
import { realClock } from "./exec/clock";
import { KeptOutput } from "./exec/keptOutput";
import { type Environment, usersEnvironment, variableOf, withVariables } from "./exec/platform";
import { capture, describeExit, spawnTree } from "./exec/process";
import { describeMicros } from "./quantities";
import { keepLog } from "./store";

export interface RepeatOptions {
  cwd: string;
  /** Laid over this process's environment. */
  env: Record<string, string>;
  signal: AbortSignal;
  workers?: number;
  maxRuns?: number;
  maxMillis?: number;
  /** In milliseconds, for one run. */
  runTimeout?: number;
  ignore?: { test(output: string): boolean };
  onProgress?(progress: { runs: number; seconds: number }): void;
}

export interface RepeatResult {
  outcome: "failed" | "passed";
  runs: number;
  seconds: number;
  /** How the failing run ended: `exit status 2`. */
  ending?: string;
  log?: string;
  failures: Failure[];
  /** The end of the failing run's output, where no failure could be read in it. */
  lastLines: string[];
  notes: string[];
}

const KEPT_CHARACTERS = 16 << 20;
const LAST_LINES = 15;
const DUMP_MILLIS = 2000;
const PROGRESS_MILLIS = 500;

export async function repeat([program = "", ...args]: string[], options: RepeatOptions): Promise<RepeatResult> {
  const { workers = 1, ignore, maxRuns = Number.POSITIVE_INFINITY, maxMillis } = options;
  const env = await withoutTestCache(program, options);
  const done = new AbortController();
  const signal = AbortSignal.any([options.signal, done.signal, ...(maxMillis ? [realClock.timeout(maxMillis)] : [])]);
  setMaxListeners(0, signal);
  const started = performance.now();
  const elapsed = (): number => (performance.now() - started) / 1000;
  const counts = { begun: 0, runs: 0, ignored: 0 };
  let failing: { output: string; ending: string } | undefined;

  const work = async (): Promise<void> => {
    while (!signal.aborted && counts.begun++ < maxRuns) {
      const { output, ending } = await runOnce(program, args, env, { ...options, signal });
      if (signal.aborted) return;
      counts.runs++;
      if (ending === undefined) continue;
      if (ignore?.test(output)) counts.ignored++;
      else failing = { output, ending };
      if (failing) done.abort();
    }
  };
  const progress = setInterval(() => options.onProgress?.({ runs: counts.runs, seconds: elapsed() }), PROGRESS_MILLIS);
  try {
    await Promise.all(Array.from({ length: workers }, work));
  } finally {
    done.abort();
    clearInterval(progress);
  }

  if (counts.runs === 0) {
    options.signal.throwIfAborted();
    throw new UserError(`No run of ${program} ended within the time limit.`, { hint: "Raise --max-time." });
  }
  const notes = counts.ignored > 0 ? [`${counted(counts.ignored, "failing run")} matched --ignore.`] : [];
  const result = { runs: counts.runs, seconds: elapsed(), notes };
  if (!failing) return { ...result, outcome: "passed", failures: [], lastLines: [] };
  const { output, ending } = failing;
  const { failures } = await new SourceFacts([options.cwd]).addTo(analyse(output));
  const unread = failures.length === 0 ? output.trimEnd().slice(-200 * LAST_LINES) : "";
  const lastLines = unread ? unread.split("\n").slice(-LAST_LINES) : [];
  return { ...result, outcome: "failed", ending, failures, lastLines, log: await keepLog({ failures, output }) };
}

/** `go test` would answer every run after the first from its cache, unless GOFLAGS has a count. */
async function withoutTestCache(program: string, { cwd, env: given, signal }: RepeatOptions): Promise<Environment> {
  const env = usersEnvironment(given);
  // The variable hides what `go env -w` stored, so that is carried over. A command may have no use for Go at all.
  const storedFlags = (): Promise<string> =>
    capture(/^go[\d.]*(\.exe)?$/i.test(basename(program)) ? program : "go", ["env", "GOFLAGS"], {
      cwd,
      signal,
      env: withVariables(env, { GOTOOLCHAIN: "local" }),
    }).then(
      ({ code, stdout }) => (code === 0 ? stdout : ""),
      () => "",
    );
  return withVariables(env, { GOFLAGS: `-count=1 ${variableOf(env, "GOFLAGS") || (await storedFlags())}`.trim() });
}

/** `ending` is absent for a run that passed. */
async function runOnce(
  program: string,
  args: string[],
  env: Environment,
  { cwd, signal, runTimeout }: RepeatOptions,
): Promise<{ output: string; ending?: string }> {
  const tree = spawnTree(program, args, { cwd, env, signal, stdio: ["ignore", "pipe", "pipe"] });
  const output = new KeptOutput(KEPT_CHARACTERS);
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
