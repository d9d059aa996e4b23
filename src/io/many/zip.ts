import { type Entry, open, type ZipFile } from "yauzl";
import { describeError, UserError } from "../../core/userError";
import { LogCutShort } from "../logs/cutShort";
import { MAX_UNZIPPED_BYTES } from "../logs/gunzip";
import type { Candidate } from "./names";

/** The files in a zip. Nothing is unpacked to disk, and the zip is open only while one of them is read. */
export async function listZip(path: string): Promise<Candidate[]> {
  const zip = await openZip(path);
  try {
    const entries: Entry[] = [];
    await new Promise((resolve, reject) => {
      zip.on("entry", (entry: Entry) => {
        entries.push(entry);
        zip.readEntry();
      });
      zip.on("end", resolve).on("error", reject).readEntry();
    });
    return entries
      .filter(({ fileName }) => !fileName.endsWith("/"))
      .map((entry) => ({ path: entry.fileName, bytes: () => bytesOf(path, entry) }));
  } catch (error) {
    throw damaged(path, error);
  } finally {
    zip.close();
  }
}

async function* bytesOf(path: string, entry: Entry): AsyncGenerator<Uint8Array> {
  if (entry.isEncrypted()) throw new UserError("It is encrypted.", { hint: "Unpack the zip, and open the folder." });
  if (entry.uncompressedSize > MAX_UNZIPPED_BYTES) throw new UserError("It is too big to unzip.");
  const zip = await openZip(path);
  try {
    yield* await new Promise<AsyncIterable<Uint8Array>>((resolve, reject) =>
      zip.openReadStream(entry, (error, stream) => (error ? reject(error) : resolve(stream))),
    );
  } catch (error) {
    throw new LogCutShort(`Its data in the zip is damaged (${describeError(error)}); the rest was not read.`);
  } finally {
    zip.close();
  }
}

function openZip(path: string): Promise<ZipFile> {
  return new Promise((resolve, reject) =>
    open(path, { lazyEntries: true, autoClose: false }, (error, zip) =>
      error ? reject(damaged(path, error)) : resolve(zip),
    ),
  );
}

function damaged(path: string, cause: unknown): UserError {
  return new UserError(`Cannot read ${path} as a zip: ${describeError(cause)}`, { cause });
}
