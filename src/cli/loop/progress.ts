// What the loop is doing, on standard error: one line that is redrawn on a terminal, and a few lines in a log.

import { count, grouped } from "../../core/text/count";
import { titleOf } from "../../core/text/phrases";
import { clip, oneLine, printable, withoutRunnerCommands } from "../../core/text/plainText";
import type { LoopEvent } from "../../loop/events";
import { describeSeconds } from "../../loop/quantities";

const ERASE_LINE = "\r\x1b[K";
const LOG_LINE_MILLIS = 10_000;

export interface ProgressLines {
  /** It stays on the screen. */
  lasting?: string;
  /** The next one replaces it. */
  live?: string;
}

export class Progress {
  private drawn = false;
  private last = { type: "", at: 0 };

  constructor(private readonly stream: NodeJS.WriteStream) {}

  show(type: string, { lasting, live }: ProgressLines): void {
    if (lasting) this.print(lasting);
    if (!live) return;
    if (this.stream.isTTY && process.env.TERM !== "dumb") {
      this.stream.write(ERASE_LINE + clip(printable(live), (this.stream.columns || 80) - 1));
      this.drawn = true;
    } else if (type !== this.last.type || performance.now() - this.last.at > LOG_LINE_MILLIS) {
      this.last = { type, at: performance.now() };
      this.print(live);
    }
  }

  clear(): void {
    if (this.drawn) this.stream.write(ERASE_LINE);
    this.drawn = false;
  }

  private print(line: string): void {
    this.clear();
    this.stream.write(`${withoutRunnerCommands(printable(line))}\n`);
  }
}

export function loopLines(event: LoopEvent): ProgressLines {
  return { lasting: lastingLine(event), live: liveLine(event) };
}

function liveLine(event: LoopEvent): string | undefined {
  switch (event.type) {
    case "building":
      return `Building ${event.test.package}`;
    case "starting":
      return "Running it once";
    case "searching": {
      const { runs, failed, seconds, runsPerSecond, strategy } = event;
      const pace = runsPerSecond < 10 ? runsPerSecond.toFixed(1) : grouped(Math.round(runsPerSecond));
      return `${describeSeconds(seconds)} · ${count(runs, "run")}, ${grouped(failed)} failed · ${pace}/s · ${strategy}`;
    }
    case "shrinking":
      return `Shrinking: ${event.step} · ${count(event.runs, "run")}`;
    case "explaining":
      return "Looking for the order that matters";
    case "replaying":
      return `Replaying: ${grouped(event.runs)} of ${count(event.count, "run")}, ${grouped(event.failed)} failed`;
    case "verifying":
      return `Verifying · ${event.step}: ${count(event.runs, "run")}, ${grouped(event.failed)} failed`;
    default:
      return undefined;
  }
}

function lastingLine(event: LoopEvent): string | undefined {
  if (event.type === "found")
    return `Found a failure after ${count(event.runs, "run")}${event.log ? `: ${event.log}` : ""}`;
  if (event.type !== "otherFailure") return undefined;
  return `Going on after a failure of ${titleOf(event.failure)}: ${oneLine(event.failure.message, 80)}${event.log ? ` (${event.log})` : ""}`;
}
