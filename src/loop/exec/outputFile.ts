import { closeSync, fstatSync, openSync, readSync, truncateSync } from "node:fs";
import { KeptOutput } from "./keptOutput";

const CHUNK_BYTES = 1 << 18;
/** The hook begins no run this far into the file, so the offsets of runs stay true when the rest is cut. */
const STABLE_BYTES = 8 << 20;
const MAX_FILE_BYTES = 64 << 20;

/**
 * A process's standard output and error. One file keeps the two in order, costs nothing for runs that pass,
 * and lets the hook tell where each run begins.
 */
export class OutputFile {
  readonly descriptor: number;
  /** What was cut from the file, after its stable part. */
  private overflow: KeptOutput | undefined;

  constructor(private readonly path: string) {
    this.descriptor = openSync(path, "a+", 0o600);
  }

  /** Keeps an endless output from filling the disk. The process appends, so it goes on at the new end. */
  trim(): void {
    if (this.size < MAX_FILE_BYTES) return;
    this.overflow ??= new KeptOutput();
    const end = this.copy(STABLE_BYTES, this.size, this.overflow);
    // Sifting takes a while. What came meanwhile is only read, so that next to nothing comes before the cut.
    const latest = this.bytes(end, Math.min(this.size, end + 4 * MAX_FILE_BYTES));
    truncateSync(this.path, STABLE_BYTES);
    for (let at = 0; at < latest.length; at += CHUNK_BYTES) this.overflow.push(latest.subarray(at, at + CHUNK_BYTES));
  }

  /** A long text is condensed. */
  read(start = 0, end = this.size): string {
    const kept = new KeptOutput();
    const reached = this.copy(start, Math.min(end, STABLE_BYTES), kept);
    if (this.overflow && end >= STABLE_BYTES) kept.push(Buffer.from(this.overflow.text()));
    this.copy(reached, end, kept);
    return kept.text();
  }

  /** The byte offset of the first `text` in the stable part. */
  find(text: string): number | undefined {
    const at = this.bytes(0, Math.min(this.size, STABLE_BYTES)).indexOf(text);
    return at < 0 ? undefined : at;
  }

  /** The whole line that ends at `offset`, if it is short. */
  lineBefore(offset: number): string {
    const text = this.bytes(Math.max(0, offset - 1024), offset).toString();
    return text.slice(text.lastIndexOf("\n", text.length - 2) + 1);
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private get size(): number {
    return fstatSync(this.descriptor).size;
  }

  /** Returns the offset that it got to. */
  private copy(start: number, end: number, kept: KeptOutput): number {
    for (let at = start; at < end; at += CHUNK_BYTES) kept.push(this.bytes(at, Math.min(end, at + CHUNK_BYTES)));
    return Math.max(start, end);
  }

  private bytes(start: number, end: number): Buffer {
    const buffer = Buffer.allocUnsafe(Math.max(0, end - start));
    return buffer.subarray(0, readSync(this.descriptor, buffer, 0, buffer.length, start));
  }
}
