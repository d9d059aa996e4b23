import { basename, join } from "node:path";
import * as vscode from "vscode";
import { UserError } from "../../core/userError";
import { isFile } from "../../io/workspace/files";
import type { ForcedSite } from "../../loop/results";
import type { App } from "../app";
import { textTabs } from "../logs/tabs";
import { logUriOf } from "../logs/viewUri";
import { columnForLog, showSource } from "../source/showSource";
import { sourcesOf } from "../source/workspaceSources";
import { isRunOutput } from "./attention";
import { FlakeMarks } from "./flakeMarks";
import { LoopSession } from "./session";
import { firstLineOf, type LoopState, type RelatedLine, type ShownFlake } from "./state";
import { LoopView } from "./view";

let shared: LoopUi | undefined;

export function loopUiOf(app: App): LoopUi {
  shared ??= new LoopUi(app);
  return shared;
}

/** The session, and the ways in which its results are shown. */
class LoopUi {
  readonly session: LoopSession;
  readonly view: LoopView;
  private readonly marks: FlakeMarks;

  constructor(private readonly app: App) {
    this.session = new LoopSession(app);
    this.view = new LoopView(this.session);
    this.marks = new FlakeMarks(app, this.session);
    app.context.subscriptions.push(this.marks, this.view, this.session);
  }

  requireFinding(): LoopState & { finding: ShownFlake } {
    const { state } = this.session;
    if (state?.finding) return { ...state, finding: state.finding };
    throw new UserError("There is no replay yet.", {
      hint: "Loop a test until it fails, or use Flakelens: Open Replay.",
    });
  }

  /** The output of one run takes the tab of the one before. */
  async showLog(file: string, preserveFocus: boolean): Promise<void> {
    if (!(await isFile(file))) throw new UserError(`${basename(file)} has been cleared from the cache.`);
    const uri = vscode.Uri.file(file);
    // A test binary prints no package, so its output alone could leave a tie.
    if (this.session.state) sourcesOf(this.app).prefer(uri.toString(), this.session.state.subject.directory);
    await this.app.logs.open(uri, { viewColumn: await columnForLog(), preserveFocus });
    if (!isRunOutput(uri)) return;
    const earlier = textTabs().filter(
      (other) => !other.tab.isPinned && isRunOutput(other.uri) && logUriOf(other.uri) !== uri.toString(),
    );
    await vscode.window.tabGroups.close(
      earlier.map(({ tab }) => tab),
      true,
    );
  }

  async showFirstLine(): Promise<void> {
    await this.showLine(firstLineOf(this.session.state ?? {}), false);
  }

  async showLine(marked: ForcedSite | RelatedLine | undefined, preserveFocus: boolean): Promise<void> {
    if (!marked) return;
    if (!(await isFile(marked.file))) throw new UserError(`${marked.file} no longer exists.`);
    const document = await vscode.workspace.openTextDocument(vscode.Uri.file(marked.file));
    await showSource(document, (await this.marks.place(marked, document.getText())).line, preserveFocus);
  }

  async showPatch(patch: string): Promise<void> {
    const viewColumn = await columnForLog();
    await vscode.window.showTextDocument(await this.store("replay.patch", patch), { viewColumn });
  }

  async showVerdict(markdown: string | undefined, preserveFocus: boolean): Promise<void> {
    if (!markdown) return;
    const file = await this.store("Verify Fix.md", markdown);
    const placing = { viewColumn: await columnForLog(), preserveFocus };
    await vscode.commands.executeCommand("vscode.openWith", file, "vscode.markdown.preview.editor", placing);
  }

  /** A file of the workspace's own storage. It keeps its name, and so its tab. */
  private async store(name: string, text: string): Promise<vscode.Uri> {
    const { storageUri, globalStorageUri } = this.app.context;
    const file = vscode.Uri.file(join((storageUri ?? globalStorageUri).fsPath, name));
    await vscode.workspace.fs.writeFile(file, Buffer.from(text));
    return file;
  }
}
