// Offers `flakelens mcp` to the editor's coding agent: a server for each Go folder of a trusted workspace.
import * as vscode from "vscode";
import type { App } from "../app";

/** The API of VS Code 1.101, which the types of our oldest release lack. */
interface McpApi {
  lm?: { registerMcpServerDefinitionProvider?(id: string, provider: object): vscode.Disposable };
  McpStdioServerDefinition: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
    version: string,
  ) => { cwd?: vscode.Uri };
}

export function activate(app: App): void {
  const { lm, McpStdioServerDefinition } = vscode as unknown as McpApi;
  if (!lm?.registerMcpServerDefinitionProvider) return;
  const changed = new vscode.EventEmitter<void>();
  const provideMcpServerDefinitions = async (): Promise<object[]> =>
    (await (await import("./servers")).serversOf(app)).map(({ label, args, env, cwd }) => {
      const { version } = app.context.extension.packageJSON;
      // The editor's own Node, so that none need be installed.
      return Object.assign(new McpStdioServerDefinition(label, process.execPath, args, env, version), { cwd });
    });
  app.context.subscriptions.push(
    changed,
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("go") && changed.fire()),
    lm.registerMcpServerDefinitionProvider("flakelens", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions,
    }),
  );
}
