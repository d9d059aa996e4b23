// A terminal, or PowerShell's Out-File, breaks each event of `go test -json` at the window's width.
import type { EmitLine } from "./lines";
import { parseEvent, startsAsEvent } from "./testJson";

const MOST_PIECES = 200;

/** Passes lines on with the pieces of each event joined. Pieces that never make an event go on as they came. */
export class WrappedEvents {
  private pieces: [text: string, logLine: number][] = [];
  /** The window's width, once an event was seen to be broken. */
  private width = 0;

  constructor(private readonly emit: EmitLine) {}

  get isIdle(): boolean {
    return this.pieces.length === 0;
  }

  line(text: string, logLine: number): void {
    const starts = text.startsWith("{") && startsAsEvent(text);
    if (!this.isIdle && (starts || this.pieces.length > MOST_PIECES)) this.finish();
    if (this.isIdle && !(starts && this.isBroken(text))) this.emit(text, logLine);
    else this.add(text, logLine);
  }

  finish(): void {
    for (const piece of this.pieces.splice(0)) this.emit(...piece);
  }

  private isBroken(text: string): boolean {
    return !text.trimEnd().endsWith("}") || (text.length === this.width && !parseEvent(text));
  }

  private add(text: string, logLine: number): void {
    this.pieces.push([text, logLine]);
    if (!text.trimEnd().endsWith("}")) return;
    // Blanks at a break are often trimmed, so they are put back.
    const width = Math.max(...this.pieces.map(([piece]) => piece.length));
    const whole = this.pieces.map(([piece]) => piece.padEnd(width)).join("");
    if (!parseEvent(whole)) return;
    this.width = width;
    this.emit(whole.trimEnd(), this.pieces.splice(0)[0]?.[1] ?? logLine);
  }
}
