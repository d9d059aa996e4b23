/** After this long without a result, changes stop cancelling the work. Otherwise a growing log would never be read. */
const PATIENCE_MILLISECONDS = 1500;

/** Keeps one piece of work up to date: debounced, one run at a time, stale runs cancelled. */
export class Refresher {
  private timer: NodeJS.Timeout | undefined;
  private running: AbortController | undefined;
  private staleSince: number | undefined;
  /** The delay of a run that was asked for while another was allowed to finish. */
  private queuedDelay: number | undefined;
  private waiters: (() => void)[] = [];

  constructor(
    private readonly work: (signal: AbortSignal) => Promise<void>,
    private readonly patience = PATIENCE_MILLISECONDS,
  ) {}

  request(delay: number): void {
    const wasFresh = this.staleSince === undefined;
    this.staleSince ??= performance.now();
    if (wasFresh || performance.now() - this.staleSince < this.patience) {
      this.stop();
      this.timer = setTimeout(() => this.run(), delay);
    } else if (this.running) {
      this.queuedDelay = delay;
    }
  }

  /** Resolves when the next result is in, or at once if none is due. */
  settled(): Promise<void> {
    return this.staleSince === undefined ? Promise.resolve() : new Promise((resolve) => this.waiters.push(resolve));
  }

  dispose(): void {
    this.stop();
    this.release();
  }

  private async run(): Promise<void> {
    const run = new AbortController();
    this.running = run;
    try {
      await this.work(run.signal);
    } catch (error) {
      if (!run.signal.aborted) throw error;
    }
    if (run.signal.aborted) return;

    const delay = this.queuedDelay;
    this.running = this.queuedDelay = undefined;
    this.release();
    if (delay !== undefined) this.request(delay);
  }

  private stop(): void {
    clearTimeout(this.timer);
    this.running?.abort();
    this.running = this.queuedDelay = undefined;
  }

  private release(): void {
    this.staleSince = undefined;
    for (const resolve of this.waiters.splice(0)) resolve();
  }
}
