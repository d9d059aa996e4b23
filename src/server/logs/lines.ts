// Passes over a log's lines, for what the analysis does not keep. Each streams, so a file of any size will do.
import { cleanLines } from "../../core/log/clean";
import { LogCutShort } from "../../io/logs/cutShort";
import type { LogLine } from "../views/numbered";
import { slicer } from "./slices";
import type { LogText } from "./text";

type Chunks = Pick<LogText, "chunks">;

const LINE_END = /\r\n|\r|\n/;
const LONGEST_LINE = 1 << 22;

/** The lines as saved, in batches. `first` is the number of a batch's first line. */
export async function* batchesOf(
  text: Chunks,
  signal: AbortSignal,
): AsyncGenerator<{ lines: string[]; first: number }> {
  const pause = slicer(signal);
  let first = 1;
  let unfinished = "";
  let afterReturn = false;
  try {
    for await (const chunk of text.chunks()) {
      if (chunk === "") continue;
      const body: string = afterReturn && chunk.startsWith("\n") ? chunk.slice(1) : chunk;
      afterReturn = body.endsWith("\r");
      const lines = body.includes("\r") ? body.split(LINE_END) : body.split("\n");
      lines[0] = unfinished.length < LONGEST_LINE ? unfinished + lines[0] : unfinished;
      unfinished = lines.pop() ?? "";
      yield { lines, first };
      first += lines.length;
      await pause();
    }
  } catch (error) {
    // The analysis has a note about the damage.
    if (!(error instanceof LogCutShort)) throw error;
  }
  if (unfinished !== "") yield { lines: [unfinished], first };
}

/** The clean lines from `from` to `to`, both included. */
export async function linesBetween(text: Chunks, from: number, to: number, signal: AbortSignal): Promise<LogLine[]> {
  const kept: LogLine[] = [];
  for await (const { lines, first } of batchesOf(text, signal)) {
    if (first > to) break;
    const start = Math.max(0, from - first);
    for (const [index, line] of lines.slice(start, to - first + 1).entries()) {
      kept.push({ text: line, logLine: first + start + index });
    }
  }
  return cleaned(kept);
}

/** Undoes the wrappers of lines as saved, which need not be neighbours. */
export function cleaned(saved: LogLine[]): LogLine[] {
  return cleanLines(saved.map(({ text }) => text).join("\n")).flatMap(({ text, logLine }) => {
    const source = saved[logLine - 1];
    return source ? [{ text, logLine: source.logLine }] : [];
  });
}
