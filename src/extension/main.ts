import * as vscode from "vscode";
import * as agents from "./agents";
import type { App } from "./app";
import * as ci from "./ci";
import { registerCommand } from "./commands";
import * as debug from "./debug";
import * as diff from "./diff";
import { FailuresView } from "./failures/view";
import * as issues from "./issues";
import { LanguageServer } from "./languageServer";
import { addLogCommands } from "./logs/commands";
import { LargeFiles } from "./logs/largeFiles";
import { OpenLogs } from "./logs/openLogs";
import { Recogniser } from "./logs/recogniser";
import * as loop from "./loop";
import * as source from "./source";
import * as sweep from "./sweep";
import * as timeline from "./timeline";
import * as welcome from "./welcome";

let server: LanguageServer | undefined;

/** Only registers: nothing is read, and no process starts, before the first log. */
export function activate(context: vscode.ExtensionContext): App {
  const began = performance.now();
  const output = vscode.window.createOutputChannel("Flakelens", { log: true });
  server = new LanguageServer(context.asAbsolutePath("dist/server.js"), output);
  const logs = new OpenLogs(server, output);
  const failures = new FailuresView(logs);
  context.subscriptions.push(
    output,
    logs,
    failures,
    new Recogniser(context.workspaceState),
    new LargeFiles(logs, output),
  );

  const app: App = {
    context,
    output,
    server,
    logs,
    command: (name, handler) => void context.subscriptions.push(registerCommand(output, name, handler)),
  };
  app.command("showOutput", () => output.show());
  addLogCommands(app, logs, failures);
  for (const feature of [source, diff, issues, loop, timeline, debug, sweep, ci, agents, welcome])
    feature.activate(app);

  output.info(
    `Flakelens ${context.extension.packageJSON.version} activated in ${Math.round(performance.now() - began)} ms.`,
  );
  return app;
}

export async function deactivate(): Promise<void> {
  await server?.dispose();
}
