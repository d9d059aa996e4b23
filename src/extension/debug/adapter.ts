// Delve's own debug adapter, for an editor without the Go extension.
import { type ChildProcess, spawn } from "node:child_process";
import * as vscode from "vscode";
import { UserError } from "../../core/userError";

const LISTENING = /listening at: 127\.0\.0\.1:(\d+)/;

/** `dlv dap` takes one client, and ends when that leaves. */
export function startAdapter(
  dlv: string,
  cwd: string,
): Promise<{ server: vscode.DebugAdapterServer; process: ChildProcess }> {
  const child = spawn(dlv, ["dap", "--listen=127.0.0.1:0"], {
    cwd,
    stdio: ["ignore", "pipe", "pipe"],
    windowsHide: true,
  });
  return new Promise((resolve, reject) => {
    let printed = "";
    const read = (text: string): void => {
      printed = (printed + text).slice(-2000);
      const port = LISTENING.exec(printed)?.[1];
      if (port) resolve({ server: new vscode.DebugAdapterServer(Number(port), "127.0.0.1"), process: child });
    };
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", read);
    child.on("error", (cause) => reject(new UserError(`Delve could not start: ${cause.message}`, { cause })));
    child.on("close", () => reject(new UserError(`Delve ended at once: ${printed.trim()}`)));
  });
}
