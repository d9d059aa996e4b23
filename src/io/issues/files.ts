import { randomUUID } from "node:crypto";
import { mkdir, readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../../core/userError";

/** For files that may hold a private repository's issues or logs. */
export const OWNER_ONLY = 0o600;
const RENAME_TRIES = 5;
const KEPT_MS = 14 * 24 * 3_600_000;

/** A reader sees the old file or the new one, never a part. */
export async function writeAtomically(path: string, text: string, mode?: number): Promise<void> {
  const temporary = `${path}.${randomUUID()}.tmp`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(temporary, text, { mode });
    await renameOver(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    throw fileError("write", path, error);
  }
}

/** Windows refuses while another process is reading the target. */
async function renameOver(from: string, to: string): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (tries === RENAME_TRIES || !["EPERM", "EBUSY"].includes(codeOf(error))) throw error;
      await sleep(100 * tries);
    }
  }
}

/** Removes what a folder of the cache has held for two weeks. */
export async function pruneFolder(folder: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const path = join(folder, name);
    // Another window may be pruning too, or have the file open.
    const stats = await stat(path).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > KEPT_MS) await rm(path, { recursive: true }).catch(() => {});
  }
}

export function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException | undefined)?.code ?? "";
}

export function fileError(verb: "read" | "write", path: string, cause: unknown): UserError {
  const reason = cause instanceof Error ? cause.message.replace(/^\w+: |, \w+ '.*$/g, "") : String(cause);
  return new UserError(`Could not ${verb} ${path}: ${reason}.`, { cause });
}

/** PowerShell's `>` writes UTF-16. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isStrings(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
