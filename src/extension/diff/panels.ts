// Opens and restores diff panels, one for each distinct diff.
import { createHash } from "node:crypto";
import * as vscode from "vscode";
import { oneLine } from "../../core/text/plainText";
import type { SavedPage } from "../../webview/diff/messages";
import type { App } from "../app";
import { DiffPanel } from "./panel";
import { type ShownDiff, ShownDiffs } from "./shownDiffs";
import { TextDiffs } from "./textDiff";

const FIRST_DRAW_MILLISECONDS = 300;

export class DiffPanels {
  private readonly open = new Map<string, vscode.WebviewPanel>();
  private readonly shownDiffs: ShownDiffs;
  private readonly textDiffs = new TextDiffs();

  constructor(
    private readonly app: App,
    private readonly viewType: string,
  ) {
    this.shownDiffs = new ShownDiffs(app.context.workspaceState);
    app.context.subscriptions.push(this.textDiffs);
  }

  show(diff: Omit<ShownDiff, "version">): void {
    const shown: ShownDiff = { version: 1, ...diff };
    const name = createHash("sha256").update(JSON.stringify(shown)).digest("hex").slice(0, 16);
    const existing = this.open.get(name);
    if (existing) {
      existing.reveal();
      return;
    }
    // Beside the log, or with the other diffs, so that the columns do not multiply.
    const column = [...this.open.values()].at(-1)?.viewColumn ?? besideColumn();
    const panel = vscode.window.createWebviewPanel(this.viewType, `Diff: ${oneLine(shown.title, 40)}`, column);
    this.adopt(name, shown, panel);
    // Storing megabytes would hold up the page, so it waits until the page has loaded.
    const firstMessage = panel.webview.onDidReceiveMessage(() => {
      firstMessage.dispose();
      setTimeout(() => this.open.has(name) && this.shownDiffs.keep(name, shown), FIRST_DRAW_MILLISECONDS);
    });
  }

  restore(panel: vscode.WebviewPanel, saved: SavedPage | undefined): void {
    const shown = saved && !this.open.has(saved.panel) ? this.shownDiffs.get(saved.panel) : undefined;
    if (saved && shown) this.adopt(saved.panel, shown, panel);
    else panel.dispose();
  }

  private adopt(name: string, shown: ShownDiff, panel: vscode.WebviewPanel): void {
    this.open.set(name, panel);
    new DiffPanel(this.app, this.textDiffs, name, shown, panel);
    panel.onDidDispose(() => {
      this.open.delete(name);
      this.shownDiffs.forget(name);
    });
  }
}

function besideColumn(): vscode.ViewColumn {
  const { all, activeTabGroup } = vscode.window.tabGroups;
  return all.length > 1 && activeTabGroup === all.at(-1) ? vscode.ViewColumn.Active : vscode.ViewColumn.Beside;
}
