// A job can take minutes. Its results open in the editor only for a user who is still waiting for them.
import { dirname } from "node:path";
import * as vscode from "vscode";
import { cachePath } from "../../io/cacheDirectory";
import { logUriOf } from "../logs/viewUri";

/** Call it as a job begins. The check fails once the user is typing, or is in a file that was not showing then. */
export function watchAttention(): () => boolean {
  const showing = new Set(vscode.window.visibleTextEditors.map(({ document }) => document.uri.toString()));
  return () => {
    const document = vscode.window.activeTextEditor?.document;
    if (!document) return true;
    // The job saved the sources when it began, so this edit is newer.
    if (document.isDirty && !document.isUntitled) return false;
    return showing.has(document.uri.toString()) || isRunOutput(document.uri);
  };
}

/** Whether a document shows what a run of a test printed. */
export function isRunOutput(document: vscode.Uri): boolean {
  const log = vscode.Uri.parse(logUriOf(document));
  return log.scheme === "file" && dirname(log.fsPath) === vscode.Uri.file(cachePath("logs")).fsPath;
}
