import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";

const SPIN = `
const users = require("node:worker_threads").workerData;
for (;;) {
  Atomics.wait(users, 0, 0);
  while (Atomics.load(users, 0) > 0);
}`;

/** Keeps every core busy, as the other jobs of a CI machine do. Threads cannot outlive this process. */
export class Contention {
  private readonly users = new Int32Array(new SharedArrayBuffer(4));
  private readonly threads: Worker[] = [];

  async during<T>(work: () => Promise<T>): Promise<T> {
    while (this.threads.length < Math.min(availableParallelism(), 32)) {
      const thread = new Worker(SPIN, { eval: true, workerData: this.users, execArgv: [] });
      thread.unref();
      this.threads.push(thread);
    }
    Atomics.add(this.users, 0, 1);
    Atomics.notify(this.users, 0);
    try {
      return await work();
    } finally {
      Atomics.sub(this.users, 0, 1);
    }
  }

  async dispose(): Promise<void> {
    await Promise.all(this.threads.splice(0).map((thread) => thread.terminate()));
  }
}
