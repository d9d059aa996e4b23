// A copy of the GitHub Actions page has each row's number on a line of its own, above the row:
//
//   1
//   === RUN   TestFree
//   2
//   --- FAIL: TestFree (0.00s)
import type { EmitLine } from "./lines";
import { leadsToLandmark } from "./prefixes";

const NUMBER = /^\d{1,7} *$/;

/** Passes lines on without those numbers. A test may print numbers too, so two must stand around a tool's line. */
export class RowNumbers {
  /** A number, and perhaps the line after it, until the next line shows what they are. */
  private held: [text: string, logLine: number][] = [];
  /** The last row's number, while rows are numbered. */
  private row: number | undefined;
  private afterNumber = false;

  constructor(private readonly emit: EmitLine) {}

  get isIdle(): boolean {
    return this.row === undefined && this.held.length === 0;
  }

  line(text: string, logLine: number): void {
    const number = text.length < 200 && NUMBER.test(text) ? Number(text) : undefined;
    if (this.row !== undefined) this.numbered(text, logLine, number, this.row);
    else if (this.held.length > 0) this.decide(text, logLine, number);
    else if (number !== undefined) this.held = [[text, logLine]];
    else this.emit(text, logLine);
  }

  finish(): void {
    for (const line of this.held.splice(0)) this.emit(...line);
  }

  private decide(text: string, logLine: number, number: number | undefined): void {
    const [first, row] = this.held;
    if (!row && leadsToLandmark(text)) this.held.push([text, logLine]);
    else if (row && number === Number(first?.[0]) + 1) {
      [this.held, this.row, this.afterNumber] = [[], number, true];
      this.emit(...row);
    } else {
      this.finish();
      this.line(text, logLine);
    }
  }

  private numbered(text: string, logLine: number, number: number | undefined, row: number): void {
    // Numbers jump over a folded group, and an empty row may leave only its number.
    if (number !== undefined && (this.afterNumber ? number === row + 1 : number > row)) {
      if (this.afterNumber) this.emit("", logLine - 1);
      [this.row, this.afterNumber] = [number, true];
    } else if (this.afterNumber) {
      this.afterNumber = false;
      this.emit(text, logLine);
    } else if (text !== "") {
      this.row = undefined;
      this.line(text, logLine);
    }
  }
}
