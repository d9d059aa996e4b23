import { fingerprinter } from "../identity/flakeMap";
import { copyOf } from "../log/text";
import type { Analysis, Failure, TestPass } from "../model";
import type { Flake, NamedLog, Ranking, Row, Tally } from "./model";
import { PassSet, TestNumbers } from "./passes";
import { causeKeyOf } from "./sharedCause";

interface Run<Log> {
  log: Log;
  /** Its place among the logs as they were added. */
  added: number;
  passes: PassSet;
  passedPackages: Set<string>;
}

type NamedTest = Pick<Failure, "test" | "package" | "hostTest">;

interface Group<Log> {
  example: Failure;
  exampleRun: Run<Log>;
  /** What the example takes of the budget. */
  weight: number;
  subjects: Map<string, NamedTest>;
  occurrences: { run: Run<Log>; logLine: number; test?: string }[];
}

/** Characters of examples that are kept whole. */
const EXAMPLE_BUDGET = 32 * 2 ** 20;
const TRIMMED_MESSAGE = 2000;

/** Folds logs into a ranking, one at a time, and keeps one example of each flake. */
export class Triage<Log extends NamedLog> {
  private readonly runs: Run<Log>[] = [];
  private readonly groups = new Map<string, Group<Log>>();
  private readonly fingerprintOf = fingerprinter();
  private readonly numbers = new TestNumbers();
  private readonly packageNames = new Map<string, string>();
  private passes = new PassSet();
  private current: Run<Log> | undefined;
  private weight = 0;

  /** For the reader's `onPass`. The pass belongs to the log that is added next. */
  readonly onPass = (pass: TestPass): void => {
    const id = this.numbers.ofPass(pass);
    if (id !== undefined) this.passes.add(id);
  };

  add(log: Log, analysis: Analysis): void {
    const { passes } = this;
    this.passes = new PassSet();
    // A JUnit report joins its log's run, unless it has failures of its own, whose lines must point into the report.
    if (!log.isSameRun || analysis.failures.length > 0) this.current = undefined;
    if (!analysis.sawTests && analysis.failures.length === 0) return;
    const run = this.current ?? { log, added: this.runs.length, passes, passedPackages: new Set<string>() };
    if (this.current) run.passes.addAll(passes);
    else this.runs.push(run);
    this.current = run;
    for (const name of analysis.passedPackages ?? []) run.passedPackages.add(this.shared(name));
    for (const failure of analysis.failures) this.addFailure(failure, run);
  }

  rank(): Ranking<Log> {
    const runs = this.runs.toSorted(byAge);
    const places = new Map(runs.map((run, place) => [run, place]));
    const placeOf = (run: Run<Log>): number => places.get(run) ?? 0;
    const flakes = [...this.groups].map(([fingerprint, { example, exampleRun, ...group }]): Flake => {
      const occurrences = group.occurrences.map(({ run, ...rest }) => ({ run: placeOf(run), ...rest }));
      const subjects = [...group.subjects.values()];
      const checks = subjects.map((subject) => this.passCheck(subject));
      const passed = runs.map((run) => checks.some((check) => check(run)));
      const canFlake = example.kind !== "task" && example.kind !== "build" && subjects.some(isNamed);
      const verdict = canFlake ? (passed.includes(true) ? "flaky" : "broken") : undefined;
      return { ...tallyOf(occurrences, passed), verdict, fingerprint, example, exampleRun: placeOf(exampleRun) };
    });
    const notes = this.numbers.overflowed
      ? ["These logs name too many tests to remember every pass, so a test called broken may have passed."]
      : [];
    return { runs: runs.map(({ log }) => log), rows: fold(flakes.sort(byFrequency)).sort(byFrequency), notes };
  }

