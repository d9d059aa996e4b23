// The first stage: each line goes to the open block, to the format that knows it, or to the test that owns it.
import { type Line, lineOf } from "../../log/lines";
import { FENCE } from "../../log/pastes";
import { byFirstCharacter, skipBlanks, widthOf } from "../../log/text";
import { FORMATS } from "../formats";
import type { LogErrors } from "../formats/logErrors";
import { looksLogged } from "../formats/loggers";
import { opensTestifyRows } from "../formats/testify";
import { HEAD } from "../messages/messages";
import type { FormatReader, Stream } from "./stream";
import { isBelow } from "./tests";

const NO_VALUE = -1;
const formatsFor = byFirstCharacter(
  FORMATS.map((format, index) => ({ ...format, index })),
  ({ starts }, character) => (character <= "\x7f" ? starts.includes(character) : /[^\0-\x7f]/.test(starts)),
);
const NESTED_RESULT = /^--- (?:FAIL|PASS|SKIP): (\S+)/;
/** Some helpers print `x_test.go:12: …` to standard output. It belongs to the next result, not the last one. */
const PRINTED_COMPLAINT = /^[\w-]+_test\.go:\d+:(?: |$)/;
const FENCE_STARTS = "`~<";
const FENCE_LINE = /^(?:```|~~~|<\/?(?:details|pre|code|summary)\b)/;

export class Scanner {
  private readonly readers: FormatReader[];
  /** The indentation of the message that the next lines may continue; 0 where there is none. */
  private messageIndent = 0;
  /** The indentation of the klog line whose value of several lines is open. */
  private valueIndent = NO_VALUE;
  private lastLine = 0;
  private lastWasLogged = false;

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
    const afterLogged = this.lastWasLogged;
    this.lastWasLogged = false;
    this.lastLine = line.logLine;
    if (this.continuesMessage(text, indent)) {
      if (text.startsWith("Test:")) stream.tests.correctOwner(text.slice("Test:".length).trim());
      this.own(line);
      return;
    }
    const afterMessage = this.messageIndent > 0;
    this.messageIndent = 0;
    // klog closes a value with ` >`.
    if (indent <= this.valueIndent + 1) this.valueIndent = NO_VALUE;

    if (FENCE_STARTS.includes(text.charAt(0)) && FENCE_LINE.test(text)) this.leaveFence(line);
    else if (stream.block?.take(text, line, indent) || this.readFormat(text, line, indent)) return;
    else if (start > 0 && this.beginMessage(text, line, indent)) this.own(line);
    else if (start > 0 && opensTestifyRows(text)) {
      // A paste may have lost the line above testify's rows.
      this.messageIndent = Math.max(1, indent - 1);
      this.own(line);
    } else {
      const followsResult = afterMessage && start === 0 && stream.tests.owner?.resultLine;
      if (followsResult && PRINTED_COMPLAINT.test(text)) stream.closeResults();
      this.readProgramLine(text, line, indent, afterLogged);
    }
  }

  finish(): void {
    const { stream } = this;
    stream.endBlock();
    for (const reader of this.readers) reader.finish?.();
    const ended = stream.record.verdict || stream.record.exit || stream.record.crashes.length > 0 || stream.report;
    const running = ended ? [] : stream.tests.running();
    stream.findings.unfinishedTests.push(...running.map(({ name }) => stream.findings.keep(name)));
    stream.endProcess({ logLine: this.lastLine });
    if (stream.run.hasFailure) stream.findings.endings.push(stream.run.hasEnded && stream.pkg === undefined);
  }

  /** A message may quote `--- FAIL` or `panic:`, so its further lines are offered to no format. */
  private continuesMessage(text: string, indent: number): boolean {
    return this.messageIndent > 0 && (text === "" || (indent > this.messageIndent && !this.isNestedResult(text)));
  }

  /** What the code under test printed. */
  private readProgramLine(text: string, line: Line, indent: number, afterLogged: boolean): void {
    const { findings, journal } = this.stream;
    if (text.endsWith("=<")) this.valueIndent = text.startsWith("> ") ? indent - 1 : indent;
    if (!findings.sawTests) this.logErrors.read(text, line, indent, journal);
    journal.add(line);
    // The test keeps only the first of a run of logger lines, which marks where its message ends.
    this.lastWasLogged = looksLogged(text);
    if (!(this.lastWasLogged && afterLogged)) this.own(line);
  }

  private readFormat(text: string, line: Line, indent: number): boolean {
    for (const { index, mayBeLogged } of formatsFor(text)) {
      if ((this.valueIndent === NO_VALUE || mayBeLogged) && this.readers[index]?.read(text, line, indent)) return true;
    }
    return false;
  }

  private beginMessage(text: string, line: Line, indent: number): boolean {
    HEAD.lastIndex = 0;
    const head = HEAD.exec(text);
    if (!head || this.valueIndent !== NO_VALUE) return false;
    this.messageIndent = indent;
    this.stream.tests.beginMessage(line, indent, line.speaker ?? head[1]);
    return true;
  }

  /** A code fence ends the paste, so the prose after it must not join the last message. */
  private leaveFence({ logLine }: Line): void {
    const { stream } = this;
    stream.endBlock();
    this.logErrors.interrupt();
    if (stream.tests.owner?.resultLine && stream.tests.owner.output.size > 0) stream.closeResults();
    // The next paste may be of another run, whose lines are not those of the summary's last entry.
    if (stream.report?.repeats) stream.endProcess({ logLine });
    stream.findings.isPaste = true;
    stream.journal.add(lineOf(FENCE, logLine));
    this.own(lineOf(FENCE, logLine));
  }

  private own(line: Line): void {
    (this.stream.tests.owner?.output ?? this.stream.record.orphans).add(line);
  }

  /** In a paste with damaged indentation, a subtest's result can look like a further line of a message. */
  private isNestedResult(text: string): boolean {
    const name = text.startsWith("--- ") ? NESTED_RESULT.exec(text)?.[1] : undefined;
    const { open, reported } = this.stream.tests;
    if (!name?.includes("/")) return false;
    return open.has(name) || isBelow(name, reported[0]?.name ?? "");
  }
}
