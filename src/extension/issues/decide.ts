import * as vscode from "vscode";
import { type Decision, decisionOn } from "../../core/issues/decisions";
import { type Issue, issueKey, issueLabel, type KnownIssue } from "../../core/issues/model";
import { withoutLinks } from "../../core/text/plainText";
import { UserError } from "../../core/userError";
import { decisionsFileOf, recordDecision } from "../../io/issues/decisionsFile";
import { FindIssueRequest } from "../../server/protocol/issues";
import type { ReportedFailure } from "../../server/protocol/logs";
import type { App } from "../app";
import type { IssueLoader } from "./loader";
import { chooseMatch, type IssueItem, issueItem } from "./pick";
import { foldersOnDisk } from "./settings";

type AnyIssue = Issue | KnownIssue;

const SHOW_FILE = "Show File";

/** Any issue can be confirmed, so that a miss, or a rejection by mistake, can be put right. */
export async function confirmMatch(app: App, loader: IssueLoader, argument: unknown, id?: unknown): Promise<void> {
  const reported = await app.logs.choose(argument);
  if (!reported) return;
  const issue = typeof id === "string" ? await findIssue(app, id) : await pickIssue(app, reported.knownIssues);
  if (issue) await decide(loader, reported, issue, "confirmed");
}

export async function rejectMatch(app: App, loader: IssueLoader, argument: unknown, id?: unknown): Promise<void> {
  const chosen = await chooseMatch(app, argument, id, "Which issue is this failure not?");
  if (chosen) await decide(loader, chosen.reported, chosen.issue, "rejected");
}

async function pickIssue(app: App, knownIssues: KnownIssue[]): Promise<AnyIssue | undefined> {
  if (knownIssues.length > 0) {
    const items: IssueItem[] = [...knownIssues.map(issueItem), { label: "Another issue…" }];
    const picked = await vscode.window.showQuickPick(items, { placeHolder: "Which issue is this failure?" });
    if (!picked || picked.issue) return picked?.issue;
  }
  const typed = await vscode.window.showInputBox({ prompt: "The issue's number, its URL, or its file's name" });
  return typed ? findIssue(app, typed) : undefined;
}

async function findIssue(app: App, typed: string): Promise<Issue> {
  const issue = await app.server.request(FindIssueRequest, { typed });
  if (issue) return issue;
  throw new UserError(`${typed} is not among the issues that Flakelens has read.`, {
    hint: "Give it a flake label, and run Sync Issues.",
  });
}

async function decide(
  loader: IssueLoader,
  { ref, failure }: ReportedFailure,
  issue: AnyIssue,
  verdict: Decision["verdict"],
): Promise<void> {
  const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(ref.log)) ?? foldersOnDisk()[0];
  if (folder?.uri.scheme !== "file") {
    throw new UserError("There is no folder to keep this in.", { hint: "Open the project's folder first." });
  }
  const path = await decisionsFileOf(folder.uri.fsPath);
  await recordDecision(path, decisionOn(failure, issueKey(issue), verdict));
  await loader.load();
  const said = `This flake is ${verdict === "confirmed" ? "" : "not "}${issueLabel(issue)}.`;
  const kept = `Commit ${vscode.workspace.asRelativePath(path)} to share that.`;
  void vscode.window.showInformationMessage(withoutLinks(`${said} ${kept}`), SHOW_FILE).then(async (choice) => {
    if (choice) await vscode.window.showTextDocument(vscode.Uri.file(path));
  });
}
