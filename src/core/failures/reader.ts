// The one way into the reader: text in any pieces, to an Analysis. It never throws on a log.
import { type Line, LineSplitter, MAX_LINE_LENGTH } from "../log/lines";
import { copyOf } from "../log/text";
import { Unwrapper } from "../log/unwrap";
import type { Analysis, TestPass } from "../model";
import { JUnitReader } from "./formats/junit";
import { LogErrors } from "./formats/logErrors";
import { TeamCityReader } from "./formats/teamcity";
import { PassingTests, passesIn } from "./scan/passingTests";
import { Scanner } from "./scan/scanner";
import { Stream } from "./scan/stream";
import { Builds } from "./settle/builds";
import { Findings } from "./settle/findings";
import { UnreadFailure } from "./settle/unreadFailure";

export interface ReaderOptions {
  /** Called once the pass's package is known, so not always in log order. */
  onPass?(pass: TestPass): void;
}

const MAX_STREAMS = 2000;
/** How much text is read between two sweeps of what the streams hold. */
const SWEEP_EVERY = 4 * 2 ** 20;

export class LogReader {
  private readonly findings: Findings;
  private readonly builds: Builds;
  private readonly logErrors: LogErrors;
  private readonly junit: JUnitReader;
  private readonly teamCity = new TeamCityReader(() => this.newScanner(undefined));
  private readonly unwrapper: Unwrapper;
  private readonly splitter: LineSplitter;
  private readonly passingTests = new PassingTests();
  private readonly unreadFailure = new UnreadFailure();
  private readonly scanners = new Map<string, Scanner>();
  private last: { stream: string; pkg: string | undefined; scanner: Scanner } | undefined;
  /** A paste's first line often lacks the prefix of the rest, so the first named stream goes on from the unnamed one. */
  private firstStream: string | undefined;
  private sinceSweep = 0;

  constructor(options: ReaderOptions = {}) {
    this.findings = new Findings(options.onPass);
    this.builds = new Builds(this.findings);
    this.logErrors = new LogErrors(this.findings);
    this.junit = new JUnitReader(() => this.newScanner(undefined), this.findings);
    this.unwrapper = new Unwrapper({
      line: (line, stream, pkg) => this.read(line, stream, pkg),
      skip: (text, start, logLine, prefix) => this.skipPassingTests(text, start, logLine, prefix),
      endPackage: (stream, pkg) => this.retire(this.keyOf(stream, pkg)),
      blameBuild: (pkg, culprit) => this.builds.blame(pkg, culprit),
    });
    this.splitter = new LineSplitter(this.unwrapper);
  }

  push(text: string): void {
    if (this.findings.passedPackages.size === 0) this.unreadFailure.watch(text);
    this.splitter.push(text);
  }

  finish(): Analysis {
    const { findings, splitter, unwrapper } = this;
    splitter.finish();
    unwrapper.finish();
    this.junit.finish();
    for (const key of [...this.scanners.keys()]) this.retire(key);
    this.teamCity.finish();
    this.builds.finish();
    this.logErrors.finish();
    if (splitter.firstOverlong) {
      const limit = MAX_LINE_LENGTH.toLocaleString("en-US");
      findings.cutShort(`Line ${splitter.firstOverlong} is longer than ${limit} characters; its end was not read.`);
    }
    const { unfinishedTests } = findings;
    if (unfinishedTests.length > 0) {
      const others = unfinishedTests.length > 1 ? " and other tests were" : " was";
      findings.notes.add(`The log ends while ${unfinishedTests[0]}${others} still running.`);
    }
    const encoding = this.junit.seen ? "junit" : unwrapper.encoding;
    const failures = findings.finish();
    const understood = failures.length + findings.dismissed.size + findings.passedPackages.size > 0 || this.junit.seen;
    if (!understood && this.unreadFailure.note) findings.cutShort(this.unreadFailure.note);
    return {
      failures,
      ...(findings.dismissed.size > 0 && { dismissed: [...findings.dismissed.values()] }),
      complete: findings.complete,
      notes: [...findings.notes].slice(0, 20),
      lineCount: splitter.count,
      sawTests: findings.sawTests,
      failedPackages: [...findings.failedPackages],
      passedPackages: [...findings.passedPackages],
      unfinishedTests,
      ...(findings.endings.length > 0 && !findings.endings.includes(false) && { ended: true }),
      ...(findings.abridged && { abridged: true }),
      ...(findings.joined && { joined: true }),
      ...(findings.otherExits.length > 0 && { otherExits: findings.otherExits }),
      ...(encoding && { encoding }),
      ...(unwrapper.startedAt && { startedAt: unwrapper.startedAt }),
    };
  }

  private read(line: Line, stream: string, pkg: string | undefined): void {
    this.sinceSweep += line.text.length + 16;
    if (this.sinceSweep > SWEEP_EVERY) {
      this.sinceSweep = 0;
      for (const scanner of this.scanners.values()) scanner.stream.sweep(this.scanners.size);
    }
    if (pkg === undefined && (this.junit.takes(line) || this.teamCity.takes(line))) return;
    let { last } = this;
    if (!last || last.stream !== stream || last.pkg !== pkg) {
      last = this.last = { stream, pkg, scanner: this.scannerFor(this.keyOf(stream, pkg), pkg) };
    }
    last.scanner.read(line);
  }

  private skipPassingTests(text: string, start: number, logLine: number, prefix: () => string | undefined): number {
    const stream = this.last?.scanner.stream;
    if (!stream?.isBetweenTests(logLine) || stream.pkg !== undefined || this.junit.isOpen || this.teamCity.isOpen)
      return start;
    const pattern = prefix();
    const end = pattern === undefined ? start : this.passingTests.endOf(text, start, pattern);
    if (this.findings.onPass)
      for (const pass of passesIn(text.slice(start, end), logLine)) stream.pass(pass.test, pass.logLine);
    return end;
  }

  private keyOf(stream: string, pkg: string | undefined): string {
    if (stream !== "") this.firstStream ??= copyOf(stream);
    const name = stream === this.firstStream ? "" : stream;
    return pkg === undefined ? name : `${name}\n${pkg}`;
  }

  private scannerFor(key: string, pkg: string | undefined): Scanner {
    let scanner = this.scanners.get(key);
    if (!scanner) {
      if (this.scanners.size >= MAX_STREAMS) this.retire(this.scanners.keys().next().value ?? "");
      scanner = this.newScanner(pkg);
      this.scanners.set(copyOf(key), scanner);
    }
    return scanner;
  }

  private newScanner(pkg: string | undefined): Scanner {
    return new Scanner(new Stream(this.findings, this.builds, pkg), this.logErrors);
  }

  private retire(key: string): void {
    this.scanners.get(key)?.finish();
    this.scanners.delete(key);
    this.last = undefined;
  }
}

export function analyse(text: string): Analysis {
  const reader = new LogReader();
  reader.push(text);
  return reader.finish();
}
