// What every command of the loop is given, and the builder and the pool that it opens with that.
import type { Failure } from "../core/model";
import { SourceFacts } from "../io/workspace/sourceFacts";
import { openBuilder } from "./build/builder";
import type { Binary, Builder, GoSetup } from "./build/model";
import { type CodeVersion, versionOf } from "./codeVersion";
import { type Doubt, withNotes } from "./doubts";
import type { OnEvent } from "./events";
import type { RunRecord } from "./exec/model";
import { Pool } from "./exec/pool";
import type { Limits } from "./harness";
import type { AboutTest, FailingRun, Interference } from "./results";
import type { Ledger } from "./search/ledger";
import { keepLog } from "./store";

export interface Context {
  /** Aborting stops the work, which then gives what it knows so far if it can. */
  signal: AbortSignal;
  onEvent: OnEvent;
  setup: GoSetup;
  /** Package patterns to instrument beyond the module's own. */
  instrument: string[];
  limits: Limits;
  /** Makes a goroutine that can never go on a failure. */
  leaks?: boolean;
}

/** Ends every process and removes every temporary file once `work` is done. */
export async function withTools<T>(
  { setup, signal, limits }: Pick<Context, "setup" | "signal" | "limits">,
  work: (builder: Builder, pool: Pool) => Promise<T>,
): Promise<T> {
  const builder = await openBuilder(setup, signal);
  const pool = new Pool({ workers: limits.workers, signal });
  try {
    return await work(builder, pool);
  } finally {
    await pool.dispose();
    builder.dispose();
  }
}

export function doubtsAbout({ notices, instrumentingError }: Binary): Doubt[] {
  return instrumentingError ? [...notices, { kind: "not-instrumented", reason: instrumentingError }] : notices;
}

export function aboutTest(binary: Binary, run: string | undefined, code: CodeVersion, doubts: Doubt[]): AboutTest {
  return {
    package: binary.importPath,
    run,
    packageDirectory: binary.directory,
    moduleRoot: binary.module.root,
    code: versionOf(code),
    ...withNotes([...doubtsAbout(binary), ...doubts]),
  };
}

const logs = new WeakMap<RunRecord, Promise<string | undefined>>();

/** Writes the run's output to the cache, once. */
export function logOf(run: RunRecord): Promise<string | undefined> {
  const log = logs.get(run) ?? keepLog(run);
  logs.set(run, log);
  return log;
}

/** The run as a result shows it, with the failures that `leads` picks first. */
export async function failingRunOf(
  run: RunRecord | undefined,
  binary: Binary,
  leads: (failure: Failure) => boolean,
): Promise<FailingRun> {
  if (!run) return { failures: [] };
  // The source may show that another message failed the test. Runs are compared without that.
  const inOrder = run.failures.toSorted((a, b) => Number(leads(b)) - Number(leads(a)));
  const failures = await new SourceFacts([binary.module.root]).addToFailures(inOrder);
  return { log: await logOf(run), failures, deadlock: run.deadlock, leaks: run.leaks };
}

export function interferenceOf({ interference }: Ledger): Promise<Interference[]> {
  return Promise.all(interference.map(async ({ kind, failure, run }) => ({ kind, failure, log: await logOf(run) })));
}
