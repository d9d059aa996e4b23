// The counts, findings and notes of one search.
import { fingerprinter } from "../../../core/identity/flakeMap";
import type { Failure } from "../../../core/model";
import type { Finding, Run, SearchOptions } from "../model";
import { madeDelays } from "./profile";

/** Bounds memory where each failure has a fingerprint of its own. */
const MAX_FINDINGS = 50;
const MAX_NOTES = 20;
const fingerprintOf = fingerprinter();

export class Ledger {
  runs = 0;
  failed = 0;
  plainRuns = 0;
  plainFailed = 0;
  found: Run | undefined;
  private readonly byFingerprint = new Map<string, Finding>();
  private readonly noteByKey = new Map<string, string>();

  constructor(private readonly options: SearchOptions) {}

  get findings(): Finding[] {
    return [...this.byFingerprint.values()].sort((a, b) => b.count - a.count);
  }

  get notes(): string[] {
    return [...this.noteByKey.values()];
  }

  isWanted(run: Run): boolean {
    return run.failures.some((failure) => this.wants(failure));
  }

  /** Whether the run's failure has been checked before, or there is no room for another. */
  knows(run: Run): boolean {
    const failure = this.leadingFailure(run);
    if (failure && this.byFingerprint.has(fingerprintOf(failure))) return true;
    return this.byFingerprint.size >= MAX_FINDINGS && (this.found !== undefined || !this.isWanted(run));
  }

  countPass(run: Run): void {
    this.runs++;
    if (run.schedule.delays.length === 0) this.plainRuns++;
  }

  countFailure(whole: Run): void {
    const delays = madeDelays(whole);
    const injections = whole.injections.filter(({ delayed }) => delayed > 0);
    const run = { ...whole, injections, schedule: { ...whole.schedule, delays } };
    // Counted by what was planned, as passes are, or the plain rate would come out too high.
    const plain = Number(whole.schedule.delays.length === 0);
    const wanted = this.isWanted(run);
    this.countPass(whole);
    if (wanted) {
      this.failed++;
      this.plainFailed += plain;
    }
    const failure = this.leadingFailure(run);
    if (!failure) return;
    const fingerprint = fingerprintOf(failure);
    const known = this.byFingerprint.get(fingerprint);
    if (known) {
      known.count++;
      known.plainCount += plain;
    } else if (!this.knows(run)) {
      const finding = { fingerprint, failure, wanted, run, count: 1, plainCount: plain };
      this.byFingerprint.set(fingerprint, finding);
      this.options.onFinding?.(finding);
    }
    if (wanted) this.found ??= run;
    // It has now been seen without the mode that was blamed for it.
    for (const cause of ["reuse", "collision", "crowding", "overload"])
      this.noteByKey.delete(`${cause} ${fingerprint}`);
  }

  /** One note for each topic and failure. */
  note(text: string, topic: string, about?: Failure): void {
    const key = `${topic} ${about ? fingerprintOf(about) : ""}`;
    if (this.noteByKey.size < MAX_NOTES && !this.noteByKey.has(key)) this.noteByKey.set(key, text);
  }

  private leadingFailure({ failures }: Run): Failure | undefined {
    return failures.find((failure) => this.wants(failure)) ?? failures[0];
  }

  private wants(failure: Failure): boolean {
    return this.options.wanted?.(failure) ?? true;
  }
}
