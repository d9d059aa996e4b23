import * as vscode from "vscode";
import { nameAt } from "../../core/log/mentions";
import { withoutIcons } from "../../core/text/plainText";
import { UserError } from "../../core/userError";
import type { App } from "../app";
import type { FailuresView } from "../failures/view";
import { LOG_LANGUAGE } from "../names";
import type { OpenLogs } from "./openLogs";
import { activeTextTab } from "./tabs";
import { logUriOf } from "./viewUri";

const LONGEST_NAME = 512;

interface LogPlace {
  log: string;
  logLine?: number;
  /** Whether to leave the condensed view for the log's own lines. */
  asSaved?: boolean;
}

export function addLogCommands(app: App, logs: OpenLogs, failures: FailuresView): void {
  const open = async (file: vscode.Uri): Promise<void> => failures.reveal((await logs.open(file)).uri);
  const explain = async (content: string): Promise<void> => {
    const { uri } = await vscode.workspace.openTextDocument({ content, language: LOG_LANGUAGE });
    await open(uri);
  };

  app.command("openLog", async (file?: unknown) => {
    const files = file instanceof vscode.Uri ? [file] : await askForLogs();
    for (const chosen of files) await open(chosen);
  });

  app.command("explainClipboard", async () => {
    const text = await vscode.env.clipboard.readText();
    if (text.trim() === "")
      throw new UserError("The clipboard holds no text.", { hint: "Copy a test's output first." });
    await explain(text);
  });

  app.command("explainSelection", () => explain(selectedText()));

  app.command("openCondensed", async (target?: vscode.Uri | LogPlace) => {
    const log = target instanceof vscode.Uri ? logUriOf(target) : (target?.log ?? activeLog());
    await logs.showView(log, { kind: "failures" });
  });

  app.command("followName", async (given?: unknown) => {
    const log = await logToSearch(logs);
    if (!log) return;
    const name = (typeof given === "string" ? given : (nameAtCursor() ?? (await askForName())))?.trim();
    if (name) await logs.showView(log, { kind: "mentions", name }, { viewColumn: vscode.ViewColumn.Beside });
  });

  app.command("revealInLog", async (target?: LogPlace) => {
    if (target?.logLine !== undefined) {
      return target.asSaved ? logs.revealAsSaved(target.log, target.logLine) : logs.reveal(target.log, target.logLine);
    }
    const chosen = await logs.choose(target);
    if (chosen) await logs.reveal(chosen.ref.log, chosen.failure.logLine);
  });

  app.command("closeLog", (target?: LogPlace) => logs.close(target?.log ?? activeLog()));
}

async function askForLogs(): Promise<vscode.Uri[]> {
  return (
    (await vscode.window.showOpenDialog({ title: "Open a Go test log", openLabel: "Open Log", canSelectMany: true })) ??
    []
  );
}

function askForName(): Thenable<string | undefined> {
  return vscode.window.showInputBox({ title: "Follow This Name", prompt: "An object's name, a namespace or a UID" });
}

/** By its tab, since a file over 50 MB has no editor. */
function activeLog(): string {
  const active = activeTextTab();
  if (!active) throw new UserError("No log is showing.", { hint: "Open one with Flakelens: Open Log." });
  return logUriOf(active.uri);
}

/** A name can be selected in the source too, and is then followed in an open log. */
async function logToSearch(logs: OpenLogs): Promise<string | undefined> {
  const open = logs.all();
  const language = vscode.window.activeTextEditor?.document.languageId ?? LOG_LANGUAGE;
  if (open.length === 0 || language === LOG_LANGUAGE) return activeLog();
  const items = open.map(({ name, uri }) => ({ label: withoutIcons(name), uri }));
  return (items.length === 1 ? items[0] : await vscode.window.showQuickPick(items, { placeHolder: "In which log?" }))
    ?.uri;
}

function nameAtCursor(): string | undefined {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return undefined;
  const { document, selection } = editor;
  if (selection.isEmpty) return nameAt(document.lineAt(selection.active).text, selection.active.character);
  const name = document.getText(selection).trim();
  if (name.length > LONGEST_NAME || name.includes("\n")) throw new UserError("Select one name, within one line.");
  return name;
}

function selectedText(): string {
  const editor = vscode.window.activeTextEditor;
  if (!editor || editor.selection.isEmpty)
    throw new UserError("Nothing is selected.", { hint: "Select a test's output first." });
  const { document, selection } = editor;
  // A line's indentation says whose it is, and a drag seldom begins at the margin.
  const margin = document.lineAt(selection.start).firstNonWhitespaceCharacterIndex;
  const start = selection.start.character <= margin ? selection.start.with({ character: 0 }) : selection.start;
  return document.getText(new vscode.Range(start, selection.end));
}
