import * as vscode from "vscode";
import { describeError } from "../../core/userError";
import { isCancellation } from "../commands";
import { LOG_LANGUAGE, VIEW_SCHEME } from "../names";
import type { LogStore } from "./store";
import { baseName, loadedDocument, tabsOf, textTabs } from "./tabs";
import { logUriOf } from "./viewUri";

/** Replacing a tab, or changing a language, is a close and an open event: long enough to see both. */
const SETTLE_MILLISECONDS = 60;

/**
 * A log is open while it, or a view of it, has a tab. One exception: a failing log whose preview tab gave way
 * to another file stays, so that its marks are there in the source, until another log is previewed.
 */
export class LogLifetime implements vscode.Disposable {
  private displaced: string | undefined;
  private readonly held: string[] = [];
  private closedPreviews: { log: string; column: vscode.ViewColumn }[] = [];
  private openedColumns = new Set<vscode.ViewColumn>();
  private timer: NodeJS.Timeout | undefined;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly store: LogStore,
    private readonly output: vscode.LogOutputChannel,
  ) {
    this.subscriptions = vscode.Disposable.from(
      vscode.window.tabGroups.onDidChangeTabs((event) => this.tabsChanged(event)),
      vscode.window.tabGroups.onDidChangeTabGroups(() => this.schedule()),
      vscode.workspace.onDidOpenTextDocument(() => this.schedule()),
    );
    this.schedule();
  }

  /** Keeps a log open while `work` gives it a tab. */
  async hold<Result>(log: string, work: () => Promise<Result>): Promise<Result> {
    this.held.push(log);
    try {
      return await work();
    } finally {
      this.held.splice(this.held.indexOf(log), 1);
      this.schedule();
    }
  }

  async close(log: string): Promise<void> {
    const tabs = tabsOf(log).map(({ tab }) => tab);
    if (tabs.length > 0 && !(await vscode.window.tabGroups.close(tabs))) return;
    this.store.close(log);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  private tabsChanged({ opened, closed }: vscode.TabChangeEvent): void {
    for (const tab of opened) this.openedColumns.add(tab.group.viewColumn);
    for (const { tab, uri } of textTabs(closed)) {
      if (tab.isPreview) this.closedPreviews.push({ log: logUriOf(uri), column: tab.group.viewColumn });
    }
    this.schedule();
  }

  private schedule(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.reconcile(), SETTLE_MILLISECONDS);
  }

  private reconcile(): void {
    for (const { log, column } of this.closedPreviews) {
      if (this.openedColumns.has(column) && this.store.get(log)?.failures.length) this.displaced = log;
    }
    this.closedPreviews = [];
    this.openedColumns.clear();

    const shown = new Set(this.held);
    for (const { tab, uri } of textTabs()) {
      const language = loadedDocument(uri)?.languageId;
      const log = logUriOf(uri);
      if (language === LOG_LANGUAGE || uri.scheme === VIEW_SCHEME) shown.add(log);
      const isNew = language === LOG_LANGUAGE && uri.scheme !== VIEW_SCHEME && !this.store.params(log);
      if (log === this.displaced || (isNew && tab.isPreview)) this.displaced = undefined;
      if (isNew) this.open(uri);
    }
    for (const log of this.store.uris()) {
      if (!shown.has(log) && log !== this.displaced) this.store.close(log);
    }
  }

  private open(uri: vscode.Uri): void {
    this.store.open({ uri: uri.toString(), name: baseName(uri), from: "document" }).catch((error) => {
      if (!isCancellation(error)) this.output.error(`Could not read ${baseName(uri)}: ${describeError(error)}`);
    });
  }
}
