// The first stage: each line goes to the open block, to the format that knows it, or to the test that owns it.
import type { Line } from "../log/lines";
import { skipBlanks, widthOf } from "../log/text";
import { FORMATS } from "./formats";
import type { LogErrors } from "./logErrors";
import { HEAD } from "./messages";
import type { FormatReader, Stream } from "./stream";
import { isBelow } from "./tests";

const NONE = -1;
const NOT_ASCII = 128;
const FORMATS_BY_FIRST_CHARACTER = Array.from({ length: NOT_ASCII + 1 }, (_, code) =>
  FORMATS.flatMap(({ starts }, index) =>
    (code < NOT_ASCII ? starts.includes(String.fromCharCode(code)) : /[^\0-\x7f]/.test(starts)) ? [index] : [],
  ),
);
const NESTED_RESULT = /^--- (?:FAIL|PASS|SKIP): (\S+)/;
/** Some helpers print a complaint themselves, unindented, so that it stands before the next test's result. */
const PRINTED_COMPLAINT = /^[\w-]+_test\.go:\d+:(?: |$)/;
const FENCE_STARTS = "`~<";
const FENCE = /^(?:```|~~~|<\/?(?:details|pre|code|summary)\b)/;

export class Scanner {
  private readonly readers: FormatReader[];
  /** The indentation of the message that the next lines may continue; 0 where there is none. */
  private messageIndent = 0;
  /** The indentation of the klog line whose value of several lines is open. */
  private valueIndent = NONE;
  private lastLine = 0;

  constructor(
    readonly stream: Stream,
    private readonly logErrors: LogErrors,
  ) {
    this.readers = FORMATS.map((format) => format.open(stream));
  }

  read(line: Line): void {
    const { stream } = this;
    const start = skipBlanks(line.text);
    const indent = start === 0 ? 0 : widthOf(line.text, start);
    const text = start === 0 ? line.text : line.text.slice(start);
    this.lastLine = line.logLine;

    // Whatever a message quotes is only text.
    if (this.messageIndent > 0 && (text === "" || (indent > this.messageIndent && !this.isNestedResult(text)))) {
      if (text.startsWith("Test:")) stream.tests.correctOwner(text.slice(5).trim());
      this.own(line);
      return;
    }
    const afterMessage = this.messageIndent > 0;
    this.messageIndent = 0;
    if (indent <= this.valueIndent) this.valueIndent = NONE;

    if (FENCE_STARTS.includes(text.charAt(0)) && FENCE.test(text)) this.leaveFence();
    else if (stream.block?.take(text, line, indent) || this.readFormat(text, line, indent)) return;
    else if (start > 0 && this.valueIndent === NONE && this.beginMessage(text, line, indent)) this.own(line);
    else {
      if (afterMessage && start === 0 && stream.tests.owner?.resultLine && PRINTED_COMPLAINT.test(text))
        stream.closeResults();
      if (text.endsWith("=<")) this.valueIndent = text.startsWith("> ") ? indent - 1 : indent;
      if (!stream.findings.sawTests) this.logErrors.read(text, line, indent, stream.journal);
      stream.journal.add(line);
      this.own(line);
    }
  }

  finish(): void {
    const { stream } = this;
    stream.endBlock();
    for (const reader of this.readers) reader.finish?.();
    const ended = stream.record.verdict || stream.record.exit || stream.record.crashes.length > 0 || stream.report;
    const running = ended ? [] : stream.tests.running();
    stream.findings.unfinishedTests.push(...running.slice(0, 100).map(({ name }) => stream.findings.keep(name)));
    stream.endProcess({ logLine: this.lastLine });
  }

  private readFormat(text: string, line: Line, indent: number): boolean {
    if (text === "") return false;
    for (const index of FORMATS_BY_FIRST_CHARACTER[Math.min(text.charCodeAt(0), NOT_ASCII)] ?? []) {
      if (this.valueIndent !== NONE && !FORMATS[index]?.mayBeLogged) continue;
      if (this.readers[index]?.read(text, line, indent)) return true;
    }
    return false;
  }

  private beginMessage(text: string, line: Line, indent: number): boolean {
    HEAD.lastIndex = 0;
    const head = HEAD.exec(text);
    if (!head) return false;
    this.messageIndent = indent;
    this.stream.tests.beginMessage(line, indent, line.speaker ?? head[1]);
    return true;
  }

  /** Markdown's prose is no part of the report or the message above it. */
  private leaveFence(): void {
    const { stream } = this;
    stream.endBlock();
    this.logErrors.interrupt();
    if (stream.tests.owner?.resultLine && stream.tests.owner.output.size > 0) stream.closeResults();
  }

  private own(line: Line): void {
    (this.stream.tests.owner?.output ?? this.stream.record.orphans).add(line);
  }

  /** Where tabs became few spaces, or the first line lost its indentation, a subtest's result is deeper than a message. */
  private isNestedResult(text: string): boolean {
    const name = text.startsWith("--- ") ? NESTED_RESULT.exec(text)?.[1] : undefined;
    const { open, reported } = this.stream.tests;
    if (!name?.includes("/")) return false;
    return open.has(name) || isBelow(name, reported[0]?.name ?? "");
  }
}
