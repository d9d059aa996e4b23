// The runs that a verdict rests on, and which of their failures count against the change.
import { FlakeMap } from "../../core/identity/flakeMap";
import { signatureOf } from "../../core/identity/signature";
import type { Failure } from "../../core/model";
import type { OnStep } from "../events";
import type { Replay } from "../replay/file";
import { isAmong } from "../replay/place";
import type { Aside, VerifyStep } from "../results";
import { detectorOf, type Run } from "../scenario";

export type AsideRun = Omit<Aside, "log"> & { run: Run };

export class Evidence {
  readonly steps: VerifyStep[] = [];
  private readonly asides = new FlakeMap<AsideRun>();

  constructor(
    private readonly replay: Replay,
    private readonly onStep: OnStep | undefined,
  ) {}

  get beside(): AsideRun[] {
    return this.asides.values();
  }

  /** Why a failure stands beside the verdict. Undefined for this flake, and for any new failure of its test. */
  asideOf(failure: Failure, run: Run): Aside["why"] | undefined {
    const { signatures, otherSignatures, failure: recorded } = this.replay;
    if (isAmong(failure, signatures)) return undefined;
    if (detectorOf(run) === "after-tests") return "after-tests";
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

  /** The row with this title, which is added where it is new. */
  step(title: string): VerifyStep {
    const known = this.steps.find((step) => step.title === title);
    const step = known ?? { title, runs: 0, failed: 0 };
    if (!known) this.steps.push(step);
    this.show(step);
    return step;
  }

  /** A run that failed only in a way that stands beside the verdict may have hidden the flake, and is not counted. */
  add(step: VerifyStep, run: Run): void {
    this.noteAsides(run);
    const failed = this.countsAgainst(run);
    if (failed) step.failed++;
    if (failed || this.isClean(run)) step.runs++;
    this.show(step);
  }

  noteAsides(run: Run): void {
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

/** Whether two names are of one test, or of a test and its subtest. A number in a name may be a port or a seed. */
export function areRelated(a: string, b: string): boolean {
  const [ours, theirs] = [`${withoutLongNumbers(a)}/`, `${withoutLongNumbers(b)}/`];
  return ours.startsWith(theirs) || theirs.startsWith(ours);
}

export function withoutLongNumbers(name: string): string {
  return name.replace(/0x[\da-f]+|\d{4,}/g, "#");
}
