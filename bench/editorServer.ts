// The built language server, driven as the editor drives it.
import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { createMessageConnection, type MessageConnection } from "vscode-languageserver/node";
import { projectRoot } from "../scripts/project";
import { CloseLogNotification, OpenLogRequest } from "../src/server/protocol/logs";

const HEAP_PROBE = `process.on("message", () => { gc(); gc(); process.send(process.memoryUsage().heapUsed); })`;

export interface RunningServer {
  connection: MessageConnection;
  open(uri: string, text: string): Promise<void>;
  close(uri: string): Promise<void>;
  /** Bytes in use after a collection. */
  heap(): Promise<number>;
  stop(): void;
}

export async function startServer(): Promise<RunningServer> {
  const child = fork(join(projectRoot, "dist", "server.js"), ["--stdio"], {
    stdio: ["pipe", "pipe", "inherit", "ipc"],
    execArgv: ["--expose-gc", "--import", `data:text/javascript,${encodeURIComponent(HEAP_PROBE)}`],
  });
  const connection = createMessageConnection(child.stdout as Readable, child.stdin as Writable);
  connection.onRequest("workspace/workspaceFolders", () => []);
  connection.listen();
  await connection.sendRequest("initialize", { processId: process.pid, rootUri: null, capabilities: {} });

  return {
    connection,
    async open(uri, text): Promise<void> {
      const textDocument = { uri, languageId: "go-test-log", version: 0, text };
      await connection.sendNotification("textDocument/didOpen", { textDocument });
      await connection.sendRequest(OpenLogRequest, { uri, name: "bench.log", from: "document" });
      for (const feature of ["codeLens", "documentLink", "documentSymbol", "foldingRange"]) {
        await connection.sendRequest(`textDocument/${feature}`, { textDocument: { uri } });
      }
    },
    async close(uri): Promise<void> {
      await connection.sendNotification("textDocument/didClose", { textDocument: { uri } });
      await connection.sendNotification(CloseLogNotification, { uri });
      await connection.sendRequest("textDocument/codeLens", { textDocument: { uri } });
    },
    async heap(): Promise<number> {
      child.send("measure");
      return (await once(child, "message"))[0];
    },
    stop(): void {
      connection.dispose();
      child.kill();
    },
  };
}
