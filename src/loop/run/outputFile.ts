import { closeSync, fstatSync, openSync, readSync, truncateSync } from "node:fs";

const HEAD_BYTES = 1 << 20;
const TAIL_BYTES = 3 << 20;
const MAX_FILE_BYTES = 64 << 20;

/**
 * A process's standard output and error. One file keeps the two in order, costs nothing for runs that pass,
 * and lets the hook tell where each run begins.
 */
export class OutputFile {
  readonly descriptor: number;
  private trimmed = false;

  constructor(private readonly path: string) {
    this.descriptor = openSync(path, "a+");
  }

  /** Drops the middle of an endless output. The process appends, so it goes on at the new end. */
  trim(): void {
    if (fstatSync(this.descriptor).size < MAX_FILE_BYTES) return;
    truncateSync(this.path, MAX_FILE_BYTES / 4);
    this.trimmed = true;
  }

  /** From `start` on. A long text keeps its head and its tail. */
  read(start = 0): string {
    const end = fstatSync(this.descriptor).size;
    if (end - start <= HEAD_BYTES + TAIL_BYTES && !this.trimmed) return this.bytes(start, end).toString();
    const [head, tail] = [this.bytes(start, start + HEAD_BYTES), this.bytes(Math.max(start, end - TAIL_BYTES), end)];
    return `${head}\n[flakelens: output left out]\n${tail}`;
  }

  /** The byte offset of the first `text` in the file's head. */
  find(text: string): number | undefined {
    const at = this.bytes(0, Math.min(fstatSync(this.descriptor).size, 2 * (HEAD_BYTES + TAIL_BYTES))).indexOf(text);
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

  private bytes(start: number, end: number): Buffer {
    const buffer = Buffer.allocUnsafe(Math.max(0, end - start));
    return buffer.subarray(0, readSync(this.descriptor, buffer, 0, buffer.length, start));
  }
}
