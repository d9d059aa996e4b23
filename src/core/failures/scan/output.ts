// A test's lines, unread until it fails, and bounded until then.
import type { Line } from "../../log/lines";
import { copyOf, skipBlanks } from "../../log/text";
import { HEAD } from "../messages/messages";

const MAX_SIZE = 12 * 2 ** 20;
/** What a kept line costs beyond its text. */
const LINE_OVERHEAD = 100;
const MAY_BE_FAILURE = /\.go:\d+: ?$|\b(?:got|want|expected|unexpected|fail|err|timed out|race detected)/i;

const sizeOf = (lines: Line[]): number => lines.reduce((size, { text }) => size + text.length + LINE_OVERHEAD, 0);

export class Output {
  lines: Line[] = [];
  size = 0;
  /** Whether lines were dropped to bound memory. */
  condensed = false;
  private copied = 0;
  /** The first line of the last message, once that has lost its end. */
  private cut: Line | undefined;

  add(line: Line): void {
    if (this.cut && continues(this.cut, line)) return;
    this.cut = undefined;
    this.lines.push(line);
    this.size += line.text.length + LINE_OVERHEAD;
    if (this.size > MAX_SIZE) this.condense(MAX_SIZE / 4);
  }

  mayHoldFailure(): boolean {
    return this.lines.some(mayOpenFailure);
  }

  /** Hands `first`, and the lines after it, to their true owner. */
  moveTo(other: Output, first: Line): void {
    const from = this.lines.lastIndexOf(first);
    const moved = from < 0 ? [] : this.lines.splice(from);
    this.size -= sizeOf(moved);
    this.copied = Math.min(this.copied, this.lines.length);
    for (const line of moved) other.add(line);
  }

  /** Copies the lines, since a slice of a string keeps the whole chunk of the log in memory. */
  detach(): void {
    for (const line of this.lines.slice(this.copied)) {
      line.text = copyOf(line.text);
      line.styled = undefined;
    }
    this.copied = this.lines.length;
  }

  /**
   * Keeps `room` of the first messages that may be failures, and as much again of the last ones.
   * A message may lose its end but never its middle, where a gap would falsify a diff.
   */
  condense(room: number): void {
    if (this.size <= 2 * room) return;
    const entries = entriesOf(this.lines);
    let tail = entries.length;
    for (let size = 0; tail > 0 && size < room; ) size += sizeOf(entries[--tail] ?? []);
    const failures = entries.slice(0, tail).filter(([head]) => head && mayOpenFailure(head));
    const [straddling = [], ...last] = entries.slice(tail);
    this.lines = [...startOf(failures.flat(), room), ...startOf(straddling, room), ...last.flat()];
    if (this.lines.at(-1) !== entries.at(-1)?.at(-1)) this.cut = straddling[0];
    this.size = sizeOf(this.lines);
    this.copied = 0;
    this.condensed = true;
  }
}

function isHead({ text }: Line): boolean {
  HEAD.lastIndex = skipBlanks(text);
  return HEAD.lastIndex > 0 && HEAD.test(text);
}

function mayOpenFailure(line: Line): boolean {
  return isHead(line) && (line.isError || MAY_BE_FAILURE.test(line.text));
}

function continues(head: Line, { text }: Line): boolean {
  return text === "" || skipBlanks(text) > skipBlanks(head.text);
}

/** Each message with its further lines, and each other line alone. */
function entriesOf(lines: Line[]): Line[][] {
  const entries: Line[][] = [];
  let head: Line | undefined;
  for (const line of lines) {
    if (head && continues(head, line)) entries.at(-1)?.push(line);
    else {
      entries.push([line]);
      head = isHead(line) ? line : undefined;
    }
  }
  return entries;
}

function startOf(lines: Line[], room: number): Line[] {
  let count = 0;
  for (let size = 0; count < lines.length && size < room; count++)
    size += (lines[count]?.text.length ?? 0) + LINE_OVERHEAD;
  return lines.slice(0, count);
}
