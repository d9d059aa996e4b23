// A draft opens as an unsaved document. Nothing leaves the machine until the user asks for GitHub's page.
import * as vscode from "vscode";
import { issueLabel } from "../../core/issues/model";
import { UserError } from "../../core/userError";
import { repositoryUrl } from "../../io/github/repository";
import { repositoriesFor } from "../../io/issues/scope";
import { DraftRequest } from "../../server/protocol/drafts";
import type { App } from "../app";
import { loadedDocument } from "../logs/tabs";
import { openInBrowser } from "./open";
import type { OpenDrafts } from "./openDrafts";
import { chooseMatch } from "./pick";
import { trackerOptions } from "./settings";

const ONLY_COPY = "Copy the Draft";

export async function draftIssueCommand(app: App, drafts: OpenDrafts, argument: unknown): Promise<void> {
  const reported = await app.logs.choose(argument);
  if (!reported) return;
  const content = await app.server.request(DraftRequest, { ref: reported.ref, kind: "issue" });
  const named = await Promise.all(trackerOptions().map((options) => repositoriesFor(options).catch(() => [])));
  const [repository] = named.flat();
  const url = repository && `${repositoryUrl(repository)}/issues/new`;
  await drafts.show(content, { kind: "issue", url, action: url ? "Copy and Open a New Issue" : ONLY_COPY });
}

export async function draftCommentCommand(
  app: App,
  drafts: OpenDrafts,
  argument: unknown,
  id?: unknown,
): Promise<void> {
  const chosen = await chooseMatch(app, argument, id, "Comment on which issue?");
  if (!chosen) return;
  const { reported, issue } = chosen;
  const content = await app.server.request(DraftRequest, { ref: reported.ref, kind: "comment" });
  const action = issue.url ? `Copy and Open ${issueLabel(issue)}` : ONLY_COPY;
  await drafts.show(content, { kind: "comment", url: issue.url, action });
}

/** Takes the draft as the user has edited it by now. */
export async function sendDraft(drafts: OpenDrafts, given: unknown): Promise<void> {
  const document = given instanceof vscode.Uri ? loadedDocument(given) : vscode.window.activeTextEditor?.document;
  const destination = document && drafts.destinationOf(document.uri);
  if (!document || !destination) throw new UserError("This is no draft.", { hint: "Run Draft Issue on a failure." });
  const { kind, url } = destination;
  const [title = "", ...body] = document.getText().split("\n");
  const hasForm = kind === "issue" && url !== undefined;
  // The body goes by the clipboard: an address holds only about 8,000 bytes, and stays in the browser's history.
  await vscode.env.clipboard.writeText(hasForm ? body.join("\n").trim() : document.getText());
  vscode.window.setStatusBarMessage("$(clippy) The draft is on the clipboard", 8000);
  const query = new URLSearchParams({ title: title.replace(/^# /, "").trim() });
  if (url) await openInBrowser(hasForm ? `${url}?${query}` : url);
}
