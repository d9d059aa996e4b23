import { dirname } from "node:path";
import * as vscode from "vscode";
import { type CodeVersion, snapshotOf } from "../../loop/codeVersion";
import { openedPath } from "./asOpened";

const PAUSE_MS = 300;

/** Knows which results are about code that has since been edited, in the editor or on disk. */
export class CodeWatch implements vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private readonly disposable: vscode.Disposable;
  private outdated: string[] = [];
  private timer: NodeJS.Timeout | undefined;
  private round = 0;

  constructor(private readonly versions: () => CodeVersion[]) {
    const files = vscode.workspace.createFileSystemWatcher("**/*.go");
    const check = (): void => this.check();
    this.disposable = vscode.Disposable.from(
      this.changes,
      files,
      files.onDidChange(check),
      files.onDidCreate(check),
      files.onDidDelete(check),
      vscode.workspace.onDidChangeTextDocument(({ document }) => isGo(document) && check()),
    );
  }

  isOutdated(code: CodeVersion | undefined): boolean {
    return code !== undefined && this.outdated.includes(code.digest);
  }

  check(pause = PAUSE_MS): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.compare(), pause);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.round++;
    this.disposable.dispose();
  }

  private async compare(): Promise<void> {
    const round = ++this.round;
    const unsaved = vscode.workspace.textDocuments.filter((document) => document.isDirty && isGo(document));
    const edited = new Set(unsaved.map(({ uri }) => dirname(uri.fsPath)));
    const outdated: string[] = [];
    for (const [digest, directories] of new Map(this.versions().map((code) => [code.digest, code.directories]))) {
      const isEdited = edited.size > 0 && directories.some((directory) => edited.has(openedPath(directory)));
      if (isEdited || (await snapshotOf(directories)).digest !== digest) outdated.push(digest);
    }
    if (round !== this.round || outdated.join() === this.outdated.join()) return;
    this.outdated = outdated;
    this.changes.fire();
  }
}

function isGo({ uri }: vscode.TextDocument): boolean {
  return uri.scheme === "file" && uri.path.endsWith(".go");
}
