import { fingerprinter } from "../../core/identity/flakeMap";
import type { Analysis } from "../../core/model";
import { findingOf } from "../../core/report/analysedFailure";
import { describeError } from "../../core/userError";
import { SourceFacts } from "../../io/workspace/sourceFacts";
import { LargestDiffs } from "../diffs/largestDiffs";
import type { IssueService } from "../issues";
import type { LogReport, OpenLogParams, ReportedFailure } from "../protocol/logs";
import { Refresher } from "./refresher";
import { slicer } from "./slices";
import type { LogText } from "./text";

export interface Reading {
  analysis: Analysis;
  report: LogReport;
}

/** One log, kept in step with its text and with the issue tracker. */
export class OpenLog {
  text: LogText | undefined;
  reading: Reading | undefined;
  /** Why the last read failed. */
  fault: unknown;
  largestDiffs = new LargestDiffs();
  private textVersion = 0;
  private readVersion = 0;
  private analysing: Promise<Analysis> | undefined;
  private readonly refresher = new Refresher((signal) => this.refresh(signal));
  private resolveFirst = (): void => {};
  private readonly first = new Promise<void>((resolve) => {
    this.resolveFirst = resolve;
  });

  constructor(
    readonly params: OpenLogParams,
    private readonly issues: IssueService,
    private readonly onRead: (report: LogReport) => void,
    private readonly roots: () => Promise<string[]> = async () => [],
  ) {}

  setText(text: LogText, delay = 0): void {
    this.text?.dispose?.();
    this.text = text;
    this.textChanged(delay);
  }

  textChanged(delay: number): void {
    this.textVersion++;
    this.refresher.request(delay);
  }

  issuesChanged(): void {
    // A read that is under way will match against the new issues anyway, and a request would only restart it.
    if (this.text && !this.analysing) this.refresher.request(0);
  }

  /** Waits for the text to arrive and for the read that is due. */
  async settled(): Promise<void> {
    await this.first;
    await this.refresher.settled();
  }

  dispose(): void {
    this.text?.dispose?.();
    this.refresher.dispose();
    this.resolveFirst();
  }

  private async refresh(signal: AbortSignal): Promise<void> {
    const version = this.textVersion;
    const previous = this.reading;
    try {
      const kept = version === this.readVersion ? previous : undefined;
      const analysis = kept?.analysis ?? (await this.analyse(signal));
      if (!analysis) return;
      this.reading = { analysis, report: await this.report(analysis, kept?.report, signal) };
      this.readVersion = version;
      this.fault = undefined;
    } catch (error) {
      signal.throwIfAborted();
      this.fault = error;
      // What was read before stays listed.
      this.reading = previous && {
        ...previous,
        report: { ...previous.report, complete: false, notes: [`Not up to date: ${describeError(error)}`] },
      };
    }
    if (this.reading) this.onRead(this.reading.report);
    this.resolveFirst();
  }

  private async analyse(signal: AbortSignal): Promise<Analysis | undefined> {
    const analysing = this.text
      ?.analyse(signal)
      .then(async (read) => new SourceFacts(await this.roots()).addTo(read, signal));
    this.analysing = analysing;
    const analysis = await analysing?.finally(() => {
      if (this.analysing === analysing) this.analysing = undefined;
    });
    const cutShort = this.params.origin?.cutShort;
    return analysis && cutShort ? { ...analysis, complete: false, notes: [cutShort, ...analysis.notes] } : analysis;
  }

  private async report(analysis: Analysis, kept: LogReport | undefined, signal: AbortSignal): Promise<LogReport> {
    const { uri, name, origin } = this.params;
    const pause = slicer(signal);
    const failures: ReportedFailure[] = [];
    const fingerprintOf = fingerprinter();
    if (!kept) this.largestDiffs = new LargestDiffs();
    for (const [index, failure] of analysis.failures.entries()) {
      await pause();
      const described = kept?.failures[index] ?? {
        ref: { log: uri, index },
        fingerprint: fingerprintOf(failure),
        ...findingOf(failure, this.largestDiffs.compute(failure)),
      };
      failures.push({ ...described, knownIssues: this.issues.match(failure) });
    }
    signal.throwIfAborted();
    const { complete, notes, sawTests } = analysis;
    return {
      uri,
      name,
      origin,
      failures,
      complete,
      notes,
      sawTests,
      issuesChecked: this.issues.checked(),
      issuesNote: this.issues.note(),
    };
  }
}
