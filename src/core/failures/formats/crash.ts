//   panic: boom [recovered]
//   	panic: boom
//   [signal SIGSEGV: …]
//
//   goroutine 7 [running]:
//
// `fatal error:`, a signal and `panic: test timed out` with its list of tests have the same shape.
import type { Line } from "../../log/lines";
import { isElision } from "../../log/pastes";
import { dedent, indentOf } from "../../log/text";
import type { Crash } from "../scan/process";
import type { Block, Format, Stream } from "../scan/stream";
import { bareFailure } from "../settle/findings";
import { GOROUTINE_HEADER, GoroutineDump, isHungTest } from "../stacks/goroutines";
import { GO_TEST_LINE } from "./collect";
import { looksLogged } from "./loggers";

// Ginkgo's marks of passed, skipped and pending specs have no newline, so a panic can start in the middle of their line.
const START = /^(?:[•SP]*panic:(?: |$)|fatal error: |(?=SIG[A-Z]{3,4}: [a-z])|(?=Exception 0x[\da-f]{8} ))/;
const RECOVERED = / \[recovered(?:, re(?:panicked|raised))?\]$/;
const TIMEOUT = /^test timed out after \d/;
const LISTED_TEST = /^(\S+) \([\dhmsµn.]+\)$/;
const FRAME_PLACE = /^\S{1,1000}\.(?:go|s):\d+(?: \+0x[\da-f]+)?$/;
const REMARK =
  /^(?:\[signal |PC=0x|signal arrived during|runtime stack:|(?:r\w{1,5}|[cfg]s|[xr]\d+|lr|sp|pc|fault) +0x[\da-f]+$)/;
// Other programs say `fatal error:` too. Without a stack, only the runtime's own words count.
const RUNTIME_FAULT =
  /^(?:SIG|concurrent map|all goroutines|sync: |stack overflow|(?:runtime: )?out of memory|unexpected signal|checkptr|fault$|runtime: )/;
const MAX_VALUE_LINES = 5000;
const MAX_NESTED_PANICS = 100;
const MAX_LISTED_TESTS = 10_000;
/** Lines of other output after which a dump is taken to have ended. */
const PATIENCE = 50;

export const crash: Format = {
  starts: "pfSPgE•",
  open: (stream) => ({
    read(text, line, indent): boolean {
      const start = START.exec(text);
      if (!start && !GOROUTINE_HEADER.test(text)) return false;
      stream.endBlock();
      const report = new CrashReport(stream, line, start ? text.slice(start[0].length) : undefined, indent);
      stream.begin(report);
      if (!start) report.take(text, line, indent);
      return true;
    },
  }),
};

class CrashReport implements Block {
  readonly interleaves = true;
  private readonly crash: Crash;
  private readonly dump = new GoroutineDump();
  /** Each panic of a chain, as its lines. */
  private readonly values: Line[][] = [];
  private readonly isPanic: boolean;
  private readonly lineBefore: Line | undefined;
  private valueEnded = false;
  private strays = 0;

  /** Without `value`, it begins at a goroutine: the top was cut, or a program printed a stack and went on. */
  constructor(
    private readonly stream: Stream,
    first: Line,
    value: string | undefined,
    private readonly indent: number,
  ) {
    const timedOut = TIMEOUT.test(value ?? "");
    const failure = { ...bareFailure(timedOut ? "timeout" : "panic", "", first.logLine), endedRun: true as const };
    this.lineBefore = stream.journal.after(first.logLine - 5, 4).findLast(({ text }) => text.includes("panic: "));
    this.crash = { ...stream.incident(failure), groups: [], listed: [], recovered: false, survived: false };
    this.isPanic = /^[\s•SP]*panic:/.test(first.text);
    // Markdown joins the list of tests to the first line.
    const [words, list = ""] = timedOut ? (value ?? "").split(/ +running tests: /, 2) : [value];
    this.crash.listed = [...list.matchAll(/(\S{1,1000}) \(\d[\dhms.]*\)/g)].map(([, test = ""]) => test);
    if (words !== undefined) this.values.push([{ ...first, text: words }]);
  }

  take(spaced: string, line: Line, indent: number): boolean {
    const text = spaced.trimEnd();
    if (text === "runtime stack:") this.valueEnded = true;
    if (isElision(text) && (this.dump.begun || indent <= this.indent)) return true;
    if (!this.dump.begun && FRAME_PLACE.test(text)) this.beginHeadlessStack();
    const taken =
      this.dump.read(text, line.logLine) ||
      REMARK.test(text) ||
      (!this.dump.begun && this.takeValue(text, line, indent));
    if (taken && text !== "") {
      this.crash.failure.span.end = line.logLine;
      this.strays = 0;
    } else if (text !== "" && (++this.strays > PATIENCE || this.values.length === 0)) this.stream.endBlock();
    return taken || text === "";
  }

  /** A paste may have lost the goroutine's header, so that its first call was taken for a line of the value. */
  private beginHeadlessStack(): void {
    const value = this.values.at(-1) ?? [];
    // From Go 1.23 a value's own lines are indented, and so is a stack that it quotes.
    const call = value.length > 1 && /^\S+\(.*\) *$/.test(value.at(-1)?.text ?? "") ? value.pop() : undefined;
    if (!call) return;
    this.dump.begin("running", call.logLine);
    this.dump.read(call.text.trim(), call.logLine);
  }

  private takeValue(text: string, line: Line, indent: number): boolean {
    const value = this.values.at(-1);
    if (!value || (indent <= this.indent && GO_TEST_LINE.test(text))) this.valueEnded = true;
    if (!value || this.valueEnded || looksLogged(line.text)) return false;
    if (this.crash.failure.kind === "timeout") {
      const test = LISTED_TEST.exec(text)?.[1];
      if (test && this.crash.listed.length < MAX_LISTED_TESTS) this.crash.listed.push(test);
      return test !== undefined || text === "running tests:";
    }
    const start = START.exec(text);
    // Several threads may die of one fault at once, and each says so.
    if (start && !this.isPanic) return text.startsWith("fatal error: ");
    if (start && text.startsWith("panic:")) {
      if (indent <= this.indent && !RECOVERED.test(value.at(-1)?.text ?? "")) return false;
      if (this.values.length < MAX_NESTED_PANICS) this.values.push([{ ...line, text: text.slice(start[0].length) }]);
    } else if (!this.isPanic || value.length >= MAX_VALUE_LINES) return false;
    else value.push({ ...line, text: dedent(line.text, this.indent) });
    return true;
  }

  finish(): void {
    const { crash, stream } = this;
    crash.groups = this.dump.finish();
    const texts = this.values.map((lines) => this.textOf(lines));
    crash.recovered = texts.some((text) => RECOVERED.test(text));
    crash.failure.message = [...new Set(texts.map((text) => text.replace(RECOVERED, "").trim()))].join("\n");
    if (texts.length === 0 && !this.explainBareDump()) {
      stream.record.strayDump ??= crash;
      return;
    }
    const isRuntimes = this.isPanic || crash.groups.length > 0 || RUNTIME_FAULT.test(crash.failure.message);
    if (!isRuntimes || !stream.findings.admits(crash.failure.logLine)) return;
    if (crash.groups.length === 0 && crash.listed.length === 0) crash.failure.span.end = crash.failure.logLine;
    const { failure, groups, listed } = crash;
    stream.record.crashes.push({ ...crash, ...stream.findings.keep({ failure, groups, listed }) });
  }

  /** Go 1.23 indents a value's further lines. Unindented ones count if a stack follows, or the first is empty. */
  private textOf([first, ...rest]: Line[]): string {
    const further = rest.map(({ text }) => text);
    const unindented = further.findIndex((text) => text.trim() !== "" && indentOf(text) === 0);
    const lines = unindented < 0 ? further.map((text) => dedent(text, 4)) : further;
    return [
      first?.text,
      ...(unindented < 0 || this.dump.begun || first?.text.trim() === "" ? lines : lines.slice(0, unindented)),
    ]
      .join("\n")
      .trimEnd();
  }

  /** Whether a dump with no first line is a crash all the same, as its frames or a glued `panic:` show. */
  private explainBareDump(): boolean {
    const { failure, groups } = this.crash;
    const calls = groups[0]?.stack.map(({ func }) => func) ?? [];
    const glued = /^[^\s:]{1,200}?panic: (.*)/.exec(this.lineBefore?.text ?? "")?.[1];
    if (glued && this.lineBefore) failure.logLine = this.lineBefore.logLine;
    if (calls[0]?.includes("startAlarm") || TIMEOUT.test(glued ?? ""))
      Object.assign(failure, { kind: "timeout", message: glued ?? "test timed out" });
    else if (!glued && groups.every(({ state }) => state !== "running") && groups.some(isHungTest)) {
      Object.assign(failure, { kind: "timeout", message: "A test hung; the log does not show the start of the dump." });
    } else if (glued && calls[0] !== "runtime/debug.Stack") failure.message = glued.replace(RECOVERED, "");
    else if (calls[0]?.startsWith("testing.tRunner.func1") && calls.includes("panic")) {
      failure.message = "The test panicked; the log does not show the value.";
    }
    return failure.message !== "";
  }
}
