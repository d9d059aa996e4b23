// A log's bytes to text: unzipped, refused if they are no log, and decoded.
import { UserError } from "../../core/userError";
import { decodeText, encodingOf } from "../files";
import { gunzip } from "./gunzip";

const HEAD_BYTES = 4096;
// Pieces stay below 128 KB, since V8 allocates larger strings more slowly, each in memory pages of its own.
const PIECE_BYTES = 120_000;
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
export async function* decodeLog(bytes: AsyncIterable<Uint8Array>, maxUnzippedBytes?: number): AsyncGenerator<string> {
  let { head, whole } = await peek(bytes);
  for (let layer = 0; layer < MAX_GZIP_LAYERS && head[0] === 0x1f && head[1] === 0x8b; layer++) {
    ({ head, whole } = await peek(gunzip(whole, maxUnzippedBytes)));
  }
  const decoder = new TextDecoder(encodingOf(head));
  const refusal = refusalOf(head);
  if (refusal) {
    await whole.return(undefined);
    throw refusal;
  }
  for await (const chunk of whole) {
    for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
      yield decoder.decode(chunk.subarray(at, at + PIECE_BYTES), { stream: true });
    }
  }
  yield decoder.decode();
}

/** The first bytes, and the whole stream with those bytes still in it. A read error is thrown only after them. */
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

function refusalOf(head: Buffer): UserError | undefined {
  const start = head.toString("hex", 0, 8);
  const known = SIGNATURES.find(([hex]) => start.startsWith(hex));
  if (known) return new UserError(`This is ${known[1]}, a binary file and not a log.`, { hint: known[2] });
  if (head.toString("latin1", 257, 262) === "ustar") {
    return new UserError("This is a tar archive, a binary file and not a log.", { hint: UNPACK });
  }
  // Logs do hold stray control characters, and a rotated one may begin with a run of zeros.
  const text = decodeText(head);
  const body = text.replace(/^\0+/, "") || text;
  const controls = body.match(/[\0-\x06\x10-\x15\x17-\x1a]/g)?.length ?? 0;
  if (controls > body.length / 25 && (controls > 8 || body.includes("\0"))) {
    return new UserError("This is a binary file, not a log, or it is UTF-16 without a byte order mark.", {
      hint: "Save a log as UTF-8.",
    });
  }
  return undefined;
}
