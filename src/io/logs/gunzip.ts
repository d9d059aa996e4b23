import { Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { grouped } from "../../core/text/count";
import { LogCutShort } from "./cutShort";

export const MAX_UNZIPPED_BYTES = 4 * 2 ** 30;

/** Throws LogCutShort after all that a damaged or unfinished archive holds. */
export async function* gunzip(
  bytes: AsyncIterable<Uint8Array>,
  maxBytes: number = MAX_UNZIPPED_BYTES,
): AsyncGenerator<Uint8Array> {
  let sourceFault: unknown;
  // A source may reuse its buffer, and zlib reads ahead. Where it breaks off, what it gave is still unzipped.
  async function* copies(): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of bytes) yield Buffer.from(chunk);
    } catch (error) {
      sourceFault = error;
    }
  }
  const input = Readable.from(copies(), { objectMode: false });
  let size = 0;
  try {
    for await (const chunk of input.pipe(createGunzip({ chunkSize: 1 << 16 })) as AsyncIterable<Buffer>) {
      yield chunk;
      size += chunk.length;
      if (size > maxBytes) {
        throw new LogCutShort(`The log unzips to over ${grouped(maxBytes)} bytes; the rest was not read.`);
      }
    }
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith("Z_")) throw error;
    sourceFault ??= new LogCutShort(`The gzip data is damaged (${(error as Error).message}); the rest was not read.`);
  } finally {
    input.destroy();
  }
  if (sourceFault) throw sourceFault;
}
