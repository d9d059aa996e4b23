import * as vscode from "vscode";
import type { TrackerOptions } from "../../io/issues/scope";
import { type EnterpriseInstances, instancesIn } from "./enterprise";

export const SECTION = "flakelens.issues";
export const ENTERPRISE_SECTION = "github-enterprise";

/** One for each folder on disk, or just the user's settings in a window that has none. */
export function trackerOptions(): TrackerOptions[] {
  const folders = foldersOnDisk();
  return folders.length > 0 ? folders.map(({ uri }) => optionsOf(uri)) : [optionsOf(undefined)];
}

export function foldersOnDisk(): vscode.WorkspaceFolder[] {
  return (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
}

/** The instances of GitHub Enterprise in the user's settings. */
export function enterpriseInstances(): EnterpriseInstances {
  const settings = vscode.workspace.getConfiguration(ENTERPRISE_SECTION);
  return instancesIn(settings.inspect("uri") ?? {}, settings.inspect("uris") ?? {});
}

function optionsOf(folder: vscode.Uri | undefined): TrackerOptions {
  const settings = vscode.workspace.getConfiguration(SECTION, folder);
  const texts = (name: string): string[] =>
    [settings.get<unknown>(name)].flat().flatMap((value) => (typeof value === "string" && value.trim()) || []);
  return {
    directory: folder?.fsPath,
    path: texts("path")[0]?.replace(/^\$\{workspaceFolder\}/, "."),
    repositories: texts("repositories"),
    labels: texts("labels"),
    enterpriseHosts: enterpriseInstances().hosts,
  };
}
