// The items of the Testing view: packages, their test files, tests, and subtests.
import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { type DeclaredTest, subtestsIn, testsIn } from "../../core/gocode/tests";
import { withoutIcons } from "../../core/text/plainText";
import { readSource } from "../../io/workspace/files";
import { parseGo } from "../../io/workspace/parseGo";
import type { TestIdentity } from "../../loop/sweep/result";
import { openedPath } from "../loop/asOpened";

/** What an item stands for. A `result` is known only from a sweep: a Ginkgo spec, an Example, or any finding in a `folder`. */
export type Scope = { path: string } & (
  | { kind: "folder" | "package" | "file" }
  | { kind: "test"; test: DeclaredTest }
  | { kind: "result"; name: string }
);

const TEST_FILES = "**/*_test.go";
/** As `./...` leaves them out. */
export const NOT_BUILT = /(?:^|\/)(?:vendor|testdata|node_modules|[._][^/]*)\//;
const EDIT_MILLIS = 300;

export class TestTree implements vscode.Disposable {
  private readonly scopes = new WeakMap<vscode.TestItem, Scope>();
  private readonly subscriptions: vscode.Disposable[];
  private listed: Promise<void> | undefined;
  private watcher: vscode.Disposable | undefined;
  private editTimer: NodeJS.Timeout | undefined;
  /** The Go extension lists every test too. Beside it, this tree holds only each folder and what was found there. */
  private isBesideGo = goListsTests();

