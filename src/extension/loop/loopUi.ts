import { mkdir, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import * as vscode from "vscode";
import { UserError } from "../../core/userError";
import { isFile } from "../../io/workspace/files";
import type { App } from "../app";
import { columnForLog, showSource } from "../source/showSource";
import { sourcesOf } from "../source/workspaceSources";
import { LateMarks } from "./lateMarks";
import { LoopSession } from "./session";
import type { Finding, LoopState } from "./state";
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
  private readonly marks: LateMarks;

  constructor(private readonly app: App) {
    this.session = new LoopSession(app);
    this.view = new LoopView(this.session);
    this.marks = new LateMarks(app, this.session);
    app.context.subscriptions.push(this.marks, this.view, this.session);
  }

  requireFinding(): LoopState & { finding: Finding } {
    const { state } = this.session;
    if (state?.finding) return { ...state, finding: state.finding };
    throw new UserError("There is no replay yet.", {
      hint: "Loop a test until it fails, or use Flakelens: Open Replay.",
    });
  }

  async showLog(file: string, preserveFocus: boolean): Promise<void> {
    if (!(await isFile(file))) throw new UserError(`${basename(file)} has been cleared from the cache.`);
    const uri = vscode.Uri.file(file);
    // A test binary prints no package, so its output alone could leave a tie.
    if (this.session.state) sourcesOf(this.app).prefer(uri.toString(), this.session.state.subject.directory);
    await this.app.logs.open(uri, { viewColumn: await columnForLog(), preserveFocus });
  }

  async showSite(index: number, preserveFocus: boolean): Promise<void> {
    const site = this.session.state?.finding?.sites[index];
    if (!site) return;
    if (!(await isFile(site.file))) throw new UserError(`${site.file} no longer exists.`);
    const document = await vscode.workspace.openTextDocument(vscode.Uri.file(site.file));
    await showSource(document, (await this.marks.place(site, document.getText())).line, preserveFocus);
  }

  async showVerdict(preserveFocus: boolean): Promise<void> {
    const markdown = this.session.state?.finding?.verdict?.markdown;
    if (!markdown) return;
    const { storageUri, globalStorageUri } = this.app.context;
    const file = join((storageUri ?? globalStorageUri).fsPath, "Verify Fix.md");
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, markdown);
    const placing = { viewColumn: await columnForLog(), preserveFocus };
    await vscode.commands.executeCommand(
      "vscode.openWith",
      vscode.Uri.file(file),
      "vscode.markdown.preview.editor",
      placing,
    );
  }
}

/** A job's sources were saved when it began, so an unsaved one means that the user has gone on with other work. */
export function isUserTyping(): boolean {
  return (
    vscode.window.activeTextEditor?.document.isDirty === true && !vscode.window.activeTextEditor.document.isUntitled
  );
}
