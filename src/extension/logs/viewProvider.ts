import * as vscode from "vscode";
import { withoutLinks } from "../../core/text/plainText";
import { UserError } from "../../core/userError";
import { LogProgressNotification, type LogReport } from "../../server/protocol/logs";
import { DrawViewRequest } from "../../server/protocol/views";
import type { Server } from "../app";
import { VIEW_SCHEME } from "../names";
import { ReadOnlyFiles } from "./readOnlyFiles";
import type { LogStore } from "./store";
import { asLog, loadedDocument, textTabs } from "./tabs";
import { type ViewAddress, viewAddress } from "./viewUri";

/** Work that ends sooner shows no progress. */
const QUIET_MILLISECONDS = 400;

/** Gives the read-only `flakelens:` documents their text. */
export class ViewProvider implements vscode.Disposable {
  private readonly files = new ReadOnlyFiles(VIEW_SCHEME, (uri) => this.textOf(uri));
  private readonly progressed = new vscode.EventEmitter<{ uri: string; fraction: number }>();
  private readonly ready = new Map<string, string>();
  /** The views that show each report, or are about to. */
  private readonly drawn = new WeakMap<LogReport, Set<string>>();
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly store: LogStore,
  ) {
    this.subscriptions = vscode.Disposable.from(
      this.files,
      this.progressed,
      server.onNotification(LogProgressNotification, (progress) => this.progressed.fire(progress)),
      store.onDidChange(() => this.redraw()),
      // A newer report can arrive between a view's first drawing and its opening.
      vscode.workspace.onDidOpenTextDocument(({ uri }) => uri.scheme === VIEW_SCHEME && this.redraw()),
    );
  }

  private textOf(uri: vscode.Uri): string | Promise<string> {
    const text = this.ready.get(uri.toString());
    this.ready.delete(uri.toString());
    return text ?? this.draw(uri);
  }

  /**
   * Opens a view's tab. It is drawn first, so that a cancelled search leaves no tab. Not through `openTextDocument`,
   * which would keep the view and its diagnostics for minutes after the tab has closed.
   */
  async show(uri: vscode.Uri, options: vscode.TextDocumentShowOptions): Promise<vscode.TextEditor> {
    if (!loadedDocument(uri)) this.ready.set(uri.toString(), await this.draw(uri));
    await vscode.commands.executeCommand("vscode.open", uri, options);
    this.ready.delete(uri.toString());
    const editor = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
    if (!editor) throw new vscode.CancellationError();
    await asLog(editor.document);
    return editor;
  }

  private async draw(uri: vscode.Uri): Promise<string> {
    const address = viewAddress(uri);
    if (!address) throw new UserError(`${uri.path} is not a view of a log.`);
    this.noteDrawn(await this.read(address), uri);
    const { log, name, view } = address;
    const cancel = new vscode.CancellationTokenSource();
    const text = this.server.request(DrawViewRequest, { uri: uri.toString(), log, view }, cancel.token);
    return this.withProgress(`Searching ${name}`, log, text, () => cancel.cancel()).finally(() => cancel.dispose());
  }

  /** Has the server read the log from the disk, unless it is open. */
  async read({ log, name, origin }: Omit<ViewAddress, "view">): Promise<LogReport> {
    const report = this.store.get(log);
    if (report) return report;
    const isFile = log.startsWith("file:");
    if (!isFile && !this.store.params(log)) {
      // After a reload, a paste's own tab is there, but its text is not loaded until it is shown.
      const paste = textTabs().find(({ uri }) => uri.toString() === log);
      if (!paste) throw new UserError(`${name} is no longer open.`);
      await asLog(await vscode.workspace.openTextDocument(paste.uri));
    }
    const reading = this.store.open({ uri: log, name, origin, from: isFile ? "file" : "document" });
    return this.withProgress(`Reading ${name}`, log, reading, () => this.store.close(log));
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private redraw(): void {
    for (const { uri } of vscode.workspace.textDocuments) {
      const report = this.store.get(viewAddress(uri)?.log ?? "");
      if (!report || this.drawn.get(report)?.has(uri.toString())) continue;
      this.noteDrawn(report, uri);
      this.files.touch(uri);
    }
  }

  private noteDrawn(report: LogReport, view: vscode.Uri): void {
    this.drawn.set(report, (this.drawn.get(report) ?? new Set<string>()).add(view.toString()));
  }

  private withProgress<Result>(title: string, log: string, work: Promise<Result>, cancel: () => void): Promise<Result> {
    const options = { location: vscode.ProgressLocation.Notification, title: withoutLinks(title), cancellable: true };
    const timer = setTimeout(() => {
      void vscode.window.withProgress(options, async (progress, token) => {
        let shown = 0;
        const listener = this.progressed.event(({ uri, fraction }) => {
          if (uri !== log) return;
          progress.report({ increment: (fraction - shown) * 100 });
          shown = fraction;
        });
        token.onCancellationRequested(cancel);
        await Promise.allSettled([work]);
        listener.dispose();
      });
    }, QUIET_MILLISECONDS);
    return work.finally(() => clearTimeout(timer));
  }
}
