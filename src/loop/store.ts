// The logs and replays that loops leave in the user's cache.
import { randomBytes } from "node:crypto";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Failure } from "../core/model";
import type { Secrets } from "../core/secrets/mask";
import { cachePath } from "../io/cacheDirectory";
import { OWNER_ONLY, pruneFolder } from "../io/files";

const SHELVES = {
  timelines: { extension: ".json", keptDays: 14 },
  logs: { extension: ".log", keptDays: 14 },
  replays: { extension: ".flakelens.json", keptDays: 90 },
};

let secretsToHide: Secrets | undefined;

/** For a process whose logs will be uploaded. `secrets` learns from each of them. */
export function maskLogs(secrets: Secrets): void {
  secretsToHide = secrets;
}

/** Gives no path where there is no room for it anywhere. The failure is reported all the same. */
export function keepLog({ failures, output }: { failures: Failure[]; output: string }): Promise<string | undefined> {
  secretsToHide?.learn(failures).skim(output);
  const shown = { subject: failures[0]?.test ?? "failure", output };
  const { subject, output: content } = secretsToHide?.hide(shown) ?? shown;
  return keep("logs", subject, content);
}

/**
 * Writes a new file named after `subject`, which only its user can read, and removes those that have grown old.
 * Where the cache is full or read-only, the file goes to the temporary directory.
 */
export async function keep(shelf: keyof typeof SHELVES, subject: string, content: string): Promise<string | undefined> {
  const { extension } = SHELVES[shelf];
  const stem = subject.replace(/[^A-Za-z0-9_]+/g, "-").replace(/^-|-$/g, "") || "run";
  const name = `${stem.slice(0, 60)}-${randomBytes(3).toString("hex")}${extension}`;
  await pruneFolder(cachePath(shelf), SHELVES[shelf]);
  for (const path of [cachePath(shelf, name), join(tmpdir(), `flakelens-${name}`)]) {
    try {
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await writeFile(path, content, { mode: OWNER_ONLY, flag: "wx" });
      return path;
    } catch {
      await rm(path, { force: true }).catch(() => {});
    }
  }
  return undefined;
}