  private addFailure(failure: Failure, run: Run<Log>): void {
    const fingerprint = this.fingerprintOf(failure);
    const { test, package: name, hostTest, logLine } = failure;
    let group = this.groups.get(fingerprint);
    if (!group) {
      group = { ...this.keep(failure, 0), exampleRun: run, subjects: new Map(), occurrences: [] };
      this.groups.set(fingerprint, group);
    } else if (byAge(group.exampleRun, run) < 0) {
      Object.assign(group, this.keep(failure, group.weight), { exampleRun: run });
    }
    group.occurrences.push({ run, logLine, test });
    group.subjects.set(`${name} ${test}`, { test, package: name, hostTest });
    this.numbers.reserve(failure);
  }

  private keep(failure: Failure, freed: number): { example: Failure; weight: number } {
    const weight = JSON.stringify(failure).length;
    this.weight -= freed;
    if (this.weight + weight > EXAMPLE_BUDGET) return { example: trimmed(failure), weight: 0 };
    this.weight += weight;
    return { example: failure, weight };
  }

  private passCheck({ test, package: name, hostTest }: NamedTest): (run: Run<Log>) => boolean {
    const ids = [test, hostTest].flatMap((each) => (each ? this.numbers.candidates(each, name) : []));
    return ({ passes, passedPackages }) =>
      ids.some((id) => passes.has(id)) ||
      // Without -v, `ok` is all that a log says. With it, a test that is not listed was skipped or not run.
      (name !== undefined && passedPackages.has(name) && (passes.isEmpty || !test));
  }

  private shared(name: string): string {
    const kept = this.packageNames.get(name) ?? copyOf(name);
    this.packageNames.set(kept, kept);
    return kept;
  }
}

function isNamed({ test, package: name }: NamedTest): boolean {
  return Boolean(test || name);
}

function trimmed(failure: Failure): Failure {
  const message = copyOf(failure.message.slice(0, TRIMMED_MESSAGE));
  const goroutines = failure.goroutines?.slice(0, 3);
  return { ...failure, message, goroutines, messages: [], before: [], dumps: undefined };
}

/** Logs with no time come last, in the order given. */
function byAge(a: Run<NamedLog>, b: Run<NamedLog>): number {
  const [timeA, timeB] = [a.log.time ?? "~", b.log.time ?? "~"];
  return timeA === timeB ? a.added - b.added : timeA < timeB ? -1 : 1;
}

function byFrequency(a: Tally, b: Tally): number {
  return b.occurrences.length - a.occurrences.length || b.strip.lastIndexOf("F") - a.strip.lastIndexOf("F");
}

function tallyOf(occurrences: Tally["occurrences"], passed: boolean[]): Tally {
  const failed = new Set(occurrences.map(({ run }) => run));
  return {
    occurrences: occurrences.toSorted((a, b) => a.run - b.run || a.logLine - b.logLine),
    tests: [...new Set(occurrences.flatMap(({ test }) => test ?? []))],
    strip: passed.map((pass, run) => (failed.has(run) ? "F" : pass ? "P" : "-")).join(""),
  };
}

function fold(flakes: Flake[]): Row[] {
  const byCause = new Map<string, Row["flakes"]>();
  for (const flake of flakes) {
    const key = causeKeyOf(flake.example) ?? `own ${flake.fingerprint}`;
    const kin = byCause.get(key);
    if (kin) kin.push(flake);
    else byCause.set(key, [flake]);
  }
  return [...byCause.values()].flatMap((kin) => {
    const row = rowOf(kin);
    return row.tests.length > 1 ? [row] : kin.map((flake) => rowOf([flake]));
  });
}

function rowOf(flakes: Row["flakes"]): Row {
  const passed = [...flakes[0].strip].map((_, run) => flakes.some(({ strip }) => strip[run] === "P"));
  const occurrences = flakes.flatMap((flake) => flake.occurrences);
  // A retry's pass shares its run with the failure, so the strips cannot give the verdict.
  const verdicts = flakes.map(({ verdict }) => verdict);
  const verdict = verdicts.includes("flaky") ? "flaky" : verdicts.find(Boolean);
  return { ...tallyOf(occurrences, passed), verdict, flakes };
}
