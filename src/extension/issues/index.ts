import * as vscode from "vscode";
import type { KnownIssue } from "../../core/issues/model";
import type { App } from "../app";
import { EXPORTED_SCHEME, ExportedIssues } from "./exported";
import { IssueLoader } from "./loader";
import { OpenDrafts } from "./openDrafts";

export function activate(app: App): void {
  const loader = new IssueLoader(app);
  const exported = new ExportedIssues(app);
  const drafts = new OpenDrafts(app.context.workspaceState);
  app.context.subscriptions.push(
    drafts,
    loader,
    exported,
    vscode.workspace.registerTextDocumentContentProvider(EXPORTED_SCHEME, exported),
  );
  // Loaded on first use, so that activation stays cheap: these bring Octokit and the readers of diffs.
  app.command("openIssue", async (of: unknown, id?: string) =>
    (await import("./open")).openIssue(app, exported, of, id),
  );
  app.command("showIssue", async (issue: KnownIssue) => (await import("./open")).showIssue(exported, issue));
  app.command("syncIssues", async () => (await import("./sync")).syncCommand(app, loader));
  app.command("confirmMatch", async (of: unknown, id?: string) =>
    (await import("./decide")).confirmMatch(app, loader, of, id),
  );
  app.command("rejectMatch", async (of: unknown, id?: string) =>
    (await import("./decide")).rejectMatch(app, loader, of, id),
  );
  app.command("draftIssue", async (of: unknown) => (await import("./draft")).draftIssueCommand(app, drafts, of));
  app.command("draftComment", async (of: unknown, id?: string) =>
    (await import("./draft")).draftCommentCommand(app, drafts, of, id),
  );
  app.command("sendDraft", async (uri?: unknown) => (await import("./draft")).sendDraft(drafts, uri));
}
