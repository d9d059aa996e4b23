// Child processes whose whole tree can be ended. Arguments never pass through a shell.
import { type ChildProcess, type StdioOptions, spawn, spawnSync } from "node:child_process";
import { UserError } from "../../core/userError";

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

export interface TreeOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  stdio: StdioOptions;
  /** Aborting ends the tree. */
  signal?: AbortSignal;
}

export interface ProcessTree {
  child: ChildProcess;
  /** Settles once the process has gone and its output is read. What it left running is ended. */
  exited: Promise<Exit>;
  /** Asks Go programs for a goroutine dump, which ends them. Windows has no such signal, so there it only ends them. */
  quit(): void;
  kill(): void;
}

const isWindows = process.platform === "win32";
const live = new Set<ProcessTree>();

process.on("exit", () => {
  for (const tree of live) tree.kill();
});

export function spawnTree(program: string, args: string[], { signal, ...options }: TreeOptions): ProcessTree {
  // A process group of its own lets one signal reach every descendant.
  const child = spawn(program, args, { ...options, detached: !isWindows, windowsHide: true });
  const kill = (): void => signalTree(child, "SIGKILL");
  const exited = new Promise<Exit>((resolve, reject) => {
    child.on("error", (cause) => reject(cannotStart(program, cause)));
    child.on("exit", kill);
    child.on("close", (code, signal) => resolve({ code, signal }));
  }).finally(() => {
    live.delete(tree);
    signal?.removeEventListener("abort", kill);
  });
  const tree: ProcessTree = { child, exited, kill, quit: () => signalTree(child, "SIGQUIT") };
  live.add(tree);
  if (signal?.aborted) kill();
  else signal?.addEventListener("abort", kill);
  return tree;
}

/** In the words of `go test`. */
export function describeExit({ code, signal }: Exit): string {
  return signal ? `signal: ${signal}` : `exit status ${code}`;
}

export interface Captured extends Exit {
  stdout: string;
  stderr: string;
}

/** Runs a tool to its end. Rejects with the signal's reason if that is aborted. */
export async function capture(
  program: string,
  args: string[],
  { input, ...options }: Omit<TreeOptions, "stdio"> & { input?: string },
): Promise<Captured> {
  const { child, exited } = spawnTree(program, args, { ...options, stdio: "pipe" });
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  child.stdout?.on("data", (chunk: Buffer) => stdout.push(chunk));
  child.stderr?.on("data", (chunk: Buffer) => stderr.push(chunk));
  // A tool that exits without reading its input says why through its status.
  child.stdin?.on("error", () => {}).end(input);
  const exit = await exited;
  options.signal?.throwIfAborted();
  return { ...exit, stdout: Buffer.concat(stdout).toString(), stderr: Buffer.concat(stderr).toString() };
}

function signalTree(child: ChildProcess, signal: NodeJS.Signals): void {
  if (child.pid === undefined) return;
  if (isWindows) {
    // Once the process has gone, Windows may give its id to another.
    const running = child.exitCode === null && child.signalCode === null;
    if (running) spawnSync("taskkill", ["/pid", String(child.pid), "/t", "/f"], { windowsHide: true });
    return;
  }
  try {
    process.kill(-child.pid, signal);
  } catch {
    // The group has no member left.
  }
}

function cannotStart(program: string, cause: NodeJS.ErrnoException): UserError {
  const missing = cause.code === "ENOENT";
  return new UserError(`Could not start ${program}: ${missing ? "it was not found" : cause.message}.`, {
    hint: missing ? "Install it, or put it on the PATH." : undefined,
    cause,
  });
}
