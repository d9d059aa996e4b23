// A sweep runs each test alone, which `go test` never does. A test may need what an earlier one leaves behind.
import { measure } from "../experiment";
import type { Harness } from "../harness";
import { PLAIN, type Run } from "../scenario";
import type { SelectedTest } from "./selection";

const MOST_MILLIS = 120_000;
/** Windows allows a command line of 32,767 characters. */
const LONGEST_SELECTION = 24_000;

/** The selected tests of one package. */
export class Company {
  private together: Promise<Run | undefined> | undefined;

  constructor(
    private readonly tests: SelectedTest[],
    private readonly sweepMillis: number,
  ) {}

  /** Whether the test passes when they all run in one process. They are run so at most once. */
  async passesTogether({ name, kind }: SelectedTest, harness: Harness): Promise<boolean> {
    if (this.tests.length < 2) return false;
    this.together ??= this.runTogether(harness);
    const run = await this.together;
    if (!run || run.outcome === "passed") return run !== undefined && (kind === "spec" || hasPassed(run, name));
    const isOwn = (failed = ""): boolean => (kind === "spec" ? failed.startsWith(name) : failed === "");
    const wasCutShort = run.failures.some(({ endedRun }) => endedRun);
    return !run.failures.some(({ test }) => isOwn(test)) && (kind === "spec" ? !wasCutShort : hasPassed(run, name));
  }

  private async runTogether(harness: Harness): Promise<Run | undefined> {
    const run = [...new Set(this.tests.map((test) => test.run))].join("|");
    const flags = [...new Set(this.tests.flatMap((test) => test.flags))];
    if (run.length + flags.join(" ").length > LONGEST_SELECTION) return undefined;
    // One of them may hang.
    const limitMillis = Math.max(harness.settings.limitMillis, this.sweepMillis / 10);
    const settings = { ...harness.settings, run, flags, limitMillis };
    const { samples } = await measure({ ...harness, settings }, PLAIN, {
      runs: 1,
      verbose: true,
      maxMillis: MOST_MILLIS,
    });
    return samples.passes[0] ?? samples.hits[0];
  }
}

function hasPassed({ tests = [] }: Run, name: string): boolean {
  return tests.some((test) => test.name === name && test.result === "passed");
}
