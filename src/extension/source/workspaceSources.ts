import { dirname } from "node:path";
import * as vscode from "vscode";
import { type FailureContext, fullestPath } from "../../core/gocode/clue";
import type { SourceLocation } from "../../core/model";
import { GoFiles } from "../../io/workspace/goWorkspace";
import { SourceLocator } from "../../io/workspace/locator";
import type { App } from "../app";

let shared: WorkspaceSources | undefined;

export function sourcesOf(app: App): WorkspaceSources {
  if (!shared) {
    shared = new WorkspaceSources();
    app.context.subscriptions.push(shared);
  }
  return shared;
}

/** Source lookup in the open folders, kept true as files come and go, with the user's answers to ties. */
export class WorkspaceSources implements vscode.Disposable {
  private current: SourceLocator | undefined;
  private parsed: GoFiles | undefined;
  private readonly chosenFolders = new Map<string, Set<string>>();
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly disposable: vscode.Disposable;
  /** Fires when a lookup may have another answer. */
  readonly onDidChange = this.changes.event;

  constructor() {
    const files = vscode.workspace.createFileSystemWatcher("**/*.go");
    const modules = vscode.workspace.createFileSystemWatcher("**/go.{mod,work}");
    const events = [
      files.onDidCreate,
      files.onDidDelete,
      modules.onDidCreate,
      modules.onDidChange,
      modules.onDidDelete,
    ];
    this.disposable = vscode.Disposable.from(
      files,
      files.onDidChange(() => {
        this.parsed = undefined;
      }),
      modules,
      this.changes,
      ...events.map((event) => event(() => this.forget())),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.forget()),
    );
  }

  get locator(): SourceLocator {
    const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
    this.current ??= new SourceLocator(folders.map(({ uri }) => uri.fsPath));
    return this.current;
  }

  get files(): GoFiles {
    this.parsed ??= new GoFiles(this.locator);
    return this.parsed;
  }

  /** The files that a log's location may mean: one, unless there is a tie that nobody has settled. */
  async candidates(log: string, location: SourceLocation, failure: FailureContext): Promise<string[]> {
    const { candidates } = await this.locator.locate(location, failure);
    return this.narrow(log, candidates, dirname);
  }

  /** Looks again before it gives up, since the editor reports no files that arrive inside a new folder. */
  async insist<T>(find: () => Promise<T[]>): Promise<T[]> {
    const isFresh = this.current === undefined;
    const found = await find();
    if (found.length > 0 || isFresh) return found;
    this.forget();
    return find();
  }

  async packageFolders(log: string, failure: FailureContext): Promise<string[]> {
    return this.narrow(log, await this.locator.packageFolders(failure), (folder) => folder);
  }

  /** Settles this log's ties in favour of a folder. */
  prefer(log: string, folder: string): void {
    this.chosenFolders.set(log, (this.chosenFolders.get(log) ?? new Set<string>()).add(folder));
    this.changes.fire();
  }

  forgetChoices(log: string): void {
    this.chosenFolders.delete(log);
  }

  dispose(): void {
    this.disposable.dispose();
  }

  private narrow(log: string, paths: string[], folderOf: (path: string) => string): string[] {
    const chosen = paths.filter((path) => this.chosenFolders.get(log)?.has(folderOf(path)));
    return chosen.length > 0 ? chosen : paths;
  }

  private forget(): void {
    this.current = this.parsed = undefined;
    this.changes.fire();
  }
}

/** Names a lookup's question. */
export function questionOf(location: SourceLocation, failure: FailureContext): string {
  return JSON.stringify([fullestPath(location, failure), location.line, failure.package, failure.test]);
}
