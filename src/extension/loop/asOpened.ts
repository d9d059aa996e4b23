import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import * as vscode from "vscode";
import { stepsBelow } from "../../io/workspace/files";
import type { ForcedSite } from "../../loop/results";

/** The loop names real paths. A folder that was opened through a link has others, and to the editor they are other files. */
export function asOpened(site: ForcedSite): ForcedSite {
  const stack = site.stack.map((frame) => ({ ...frame, file: openedPath(frame.file) }));
  return { ...site, file: openedPath(site.file), stack };
}

export function openedPath(path: string): string {
  for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
    const steps = isAbsolute(path) && existsSync(uri.fsPath) && stepsBelow(realpathSync(uri.fsPath), path);
    if (steps) return join(uri.fsPath, ...steps);
  }
  return path;
}
