import * as vscode from "vscode";
import type { App } from "../app";
import { goSetup } from "../loop/goSettings";

export interface AgentServer {
  label: string;
  /** For Node. */
  args: string[];
  /** Added to the editor's own. */
  env: Record<string, string>;
  cwd: vscode.Uri;
}

export async function serversOf(app: App): Promise<AgentServer[]> {
  const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
  const servers: AgentServer[] = [];
  for (const folder of folders) {
    if (folder.uri.scheme !== "file") continue;
    const modules = await vscode.workspace.findFiles(
      new vscode.RelativePattern(folder, "{go.mod,*/go.mod,*/*/go.mod,*_test.go}"),
      null,
      1,
    );
    if (modules.length === 0) continue;
    const settings = vscode.workspace.getConfiguration("go", folder);
    // Without Go, logs can still be explained, and the other tools say what is missing.
    const setup = await goSetup((name) => settings.get(name), folder.uri.fsPath).catch(() => undefined);
    const added = Object.entries(setup?.env ?? {}).filter(([name, value]) => value !== process.env[name]);
    servers.push({
      label: folders.length > 1 ? `Flakelens (${folder.name})` : "Flakelens",
      args: [app.context.asAbsolutePath("dist/cli.js"), "mcp", ...(setup ? [`--go=${setup.go}`] : [])],
      env: { ...(Object.fromEntries(added) as Record<string, string>), ELECTRON_RUN_AS_NODE: "1" },
      cwd: folder.uri,
    });
  }
  return servers;
}
