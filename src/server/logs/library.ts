import { type Connection, Emitter, type TextDocuments } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";
import type { IssueService } from "../issues";
import {
  CloseLogNotification,
  LogProgressNotification,
  LogReportNotification,
  type OpenLogParams,
  OpenLogRequest,
} from "../protocol/logs";
import { withUserErrors } from "../userErrors";
import { workspaceRoots } from "../workspaceRoots";
import { OpenLog } from "./openLog";
import { documentText, fileText, type LogText } from "./text";

const TYPING_PAUSE_MILLISECONDS = 200;

/**
 * The open logs. The extension says when one opens and closes: the editor keeps a document for minutes
 * after its tab has gone, and drops one whose log is still listed.
 */
export class Library {
  private readonly logs = new Map<string, OpenLog>();
  private readonly changed = new Emitter<string>();
  /** Fires with a log's URI when it has a new report, or is closed. */
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly connection: Connection,
    private readonly documents: TextDocuments<TextDocument>,
    private readonly issues: IssueService,
  ) {
    connection.onRequest(
      OpenLogRequest,
      withUserErrors((params) => this.open(params)),
    );
    connection.onNotification(CloseLogNotification, ({ uri }) => this.close(uri));
    issues.onDidChange(() => {
      for (const log of this.logs.values()) log.issuesChanged();
    });
    documents.onDidOpen(({ document }) => this.logs.get(document.uri)?.setText(documentText(document)));
    documents.onDidClose(({ document }) => {
      // Falls back to the file on disk, but after a pause, since the log itself is usually about to be closed.
      const log = document.uri.startsWith("file:") ? this.logs.get(document.uri) : undefined;
      log?.setText(this.textOnDisk(log), TYPING_PAUSE_MILLISECONDS);
    });
    documents.onDidChangeContent(({ document }) => this.logs.get(document.uri)?.textChanged(TYPING_PAUSE_MILLISECONDS));
  }

  get(uri: string): OpenLog | undefined {
    return this.logs.get(uri);
  }

  all(): OpenLog[] {
    return [...this.logs.values()];
  }

  private async open(params: OpenLogParams): Promise<null> {
    const log = this.logs.get(params.uri) ?? this.add(params);
    await log.settled();
    if (log.fault && !log.reading) {
      this.close(params.uri);
      throw log.fault;
    }
    return null;
  }

  private add(params: OpenLogParams): OpenLog {
    const { uri } = params;
    const log = new OpenLog(
      params,
      this.issues,
      (report) => {
        this.changed.fire(uri);
        void this.connection.sendNotification(LogReportNotification, report);
      },
      () => workspaceRoots(this.connection),
    );
    this.logs.set(uri, log);
    const document = this.documents.get(uri);
    if (document) log.setText(documentText(document));
    else if (params.from === "file") log.setText(this.textOnDisk(log));
    return log;
  }

  private textOnDisk(log: OpenLog): LogText {
    const { uri } = log.params;
    let told = 0;
    return fileText(URI.parse(uri).fsPath, {
      onChange: () => log.textChanged(TYPING_PAUSE_MILLISECONDS),
      onProgress: (fraction) => {
        if (fraction - told < 0.01) return;
        told = fraction;
        void this.connection.sendNotification(LogProgressNotification, { uri, fraction });
      },
    });
  }

  private close(uri: string): void {
    this.logs.get(uri)?.dispose();
    if (this.logs.delete(uri)) this.changed.fire(uri);
  }
}