  constructor(private readonly controller: vscode.TestController) {
    const checkGo = (): void => void (this.isBesideGo !== goListsTests() && this.refresh());
    this.subscriptions = [
      vscode.extensions.onDidChange(checkGo),
      vscode.workspace.onDidChangeConfiguration(checkGo),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.refresh()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.showVisible()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (!isTestFile(document.uri)) return;
        clearTimeout(this.editTimer);
        this.editTimer = setTimeout(() => this.showVisible(), EDIT_MILLIS);
      }),
    ];
    void this.showVisible();
  }

  dispose(): void {
    clearTimeout(this.editTimer);
    this.watcher?.dispose();
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  scopeOf(item: vscode.TestItem): Scope | undefined {
    return this.scopes.get(item);
  }

  async resolve(item: vscode.TestItem | undefined): Promise<void> {
    if (item?.uri) return this.readFile(item, item.uri);
    this.listed ??= this.listFiles();
    return this.listed;
  }

  async refresh(): Promise<void> {
    this.isBesideGo = goListsTests();
    this.controller.items.replace([]);
    this.listed = undefined;
    await Promise.all([this.resolve(undefined), this.showVisible()]);
  }

  /** The item of a test that a sweep ran. Beside the Go extension, only a finding gets one. */
  async itemOf(swept: TestIdentity, isFinding: boolean): Promise<vscode.TestItem | undefined> {
    const identity = { ...swept, file: openedPath(swept.file) };
    const uri = vscode.Uri.file(identity.file);
    const folder = vscode.workspace.getWorkspaceFolder(uri) ?? vscode.workspace.workspaceFolders?.[0];
    if (this.isBesideGo && !(isFinding && folder)) return undefined;
    const parent = this.isBesideGo && folder ? this.folderItem(folder) : this.fileItem(uri);
    if (parent.canResolveChildren && parent.children.size === 0) await this.readFile(parent, uri);
    const declared = childrenOf(parent).find((item) => {
      const scope = this.scopes.get(item);
      if (scope?.kind !== "test") return false;
      const { name, suite, line } = scope.test;
      return suite ? identity.test.endsWith(`/${name}`) && line === identity.line : identity.test === name;
    });
    if (declared) return declared;
    const scope: Scope = { kind: "result", path: identity.file, name: identity.test };
    const item = this.child(parent.children, `${identity.package} ${identity.test}`, identity.test, uri, scope);
    // An item with a range gets an icon in the gutter, where the Go extension has put its own.
    if (this.isBesideGo) item.description = vscode.workspace.asRelativePath(dirname(identity.file));
    else item.range = rangeOf(identity.line);
    return item;
  }

  private async listFiles(): Promise<void> {
    this.watcher?.dispose();
    if (this.isBesideGo) {
      for (const folder of vscode.workspace.workspaceFolders ?? []) this.folderItem(folder);
      return;
    }
    const watcher = vscode.workspace.createFileSystemWatcher(TEST_FILES);
    this.watcher = watcher;
    watcher.onDidCreate((uri) => isTestFile(uri) && this.fileItem(uri));
    watcher.onDidChange(
      (uri) => isTestFile(uri) && this.fileItem(uri).children.size > 0 && this.resolve(this.fileItem(uri)),
    );
    watcher.onDidDelete((uri) => {
      const owner = this.controller.items.get(dirname(uri.fsPath));
      owner?.children.delete(uri.fsPath);
      if (owner?.children.size === 0) this.controller.items.delete(owner.id);
    });
    const files = await vscode.workspace.findFiles(TEST_FILES, "**/{vendor,testdata,node_modules}/**");
    for (const uri of files.filter(isTestFile)) if (!this.isBesideGo) this.fileItem(uri);
  }

  private async showVisible(): Promise<void> {
    const files = vscode.window.visibleTextEditors.map(({ document }) => document.uri).filter(isTestFile);
    if (!this.isBesideGo) await Promise.all(files.map((uri) => this.readFile(this.fileItem(uri), uri)));
  }

  private folderItem({ uri, name }: vscode.WorkspaceFolder): vscode.TestItem {
    const scope: Scope = { kind: "folder", path: uri.fsPath };
    return this.child(this.controller.items, `folder ${uri.fsPath}`, `Flakes in ${name}`, undefined, scope);
  }

  private fileItem(uri: vscode.Uri): vscode.TestItem {
    const directory = dirname(uri.fsPath);
    const relative = vscode.workspace.asRelativePath(directory);
    const label = relative === directory ? basename(directory) : relative;
    const owner = this.child(this.controller.items, directory, label, undefined, { kind: "package", path: directory });
    const item = this.child(owner.children, uri.fsPath, basename(uri.fsPath), uri, { kind: "file", path: uri.fsPath });
    item.canResolveChildren = true;
    return item;
  }

  /** Items that stay keep their identity, and so their results. */
  private async readFile(fileItem: vscode.TestItem, uri: vscode.Uri): Promise<void> {
    const open = vscode.workspace.textDocuments.find((document) => document.uri.fsPath === uri.fsPath);
    const file = await parseGo(open?.getText() ?? (await readSource(uri.fsPath)) ?? "");
    const byId = new Map<string, vscode.TestItem>();
    const idOf = (name: string, suite: string | undefined): string => `${uri.fsPath} ${suite ?? ""} ${name}`;
    const named = subtestsIn(file).filter(({ unnamed }) => !unnamed);
    for (const test of [...testsIn(file), ...named.sort((a, b) => a.name.length - b.name.length)]) {
      const { name, suite, line } = test;
      const above = name
        .split("/")
        .map((_, at, parts) => parts.slice(0, at).join("/"))
        .findLast((each) => byId.has(idOf(each, suite)));
      const parent = byId.get(idOf(above ?? "", suite)) ?? fileItem;
      const label = above ? name.slice(above.length + 1) : name;
      const item = this.child(parent.children, idOf(name, suite), label, uri, { kind: "test", path: uri.fsPath, test });
      item.range = rangeOf(line);
      item.description = above ? undefined : suite;
      byId.set(item.id, item);
    }
    const prune = (parent: vscode.TestItem): void => {
      for (const item of childrenOf(parent)) {
        if (byId.has(item.id)) prune(item);
        else if (this.scopes.get(item)?.kind === "test") parent.children.delete(item.id);
      }
    };
    prune(fileItem);
  }

  private child(
    items: vscode.TestItemCollection,
    id: string,
    label: string,
    uri: vscode.Uri | undefined,
    scope: Scope,
  ): vscode.TestItem {
    const item = items.get(id) ?? this.controller.createTestItem(id, withoutIcons(label), uri);
    if (!items.get(id)) items.add(item);
    this.scopes.set(item, scope);
    return item;
  }
}

export function childrenOf(item: vscode.TestItem): vscode.TestItem[] {
  return [...item.children].map(([, child]) => child);
}

function goListsTests(): boolean {
  const isInstalled = ["golang.go", "golang.go-nightly"].some((id) => vscode.extensions.getExtension(id));
  return isInstalled && vscode.workspace.getConfiguration("go").get("testExplorer.enable", true);
}

function isTestFile(uri: vscode.Uri): boolean {
  const isInWorkspace = uri.scheme === "file" && vscode.workspace.getWorkspaceFolder(uri) !== undefined;
  return isInWorkspace && uri.path.endsWith("_test.go") && !NOT_BUILT.test(vscode.workspace.asRelativePath(uri, false));
}

export function rangeOf(line: number): vscode.Range {
  return new vscode.Range(line - 1, 0, line - 1, 0);
}
