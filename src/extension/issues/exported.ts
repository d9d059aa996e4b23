import * as vscode from "vscode";
import { issueText } from "../../core/issues/issueText";
import { issueKey, type KnownIssue } from "../../core/issues/model";
import { FindIssueRequest } from "../../server/protocol/issues";
import type { App } from "../app";

export const EXPORTED_SCHEME = "flakelens-issue";

/** An export is one line of JSON, so each of its issues opens as a read-only document of its own. */
export class ExportedIssues implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly app: App) {}

  /** A document that is open already is drawn again, since the export may have changed. */
  uriOf(issue: KnownIssue): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: EXPORTED_SCHEME, path: `/Issue ${issue.id}.md`, query: issueKey(issue) });
    if (vscode.workspace.textDocuments.some((open) => open.uri.toString() === uri.toString())) this.changed.fire(uri);
    return uri;
  }

  async provideTextDocumentContent({ query }: vscode.Uri): Promise<string> {
    const issue = await this.app.server.request(FindIssueRequest, { typed: query });
    return issue ? issueText(issue) : "This issue is not among those that Flakelens has read.\n";
  }

  dispose(): void {
    this.changed.dispose();
  }
}
