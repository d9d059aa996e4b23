import { appendFileSync, lstatSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { UserError } from "../../core/userError";

const NAME = /^flakelens-(\d+)-\w{6}$/;
/**
 * Tests put Unix sockets in their temporary directory, and a socket's path has about 100 bytes at most.
 * With its slash, this name takes 9 of them.
 */
const TEST_DIRECTORY = { prefix: "fl", name: /^fl\w{6}$/ };
/** Lists the test directories, whose names have no room to say whose they are. */
const TEST_DIRECTORY_LIST = "test-directories";
const TEST_DIRECTORY_MILLIS = 30_000;

interface TestDirectory {
  path: string;
  since: number;
  users: number;
}

let sweptAbandoned = false;

/** Temporary files that only their user can read, and that are removed however this process ends. */
export class Scratch {
  readonly path: string;
  /** By the directory that each lies in. */
  private readonly testDirectories = new Map<string, TestDirectory>();
  private names = 0;

  constructor() {
    this.path = realpathSync.native(makeDirectory(tmpdir(), `flakelens-${process.pid}-`));
    process.on("exit", this.remove);
    if (!sweptAbandoned) removeAbandoned(tmpdir());
    sweptAbandoned = true;
  }

  newPath(): string {
    return join(this.path, (this.names++).toString(36));
  }

  /** Lends a directory in `parent` for tests to use as theirs. It is replaced now and then, to bound their litter. */
  async withTestDirectory<T>(work: (path: string) => Promise<T>, parent = tmpdir()): Promise<T> {
    let lent = this.testDirectories.get(parent);
    if (!lent || performance.now() - lent.since > TEST_DIRECTORY_MILLIS) {
      if (lent?.users === 0) removeTree(lent.path);
      lent = { path: makeDirectory(parent, TEST_DIRECTORY.prefix), since: performance.now(), users: 0 };
      appendFileSync(join(this.path, TEST_DIRECTORY_LIST), `${lent.path}\n`);
      this.testDirectories.set(parent, lent);
    }
    lent.users++;
    try {
      return await work(lent.path);
    } finally {
      if (--lent.users === 0 && lent !== this.testDirectories.get(parent)) removeTree(lent.path);
    }
  }

  readonly remove = (): void => {
    process.off("exit", this.remove);
    removeScratch(this.path);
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
export function removeAbandoned(parent: string): void {
  for (const name of readdirSync(parent)) {
    const pid = NAME.exec(name)?.[1];
    if (!pid || !hasEnded(Number(pid))) continue;
    // Anyone can make a directory of that name, with a list of what to remove.
    const facts = lstatSync(join(parent, name), { throwIfNoEntry: false });
    if (facts?.isDirectory() && facts.uid === (process.getuid?.() ?? facts.uid)) removeScratch(join(parent, name));
  }
}

function makeDirectory(parent: string, prefix: string): string {
  try {
    return mkdtempSync(join(parent, prefix));
  } catch (cause) {
    throw new UserError(`Could not make a temporary directory in ${parent}: ${(cause as Error).message}.`, { cause });
  }
}

function removeScratch(path: string): void {
  let listed: string[] = [];
  try {
    listed = readFileSync(join(path, TEST_DIRECTORY_LIST), "utf8").split("\n");
  } catch {
    // No test was run, or another loop is cleaning up too.
  }
  for (const directory of listed) if (TEST_DIRECTORY.name.test(basename(directory))) removeTree(directory);
  removeTree(path);
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}
