// Lines as saved, to lines as printed.
import { Decorations } from "./decorations";
import { Filler } from "./filler";
import { splitJoinedLines } from "./joinedLines";
import { type Line, lineOf, MAX_LINE_LENGTH, type RawLineSink } from "./lines";
import { Prefixes } from "./prefixes";
import { RowNumbers } from "./rowNumbers";
import { TestEvents } from "./testJson";
import { indentOf, isBlank, skipBlanks } from "./text";
import { WrappedEvents } from "./wrappedEvents";

export interface LineSink {
  /** `stream` tells apart the programs that share a log. `pkg` is set for a line out of `-json`. */
  line(line: Line, stream: string, pkg: string | undefined): void;
  /** May step over whole lines of saved text, each of which begins with the pattern `prefix()`. Returns their end. */
  skip?(text: string, start: number, logLine: number, prefix: () => string | undefined): number;
  endPackage?(stream: string, pkg: string): void;
  blameBuild?(pkg: string, culprit: string): void;
}

// Each is the text to look for, and the sticky pattern of the whole line from there.
const GLUED_HEADER = [
  "=== ",
  /=== (?:RUN {1,3}|PAUSE |CONT {1,2}|NAME {1,2})(?:Test|Example|Fuzz|Benchmark)\S*$/y,
] as const;
const GLUED_RESULT = ["--- ", /--- (?:FAIL|PASS|SKIP): (?:Test|Example|Fuzz)\S* \(\d+\.\d+(?:s| seconds)\)$/y] as const;
const GLUED_RACE = ["WARNING: DATA RACE", /WARNING: DATA RACE$/y] as const;
const QUOTED_BY_TEST = /\.go:\d+: /;

export class Unwrapper implements RawLineSink {
  private readonly decorations = new Decorations();
  private readonly prefixes = new Prefixes();
  private readonly events: TestEvents;
  private readonly rowNumbers = new RowNumbers((text, logLine) => this.wrappedEvents.line(text, logLine));
  private readonly wrappedEvents = new WrappedEvents((text, logLine) => this.unwrap(text, logLine));
  private readonly filler = new Filler();
  private decorated = true;
  private stream = "";
  /** The line that GitLab may yet continue. */
  private held: Line | undefined;
  private readonly prefixPattern = (): string | undefined => this.prefixes.pattern();

  constructor(private readonly sink: LineSink) {
    this.events = new TestEvents({
      output: (line, pkg) => {
        const decorated = this.decorations.mayBeIn(line.text);
        if (decorated) this.undecorate(line);
        this.unglue(line, pkg, decorated);
      },
      endPackage: (pkg) => sink.endPackage?.(this.stream, pkg),
      blameBuild: (pkg, culprit) => sink.blameBuild?.(pkg, culprit),
    });
  }

  get startedAt(): string | undefined {
    return this.prefixes.startedAt ?? this.events.startedAt;
  }

  get encoding(): "json" | "ansi" | undefined {
    return this.events.seen ? "json" : this.decorations.sawColour ? "ansi" : undefined;
  }

  private get holdsLines(): boolean {
    return !this.rowNumbers.isIdle || !this.wrappedEvents.isIdle;
  }

  preview(text: string): void {
    // A line that is held back may be from the text before.
    this.decorated = this.decorations.mayBeIn(text) || (this.decorated && this.holdsLines);
  }

  line(text: string, logLine: number): void {
    this.rowNumbers.line(text, logLine);
  }

  private unwrap(text: string, logLine: number): void {
    const line = lineOf(text, logLine);
    if (this.decorated) this.undecorate(line);
    line.text = this.prefixes.peel(line.text);
    if (!this.prefixes.sawGitLab) this.route(line, this.decorated);
    else if (this.held && this.prefixes.continues) {
      if (this.held.text.length < MAX_LINE_LENGTH) this.held.text += line.text;
    } else {
      if (this.held) this.route(this.held, true);
      this.held = line;
    }
  }

  skip(text: string, start: number, logLine: number): number {
    if (this.decorated || !this.filler.isIdle || this.holdsLines || !this.sink.skip) return start;
    return this.sink.skip(text, start, logLine, this.prefixPattern);
  }

  finish(): void {
    this.rowNumbers.finish();
    this.wrappedEvents.finish();
    if (this.held) this.route(this.held, true);
    this.held = undefined;
    this.events.finish();
  }

  private undecorate(line: Line): void {
    const clean = this.decorations.remove(line.text);
    if (clean === line.text) return;
    line.styled = line.text;
    line.text = clean;
  }

  private route(line: Line, decorated: boolean): void {
    // A page that keeps indentation visible does so with no-break spaces.
    if (line.text.charAt(0) === "\xa0") line.text = line.text.replace(/^[\xa0 ]+/, (run) => " ".repeat(run.length));
    if (line.text.startsWith('{"log":"')) line.text = dockerLine(line.text);
    if (!this.filler.strip(line, this.prefixes.sawBuildKit)) return;
    const { text } = line;
    this.stream = this.prefixes.stream;
    const joined = splitJoinedLines(text);
    if (joined) {
      for (const part of joined) this.sink.line(lineOf(part, line.logLine), this.stream, undefined);
      return;
    }
    const mayBeEvent = text.charAt(skipBlanks(text)) === "{";
    if (!mayBeEvent || !this.events.read(text, line.logLine)) this.unglue(line, undefined, decorated);
  }

  /** Output with no newline pushes the next header into mid-line. So does a wrapper that no list knows. */
  private unglue(line: Line, pkg: string | undefined, decorated: boolean): void {
    let at = -1;
    if (decorated && /[\x0e\x0f\x16]/.test(line.text)) {
      line.isError ||= line.text.includes("\x0f");
      const [before = "", ...framed] = line.text.replace(/[\x0e\x0f]/g, "").split("\x16");
      line.text = before + framed.join("");
      if (framed.length > 0) line.framing = "framed";
      if (framed.length > 0 && !isBlank(before)) at = before.length;
    } else {
      at = gluedAt(line.text.trimEnd());
      if (at > 0 && pkg === undefined) this.prefixes.learn(line.text.slice(0, at));
    }
    if (at > 0) {
      this.sink.line({ ...line, framing: undefined, text: line.text.slice(0, at) }, this.stream, pkg);
      line.text = line.text.slice(at);
    }
    this.sink.line(line, this.stream, pkg);
  }
}

function gluedAt(text: string): number {
  const [mark, pattern] = text.endsWith(")") ? GLUED_RESULT : text.endsWith("RACE") ? GLUED_RACE : GLUED_HEADER;
  const at = text.indexOf(mark);
  if (at <= 0 || at === skipBlanks(text)) return -1;
  pattern.lastIndex = at;
  // A message's further lines are indented more deeply than Markdown indents a log.
  return pattern.test(text) && !QUOTED_BY_TEST.test(text) && indentOf(text) <= 4 ? at : -1;
}

/** The line that Docker's json-file driver stored. */
function dockerLine(text: string): string {
  try {
    const { log } = JSON.parse(text);
    return typeof log === "string" ? log.replace(/\r?\n$/, "") : text;
  } catch {
    return text;
  }
}
