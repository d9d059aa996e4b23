import * as vscode from "vscode";
import { count } from "../../core/text/count";
import type { Logs } from "../app";
import { logRow, type Row } from "./rows";

/** The Failures view: each open log, its failures, and their details. */
export class FailuresView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private roots: Row[] = [];
  private readonly tree: vscode.TreeView<Row>;
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly logs: Logs) {
    this.tree = vscode.window.createTreeView("flakelens.failures", { treeDataProvider: this, showCollapseAll: true });
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      this.tree,
      logs.onDidChange(() => this.refresh()),
    );
  }

  getChildren(row?: Row): Row[] {
    return row ? row.children() : this.roots;
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  resolveTreeItem(row: Row): Row {
    row.tooltip ??= row.explanation?.();
    return row;
  }

  /** Only logs are ever revealed. */
  getParent(): undefined {
    return undefined;
  }

  /** Brings the view into sight, and leaves the focus where it is. */
  async reveal(log: string): Promise<void> {
    const row = this.roots.find((root) => root.log === log);
    // It fails where a newer report has replaced the row meanwhile, which is no reason to alarm anyone.
    if (row) await this.tree.reveal(row, { select: false, focus: false }).then(undefined, () => {});
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private refresh(): void {
    const reports = this.logs.all();
    const total = reports.reduce((sum, { failures }) => sum + failures.length, 0);
    this.roots = reports.map(logRow);
    this.tree.badge = { value: total, tooltip: count(total, "failure") };
    void vscode.commands.executeCommand("setContext", "flakelens.hasFailures", total > 0);
    this.changed.fire();
  }
}
