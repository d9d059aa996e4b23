import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const NAME = /^flakelens-(\d+)-\w{6}$/;
const TEST_DIRECTORY_MILLIS = 30_000;

/** One harness's temporary files. */
export class Scratch {
  readonly path: string;
  private testDirectory = { path: "", since: Number.NEGATIVE_INFINITY, users: 0 };
  private names = 0;

  constructor() {
    removeAbandoned();
    this.path = realpathSync.native(mkdtempSync(join(tmpdir(), `flakelens-${process.pid}-`)));
    process.on("exit", this.remove);
  }

  /** Short, since tests put Unix sockets under these paths, and a socket's path has about 100 bytes at most. */
  newPath(): string {
    return join(this.path, (this.names++).toString(36));
  }

  /** Lends the directory that tests get as TMPDIR. It is replaced now and then, so that their litter stays bounded. */
  async withTestDirectory<T>(work: (path: string) => Promise<T>): Promise<T> {
    if (performance.now() - this.testDirectory.since > TEST_DIRECTORY_MILLIS) {
      if (this.testDirectory.path && this.testDirectory.users === 0) removeTree(this.testDirectory.path);
      this.testDirectory = { path: this.newPath(), since: performance.now(), users: 0 };
      mkdirSync(this.testDirectory.path);
    }
    const lent = this.testDirectory;
    lent.users++;
    try {
      return await work(lent.path);
    } finally {
      if (--lent.users === 0 && lent !== this.testDirectory) removeTree(lent.path);
    }
  }

  readonly remove = (): void => {
    process.off("exit", this.remove);
    removeTree(this.path);
  };
}

export function removeTree(path: string): void {
  try {
    // Windows holds a file for a moment after its process has gone.
    rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  } catch {
    // Another user's, or made read-only by a test. That is no reason to lose a result.
  }
}

/** A loop that was killed outright could not clean up. */
function removeAbandoned(): void {
  for (const name of readdirSync(tmpdir())) {
    const pid = NAME.exec(name)?.[1];
    if (pid && hasEnded(Number(pid))) removeTree(join(tmpdir(), name));
  }
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}
