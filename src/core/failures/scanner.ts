// The first stage: each line goes to the open block, to the format that knows it, or to the test that owns it.
import type { Line } from "../log/lines";
import { skipBlanks, widthOf } from "../log/text";
import { FORMATS } from "./formats";
import type { LogErrors } from "./logErrors";
import { HEAD } from "./messages";
import type { FormatReader, Stream } from "./stream";
import { isBelow } from "./tests";

const FORMATS_BY_FIRST_CHARACTER = Array.from({ length: 129 }, (_, code) =>
  FORMATS.flatMap(({ starts }, index) =>
    (code < 128 ? starts.includes(String.fromCharCode(code)) : /[^\0-\x7f]/.test(starts)) ? [index] : [],
  ),
);
const NESTED_RESULT = /^--- (?:FAIL|PASS|SKIP): (\S+)/;
/** Some helpers print a complaint themselves, unindented, so that it stands before the next test's result. */
const PRINTED_COMPLAINT = /^[\w-]+_test\.go:\d+:(?: |$)/;
const FENCE = /^(?:```|~~~|<\/?(?:details|pre|code|summary)\b)/;

export class Scanner {
  private readonly readers: FormatReader[];
  /** The indentation of the message that the next lines may continue; 0 where there is none. */
  private messageIndent = 0;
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
    const first = text === "" ? 0 : text.charCodeAt(0);
    this.lastLine = line.logLine;

    // Whatever a message quotes is only text.
    if (this.messageIndent > 0 && (first === 0 || (indent > this.messageIndent && !this.isNestedResult(text, first)))) {
      this.own(line);
      return;
    }
    const wasInMessage = this.messageIndent > 0;
    this.messageIndent = 0;
    if ((first === 96 || first === 126 || first === 60) && FENCE.test(text)) {
      stream.endBlock();
      this.logErrors.interrupt();
      if (stream.tests.owner?.resultLine && stream.tests.owner.output.size > 0) stream.closeResults();
      return;
    }
    if (stream.block?.take(text, line, indent)) return;
    if (this.readFormat(text, line, indent, first)) return;

    HEAD.lastIndex = 0;
    if (start > 0 && HEAD.test(text)) {
      this.messageIndent = indent;
      const speaker = line.speaker ?? (first === 84 || first === 70 ? text.match(/^(\S+): \S+\.go:/)?.[1] : undefined);
      if (speaker !== undefined && speaker !== stream.tests.owner?.name) stream.tests.turnTo(speaker);
      else stream.tests.ownMessageAt(indent);
    } else {
      if (start === 0 && wasInMessage && stream.tests.owner?.resultLine && PRINTED_COMPLAINT.test(text))
        stream.closeResults();
      if (!stream.findings.sawTests) this.logErrors.read(text, line, indent, stream.journal);
      stream.journal.add(line);
    }
    this.own(line);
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

  private readFormat(text: string, line: Line, indent: number, first: number): boolean {
    const candidates = FORMATS_BY_FIRST_CHARACTER[Math.min(first, 128)] as number[];
    for (let at = 0; at < candidates.length; at++) {
      if ((this.readers[candidates[at] as number] as FormatReader).read(text, line, indent)) return true;
    }
    return false;
  }

  private own(line: Line): void {
    (this.stream.tests.owner?.output ?? this.stream.record.orphans).add(line);
  }

  /** Where tabs became few spaces, or the first line lost its indentation, a subtest's result is deeper than a message. */
  private isNestedResult(text: string, first: number): boolean {
    const name = first === 45 ? NESTED_RESULT.exec(text)?.[1] : undefined;
    const { open, reported } = this.stream.tests;
    if (!name?.includes("/")) return false;
    return open.has(name) || isBelow(name, reported[0]?.name ?? "");
  }
}
