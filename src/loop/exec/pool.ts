import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import type { Binary } from "../build/model";
import { realClock } from "./clock";
import { Contention } from "./contention";
import { focusWithPredecessors } from "./ginkgo";
import { canRepeat, commandFor } from "./launch";
import type { Batch, BatchRecord, Cancellation, Executor } from "./model";
import { temporaryDirectoryOf } from "./platform";
import { type Captured, capture } from "./process";
import { type Claim, Queue } from "./queue";
import { Scratch } from "./scratch";
import { runProcess } from "./testProcess";

/** What earlier processes of one binary have shown. */
interface Experience {
  startMillis: number;
  lasting: Set<string>;
  /** By the flags that were asked for. */
  ginkgoFlags: Map<string, Promise<string[]>>;
}

/** Runs the processes of any number of binaries, no more at once than it has workers. */
export class Pool implements Executor {
  readonly clock = realClock;
  readonly workers: number;
  private readonly queue: Queue;
  private readonly scratch = new Scratch();
  private readonly contention = new Contention();
  private readonly experience = new WeakMap<Binary, Experience>();
  private readonly signal: AbortSignal | undefined;
  /** Each piece of work that has not ended, and what stops it. */
  private readonly active = new Map<Promise<unknown>, AbortController>();
  private closed = false;

  /** Aborting `signal` cancels every batch, now and later. */
  constructor({ workers, signal }: { workers?: number; signal?: AbortSignal } = {}) {
    this.workers = workers || availableParallelism();
    this.queue = new Queue(this.workers);
    this.signal = signal;
    this.closed = signal?.aborted ?? false;
    signal?.addEventListener("abort", this.close);
  }

  get load(): number {
    return this.queue.load;
  }

  async execute(batch: Batch, cancellation: Cancellation = {}): Promise<BatchRecord> {
    const { binary, weight = 1, exclusive } = batch;
    const { signal, finish, expire } = cancellation;
    const claim: Claim = { weight, group: binary, exclusive: exclusive && (exclusive === "pool" ? "all" : "group") };
    for (const shared of [finish, expire]) if (shared) setMaxListeners(0, shared);
    const record = await this.inTurn(claim, signal, async (signal) => {
      // With no time left, a run would only be reported as hanging.
      if (finish?.aborted || expire?.aborted || batch.plans.length === 0) return undefined;
      const work = (): Promise<BatchRecord> => this.run(batch, { signal, finish, expire });
      return batch.settings.contention ? this.contention.during(work) : work();
    });
    return record ?? { runs: [], millis: 0, startMillis: 0 };
  }

  /** Runs a binary with these arguments and no plan, as for `-test.list`. Rejects if it is cancelled. */
  capture(binary: Binary, args: string[], signal?: AbortSignal): Promise<Captured> {
    return this.occupy((signal) => captureBinary(binary, args, signal), signal);
  }

  /** Gives a worker to other work, such as a build. Rejects if it is cancelled before its turn. */
  async occupy<T>(work: (signal: AbortSignal) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const done = await this.inTurn({ weight: 1 }, signal, async (signal) => ({ result: await work(signal) }));
    if (!done) throw signal?.reason ?? this.signal?.reason ?? new Error("The pool was closed.");
    return done.result;
  }

  /** Ends every process, and removes every temporary file. */
  async dispose(): Promise<void> {
    this.close();
    await Promise.allSettled([...this.active.keys(), this.contention.dispose()]);
    this.scratch.remove();
  }

  private readonly close = (): void => {
    this.closed = true;
    this.signal?.removeEventListener("abort", this.close);
    for (const stopper of this.active.values()) stopper.abort(this.signal?.reason);
  };

  private inTurn<T>(
    claim: Claim,
    signal: AbortSignal | undefined,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T | undefined> {
    if (this.closed || signal?.aborted) return Promise.resolve(undefined);
    // AbortSignal.any would do, but in Node 20 a long-lived signal keeps every one that was made from it.
    const stopper = new AbortController();
    const stop = (): void => stopper.abort(signal?.reason);
    if (signal) setMaxListeners(0, signal);
    signal?.addEventListener("abort", stop);
    const result = this.queue
      .enter(claim, stopper.signal)
      .then((leave) => leave && work(stopper.signal).finally(leave))
      .finally(() => {
        signal?.removeEventListener("abort", stop);
        this.active.delete(result);
      });
    this.active.set(result, stopper);
    return result;
  }

  private async run(asked: Batch, cancellation: Cancellation): Promise<BatchRecord> {
    const { binary, settings } = asked;
    const experience = this.experience.get(binary) ?? { startMillis: 0, lasting: new Set(), ginkgoFlags: new Map() };
    this.experience.set(binary, experience);
    const flags = binary.ginkgo ? await this.ginkgoFlags(asked, experience, cancellation) : settings.flags;
    const batch = {
      ...asked,
      settings: { ...settings, flags },
      plans: asked.plans.slice(0, canRepeat(binary) ? undefined : 1),
    };
    const record = await this.scratch.withTestDirectory(
      (temporaryDirectory) =>
        runProcess(batch, cancellation, {
          planPath: this.scratch.newPath(),
          temporaryDirectory,
          usualStartMillis: experience.startMillis,
          lasting: experience.lasting,
        }),
      temporaryDirectoryOf(binary.launch.env),
    );
    // Only a process that passed shows all of it, but a slow TestMain must get its time after a failure too.
    const last = record.runs.at(-1);
    if (last)
      experience.startMillis = Math.max(record.startMillis, last.outcome === "passed" ? 0 : experience.startMillis);
    return record;
  }

  private ginkgoFlags(batch: Batch, { ginkgoFlags }: Experience, { signal, expire }: Cancellation): Promise<string[]> {
    const { run, flags = [] } = batch.settings;
    const key = JSON.stringify([run, flags]);
    const stopper = AbortSignal.any([signal, expire].filter((each) => each !== undefined));
    const found =
      ginkgoFlags.get(key) ??
      focusWithPredecessors(batch, this.scratch.newPath(), stopper).catch((error: unknown) => {
        ginkgoFlags.delete(key);
        if (stopper.aborted) return flags;
        throw error;
      });
    ginkgoFlags.set(key, found);
    return found;
  }
}

function captureBinary(binary: Binary, args: string[], signal: AbortSignal): Promise<Captured> {
  const { program, cwd, env } = commandFor({ binary, settings: { limitMillis: 0 }, plans: [] }, {});
  return capture(program, [...args, ...binary.launch.flags], { cwd, env, signal });
}
