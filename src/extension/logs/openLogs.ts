import * as vscode from "vscode";
import { UserError } from "../../core/userError";
import type { FailureRef, LogReport, ReportedFailure } from "../../server/protocol/logs";
import { type ViewKind, ViewLineRequest } from "../../server/protocol/views";
import type { Logs, OpenOptions } from "../app";
import type { LanguageServer } from "../languageServer";
import { VIEW_SCHEME } from "../names";
import { askForFailure, refIn } from "./choose";
import { formOf } from "./files";
import { LogLifetime } from "./lifetime";
import { LogStore } from "./store";
import { asLog, baseName, loadedDocument, tabsOf } from "./tabs";
import { ViewProvider } from "./viewProvider";
import { logUriOf, viewAddress, viewUri } from "./viewUri";

type Placing = Pick<OpenOptions, "viewColumn" | "preserveFocus">;

/** Shows logs, as they are or through a view. */
export class OpenLogs implements Logs, vscode.Disposable {
  private readonly store: LogStore;
  private readonly lifetime: LogLifetime;
  private readonly views: ViewProvider;
  readonly onDidChange: vscode.Event<void>;

  constructor(
    private readonly server: LanguageServer,
    output: vscode.LogOutputChannel,
  ) {
    this.store = new LogStore(server);
    this.lifetime = new LogLifetime(this.store, output);
    this.views = new ViewProvider(server, this.store);
    this.onDidChange = this.store.onDidChange;
  }

  all(): LogReport[] {
    return this.store.all();
  }

  get(uri: string): LogReport | undefined {
    return this.store.get(uri);
  }

  find(ref: FailureRef): ReportedFailure | undefined {
    return this.store.get(ref.log)?.failures[ref.index];
  }

  open(file: vscode.Uri, { name = baseName(file), origin, ...placing }: OpenOptions = {}): Promise<LogReport> {
    const log = file.toString();
    return this.lifetime.hold(log, async () => {
      const form = file.scheme === "untitled" ? "plain" : await formOf(file);
      if (form !== "plain" || origin) {
        // A second download can be more complete than the first.
        if (origin && this.store.params(log)?.origin?.cutShort !== origin.cutShort) await this.lifetime.close(log);
        const report = await this.views.read({ log, name, origin });
        await this.showView(log, { kind: "failures" }, placing);
        return report;
      }

      const [report, editor] = await Promise.all([
        this.store.open({ uri: log, name, from: "document" }),
        this.show(file, placing),
      ]);
      const first = report.failures[0];
      if (first && editor.selection.active.line === 0) moveTo(editor, first.failure.logLine - 1);
      return report;
    });
  }

  async showView(log: string, view: ViewKind, placing: Placing = {}): Promise<vscode.TextEditor> {
    return this.lifetime.hold(log, async () => {
      const { name, origin } = await this.views.read({ log, name: baseName(vscode.Uri.parse(log)) });
      const uri = viewUri({ log, name, origin, view });
      const editor = await this.show(uri, placing);
      if (view.kind === "excerpt") moveTo(editor, (await this.lineInView(uri, view.logLine)) ?? 0);
      return editor;
    });
  }

  async reveal(log: string, logLine: number): Promise<void> {
    const tabs = tabsOf(log);
    const condensed = tabs.find(({ uri }) => viewAddress(uri)?.view.kind === "failures");
    const whole = tabs.find(({ uri }) => uri.toString() === log && loadedDocument(uri));
    if (condensed && (condensed.tab.isActive || !whole)) {
      const line = await this.lineInView(condensed.uri, logLine);
      if (line !== null) return moveTo(await this.show(condensed.uri), line);
    }
    return this.revealAsSaved(log, logLine);
  }

  /** Shows a line among its own neighbours: in the log itself, or in an excerpt where the editor cannot hold that. */
  async revealAsSaved(log: string, logLine: number): Promise<void> {
    const file = vscode.Uri.parse(log);
    if (file.scheme === "untitled" && !loadedDocument(file)) throw new UserError("That log has been closed.");
    if (file.scheme === "untitled" || (await formOf(file)) === "plain")
      return moveTo(await this.show(file), logLine - 1);
    await this.showView(log, { kind: "excerpt", logLine });
  }

  async choose(
    argument: unknown,
    fits: (candidate: ReportedFailure) => boolean = () => true,
  ): Promise<ReportedFailure | undefined> {
    const ref = refIn(argument);
    const chosen = ref ? this.find(ref) : await askForFailure(this.server, this.all(), fits);
    if (ref && !chosen) throw new UserError("That failure is no longer in an open log.");
    if (chosen) await keepActiveTab(chosen.ref.log);
    return chosen;
  }

  close(log: string): Promise<void> {
    return this.lifetime.close(log);
  }

  dispose(): void {
    vscode.Disposable.from(this.views, this.lifetime, this.store).dispose();
  }

  /** Shows a document as a log, in the column where it already has a tab. */
  private async show(uri: vscode.Uri, placing: Placing = {}): Promise<vscode.TextEditor> {
    const tabs = tabsOf(logUriOf(uri)).filter((shown) => shown.uri.toString() === uri.toString());
    const existing = tabs.find(({ tab }) => tab.group.isActive) ?? tabs[0];
    const options = { ...placing, viewColumn: existing?.tab.group.viewColumn ?? placing.viewColumn, preview: false };
    if (uri.scheme === VIEW_SCHEME) return this.views.show(uri, options);
    return vscode.window.showTextDocument(await asLog(await vscode.workspace.openTextDocument(uri)), options);
  }

  private async lineInView(uri: vscode.Uri, logLine: number): Promise<number | null> {
    // A tab that was restored and not yet shown has not been drawn.
    if (!loadedDocument(uri)) await this.show(uri);
    return this.server.request(ViewLineRequest, { uri: uri.toString(), logLine });
  }
}

function moveTo(editor: vscode.TextEditor, line: number): void {
  const { range } = editor.document.lineAt(Math.max(0, Math.min(line, editor.document.lineCount - 1)));
  editor.selection = new vscode.Selection(range.start, range.start);
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

/** Acting on a failure is a sign of interest in its log, which the next file to open should not replace. */
async function keepActiveTab(log: string): Promise<void> {
  if (tabsOf(log).some(({ tab }) => tab.isPreview && tab.isActive && tab.group.isActive)) {
    await vscode.commands.executeCommand("workbench.action.keepEditor");
  }
}
