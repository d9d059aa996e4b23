import { mkdir, readdir, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { UserError } from "../core/userError";

/** For files that may hold a private repository's issues or logs. */
export const OWNER_ONLY = 0o600;
const DAY_MILLIS = 24 * 3_600_000;

/** A reader sees the old file or the new one, never a part. */
export async function writeAtomically(path: string, text: string, mode?: number): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFileAtomic(path, text, { mode });
  } catch (error) {
    throw fileError("write", path, error);
  }
}

/** Removes what a folder of the cache has held for too long. With `extension`, only such files. */
export async function pruneFolder(folder: string, { keptDays = 14, extension = "" } = {}): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    if (!name.endsWith(extension)) continue;
    const path = join(folder, name);
    // Another window may be pruning too, or have the file open.
    const stats = await stat(path).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > keptDays * DAY_MILLIS)
      await rm(path, { recursive: true }).catch(() => {});
  }
}

export function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException | undefined)?.code ?? "";
}

export function fileError(verb: "read" | "write", path: string, cause: unknown): UserError {
  const reason = cause instanceof Error ? cause.message.replace(/^\w+: |, \w+ '.*$/g, "") : String(cause);
  return new UserError(`Could not ${verb} ${path}: ${reason}.`, { cause });
}

/** The encoding that the byte order mark in a text's first bytes names. PowerShell's `>` writes UTF-16. */
export function encodingOf([first, second]: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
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
