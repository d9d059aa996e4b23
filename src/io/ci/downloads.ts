// Logs that must be files: for the editor, and zips, which are read from their end.
import { createHash, randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { cachePath } from "../cacheDirectory";
import { OWNER_ONLY, pruneFolder } from "../files";
import { LogCutShort } from "../logs/cutShort";
import type { RemoteLog } from "./model";

export interface Download {
  path: string;
  /** Why the file is not the whole log. */
  cutShort?: string;
}

/** Saves a log in the user's cache. The same log gets the same path, so that it keeps its tab. */
export async function download(
  log: Pick<RemoteLog, "name" | "url" | "zipped" | "bytes">,
  onProgress?: (bytes: number) => void,
): Promise<Download> {
  await pruneFolder(cachePath("downloads"));
  const folder = cachePath(
    "downloads",
    createHash("sha256").update(`${log.url}\n${log.name}`).digest("hex").slice(0, 16),
  );
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const result: Download = { path: join(folder, fileName(log.name, log.zipped ? "zip" : "log")) };
  async function* chunks(): AsyncGenerator<Uint8Array> {
    let size = 0;
    try {
      for await (const chunk of log.bytes()) {
        size += chunk.length;
        onProgress?.(size);
        yield chunk;
      }
    } catch (error) {
      // Half a zip holds nothing that can be read.
      if (!(error instanceof LogCutShort) || log.zipped) throw error;
      result.cutShort = error.message;
    }
  }
  const partial = join(folder, `${randomUUID()}.part`);
  try {
    await pipeline(chunks(), createWriteStream(partial, { mode: OWNER_ONLY }));
    await rename(partial, result.path);
  } finally {
    await rm(partial, { force: true });
  }
  return result;
}

/** A server chose the name. Windows reserves some, whatever their extension. */
function fileName(name: string, extension: string): string {
  const stem = name.replace(/(?:\.(?:log|txt|gz|zip))+$/i, "").replace(/[^\p{L}\p{N}_-]+/gu, "-");
  const short = [...stem].slice(0, 50).join("").replace(/^-|-$/g, "");
  return `${/^(?:con|prn|aux|nul|com\d|lpt\d|)$/i.test(short) ? `job${short}` : short}.${extension}`;
}
