import type { Line } from "../../log/lines";
import type { Stream } from "../scan/stream";

const MAX_BLOCK_SIZE = 16 * 2 ** 20;

/** Cuts a block from `first` on, while lines belong to it. One that grows too large loses lines from its middle. */
export function collect(
  stream: Stream,
  first: Line,
  belongs: (text: string, line: Line, indent: number) => boolean,
  read: (lines: Line[]) => void,
): void {
  let lines = [first];
  let size = 0;
  const sizeOf = (line: Line): number => line.text.length + 100;
  stream.begin({
    take(text, line, indent): boolean {
      if (!belongs(text, line, indent)) {
        stream.endBlock();
        return false;
      }
      lines.push(line);
      size += sizeOf(line);
      if (size > MAX_BLOCK_SIZE && lines.length > 8) {
        const head = structuredClone(lines.slice(0, Math.min(1000, lines.length >> 2)));
        lines = head.concat(lines.slice(-(lines.length >> 2)));
        size = lines.reduce((sum, kept) => sum + sizeOf(kept), 0);
        stream.findings.notes.add(`The report on line ${first.logLine} is so long that its middle was left out.`);
      }
      return true;
    },
    finish: () => read(lines),
  });
}

/** A line with which `go test` or a test binary goes on after any report. */
export const GO_TEST_LINE =
  /^(?:--- (?:FAIL|PASS|SKIP): |=== (?:RUN|FAIL:|SKIP:) |(?:PASS|FAIL)$|(?:FAIL|ok)\s+\S+\s+[\d([]|exit status \d+$)/;

/** The start of a report of the runtime's, which may break into any other. */
export const RUNTIME_LINE = /^(?:panic: |fatal error: |WARNING: DATA RACE$)/;
