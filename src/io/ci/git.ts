import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** What git prints in `directory`, never asking the network or the user. Rejects where it fails. */
export async function git(directory: string, ...args: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)("git", args, {
    cwd: directory,
    // A partial clone would otherwise fetch what it lacks.
    env: { ...process.env, GIT_NO_LAZY_FETCH: "1", GIT_TERMINAL_PROMPT: "0" },
    maxBuffer: 64 * 2 ** 20,
    timeout: 10_000,
    windowsHide: true,
  });
  return stdout;
}
