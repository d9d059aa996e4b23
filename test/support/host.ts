// For tests inside the extension host. Its workspace is a copy of examples/.
import * as vscode from "vscode";
import type { App } from "../../src/extension/app";

export async function activated(): Promise<App> {
  return vscode.extensions.getExtension<App>("flakelens.flakelens")!.activate();
}

export const inWorkspace = (path: string) => vscode.Uri.joinPath(vscode.workspace.workspaceFolders![0]!.uri, path);

/** Closes every tab, dropping unsaved edits. */
export async function closeAllTabs() {
  const tabCount = () => vscode.window.tabGroups.all.flatMap((group) => group.tabs).length;
  for (let tries = tabCount() * 2 + 2; tries > 0 && tabCount() > 0; tries--) {
    await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
  }
}
