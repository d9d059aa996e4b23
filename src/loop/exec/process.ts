// Child processes whose whole tree can be ended. Arguments never pass through a shell.
import { type ChildProcess, type StdioOptions, spawn, spawnSync } from "node:child_process";
import { win32 } from "node:path";
import { UserError } from "../../core/userError";
import { guardGroups } from "./guardian";
import type { Platform } from "./platform";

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

/** How long the output of a process that has gone may stay open. A daemon that it started may hold it for ever. */
const DRAIN_MILLIS = 100;

const hasGroups = process.platform !== "win32";
const live = new Set<ProcessTree>();

process.on("exit", () => {
  for (const tree of live) tree.kill();
});

export function spawnTree(program: string, args: string[], { signal, ...options }: TreeOptions): ProcessTree {
  // A process group of its own lets one signal reach every descendant.
  const child = spawn(program, args, { ...options, detached: hasGroups, windowsHide: true });
  const kill = (): void => signalTree(child, "SIGKILL");
  let draining: NodeJS.Timeout | undefined;
  const closeOutput = (): void => {
    for (const stream of child.stdio) stream?.destroy();
  };
  const exited = new Promise<Exit>((resolve, reject) => {
    child.on("error", (cause) => reject(cannotStart(program, cause)));
    child.on("exit", () => {
      kill();
      // On a busy machine the timer may be due before the pipes were read. An immediate comes after that reading.
      draining = setTimeout(() => setImmediate(closeOutput), DRAIN_MILLIS);
    });
    child.on("close", (code, signal) => resolve({ code, signal }));
  }).finally(() => {
    clearTimeout(draining);
    live.delete(tree);
    guardLiveTrees();
    signal?.removeEventListener("abort", kill);
  });
  const tree: ProcessTree = { child, exited, kill, quit: () => signalTree(child, "SIGQUIT") };
  live.add(tree);
  guardLiveTrees();
  if (signal?.aborted) kill();
  else signal?.addEventListener("abort", kill);
  return tree;
}

function guardLiveTrees(): void {
  if (hasGroups) guardGroups([...live].flatMap(({ child }) => child.pid ?? []));
}

/** In the words of `go test`. */
export function describeExit({ code, signal }: Exit): string {
  if (signal) return `signal: ${signal}`;
  // Windows' own statuses, such as 0xc0000139, are known in hexadecimal.
  return `exit status ${code !== null && code >= 1 << 16 ? `0x${code.toString(16)}` : code}`;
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

/** The two ways in which a system ends processes. */
export interface System {
  platform: Platform;
  kill(pid: number, signal: NodeJS.Signals): void;
  run(program: string, args: string[]): void;
}

const thisSystem: System = {
  platform: process.platform,
  kill: (pid, signal) => process.kill(pid, signal),
  run: (program, args) => spawnSync(program, args, { windowsHide: true }),
};

export function signalTree(
  { pid, exitCode, signalCode }: Pick<ChildProcess, "pid" | "exitCode" | "signalCode">,
  signal: NodeJS.Signals,
  system: System = thisSystem,
): void {
  if (pid === undefined) return;
  if (system.platform === "win32") {
    // A bare name would be looked for in the current directory first, which is the user's checkout.
    const taskkill = win32.join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
    // Once the process has gone, Windows may give its id to another.
    if (exitCode === null && signalCode === null) system.run(taskkill, ["/pid", String(pid), "/t", "/f"]);
    return;
  }
  try {
    system.kill(-pid, signal);
  } catch {
    // The group has no member left.
  }
}

export function cannotStart(
  program: string,
  cause: NodeJS.ErrnoException,
  platform: Platform = process.platform,
): UserError {
  if (cause.code !== "ENOENT") {
    const hint = cause.code === "EACCES" ? "Is it executable, and on a file system that allows programs?" : undefined;
    return new UserError(`Could not start ${program}: ${cause.message}.`, { hint, cause });
  }
  const script = platform === "win32" ? " A .cmd or .bat file needs a shell: write cmd /c before it." : "";
  return new UserError(`Could not start ${program}: it was not found.`, {
    hint: `Install it, or put it on the PATH.${script}`,
    cause,
  });
}
