// The state of one program's output, which the formats share.
import type { Line } from "../../log/lines";
import { FENCE } from "../../log/pastes";
import { copyOf } from "../../log/text";
import type { Failure } from "../../model";
import { MOST_MESSAGES, readExampleOutput, readMessages, readPrinted, type TestMessage } from "../messages/messages";
import type { Builds } from "../settle/builds";
import type { Findings } from "../settle/findings";
import { settle } from "../settle/settle";
import { Journal } from "./journal";
import { type Ending, type FailedTest, type Incident, ProcessRecord } from "./process";
import { RunEnd } from "./runEnd";
import { ancestorsOf, isBelow, type TestRun, Tests } from "./tests";

/** A report of several lines that is being read. */
export interface Block {
  /** Whether parallel tests may print in the middle of it. */
  interleaves?: true;
  /** Whether the line is the block's. `text` has no indentation. */
  take(text: string, line: Line, indent: number): boolean;
  finish(): void;
}

export interface Format {
  /** The characters that its lines begin with. */
  starts: string;
  /** Whether to read it even inside a multi-line value of klog's, where other formats are ignored. */
  mayBeLogged?: true;
  open(stream: Stream): FormatReader;
}

export interface FormatReader {
  /** Whether the line is the format's. `text` has no indentation. */
  read(text: string, line: Line, indent: number): boolean;
  finish?(): void;
}

const MAX_PASSES_HELD = 100_000;
const LINES_ABOVE_RESULT = 200;
const MAX_REPORTED = 3000;
const MAX_UNFINISHED = 1000;
const ROOM_FOR_OPEN_TESTS = 40 * 2 ** 20;
const ROOM_FOR_ORPHANS = 2 ** 20;

export class Stream {
  readonly journal = new Journal();
  readonly run = new RunEnd();
  tests = new Tests();
  record = new ProcessRecord(0);
  block: Block | undefined;
  /** Set inside a report that lists failures by package, as gotestsum's summary and JUnit do. */
  report: { package: string | undefined; failed?: true; repeats: boolean } | undefined;
  /** Failed tests whose messages may still follow. */
  private pending: TestRun[] = [];
  /** The line of the last result. Without -v, the next test's output starts after it. */
  private quietSince = 0;

  /** `pkg` is known from the start under -json. */
  constructor(
    readonly findings: Findings,
    readonly builds: Builds,
    readonly pkg?: string,
  ) {}

  begin(block: Block): void {
    this.endBlock();
    this.block = block;
  }

  endBlock(): void {
    const { block } = this;
    this.block = undefined;
    block?.finish();
  }

  /** Ends the open block, unless tests may print in the middle of it. */
  interrupt(): void {
    if (this.block && !this.block.interleaves) this.endBlock();
  }

  /** Called at each `===` header. */
  turn(): void {
    this.interrupt();
    if (this.tests.reported.length > 0) this.closeResults();
  }

  start(name: string, logLine: number): void {
    this.turn();
    if (this.tests.open.size === 0 && !this.report) this.journal.clear();
    // gotestsum prints a parent's lines, header and all, after its subtests'.
    if (this.record.failedBelow.size > 0 && this.findings.interleavedPackages.size === 0)
      this.record.failedBelow.delete(name);
    this.record.verdict = undefined;
    this.run.onTest();
    this.tests.start(name, logLine);
  }

  result(status: string, name: string, duration: string, line: Line, indent: number): TestRun {
    const { tests, record, findings } = this;
    this.interrupt();
    if (status === "FAIL" && !line.speaker) tests.claimLastMessage(name);
    if (tests.reported[0] && !isBelow(name, tests.reported[0].name)) this.closeResults();
    findings.sawTests = true;
    this.run.onTest();
    record.verdict = undefined;
    const test = tests.end(name, indent, line.logLine);
    test.state = status === "FAIL" ? "failed" : "passed";
    test.duration = duration;
    if (status === "FAIL") {
      this.linkToAncestors(test);
      if (findings.admits(line.logLine)) this.pending.push(test);
    } else if (status === "PASS" && findings.onPass) this.pass(name, line.logLine);
    return test;
  }

