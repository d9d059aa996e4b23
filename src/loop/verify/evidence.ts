// The runs that a verdict rests on, and which of their failures count against the change.
import { FlakeMap } from "../../core/identity/flakeMap";
import { signatureOf } from "../../core/identity/signature";
import type { Failure } from "../../core/model";
import type { Doubt } from "../doubts";
import type { OnStep } from "../events";
import type { Arm } from "../experiment";
import type { Replay } from "../replay/file";
import { failsAsRecorded, isAmong } from "../replay/place";
import type { Aside, VerifyStep } from "../results";
import { detectorOf, type Run } from "../scenario";
import type { Objection } from "./model";
import { areRelated, whyNotRun } from "./skips";

export const PLAIN_STEP = "With nothing forced";

export type AsideRun = Omit<Aside, "log"> & { run: Run };

export class Evidence {
  readonly steps: VerifyStep[] = [];
  readonly doubts: Doubt[] = [];
  /** The first reason why clean runs would not show a fix. */
  undecided: Doubt | undefined;
  /** A run with nothing forced that counts against the change. */
  plainFailure: Run | undefined;
  private readonly asides = new FlakeMap<AsideRun>();

  constructor(
    private readonly replay: Replay,
    private readonly onStep: OnStep | undefined,
  ) {}

  get beside(): AsideRun[] {
    return this.asides.values();
  }

  /**
   * Why a failure is only listed, and does not count against the change. Undefined where it does count: for this flake,
   * and for any new failure of its test.
   */
  asideOf(failure: Failure, run: Run): Aside["why"] | undefined {
    const { signatures, otherSignatures, failure: recorded } = this.replay;
    if (isAmong(failure, signatures)) return undefined;
    // If the recorded flake names no test, this failure in TestMain may be that flake, reworded.
    if (detectorOf(run) === "after-tests" && recorded?.test) return "after-tests";
    if (isAmong(failure, otherSignatures)) return "seen-before";
    return failure.test && recorded?.test && !areRelated(failure.test, recorded.test) ? "other-test" : undefined;
  }

  countsAgainst(run: Run): boolean {
    return run.failures.some((failure) => !this.asideOf(failure, run));
  }

  /** Whether the flake's own test ran to its end and passed, whatever else failed. */
  isClean(run: Run): boolean {
    if (run.outcome !== "failed") return run.outcome === "passed";
    const test = this.replay.failure?.test;
    const isOfAnother = (failure: Failure): boolean =>
      !!failure.test && !!test && !failure.endedRun && !areRelated(failure.test, test);
    return !this.countsAgainst(run) && (detectorOf(run) === "after-tests" || run.failures.every(isOfAnother));
  }

  /** Whether the run may show the recorded flake. Any assertion may, if reworded; a new race, panic or hang cannot. */
  mayBeFlake(run: Run): boolean {
    return failsAsRecorded(run, this.replay) || run.failures.every(({ kind }) => kind === "assertion");
  }

  /** An objection, if any of the arm's runs failed. It prefers to show a run that failed as recorded. */
  objectionOf({ scenario, hits, tries, samples }: Arm, step: VerifyStep): Objection | undefined {
    const run = samples.hits.find((each) => failsAsRecorded(each, this.replay)) ?? samples.hits[0];
    return (
      run && { verdict: "still-fails", run, step, forced: this.plainFailure ? undefined : { scenario, hits, tries } }
    );
  }

  leaveUndecided(doubt: Doubt | undefined): void {
    this.undecided ??= doubt;
  }

  /** The row with this title, which is added where it is new. */
  step(title: string): VerifyStep {
    const known = this.steps.find((step) => step.title === title);
    const step = known ?? { title, runs: 0, failed: 0 };
    if (!known) this.steps.push(step);
    this.show(step);
    return step;
  }

  /** Counts a run in a step. One that an unrelated failure may have cut short counts as neither passed nor failed. */
  add(step: VerifyStep, run: Run): void {
    this.note(run);
    const failed = this.countsAgainst(run);
    if (failed) step.failed++;
    if (failed || this.isClean(run)) step.runs++;
    this.show(step);
  }

  addPlain(run: Run): void {
    this.add(this.step(PLAIN_STEP), run);
    if (this.countsAgainst(run)) this.plainFailure ??= run;
  }

  /** Records a skipped test and any unrelated failures, without counting the run. */
  note(run: Run): void {
    this.leaveUndecided(whyNotRun(run, this.replay.failure?.test));
    for (const failure of run.failures) this.noteAside(failure, run, 1);
  }

  noteAside(failure: Failure, run: Run, runs: number): void {
    const why = this.asideOf(failure, run);
    if (why) this.asides.getOrAdd(signatureOf(failure), () => ({ why, failure, run, runs: 0 })).runs += runs;
  }

  show({ title, runs, failed }: VerifyStep): void {
    this.onStep?.({ type: "verifying", step: title, runs, failed });
  }
}
