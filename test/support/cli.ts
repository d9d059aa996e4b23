import { spawn } from "node:child_process";
import { join } from "node:path";
import { projectRoot } from "./files";

export const cliPath = join(projectRoot, "dist", "cli.js");

/** No token of the developer's, and no default that would reach Google's storage: this value is refused unused. */
export const OFFLINE_ENV = { GH_TOKEN: undefined, GITHUB_TOKEN: undefined, FLAKELENS_GCS_URL: "not set by this test" };

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

interface Options {
  cwd?: string;
  env?: Record<string, string | undefined>;
  input?: string | Buffer;
}

/** Runs a program to its end. Asynchronous, so that a loopback server in this process can answer it. */
export function run(program: string, args: string[], { cwd, env, input }: Options = {}): Promise<Finished> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, env: { ...process.env, NO_COLOR: "1", ...OFFLINE_ENV, ...env } });
    const out: Buffer[] = [];
    const err: Buffer[] = [];
    child.stdout.on("data", (chunk) => out.push(chunk));
    child.stderr.on("data", (chunk) => err.push(chunk));
    child.stdin.on("error", () => {}).end(input);
    child.on("error", reject);
    child.on("close", (code) =>
      resolve({ code, stdout: Buffer.concat(out).toString(), stderr: Buffer.concat(err).toString() }),
    );
  });
}

/** Runs the built CLI. */
export const flakelens = (args: string[], options?: Options) => run(process.execPath, [cliPath, ...args], options);