  pass(name: string, logLine: number): void {
    if (this.record.passes.push({ test: copyOf(name), logLine }) > MAX_PASSES_HELD) this.flushPasses(this.pkg);
  }

  /** Whether the line before `logLine` was a result, after which nothing is running or being read. */
  isBetweenTests(logLine: number): boolean {
    const { owner, open } = this.tests;
    return owner?.resultLine === logLine - 1 && open.size === 0 && !this.block && !this.report;
  }

  /** No more messages can follow the results that were printed last. */
  closeResults(): void {
    const { tests, record } = this;
    const host = this.pending.length > 0 ? tests.open.values().next().value : undefined;
    for (const test of this.pending) {
      const failed = this.describe(test);
      record.failed.push(failed);
      if (host) record.echoedBy.set(failed, host);
    }
    if (this.pending.length > 0) this.pending = [];
    this.quietSince = tests.reported[0]?.resultLine ?? this.quietSince;
    tests.reported.length = 0;
    if (tests.owner?.resultLine) tests.owner = undefined;
  }

  /** The circumstances of a report that begins now. */
  incident(failure: Failure): Incident {
    const { owner, reported } = this.tests;
    const since = reported[0]?.startLine || this.quietSince;
    // In gotestsum's summary or JUnit, the test's own lines continue after a race or a panic.
    if (!this.report) this.closeResults();
    const running = this.tests
      .running()
      .sort((a, b) => Number(a === owner) - Number(b === owner) || a.startLine - b.startLine);
    const start = running.at(-1)?.startLine ?? since;
    failure.before = this.findings.keep(this.journal.eventsIn(start, failure.logLine));
    return { failure, running, failedBefore: this.record.failed.length, entry: this.report && owner?.name };
  }

  /** Keeps a failure that is complete but for its package, which the end of the process gives. */
  add(failure: Failure): Failure | undefined {
    const kept = this.findings.admits(failure.logLine) ? this.findings.keep(failure) : undefined;
    if (kept) this.record.others.push(kept);
    return kept;
  }

  /** Without -v, what a test writes to its output comes before its result, and so after another test's. */
  addMessage(message: TestMessage): void {
    if (!this.report && this.tests.owner?.resultLine) this.closeResults();
    const messages = this.tests.owner?.reported ?? this.record.unowned;
    if (messages.length < MAX_REPORTED) messages.push(structuredClone(message));
  }

  /** Starts a report's entries for one package, unless they have begun. */
  reportOn(pkg: string | undefined, repeats: boolean, logLine: number): void {
    if (this.report && this.report.package === pkg) {
      this.endBlock();
      this.closeResults();
      this.tests.owner = undefined;
    } else {
      this.endProcess({ logLine });
      this.report = { package: pkg && copyOf(pkg), repeats };
    }
  }

  endProcess(given: Ending): void {
    this.endBlock();
    this.closeResults();
    const { record, tests, journal, findings, report } = this;
    // A report may list a parent long before its subtests.
    for (const test of record.failed) test.hasFailedChild ||= record.parentsApart.has(test.name);
    const ending: Ending = report ? { ...given, package: report.package, outcome: report.failed && "failed" } : given;
    const unfinished =
      ending.outcome === "ok"
        ? []
        : [...tests.open.values()].filter(({ output, reported }) => output.size + reported.length > 0);
    const failures = settle({
      record,
      ending,
      unfinished: unfinished.slice(-MAX_UNFINISHED).map((test) => this.describe(test)),
      running: tests.running(),
      journal,
      findings,
    });
    this.run.hasFailure ||= failures.length > 0;
    for (const failure of failures) {
      // An `ok` after a failure belongs to another run, unless Ginkgo retried the spec and it passed.
      const pkg = ending.outcome === "ok" && !failure.framework ? this.pkg : (ending.package ?? this.pkg);
      const whole = { ...failure, package: failure.package ?? (pkg || undefined), shuffleSeed: record.shuffleSeed };
      if (report?.repeats) findings.failures.addFromSummary(whole);
      else findings.failures.add(whole);
    }
    for (const failure of ending.outcome === "ok" ? [] : record.dismissed) {
      findings.dismiss({
        ...failure,
        package: failure.package ?? ending.package ?? this.pkg,
        shuffleSeed: record.shuffleSeed,
      });
    }
    this.flushPasses(ending.package ?? this.pkg);
    this.record = new ProcessRecord(given.logLine);
    this.tests = new Tests();
    this.report = undefined;
    this.quietSince = given.logLine;
    journal.clear();
  }

