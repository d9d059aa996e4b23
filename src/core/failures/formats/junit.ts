// JUnit XML, read as it streams by.
import { SaxesParser, type SaxesTagPlain } from "saxes";
import { Decorations } from "../../log/decorations";
import { type Line, lineOf } from "../../log/lines";
import { copyOf, skipBlanks } from "../../log/text";
import type { Scanner } from "../scan/scanner";
import type { Findings } from "../settle/findings";
import { RUNTIME_LINE } from "./collect";
import { emptyCase, importPathIn, type ReportCase, readCase } from "./reportCase";

const START = /<(?:\?xml [^>]{0,100}>\s*<)?test(?:suites?|case)[\s>]/y;
/** The parser holds an element's text whole. */
const MAX_TEXT = 64 * 2 ** 20;

export class JUnitReader {
  seen = false;
  private xml: { parser: SaxesParser; scanner: Scanner } | undefined;
  private readonly decorations = new Decorations();
  private readonly path: string[] = [];
  private suite = "";
  private case: ReportCase | undefined;
  private logLine = 0;
  private textStart = 0;
  private textSize = 0;

  constructor(
    private readonly newScanner: () => Scanner,
    private readonly findings: Findings,
  ) {}

  get isOpen(): boolean {
    return this.xml !== undefined;
  }

  /** Whether the line is part of a report. */
  takes({ text, logLine }: Line): boolean {
    if (!this.xml) {
      const start = skipBlanks(text);
      if (text.charAt(start) !== "<" || start > 4) return false;
      START.lastIndex = start;
      if (!START.test(text)) return false;
      this.xml = { parser: this.newParser(), scanner: this.newScanner() };
    } else if (
      text.startsWith("```") ||
      (!this.case && /^(?:=== RUN|--- FAIL)/.test(text) && !this.path.at(-1)?.startsWith("system"))
    ) {
      this.finish();
      return false;
    }
    this.logLine = logLine;
    this.textSize += text.length;
    if (this.textSize > MAX_TEXT) {
      this.findings.cutShort(
        `The XML element on line ${this.textStart} is too large; from there on it was read as text.`,
      );
      this.finish();
      return false;
    }
    this.xml.parser.write(`${text.replace(/^<\?xml [^>]*>/, "")}\n`);
    if (this.path.length === 0 && text.trimEnd().endsWith(">")) this.finish();
    return true;
  }

  finish(): void {
    // A report that was cut still has its last text in the parser.
    if (this.case) this.xml?.parser.write("<![CDATA[]]>");
    this.endCase();
    this.xml?.scanner.finish();
    this.xml = undefined;
    this.path.length = this.textSize = 0;
  }

  private newParser(): SaxesParser {
    const parser = new SaxesParser({ fragment: true, position: false });
    // Reports hold control characters that XML forbids.
    parser.on("error", () => {});
    parser.on("opentag", (tag) => this.open(tag as SaxesTagPlain));
    parser.on("text", (text) => this.addText(text));
    parser.on("cdata", (text) => this.addText(text));
    parser.on("closetag", () => {
      this.textSize = 0;
      if (this.path.pop() === "testcase") this.endCase();
    });
    return parser as SaxesParser;
  }

  private open({ name, attributes }: SaxesTagPlain): void {
    this.path.push(name);
    this.textStart = this.logLine;
    this.textSize = 0;
    if (name === "testsuite") this.suite = copyOf(attributes.name ?? "");
    else if (name === "testcase") {
      this.endCase();
      this.seen = this.findings.sawTests = true;
      this.case = emptyCase(attributes.name ?? "", [this.suite, attributes.classname ?? ""], this.logLine);
    } else if (this.case && name === "skipped") this.case.status = "SKIP";
    else if (this.case && (name === "failure" || name === "error")) {
      Object.assign(this.case, { status: "FAIL", summary: attributes.message ?? "", type: attributes.type ?? "" });
    }
  }

  private addText(text: string): void {
    const element = this.path.at(-1) ?? "";
    const isOutput = element.startsWith("system-");
    if (!this.case && isOutput) this.readSuiteOutput(text);
    if (this.case?.status !== "FAIL" || text.trim() === "") return;
    if (!isOutput && element !== "failure" && element !== "error") return;
    for (const line of this.linesOf(text)) (isOutput ? this.case.output : this.case.lines).push(line);
  }

  /** go-junit-report gives a panic to the suite, since it follows the last result. */
  private readSuiteOutput(text: string): void {
    const scanner = this.xml?.scanner;
    const pkg = importPathIn([this.suite]);
    if (!scanner || !this.findings.failedPackages.has(pkg ?? "")) return;
    const lines = this.linesOf(text);
    const start = lines.findIndex((line) => RUNTIME_LINE.test(line.text));
    if (start < 0) return;
    scanner.stream.reportOn(pkg, false, this.textStart);
    for (const line of lines.slice(start)) scanner.read(line);
  }

  private linesOf(text: string): Line[] {
    const parts = text.split(/\r?\n/);
    // Newlines that were written as `&#xA;` end no line of the file.
    const literal = parts.length - 1 <= this.logLine - this.textStart;
    return parts.map((part, index) => lineOf(this.decorations.remove(part), this.textStart + (literal ? index : 0)));
  }

  private endCase(): void {
    const test = this.case;
    const scanner = this.xml?.scanner;
    this.case = undefined;
    if (test && scanner) readCase(test, scanner, false);
  }
}
