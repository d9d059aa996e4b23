// TeamCity's service messages, as Ginkgo and the converters of `go test` print them.
//
//   ##teamcity[testStarted name='TestFree']
//   ##teamcity[testStdOut name='TestFree' out='    pool_test.go:12: got 1, want 2|n']
//   ##teamcity[testFailed name='TestFree' message='…' details='…']
//   ##teamcity[testFinished name='TestFree']
import { Decorations } from "../../log/decorations";
import { type Line, lineOf } from "../../log/lines";
import { copyOf, skipBlanks } from "../../log/text";
import { Output } from "../scan/output";
import type { Scanner } from "../scan/scanner";
import { RUNTIME_LINE } from "./collect";
import { emptyCase, NO_RESULT, type ReportCase, readCase } from "./reportCase";

const OPENING = "##teamcity[";
/** Some converters put the package before the test. */
const QUALIFIED = /^(\S+?)(?:: |\.)((?:Test|Example|Fuzz)\S*)$/;
const ESCAPED: Record<string, string> = { n: "\n", r: "", x: "\n", l: "\n", p: "\n" };

interface OpenCase extends ReportCase {
  printed: Output;
}

export class TeamCityReader {
  private scanner: Scanner | undefined;
  private readonly decorations = new Decorations();
  private readonly open = new Map<string, OpenCase>();
  /** The test that asked for the plain lines that follow. */
  private capturing: OpenCase | undefined;
  private suite = "";

  constructor(private readonly newScanner: () => Scanner) {}

  get isOpen(): boolean {
    return this.open.size > 0;
  }

  /** Whether the line is a message about a test, or that test's output. */
  takes(line: Line): boolean {
    if (!line.text.startsWith(OPENING, skipBlanks(line.text))) {
      // The oldest converter never finishes a test that failed.
      if (this.capturing?.status === "FAIL" && /^(?:FAIL|PASS|exit status)/.test(line.text)) this.endAll();
      this.capturing?.printed.add(line);
      return this.capturing !== undefined;
    }
    const { kind, attributes } = parse(line.text);
    const { name = "", flowId = "" } = attributes;
    if (kind === "testSuiteStarted") this.suite = copyOf(name);
    else if (kind === "testSuiteFinished") this.endAll();
    else if (/^test(?:Started|StdOut|StdErr|Failed|Ignored|Finished)$/.test(kind))
      this.read(kind, `${flowId} ${name}`, attributes, line.logLine);
    return true;
  }

  finish(): void {
    this.endAll();
    this.scanner?.finish();
  }

  private read(kind: string, key: string, attributes: Record<string, string>, logLine: number): void {
    const { name = "", out = "", message = "", details = "", expected, actual } = attributes;
    if (kind === "testStarted") this.end(key);
    const [, pkg = "", own = name] = QUALIFIED.exec(name) ?? [];
    const test = this.open.get(key) ?? { ...emptyCase(own, [pkg, this.suite], logLine), printed: new Output() };
    this.open.set(key, test);
    const linesOf = (text: string): Line[] =>
      text ? text.split("\n").map((part) => lineOf(this.decorations.remove(part), logLine)) : [];

    if (kind === "testStarted") this.capturing = attributes.captureStandardOutput === "true" ? test : undefined;
    else if (kind === "testIgnored") test.status = "SKIP";
    else if (kind === "testFailed") {
      const values = expected === undefined ? "" : `\nexpected: ${expected}\nactual: ${actual}`;
      // Ginkgo's message starts with the spec's state.
      Object.assign(test, {
        status: "FAIL",
        summary: message,
        type: /^(\w+) - /.exec(message)?.[1] ?? "",
        lines: linesOf(details + values),
      });
    } else if (kind === "testFinished") this.end(key);
    else for (const each of linesOf(out)) test.printed.add(each);
  }

  private endAll(): void {
    for (const [key, test] of this.open) {
      const crashed = test.status === "PASS" && test.printed.lines.some(({ text }) => RUNTIME_LINE.test(text));
      if (crashed) Object.assign(test, { status: "FAIL", summary: NO_RESULT });
      else if (test.status === "PASS") test.status = "SKIP";
      this.end(key);
    }
    this.suite = "";
  }

  private end(key: string): void {
    const test = this.open.get(key);
    if (!test) return;
    this.open.delete(key);
    if (test === this.capturing) this.capturing = undefined;
    this.scanner ??= this.newScanner();
    const output = test.status === "FAIL" ? test.printed.lines : [];
    // A Go test's details are more of its output. Ginkgo's are the failure itself.
    const lines = /\s/.test(test.name) ? test.lines : [...output, ...test.lines];
    const hasWords = lines.length > 0 || test.summary.includes(".go:") || test.summary === NO_RESULT;
    readCase(
      { ...test, output, lines: hasWords || !test.summary ? lines : [lineOf(test.summary, test.logLine)] },
      this.scanner,
      true,
    );
  }
}

function parse(text: string): { kind: string; attributes: Record<string, string> } {
  // With each escape hidden, a value ends at the next quote.
  const plain = text.replace(/\|(?:0x[\da-fA-F]{4}|.)/g, (sequence) => "\0".repeat(sequence.length));
  const attributes: Record<string, string> = {};
  for (const { 1: key = "", 2: value = "", 0: whole, index } of plain.matchAll(/\b(\w{1,40}) ?= ?'([^']*)'/g)) {
    const end = index + whole.length - 1;
    attributes[key] = text
      .slice(end - value.length, end)
      .replace(/\|(0x[\da-fA-F]{4}|.)/g, (_, code: string) =>
        code.length > 1 ? String.fromCharCode(Number(code)) : (ESCAPED[code] ?? code),
      );
  }
  return { kind: /\btest[A-Z]\w+/.exec(plain.replace(/'[^']*'/g, ""))?.[0] ?? "", attributes };
}
