// Bytes as they were saved, to text: gzip, byte order marks, UTF-16 and invalid UTF-8.
import { isAscii } from "node:buffer";
import { Readable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { createGunzip } from "node:zlib";
import { UserError } from "../../core/userError";

/** Reading stopped early; the text that came before is good. */
export class LogCutShort extends UserError {}

const HEAD_BYTES = 4096;
// V8 maps fresh pages for each string of 128 KB or more.
const PIECE_BYTES = 120_000;
export const MAX_UNZIPPED_BYTES = 4 * 2 ** 30;
// A server may gzip a file that is already gzipped.
const MAX_GZIP_LAYERS = 2;

const UNPACK = "Unpack it, and open the log inside.";
const SIGNATURES: [hex: string, what: string, hint?: string][] = [
  ["504b0304", "a zip archive", UNPACK],
  ["fd377a585a00", "an xz archive", UNPACK],
  ["28b52ffd", "a zstd archive", UNPACK],
  ["425a6839314159", "a bzip2 archive", UNPACK],
  ["1f8b", "gzipped many times over", UNPACK],
  ["7f454c46", "a program", "Run it, and open what it prints."],
  ["89504e47", "an image"],
  ["ffd8ff", "an image"],
  ["255044462d", "a PDF document"],
];

/** The text of a log, in pieces. Throws a UserError for a binary file, and LogCutShort after a damaged archive's text. */
export async function* decodeLog(
  bytes: AsyncIterable<Uint8Array>,
  maxUnzippedBytes: number = MAX_UNZIPPED_BYTES,
): AsyncGenerator<string> {
  let { head, whole } = await peek(bytes);
  for (let layer = 0; layer < MAX_GZIP_LAYERS && head[0] === 0x1f && head[1] === 0x8b; layer++) {
    ({ head, whole } = await peek(gunzip(whole, maxUnzippedBytes)));
  }
  const encoding = encodingOf(head);
  if (encoding === "utf-8") {
    const refusal = refusalOf(head);
    if (refusal) {
      await whole.return(undefined);
      throw refusal;
    }
  }
  const decoder = decoderFor(encoding);
  let atStart = true;
  for await (const chunk of whole) {
    for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
      const text = decoder.write(chunk.subarray(at, at + PIECE_BYTES));
      yield atStart && text.startsWith("\ufeff") ? text.slice(1) : text;
      atStart &&= text === "";
    }
  }
  yield decoder.end();
}

/** The first bytes, and the whole stream with those bytes still in it. An error waits its turn behind them. */
async function peek(bytes: AsyncIterable<Uint8Array>): Promise<{ head: Buffer; whole: AsyncGenerator<Uint8Array> }> {
  const source = bytes[Symbol.asyncIterator]();
  const first: Uint8Array[] = [];
  let failure: { error: unknown } | undefined;
  try {
    for (let size = 0; size < HEAD_BYTES; ) {
      const next = await source.next();
      if (next.done) break;
      first.push(Buffer.from(next.value));
      size += next.value.length;
    }
  } catch (error) {
    failure = { error };
  }
  async function* replay(): AsyncGenerator<Uint8Array> {
    try {
      yield Buffer.alloc(0);
      yield* first.splice(0);
      if (failure) throw failure.error;
      for (let next = await source.next(); !next.done; next = await source.next()) yield next.value;
    } finally {
      await source.return?.();
    }
  }
  const head = Buffer.concat(first).subarray(0, HEAD_BYTES);
  const whole = replay();
  // A generator that never started would skip its `finally`, and leave the source open.
  await whole.next();
  return { head, whole };
}

async function* gunzip(bytes: AsyncIterable<Uint8Array>, maxBytes: number): AsyncGenerator<Uint8Array> {
  const input = Readable.from(copiesOf(bytes), { objectMode: false });
  const output = createGunzip({ chunkSize: 1 << 16 });
  input.on("error", (error) => output.destroy(error)).pipe(output);
  let size = 0;
  try {
    for await (const chunk of output as AsyncIterable<Buffer>) {
      yield chunk;
      size += chunk.length;
      if (size > maxBytes) {
        throw new LogCutShort(
          `The log unzips to over ${maxBytes.toLocaleString("en-US")} bytes; the rest was not read.`,
        );
      }
    }
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith("Z_")) throw error;
    throw new LogCutShort(`The gzip data is damaged (${(error as Error).message}); the rest was not read.`);
  } finally {
    input.destroy();
  }
}

/** A source may reuse its buffer, and zlib reads ahead. */
async function* copiesOf(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  for await (const chunk of bytes) yield Buffer.from(chunk);
}

type Encoding = "utf-8" | "utf-16le" | "utf-16be";

function encodingOf(head: Buffer): Encoding {
  if (head[0] === 0xff && head[1] === 0xfe) return "utf-16le";
  if (head[0] === 0xfe && head[1] === 0xff) return "utf-16be";
  // Without a mark, UTF-16 shows as ASCII with a zero beside each letter.
  let little = 0;
  let big = 0;
  for (let at = 0; at + 1 < head.length; at += 2) {
    if (head[at] !== 0 && head[at + 1] === 0) little++;
    if (head[at] === 0 && head[at + 1] !== 0) big++;
  }
  const most = Math.max(2, head.length * 0.45);
  return little >= most ? "utf-16le" : big >= most ? "utf-16be" : "utf-8";
}

function decoderFor(encoding: Encoding): { write(bytes: Uint8Array): string; end(): string } {
  // StringDecoder is several times faster than TextDecoder on Node 20, but knows no big-endian form.
  if (encoding === "utf-8") {
    const utf8 = new StringDecoder("utf8");
    let inCharacter = false;
    const write = (bytes: Uint8Array): string => {
      const plain = !inCharacter && isAscii(bytes);
      inCharacter = (bytes.at(-1) ?? 0) > 127;
      return plain ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1") : utf8.write(bytes);
    };
    return { write, end: () => utf8.end() };
  }
  const decoder = new TextDecoder(encoding, { ignoreBOM: true });
  return { write: (bytes) => decoder.decode(bytes, { stream: true }), end: () => decoder.decode() };
}

function refusalOf(head: Buffer): UserError | undefined {
  const start = head.toString("hex", 0, 8);
  const known = SIGNATURES.find(([hex]) => start.startsWith(hex));
  if (known) return new UserError(`This is ${known[1]}, a binary file and not a log.`, { hint: known[2] });
  if (head.toString("latin1", 257, 262) === "ustar") {
    return new UserError("This is a tar archive, a binary file and not a log.", { hint: UNPACK });
  }
  // Logs do hold stray control bytes, and a rotated one may begin with a run of zeros.
  const from = head.findIndex((byte) => byte !== 0);
  const body = from < 0 ? head : head.subarray(from);
  const controls = body.filter((byte) => byte < 7 || (byte > 0x0f && byte < 0x1b && byte !== 0x16)).length;
  if (controls > body.length / 25 && (controls > 8 || body.includes(0))) {
    return new UserError("This is a binary file, not a log.");
  }
  return undefined;
}
