// The bundled example, which the walkthrough and the empty Failures view offer.
import { existsSync } from "node:fs";
import { cp, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as vscode from "vscode";
import { describeError } from "../../core/userError";
import { cachePath } from "../../io/cacheDirectory";
import type { App } from "../app";

/** package.json activates the extension in a folder that holds this file. */
const MARKER = ".flakelens-example";
const WAS_SHOWN = "exampleWasShown";

export function activate(app: App): void {
  // A copy, because the tour ends in an edit and the extension's own folder is not the user's.
  const folder = cachePath("example", app.context.extension.packageJSON.version, "cluster");
  const isOpen = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath === vscode.Uri.file(folder).fsPath;

  app.command("openExample", async () => {
    if (isOpen) return showLog(app, folder);
    if (!existsSync(folder)) await copyExample(app, folder);
    const forceNewWindow = vscode.workspace.workspaceFolders !== undefined;
    await vscode.commands.executeCommand("vscode.openFolder", vscode.Uri.file(folder), { forceNewWindow });
  });

  if (isOpen && !app.context.workspaceState.get(WAS_SHOWN)) {
    showLog(app, folder).catch((error: unknown) => app.output.error(describeError(error)));
  }
}

async function copyExample(app: App, folder: string): Promise<void> {
  const unfinished = `${folder}.part`;
  await cp(app.context.asAbsolutePath("examples"), unfinished, { recursive: true });
  await writeFile(join(unfinished, MARKER), "");
  await rename(unfinished, folder);
}

async function showLog(app: App, folder: string): Promise<void> {
  await app.context.workspaceState.update(WAS_SHOWN, true);
  await vscode.commands.executeCommand("flakelens.failures.focus");
  await app.logs.open(vscode.Uri.file(join(folder, "logs", "unit-tests.log")));
}
