import { open } from "node:fs/promises";
import { LogReader, type ReaderOptions } from "../../core/failures/reader";
import type { Analysis } from "../../core/model";
import { UserError } from "../../core/userError";
import { LogCutShort } from "./cutShort";
import { decodeLog } from "./decode";

export interface ReadOptions extends ReaderOptions {
  /** Aborting rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Called with the number of bytes read so far, as saved. */
  onProgress?(bytes: number): void;
  /** Called with the log's text, piece by piece. */
  onText?(text: string): void;
}

const CHUNK_BYTES = 1 << 21;

const FILE_FAULTS: Record<string, string> = {
  ENOENT: "there is no such file",
  ENOTDIR: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
};

export async function readLogFile(path: string, options: ReadOptions = {}): Promise<Analysis> {
  try {
    return await readLogStream(chunksOf(path), options);
  } catch (error) {
    if (error instanceof UserError) {
      throw new UserError(`Cannot read ${path}. ${error.message}`, { hint: error.hint, cause: error });
    }
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    if (!code || !syscall) throw error;
    throw new UserError(`Cannot read ${path}: ${FILE_FAULTS[code] ?? message}.`, { cause: error });
  }
}

export async function readLogStream(bytes: AsyncIterable<Uint8Array>, options: ReadOptions = {}): Promise<Analysis> {
  const reader = new LogReader(options);
  try {
    for await (const text of decodeLog(watched(bytes, options))) {
      options.signal?.throwIfAborted();
      options.onText?.(text);
      reader.push(text);
    }
  } catch (error) {
    if (!(error instanceof LogCutShort)) throw error;
    const analysis = reader.finish();
    return { ...analysis, complete: false, notes: [...analysis.notes, error.message] };
  }
  return reader.finish();
}

/** Reads ahead by one chunk. Two buffers are reused for speed, so a chunk is valid only until the next is asked for. */
async function* chunksOf(path: string): AsyncGenerator<Uint8Array> {
  const file = await open(path);
  let spare = Buffer.allocUnsafe(CHUNK_BYTES);
  let reading = file.read(Buffer.allocUnsafe(CHUNK_BYTES));
  try {
    for (let read = await reading; read.bytesRead > 0; read = await reading) {
      reading = file.read(spare);
      // Its failure is thrown where it is awaited.
      reading.catch(() => {});
      spare = read.buffer;
      yield read.buffer.subarray(0, read.bytesRead);
    }
  } finally {
    await file.close();
  }
}

async function* watched(bytes: AsyncIterable<Uint8Array>, options: ReadOptions): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of bytes) {
    options.signal?.throwIfAborted();
    size += chunk.length;
    yield chunk;
    options.onProgress?.(size);
  }
}
