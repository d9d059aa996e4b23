// A draft opens as an unsaved document. Nothing leaves the machine until the user asks for GitHub's page.
import * as vscode from "vscode";
import { issueLabel } from "../../core/issues/model";
import { draftComment, draftIssue } from "../../core/report/outputs/draft";
import { withoutLinks } from "../../core/text/plainText";
import { repositoryUrl } from "../../io/github/repository";
import { repositoriesFor } from "../../io/issues/scope";
import type { App } from "../app";
import { openInBrowser } from "./open";
import { chooseMatch } from "./pick";
import { trackerOptions } from "./settings";

const READ_FIRST = "Secrets that Flakelens recognised are masked; read the draft before you send it.";

export async function draftIssueCommand(app: App, argument: unknown): Promise<void> {
  const reported = await app.logs.choose(argument);
  if (!reported) return;
  const { failure, ref, knownIssues: related } = reported;
  const document = await showDraft(draftIssue(failure, { logUrl: app.logs.get(ref.log)?.origin?.url, related }));
  const named = await Promise.all(trackerOptions().map((options) => repositoriesFor(options).catch(() => [])));
  const [repository] = named.flat();
  offer(repository && "Copy and Open a New Issue", async () => {
    const [title = "", ...body] = document.getText().split("\n");
    // The body goes by the clipboard: an address holds only about 8,000 bytes, and stays in the browser's history.
    await vscode.env.clipboard.writeText(body.join("\n").trim());
    const query = new URLSearchParams({ title: title.replace(/^# /, "").trim() });
    if (repository) await openInBrowser(`${repositoryUrl(repository)}/issues/new?${query}`);
  });
}

export async function draftCommentCommand(app: App, argument: unknown, id?: unknown): Promise<void> {
  const chosen = await chooseMatch(app, argument, id, "Comment on which issue?");
  if (!chosen) return;
  const { reported, issue } = chosen;
  const document = await showDraft(
    draftComment(reported.failure, { logUrl: app.logs.get(reported.ref.log)?.origin?.url }),
  );
  const { url } = issue;
  offer(url && `Copy and Open ${issueLabel(issue)}`, async () => {
    await vscode.env.clipboard.writeText(document.getText());
    if (url) await openInBrowser(url);
  });
}

async function showDraft(content: string): Promise<vscode.TextDocument> {
  const document = await vscode.workspace.openTextDocument({ language: "markdown", content });
  await vscode.window.showTextDocument(document);
  return document;
}

/** `send` reads the draft as the user has edited it by then. */
function offer(button: string | undefined, send: () => Promise<void>): void {
  const buttons = button ? [withoutLinks(button)] : [];
  void vscode.window.showInformationMessage(READ_FIRST, ...buttons).then((choice) => (choice ? send() : undefined));
}
