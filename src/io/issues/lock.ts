// Keeps two windows from syncing one repository at once. It only saves work: every write is whole without it.
import { mkdir, readdir, readFile, rm, stat, utimes, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, fileError } from "./files";

const HEARTBEAT_MS = 5000;
const STALE_MS = 60_000;
const POLL_MS = 200;

export async function withLock<T>(
  path: string,
  options: { signal?: AbortSignal; onWait(): void },
  work: () => Promise<T>,
): Promise<T> {
  const lock = `${path}.lock`;
  while (!(await acquire(lock))) {
    options.onWait();
    await sleep(POLL_MS, undefined, { signal: options.signal });
  }
  const heartbeat = setInterval(() => utimes(lock, new Date(), new Date()).catch(() => {}), HEARTBEAT_MS);
  try {
    await removeLeftovers(path);
    return await work();
  } finally {
    clearInterval(heartbeat);
    await rm(lock, { force: true });
  }
}

async function acquire(lock: string): Promise<boolean> {
  try {
    await mkdir(dirname(lock), { recursive: true });
  } catch (error) {
    throw fileError("write", dirname(lock), error);
  }
  try {
    await writeFile(lock, String(process.pid), { flag: "wx" });
    return true;
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw fileError("write", lock, error);
    if (!(await isAbandoned(lock))) return false;
    await rm(lock, { force: true });
    return acquire(lock);
  }
}

async function isAbandoned(lock: string): Promise<boolean> {
  try {
    if (Date.now() - (await stat(lock)).mtimeMs > STALE_MS) return true;
    const holder = Number(await readFile(lock, "utf8"));
    // Signal 0 only asks whether the process exists.
    if (holder > 0) process.kill(holder, 0);
    return false;
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

/** What a killed process was in the middle of writing. */
async function removeLeftovers(path: string): Promise<void> {
  const names = await readdir(dirname(path));
  const leftovers = names.filter((name) => name.startsWith(`${basename(path)}.`) && name.endsWith(".tmp"));
  await Promise.all(leftovers.map((name) => rm(join(dirname(path), name), { force: true })));
}
