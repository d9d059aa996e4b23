// Keeps two windows from syncing one repository at once. It only saves work: every write is whole without it.
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { codeOf, fileError } from "../files";

const POLL_MS = 200;

export async function withLock<T>(
  path: string,
  options: { signal?: AbortSignal; onWait(): void },
  work: () => Promise<T>,
): Promise<T> {
  for (;;) {
    const release = await tryLock(path);
    if (release) return work().finally(() => release().catch(() => {}));
    options.onWait();
    await sleep(POLL_MS, undefined, { signal: options.signal });
  }
}

async function tryLock(path: string): Promise<(() => Promise<void>) | undefined> {
  try {
    await mkdir(dirname(path), { recursive: true });
    return await lock(path, { realpath: false, lockfilePath: `${path}.syncing`, onCompromised: () => {} });
  } catch (error) {
    if (codeOf(error) === "ELOCKED") return undefined;
    throw fileError("write", dirname(path), error);
  }
}
