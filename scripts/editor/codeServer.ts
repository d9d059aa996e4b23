import { spawn } from "node:child_process";
import { once } from "node:events";
import { UserError } from "../../src/core/userError";
import { CODE_SERVER_ENV, codeServerCommand, type Profile } from "./profile";

export interface CodeServer {
  /** The address of a window. Each payload entry names a path: `openFile`, `extensionTestsPath`, … */
  urlOf(folder: string | undefined, payload?: Record<string, string | undefined>): string;
  stop(): Promise<void>;
}

/** Starts code-server on a free loopback port. */
export async function startCodeServer(
  prefix: string,
  profile: Profile,
  flags: string[],
  env: NodeJS.ProcessEnv = {},
): Promise<CodeServer> {
  const [program, ...args] = codeServerCommand(prefix, profile);
  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-getting-started-override"];
  const child = spawn(program, [...args, "--bind-addr=127.0.0.1:0", ...quiet, ...flags], {
    env: { ...process.env, ...CODE_SERVER_ENV, ...env },
    // A group of its own, so that its extension hosts end with it.
    detached: true,
  });
  const endGroup = (): void => {
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // It has ended already.
    }
  };
  const exitOnSignal = (): never => process.exit(130);
  process
    .once("exit", endGroup)
    .once("SIGINT", exitOnSignal)
    .once("SIGTERM", exitOnSignal)
    .once("SIGHUP", exitOnSignal);
  const exited = once(child, "exit");

  const host = await new Promise<string>((resolve, reject) => {
    let output = "";
    const read = (chunk: Buffer): void => {
      output = (output + chunk).slice(-4000);
      const address = /listening on http:\/\/([\d.:]+)\//.exec(output)?.[1];
      if (address) resolve(address);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    exited.then(() => reject(new UserError(`code-server did not start:\n${output}`)), reject);
  });

  return {
    urlOf(folder, payload = {}): string {
      const paths = Object.entries(payload).flatMap(([key, path]) =>
        path ? [[key, `vscode-remote://${host}${encodeURI(path)}`]] : [],
      );
      const kind = folder?.endsWith(".code-workspace") ? "workspace" : "folder";
      const query = [folder ? `${kind}=${encodeURIComponent(folder)}` : "ew=true"];
      if (paths.length > 0) query.push(`payload=${encodeURIComponent(JSON.stringify(paths))}`);
      return `http://${host}/?${query.join("&")}`;
    },
    async stop(): Promise<void> {
      process
        .off("exit", endGroup)
        .off("SIGINT", exitOnSignal)
        .off("SIGTERM", exitOnSignal)
        .off("SIGHUP", exitOnSignal);
      endGroup();
      await exited;
    },
  };
}