  sweep(streams: number): void {
    this.journal.sweep();
    this.tests.sweep(ROOM_FOR_OPEN_TESTS / streams);
    this.record.orphans.condense(ROOM_FOR_ORPHANS);
    this.record.orphans.detach();
  }

  /** A parent's result comes before its subtests' in text, and after them under -json. */
  private linkToAncestors(failed: TestRun): void {
    const { tests, report } = this;
    const { failedBelow } = this.record;
    failed.hasFailedChild = report ? failedBelow.has(failed.name) : failedBelow.delete(failed.name);
    for (const ancestor of ancestorsOf(failed.name)) {
      const reported = tests.reported.findLast(({ name }) => name === ancestor);
      const parent = reported ?? tests.open.get(ancestor);
      if (parent) parent.childLine = failed.startLine || failed.resultLine;
      if (reported) reported.hasFailedChild = true;
      if (!parent || report) this.record.parentsApart.add(copyOf(ancestor));
      if (!reported || report) failedBelow.add(copyOf(ancestor));
    }
  }

  private flushPasses(pkg: string | undefined): void {
    for (const pass of this.record.passes.splice(0)) this.findings.onPass?.(pkg ? { ...pass, package: pkg } : pass);
  }

  /** Without -v, what a test prints stands above its result, where no test owns it. */
  private printedBy({ output, startLine, resultLine }: TestRun, since: number): Line[] {
    if (startLine > 0 || this.report) return output.lines;
    const earlier = this.journal.after(since, LINES_ABOVE_RESULT).filter(({ logLine }) => logLine < resultLine);
    const above = earlier.slice(earlier.findLastIndex(({ text }) => text === FENCE) + 1);
    const below = output.lines.filter(({ text }) => /^\s+\S/.test(text));
    return below.length > 0 ? below : above.at(-1)?.logLine === resultLine - 1 ? above : [];
  }

  private describe(test: TestRun): FailedTest {
    const { name, package: pkg, startLine, endLine, resultLine, duration, hasFailedChild, childLine, output } = test;
    const messages = (name.startsWith("Example") && readExampleOutput(output.lines)) || readMessages(output.lines);
    this.findings.abridged ||= output.condensed || messages.length >= MOST_MESSAGES;
    if (test.reported.length > 0) {
      messages.push(...test.reported);
      messages.sort((a, b) => a.logLine - b.logLine);
    }
    if (output.condensed) {
      this.findings.notes.add(
        `${copyOf(name)} printed so much that only its likely failures and last lines were kept.`,
      );
    }
    const end = this.report || pkg || resultLine === 0 ? Number.MAX_SAFE_INTEGER : endLine;
    const start = startLine || (this.report ? resultLine : this.quietSince);
    const own = { name, package: pkg, startLine, endLine, resultLine, duration, hasFailedChild, childLine, messages };
    const printed = messages.length > 0 || hasFailedChild ? undefined : readPrinted(this.printedBy(test, start));
    return { ...this.findings.keep({ ...own, printed }), before: this.journal.eventsIn(start, end, messages) };
  }
}
