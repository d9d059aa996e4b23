// The runs that a verdict rests on.

import { describeMicros } from "../../quantities";
import type { Report, VerifyStep } from "../events";
import type { Harness, Run } from "../model";
import type { Replay } from "../replay/file";
import { failsAsRecorded } from "../replay/open";
import { plainMillisOf } from "../replay/record";
import { stallMillis, undelayedMillis } from "../schedules";
import { mayBeDeadline, ranOutOfTime } from "./deadline";

const CLEARLY_LONGER_MILLIS = 50;

export class Evidence {
  readonly steps: VerifyStep[] = [];
  readonly notes: string[] = [];
  /** The first run that counts against the fix; one that fails as recorded, if there is one. */
  culprit: Run | undefined;
  /** The shortest deadline of the test's own that a stall ran into. */
  deadline: { millis: number; message: string } | undefined;
  /** How long a passing run takes now. */
  plainMillis: number;

  constructor(
    harness: Harness,
    private readonly replay: Replay,
    private readonly report: Report,
  ) {
    this.plainMillis = plainMillisOf(harness);
  }

  get extraMillis(): number {
    const extra = this.plainMillis - this.replay.plainMillis;
    return extra >= CLEARLY_LONGER_MILLIS ? extra : 0;
  }

  /** The row with this title, which is added where it is new. */
  step(title: string): VerifyStep {
    const known = this.steps.find((step) => step.title === title);
    const step = known ?? { title, runs: 0, failed: 0 };
    if (!known) this.steps.push(step);
    this.show(step);
    return step;
  }

  show({ title, runs, failed }: VerifyStep): void {
    this.report({ type: "verifying", step: title, runs, failed });
  }

  /** Counts a run, unless it only met the test's deadline. */
  add(step: VerifyStep, run: Run): "passed" | "failed" | "excused" {
    const outcome = run.outcome === "passed" ? "passed" : this.judge(run);
    if (outcome === "passed") this.plainMillis = Math.min(this.plainMillis, undelayedMillis(run));
    if (outcome !== "excused") step.runs++;
    if (outcome === "failed") step.failed++;
    this.show(step);
    return outcome;
  }

  /** On a busy machine a deadline is not always plain to see. One run that shows it speaks for its whole step. */
  excuse(step: VerifyStep): void {
    if (!this.culprit || !mayBeDeadline(this.culprit)) return;
    this.culprit = undefined;
    step.runs -= step.failed;
    step.failed = 0;
  }

  judge(run: Run): "failed" | "excused" {
    const same = failsAsRecorded(run, this.replay);
    if (ranOutOfTime(run, { same, plainMillis: this.plainMillis, waitsLonger: this.extraMillis > 0 })) {
      const millis = Math.min(stallMillis(run), run.millis);
      const message = run.failures[0]?.message.trim().split("\n")[0]?.slice(0, 200) ?? "";
      if (!this.deadline || millis < this.deadline.millis) this.deadline = { millis, message };
      return "excused";
    }
    if (!this.culprit || (same && !failsAsRecorded(this.culprit, this.replay))) this.culprit = run;
    return "failed";
  }

  allNotes(): string[] {
    if (!this.deadline) return this.notes;
    const { millis, message } = this.deadline;
    const wait = describeMicros(Number(millis.toPrecision(2)) * 1000);
    const note = `A stall of about ${wait} runs into the test's own deadline ("${message}"). Such runs do not count.`;
    return [...this.notes, note];
  }
}
