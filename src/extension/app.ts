// What every editor feature is given. Each feature is a folder whose index exports `activate(app)`.
import type * as vscode from "vscode";
import type { NotificationType, RequestType } from "vscode-languageclient";
import type { FailureRef, LogOrigin, LogReport, ReportedFailure } from "../server/protocol/logs";

export interface App {
  readonly context: vscode.ExtensionContext;
  readonly output: vscode.LogOutputChannel;
  readonly server: Server;
  readonly logs: Logs;
  /** Registers `flakelens.NAME`. What the handler throws is shown to the user. */
  command<Args extends unknown[]>(name: string, handler: (...args: Args) => unknown): void;
}

/** The language server. The first request starts it. */
export interface Server {
  request<Params, Result, Fault>(
    type: RequestType<Params, Result, Fault>,
    params: Params,
    token?: vscode.CancellationToken,
  ): Promise<Result>;
  onNotification<Params>(type: NotificationType<Params>, handler: (params: Params) => void): vscode.Disposable;
  /** Fires at each start, also after a crash, so that features can send their state again. */
  readonly onDidStart: vscode.Event<void>;
  readonly running: boolean;
}

/** The logs that are open, and what the server found in them. */
export interface Logs {
  all(): LogReport[];
  get(uri: string): LogReport | undefined;
  find(ref: FailureRef): ReportedFailure | undefined;
  readonly onDidChange: vscode.Event<void>;
  /** Shows a log file, condensed where it is too big, zipped or remote. Resolves once it is analysed. */
  open(file: vscode.Uri, options?: OpenOptions): Promise<LogReport>;
  /** Shows a line of the log as saved, in whichever document stands for that log. */
  reveal(log: string, logLine: number): Promise<void>;
  /** The failure that a command's argument names (a ref or a tree item), else the one at the cursor, else a pick. */
  choose(argument: unknown, fits?: (candidate: ReportedFailure) => boolean): Promise<ReportedFailure | undefined>;
}

export interface OpenOptions {
  name?: string;
  origin?: LogOrigin;
  viewColumn?: vscode.ViewColumn;
  preserveFocus?: boolean;
}
