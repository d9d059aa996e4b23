import { printable } from "../../core/text/plainText";

const QUIET_START_MS = 300;
const REDRAW_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

/** One line on standard error that is redrawn, where that is a terminal and the work takes a while. */
export class ProgressLine {
  private nextDraw = performance.now() + QUIET_START_MS;
  private drawn = false;

  show(text: () => string): void {
    if (performance.now() < this.nextDraw) return;
    this.nextDraw = performance.now() + REDRAW_MS;
    const { stderr } = process;
    if (!stderr.isTTY || process.env.TERM === "dumb") return;
    stderr.write(CLEAR_LINE + printable(text()).slice(0, (stderr.columns || 80) - 1));
    this.drawn = true;
  }

  clear(): void {
    if (this.drawn) process.stderr.write(CLEAR_LINE);
    this.drawn = false;
  }
}
