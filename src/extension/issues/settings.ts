import * as vscode from "vscode";
import { hostOf } from "../../io/github/repository";
import type { TrackerOptions } from "../../io/issues/scope";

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

/** The host of VS Code's GitHub Enterprise sign-in, unless the workspace has a say in it. */
export function enterpriseHost(): string | undefined {
  const { globalValue = "", workspaceValue } =
    vscode.workspace.getConfiguration(ENTERPRISE_SECTION).inspect<string>("uri") ?? {};
  const isUsers = workspaceValue === undefined || workspaceValue === globalValue;
  return isUsers && URL.canParse(globalValue) ? hostOf(new URL(globalValue)).name : undefined;
}

function optionsOf(folder: vscode.Uri | undefined): TrackerOptions {
  const settings = vscode.workspace.getConfiguration(SECTION, folder);
  const texts = (name: string): string[] =>
    [settings.get<unknown>(name)].flat().flatMap((value) => (typeof value === "string" && value.trim()) || []);
  const host = enterpriseHost();
  return {
    directory: folder?.fsPath,
    path: texts("path")[0]?.replace(/^\$\{workspaceFolder\}/, "."),
    repositories: texts("repositories"),
    labels: texts("labels"),
    enterpriseHosts: host ? [host] : [],
  };
}
