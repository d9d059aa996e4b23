import * as vscode from "vscode";
import { clip, oneLine, withoutIcons } from "../../core/text/plainText";
import { type Row, rowsOf } from "./rows";
import type { LoopSession } from "./session";

const VIEW = "flakelens.loop";

/** The Loop view, the status bar's item while a job runs, and the context keys. */
export class LoopView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly tree = vscode.window.createTreeView(VIEW, { treeDataProvider: this });
  private readonly status = vscode.window.createStatusBarItem(VIEW, vscode.StatusBarAlignment.Left);
  private readonly keys = new Map<string, boolean>();
  private readonly disposable: vscode.Disposable;
  private rows: Row[] = [];

  constructor(private readonly session: LoopSession) {
    this.status.name = "Flakelens Loop";
    this.status.command = `${VIEW}.focus`;
    this.disposable = vscode.Disposable.from(
      this.changes,
      this.tree,
      this.status,
      session.onDidChange(() => this.draw()),
      session.onDidStart(() => this.show()),
    );
    this.draw();
  }

  /** Leaves the keyboard where it is. */
  async show(): Promise<void> {
    await vscode.commands.executeCommand("setContext", "flakelens.hasLoop", true);
    if (!this.tree.visible) await vscode.commands.executeCommand(`${VIEW}.focus`, { preserveFocus: true });
  }

  getChildren(row?: Row): Row[] {
    return row ? (row.children ?? []) : this.rows;
  }

  getTreeItem({ id, label, description, icon, click, children, expanded }: Row): vscode.TreeItem {
    const { None, Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
    return {
      id,
      label: oneLine(label, 300),
      description: description && oneLine(description, 300),
      tooltip: [label, description].filter(Boolean).join("\n").slice(0, 2000),
      iconPath: icon && new vscode.ThemeIcon(icon[0], icon[1] ? new vscode.ThemeColor(icon[1]) : undefined),
      command: click && { title: label, command: `flakelens.${click[0]}`, arguments: click.slice(1) },
      collapsibleState: children?.length ? (expanded ? Expanded : Collapsed) : None,
    };
  }

  dispose(): void {
    this.disposable.dispose();
  }

  private draw(): void {
    const { state, activity } = this.session;
    this.setKey("hasLoop", state !== undefined);
    this.setKey("looping", activity !== undefined);
    this.setKey("hasReplay", state?.finding !== undefined);

    this.rows = state ? rowsOf(state, activity, (code) => this.session.code.isOutdated(code)) : [];
    this.tree.description = state && oneLine(state.subject.title, 120);
    // The message wraps, where a row would cut the sentence off.
    const sentence = state?.outcome?.sentence ?? state?.finding?.verdict?.summary ?? state?.finding?.summary;
    const code = state?.outcome?.sentence ? state.code : (state?.finding?.verdict ?? state?.finding)?.code;
    const lead = this.session.code.isOutdated(code) ? "Before the code changed: " : "";
    this.tree.message = activity ? undefined : sentence && clip(lead + sentence, 600);
    this.changes.fire(undefined);

    if (state && activity) {
      this.status.text = `$(loading~spin) ${withoutIcons(`${oneLine(state.subject.title, 40)}: ${activity.brief}`)}`;
      this.status.tooltip = activity.detail;
      this.status.show();
    } else this.status.hide();
  }

  private setKey(name: string, value: boolean): void {
    if (this.keys.get(name) === value) return;
    this.keys.set(name, value);
    void vscode.commands.executeCommand("setContext", `flakelens.${name}`, value);
  }
}
