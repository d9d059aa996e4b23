// The logs and replays that loops leave in the user's cache.
import { randomBytes } from "node:crypto";
import { mkdir, readdir, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { UserError } from "../core/userError";
import { cachePath } from "../io/cacheDirectory";
import type { Run } from "./model";
import { formatReplay, type Replay } from "./replay/file";

const DAY = 24 * 60 * 60 * 1000;
const SHELVES = {
  logs: { extension: ".log", keptDays: 14 },
  replays: { extension: ".flakelens.json", keptDays: 90 },
};

export function keepLog({ failures, output }: Pick<Run, "failures" | "output">): Promise<string> {
  return keep("logs", failures[0]?.test ?? "failure", output);
}

/** Returns `path` if one is given. The cache gets a copy first, so that a bad path loses nothing. */
export async function keepReplay(replay: Replay, path: string | undefined): Promise<string> {
  const content = formatReplay(replay);
  const kept = await keep("replays", replay.failure?.test ?? "flake", content);
  if (path) await save(path, content, `The replay is at ${kept}.`);
  return path ?? kept;
}

/** Writes a new file named after `subject`, removes those that have grown old, and returns its path. */
async function keep(shelf: keyof typeof SHELVES, subject: string, content: string): Promise<string> {
  const { extension, keptDays } = SHELVES[shelf];
  const name = subject.replace(/[^A-Za-z0-9_]+/g, "-").replace(/^-|-$/g, "") || "run";
  const path = cachePath(shelf, `${name.slice(0, 60)}-${randomBytes(3).toString("hex")}${extension}`);
  await save(path, content, "Set FLAKELENS_CACHE to a folder that you can write to.");
  await prune(dirname(path), extension, Date.now() - keptDays * DAY);
  return path;
}

async function save(path: string, content: string, hint?: string): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content);
  } catch (cause) {
    throw new UserError(`Could not write ${path}: ${(cause as Error).message}.`, { hint, cause });
  }
}

async function prune(directory: string, extension: string, before: number): Promise<void> {
  for (const name of await readdir(directory)) {
    if (!name.endsWith(extension)) continue;
    const path = join(directory, name);
    // Another loop may be pruning at the same time.
    const facts = await stat(path).catch(() => undefined);
    if (facts?.isFile() && facts.mtimeMs < before) await rm(path, { force: true }).catch(() => {});
  }
}
