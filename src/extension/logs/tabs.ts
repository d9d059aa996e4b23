import * as vscode from "vscode";
import { LOG_LANGUAGE } from "../names";
import { logUriOf } from "./viewUri";

export interface TextTab {
  tab: vscode.Tab;
  uri: vscode.Uri;
}

export function textTabs(
  tabs: readonly vscode.Tab[] = vscode.window.tabGroups.all.flatMap((group) => group.tabs),
): TextTab[] {
  return tabs.flatMap((tab) => (tab.input instanceof vscode.TabInputText ? [{ tab, uri: tab.input.uri }] : []));
}

/** The tabs of a log and of its views. */
export function tabsOf(log: string): TextTab[] {
  return textTabs().filter(({ uri }) => logUriOf(uri) === log);
}

export function loadedDocument(uri: vscode.Uri): vscode.TextDocument | undefined {
  const wanted = uri.toString();
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === wanted);
}

export async function asLog(document: vscode.TextDocument): Promise<vscode.TextDocument> {
  return document.languageId === LOG_LANGUAGE
    ? document
    : vscode.languages.setTextDocumentLanguage(document, LOG_LANGUAGE);
}

export function activeTextTab(): TextTab | undefined {
  const { activeTab } = vscode.window.tabGroups.activeTabGroup;
  return textTabs(activeTab ? [activeTab] : [])[0];
}

export function baseName(uri: vscode.Uri): string {
  return uri.path.slice(uri.path.lastIndexOf("/") + 1);
}
