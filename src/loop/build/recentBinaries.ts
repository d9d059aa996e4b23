// Linking is most of a warm build, and `go test -c` skips it where its output is already up to date. So the latest
// binaries are kept, and one is put in place before a build. Go itself checks that it fits the sources.
import { createHash, randomUUID } from "node:crypto";
import { constants, copyFile, link, mkdir, readdir, rename, rm, stat, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import { cachePath } from "../../io/cacheDirectory";

const KEPT_BYTES = 512 << 20;

/** Runs `build`, which writes `path`, and is true if it did. `key` says which builds are likely to give one binary. */
export async function withRecentBinary(key: unknown, path: string, build: () => Promise<boolean>): Promise<void> {
  const kept = cachePath("binaries", createHash("sha256").update(JSON.stringify(key)).digest("hex").slice(0, 16));
  // This only saves time, so no fault of the cache matters.
  await duplicate(kept, path).catch(() => rm(path, { force: true }));
  const before = await stat(path).catch(() => undefined);
  if (!(await build())) return;
  const after = await stat(path);
  const isSame = before?.ino === after.ino && before.birthtimeMs === after.birthtimeMs && before.size === after.size;
  await (isSame ? utimes(kept, new Date(), new Date()) : keep(path, kept)).catch(() => {});
}

async function keep(path: string, kept: string): Promise<void> {
  const unfinished = `${kept}.${randomUUID()}`;
  try {
    await mkdir(dirname(kept), { recursive: true, mode: 0o700 });
    await duplicate(path, unfinished);
    await rename(unfinished, kept);
  } finally {
    await rm(unfinished, { force: true });
  }
  await dropOldest(dirname(kept));
}

/** Go replaces a binary and never writes into one, so a hard link will do where the file system allows it. */
function duplicate(from: string, to: string): Promise<void> {
  return link(from, to).catch(() => copyFile(from, to, constants.COPYFILE_FICLONE));
}

async function dropOldest(directory: string): Promise<void> {
  const paths = (await readdir(directory)).map((name) => join(directory, name));
  const files = await Promise.all(paths.map(async (path) => ({ path, facts: await stat(path) })));
  let bytes = 0;
  for (const { path, facts } of files.sort((a, b) => b.facts.mtimeMs - a.facts.mtimeMs)) {
    bytes += facts.size;
    if (bytes > KEPT_BYTES) await rm(path, { force: true });
  }
}
