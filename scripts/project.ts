import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { describeError, UserError } from "../src/core/userError";

export const projectRoot = resolve(__dirname, "..");

/** The first of these programs that is on PATH. */
export function onPath(...names: string[]): string | undefined {
  const endings = process.platform === "win32" ? [".exe", ".cmd"] : [""];
  const directories = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return names
    .flatMap((name) => directories.flatMap((directory) => endings.map((ending) => join(directory, name + ending))))
    .find(existsSync);
}

export function succeeds(program: string, args: string[], options: SpawnSyncOptions = {}): boolean {
  return spawnSync(program, args, { cwd: projectRoot, stdio: "inherit", ...options }).status === 0;
}

export function mustRun(program: string, args: string[], options: SpawnSyncOptions = {}): void {
  if (!succeeds(program, args, options)) throw new UserError(`This failed: ${[program, ...args].join(" ")}`);
}

/** Runs a script's main function, and turns what it throws into a message and a status. */
export function runScript(main: () => Promise<void> | void): void {
  Promise.resolve()
    .then(main)
    .catch((error: unknown) => {
      console.error(error instanceof UserError ? describeError(error) : error);
      process.exitCode = 1;
    });
}
