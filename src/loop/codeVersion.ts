// Which code a result is about.
import { createHash } from "node:crypto";
import { readdir, readFile, stat } from "node:fs/promises";
import { basename, join } from "node:path";

export interface CodeVersion {
  /** The user's own packages that the test is built from. */
  directories: string[];
  /** Of their Go files' names and contents. Equal for equal code in another checkout. */
  digest: string;
}

export interface Snapshot extends CodeVersion {
  files: Map<string, { hash: string; modifiedAt: number }>;
}

export async function snapshotOf(directories: string[]): Promise<Snapshot> {
  const files: Snapshot["files"] = new Map();
  for (const directory of directories) {
    const names = (await readdir(directory).catch(() => [])).filter((name) => name.endsWith(".go"));
    const reads = names.map(async (name) => {
      const path = join(directory, name);
      const [text, facts] = await Promise.all([readFile(path, "latin1"), stat(path)]);
      // git may check the same code out with either line ending.
      const hash = hashOf(text.replaceAll("\r\n", "\n"));
      // In whole milliseconds, like the clock that it is compared with.
      files.set(path, { hash, modifiedAt: Math.floor(facts.mtimeMs) });
    });
    // A file that goes while it is read counts as gone.
    await Promise.allSettled(reads);
  }
  const entries = [...files].map(([path, { hash }]) => `${basename(path)} ${hash}`);
  return { directories, digest: hashOf(entries.sort().join("\n")), files };
}

export function versionOf({ directories, digest }: CodeVersion): CodeVersion {
  return { directories, digest };
}

/**
 * The files that may differ from what was built. `snapshot` was taken after the build, so what was saved during the
 * build counts too. `buildTime` is by the wall clock.
 */
export async function editedSince(snapshot: Snapshot, buildTime: { began: number; ended: number }): Promise<string[]> {
  const now = await snapshotOf(snapshot.directories);
  return [...new Set([...snapshot.files.keys(), ...now.files.keys()])].filter((path) => {
    const before = snapshot.files.get(path);
    if (!before || before.hash !== now.files.get(path)?.hash) return true;
    return before.modifiedAt > buildTime.began && before.modifiedAt <= buildTime.ended;
  });
}

function hashOf(text: string): string {
  return createHash("sha256").update(text, "latin1").digest("hex").slice(0, 16);
}
