// What a sweep learns by running tests of one package together, as `go test` does.
import { measure } from "../experiment";
import type { Harness } from "../harness";
import { PLAIN, type Run } from "../scenario";
import type { SelectedTest } from "./selection";

/** A process for many tests saves starts, and one that fails wastes more. */
const MOST_REPEATED_TOGETHER = 100;
const MOST_MILLIS = 120_000;
/** Windows allows a command line of 32,767 characters. */
const LONGEST_SELECTION = 24_000;

/** The selected tests of one package. */
export class Company {
  private together: Promise<Run | undefined> | undefined;
  private readonly unbegun: Set<SelectedTest>;
  /** Those that are to be repeated, and for those that were, whether every run passed. */
  private readonly waiting = new Set<SelectedTest>();
  private readonly repeated = new Map<SelectedTest, Promise<boolean>>();

  constructor(
    private readonly tests: SelectedTest[],
    private readonly sweepMillis: number,
  ) {
    this.unbegun = new Set(tests);
  }

  get isReadyToRepeat(): boolean {
    return this.unbegun.size === 0 || this.waiting.size >= MOST_REPEATED_TOGETHER;
  }

  noteFirstRun(test: SelectedTest, isToBeRepeated: boolean): void {
    this.unbegun.delete(test);
    if (isToBeRepeated) this.waiting.add(test);
  }

  /** Runs the test, with the others that wait, in one process. False unless all pass `runs` times. */
  passesRepeatedly(test: SelectedTest, harness: Harness, runs: number, maxMillis: number): Promise<boolean> {
    const known = this.repeated.get(test);
    if (known) return known;
    const tests = [...new Set([test, ...this.waiting])].slice(0, MOST_REPEATED_TOGETHER);
    const passes = passTogether(tests, harness, runs, maxMillis);
    for (const each of tests) {
      this.waiting.delete(each);
      this.repeated.set(each, passes);
    }
    return passes;
  }

  /** A test may need what an earlier one leaves behind. To see that, all are run together, at most once. */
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
    const selection = selectionOf(this.tests);
    if (!selection) return undefined;
    // One of them may hang.
    const limitMillis = Math.max(harness.settings.limitMillis, this.sweepMillis / 10);
    const settings = { ...harness.settings, ...selection, limitMillis };
    const { samples } = await measure({ ...harness, settings }, PLAIN, {
      runs: 1,
      verbose: true,
      maxMillis: MOST_MILLIS,
    });
    return samples.passes[0] ?? samples.hits[0];
  }
}

async function passTogether(
  tests: SelectedTest[],
  harness: Harness,
  runs: number,
  maxMillis: number,
): Promise<boolean> {
  const selection = selectionOf(tests);
  if (!selection) return false;
  const { hits, tries } = await measure({ ...harness, settings: { ...harness.settings, ...selection } }, PLAIN, {
    ...{ runs, maxMillis, shareProcesses: true },
    settled: (arm) => arm.hits > 0,
  });
  return hits === 0 && tries === runs;
}

/** Undefined where it does not fit on a command line. */
function selectionOf(tests: SelectedTest[]): { run: string; flags: string[] } | undefined {
  const run = [...new Set(tests.map((test) => test.run))].join("|");
  const flags = [...new Set(tests.flatMap((test) => test.flags))];
  return run.length + flags.join(" ").length > LONGEST_SELECTION ? undefined : { run, flags };
}

function hasPassed({ tests = [] }: Run, name: string): boolean {
  return tests.some((test) => test.name === name && test.result === "passed");
}
