import * as vscode from "vscode";
import { issueLabel, type KnownIssue } from "../../core/issues/model";
import { UserError } from "../../core/userError";
import type { App } from "../app";
import type { ExportedIssues } from "./exported";
import { chooseMatch } from "./pick";

export async function openIssue(app: App, exported: ExportedIssues, argument: unknown, id?: unknown): Promise<void> {
  const { issue } = (await chooseMatch(app, argument, id, "Open which issue?")) ?? {};
  if (issue) await showIssue(exported, issue);
}

export async function showIssue(exported: ExportedIssues, issue: KnownIssue): Promise<void> {
  const { local, url } = issue;
  if (!local) {
    if (!url) throw new UserError(`Issue ${issueLabel(issue)} has no address to open.`);
    return openInBrowser(url);
  }
  const uri = local.exported ? exported.uriOf(issue) : vscode.Uri.file(local.path);
  const line = new vscode.Position(local.line - 1, 0);
  await vscode.window.showTextDocument(uri, { selection: new vscode.Range(line, line), preview: true });
}

/** Any other scheme would have the editor or the system run something. */
export async function openInBrowser(url: string): Promise<void> {
  if (!/^https?:\/\//i.test(url)) throw new UserError("Only an http or https address is opened.");
  // Given a Uri, VS Code would decode `%26` and `%23` in a query; the command passes a text on as it is.
  await vscode.commands.executeCommand("vscode.open", url);
}
