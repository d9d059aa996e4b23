// An output of any length, in bounded room. A failure may stand anywhere in a flood, so besides the start and the end
// it keeps each report, and the first messages from each line of source.
import { StringDecoder } from "node:string_decoder";

const REPORT = /--- FAIL|panic: |fatal error: |WARNING: DATA RACE|\[(?:FAILED|PANICKED|TIMEDOUT)\]|FAIL(?:\t|\\t)/;
const MESSAGE_PLACE = /\.go:\d+[:\]]/;
/** Says whose messages follow. */
const TEST_HEADER = /^=== (?:RUN|NAME|CONT) /;
const MESSAGES_OF_A_PLACE = 5;
const LINES_OF_A_REPORT = 300;
const LONGEST_LINE = 1 << 16;

export class KeptOutput {
  private readonly decoder = new StringDecoder();
  private head = "";
  private middle = "";
  private readonly tail: string[] = [];
  private tailLength = 0;
  /** The start of a line whose end is still in the tail. */
  private partial = "";
  private leftOut = 0;
  private header: string | undefined;
  private following = { lines: 0, indent: -1 };
  private readonly messagesByPlace = new Map<string, number>();

  /** Keeps about `room` characters of each of the start, the middle and the end. */
  constructor(private readonly room = 2 << 20) {}

  push(bytes: Buffer): void {
    let text = this.decoder.write(bytes);
    if (this.head.length < this.room) {
      const end = text.indexOf("\n", this.room - this.head.length) + 1 || text.length;
      this.head += text.slice(0, end);
      text = text.slice(end);
    }
    this.tail.push(text);
    this.tailLength += text.length;
    while (this.tailLength - (this.tail[0]?.length ?? 0) > this.room) {
      const oldest = this.tail.shift() ?? "";
      this.tailLength -= oldest.length;
      const lines = (this.partial + oldest).split("\n");
      this.partial = (lines.pop() ?? "").slice(0, LONGEST_LINE);
      for (const line of lines) this.sift(line);
    }
  }

  text(): string {
    const header = this.header ? `${this.header}\n` : "";
    return this.head + this.middle + this.gap() + header + this.partial + this.tail.join("");
  }

  private sift(line: string): void {
    if (TEST_HEADER.test(line)) {
      this.header = line;
    } else if (this.middle.length < this.room && this.matters(line)) {
      // Through a buffer, since a slice of a string keeps all of it alive.
      const kept = Buffer.from(`${this.header ? `${this.header}\n` : ""}${line.slice(0, LONGEST_LINE)}\n`).toString();
      this.middle += this.gap() + kept;
      this.leftOut = 0;
      this.header = undefined;
    } else this.leftOut++;
  }

  private matters(line: string): boolean {
    const indent = line.length - line.trimStart().length;
    if (REPORT.test(line)) {
      this.following = { lines: LINES_OF_A_REPORT, indent: -1 };
      return true;
    }
    const place = MESSAGE_PLACE.exec(line);
    if (!place) {
      // A message goes on in the lines that are indented further.
      if (indent <= this.following.indent) this.following.lines = 0;
      return this.following.lines-- > 0;
    }
    const key = line.slice(line.lastIndexOf(" ", place.index) + 1, place.index) + place[0];
    const seen = this.messagesByPlace.get(key) ?? 0;
    const isEarly = seen < MESSAGES_OF_A_PLACE;
    if (isEarly) this.messagesByPlace.set(key, seen + 1);
    this.following = { lines: isEarly ? LINES_OF_A_REPORT : 0, indent };
    return isEarly;
  }

  private gap(): string {
    return this.leftOut > 0 ? `[flakelens left out ${this.leftOut} lines]\n` : "";
  }
}
