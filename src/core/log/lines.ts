/** A line as the program printed it. */
export interface Line {
  text: string;
  /** 1-based, in the file as saved. Several lines may share one. */
  logLine: number;
  /** The text with its colour codes, where it had any. */
  styled: string | undefined;
  /** Go 1.27 marks what `t.Error` and `t.Fatal` printed. */
  isError: boolean;
  /** `framed`: the testing package marked it as its own. `quoted`: it looks so, but `-json` shows that a test printed it. */
  framing: "framed" | "quoted" | undefined;
  /** The test that `-json` attributes it to. */
  speaker: string | undefined;
}

export function lineOf(text: string, logLine: number): Line {
  return { text, logLine, styled: undefined, isError: false, framing: undefined, speaker: undefined };
}

export type EmitLine = (text: string, logLine: number) => void;

export const MAX_LINE_LENGTH = 8 * 2 ** 20;

export interface RawLineSink {
  /** Called with the text from which the next lines come, so that one search can spare a search in each line. */
  preview(text: string): void;
  line(text: string, logLine: number): void;
  /** Offered the text after each line. Returns where the next line that matters starts; all before it end in LF. */
  skip(text: string, start: number, logLine: number): number;
}

/** Cuts text that arrives in any pieces into lines. LF, CRLF and a lone CR each end one. */
export class LineSplitter {
  count = 0;
  /** The first line that was longer than the limit, and lost its end. */
  firstOverlong: number | undefined;
  private partial = "";
  private endedInReturn = false;

  constructor(private readonly sink: RawLineSink) {}

  push(text: string): void {
    if (text === "") return;
    let start = this.endedInReturn && text.startsWith("\n") ? 1 : 0;
    this.endedInReturn = text.endsWith("\r");
    let feed = text.indexOf("\n", start);
    let carriage = text.indexOf("\r", start);
    let previewed = false;
    while (feed >= 0 || carriage >= 0) {
      const end = carriage >= 0 && (feed < 0 || carriage < feed) ? carriage : feed;
      if (this.partial !== "" || end - start > MAX_LINE_LENGTH) {
        this.hold(text.slice(start, end));
        this.finish();
        previewed = false;
      } else {
        if (!previewed) this.sink.preview(text);
        previewed = true;
        this.sink.line(text.slice(start, end), ++this.count);
      }
      start = end === carriage && feed === end + 1 ? end + 2 : end + 1;
      const resume = previewed ? this.sink.skip(text, start, this.count + 1) : start;
      for (; start < resume; start = text.indexOf("\n", start) + 1) this.count++;
      if (feed >= 0 && feed < start) feed = text.indexOf("\n", start);
      if (carriage >= 0 && carriage < start) carriage = text.indexOf("\r", start);
    }
    this.hold(text.slice(start));
  }

  /** Passes on the line that has no end yet. */
  finish(): void {
    const text = this.partial;
    if (text === "") return;
    this.partial = "";
    this.sink.preview(text);
    this.sink.line(text, ++this.count);
  }

  private hold(piece: string): void {
    const room = MAX_LINE_LENGTH - this.partial.length;
    if (piece.length > room) this.firstOverlong ??= this.count + 1;
    if (room > 0) this.partial += piece.slice(0, room);
  }
}
