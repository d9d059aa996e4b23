import * as vscode from "vscode";
import {
  CloseLogNotification,
  type LogReport,
  LogReportNotification,
  type OpenLogParams,
  OpenLogRequest,
} from "../../server/protocol/logs";
import type { LanguageServer } from "../languageServer";

interface Entry {
  params: OpenLogParams;
  firstRead: Promise<unknown>;
  report?: LogReport;
}

/** The extension's copy of the server's open logs. */
export class LogStore implements vscode.Disposable {
  private readonly entries = new Map<string, Entry>();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: LanguageServer) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      server.onNotification(LogReportNotification, (report) => this.accept(report)),
      server.onDidStart(() => this.restore()),
    );
  }

  uris(): string[] {
    return [...this.entries.keys()];
  }

  params(uri: string): OpenLogParams | undefined {
    return this.entries.get(uri)?.params;
  }

  all(): LogReport[] {
    return [...this.entries.values()].flatMap(({ report }) => report ?? []);
  }

  get(uri: string): LogReport | undefined {
    return this.entries.get(uri)?.report;
  }

  /** Opens a log unless it is open, and resolves with its report. Closing it meanwhile cancels. */
  async open(params: OpenLogParams): Promise<LogReport> {
    const entry = this.entries.get(params.uri) ?? { params, firstRead: this.server.request(OpenLogRequest, params) };
    this.entries.set(params.uri, entry);
    try {
      await entry.firstRead;
    } catch (error) {
      if (this.entries.get(params.uri) === entry) this.close(params.uri);
      throw error;
    }
    if (entry.report && this.entries.get(params.uri) === entry) return entry.report;
    // A log that was closed while the server was starting has not been closed there.
    if (!this.entries.has(params.uri)) this.server.notify(CloseLogNotification, { uri: params.uri });
    throw new vscode.CancellationError();
  }

  close(uri: string): void {
    if (!this.entries.delete(uri)) return;
    this.server.notify(CloseLogNotification, { uri });
    this.changed.fire();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private accept(report: LogReport): void {
    const entry = this.entries.get(report.uri);
    if (!entry) return;
    entry.report = report;
    this.changed.fire();
  }

  /** Tells a server that has started again about the logs that the last one knew. */
  private restore(): void {
    for (const { params, report } of this.entries.values()) {
      if (!report) continue;
      const loaded = vscode.workspace.textDocuments.some((document) => document.uri.toString() === params.uri);
      const from = !loaded && params.uri.startsWith("file:") ? "file" : params.from;
      this.server.request(OpenLogRequest, { ...params, from }).catch(() => this.close(params.uri));
    }
  }
}
