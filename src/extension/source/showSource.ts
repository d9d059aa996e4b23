import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { withoutIcons } from "../../core/text/plainText";
import { LOG_LANGUAGE } from "../names";

const ROWS = 1;

/** Shows a 1-based line, without covering the log. */
export async function showSource(document: vscode.TextDocument, line: number, preserveFocus = false): Promise<void> {
  await showLine(document, line, { viewColumn: await columnFor(document), preserveFocus });
}

async function showLine(
  document: vscode.TextDocument,
  line: number,
  placing: vscode.TextDocumentShowOptions,
): Promise<void> {
  const text = document.lineAt(Math.max(0, Math.min(line, document.lineCount) - 1));
  const start = new vscode.Position(text.lineNumber, text.firstNonWhitespaceCharacterIndex);
  const editor = await vscode.window.showTextDocument(document, placing);
  editor.selection = new vscode.Selection(start, start);
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

/** The same, for a page in `column`. The page keeps the focus, so that its keys go on working. */
export async function showSourceBeside(
  document: vscode.TextDocument,
  line: number,
  column: vscode.ViewColumn | undefined,
): Promise<void> {
  const shown = vscode.window.visibleTextEditors.find(({ document }) => document.languageId === "go")?.viewColumn;
  const other = vscode.window.tabGroups.all.find(({ viewColumn }) => viewColumn !== column);
  await showLine(document, line, {
    viewColumn: shown ?? other?.viewColumn ?? vscode.ViewColumn.Beside,
    preserveFocus: true,
  });
}

/** Where a new log goes, so that it does not cover the source. */
export async function columnForLog(): Promise<vscode.ViewColumn> {
  const editors = vscode.window.visibleTextEditors;
  const source = editors.find(({ document }) => document.languageId === "go")?.viewColumn;
  const log = editors.find(({ document }) => document.languageId === LOG_LANGUAGE)?.viewColumn;
  return log ?? (source ? otherColumn(source) : vscode.ViewColumn.Active);
}

/** The only path, or the one that the user picks. */
export async function pickPath(paths: string[], question: string): Promise<string | undefined> {
  if (paths.length < 2) return paths[0];
  const items = paths.map((path) => ({
    path,
    label: withoutIcons(basename(path)),
    description: withoutIcons(vscode.workspace.asRelativePath(dirname(path))),
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: question, matchOnDescription: true }))?.path;
}

export function isDocumentOf(document: vscode.TextDocument, path: string): boolean {
  return document.uri.toString() === vscode.Uri.file(path).toString();
}

async function columnFor(document: vscode.TextDocument): Promise<vscode.ViewColumn> {
  const editors = vscode.window.visibleTextEditors.filter(({ viewColumn }) => viewColumn !== undefined);
  const source =
    editors.find((editor) => editor.document === document) ??
    editors.find((editor) => editor.document.languageId === "go");
  const log = editors.find((editor) => editor.document.languageId === LOG_LANGUAGE)?.viewColumn;
  return source?.viewColumn ?? (log ? otherColumn(log) : vscode.ViewColumn.Active);
}

/** A new group goes below: lines of logs are long, and half the width would hide the text after a line of Go. */
async function otherColumn(column: vscode.ViewColumn): Promise<vscode.ViewColumn> {
  const other = vscode.window.tabGroups.all.find((group) => group.viewColumn !== column);
  if (other) return other.viewColumn;
  await vscode.commands.executeCommand("vscode.setEditorLayout", { orientation: ROWS, groups: [{}, {}] });
  return vscode.ViewColumn.Two;
}
