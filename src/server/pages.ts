import { type CancellationToken, Emitter, type TextDocuments } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { UserError } from "../core/userError";
import { type Page, pageOfLog, pageOfView } from "./features/page";
import type { Library } from "./logs/library";
import type { OpenLog } from "./logs/openLog";
import { signalOf } from "./logs/slices";
import type { ViewKind } from "./protocol/views";
import { drawView } from "./views/draw";

/** How long to wait for a document to become an open log. One without a tab never does. */
const LONGEST_OPENING_MILLISECONDS = 5000;

/** The page of each document that shows an open log: the log itself, or a view of it. */
export class Pages {
  private readonly ofLogs = new Map<string, Page>();
  private readonly ofViews = new Map<string, Page>();
  private readonly lastDrawings = new Map<string, symbol>();
  private readonly changed = new Emitter<string>();
  /** Fires with the URI of a document whose page is new, or gone. */
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly library: Pick<Library, "get" | "onDidChange">,
    private readonly documents: TextDocuments<TextDocument>,
  ) {
    library.onDidChange((log) => this.logChanged(log));
    documents.onDidChangeContent(({ document }) => this.ofLogs.delete(document.uri));
    documents.onDidClose(({ document }) => {
      this.ofLogs.delete(document.uri);
      if (this.ofViews.delete(document.uri)) this.changed.fire(document.uri);
    });
  }

  get(uri: string): Page | undefined {
    return this.ofViews.get(uri) ?? this.ofLogs.get(uri) ?? this.make(uri);
  }

  /** The page once the read that is due has been done. */
  async settled(uri: string): Promise<Page | undefined> {
    if (this.documents.get(uri) && !this.library.get(uri) && !this.ofViews.has(uri)) await this.opening(uri);
    await this.library.get(uri)?.settled();
    return this.get(uri);
  }

  async draw(uri: string, logUri: string, view: ViewKind, token: CancellationToken): Promise<string> {
    const drawing = Symbol(uri);
    this.lastDrawings.set(uri, drawing);
    try {
      const log = this.library.get(logUri);
      const page = await drawPage(uri, log, view, token);
      // The editor shows the text that it asked for last, whichever drawing ends first.
      if (this.lastDrawings.get(uri) === drawing && this.library.get(logUri) === log) {
        this.ofViews.set(uri, page);
        this.changed.fire(uri);
      }
      return page.lines.join("\n");
    } finally {
      if (this.lastDrawings.get(uri) === drawing) this.lastDrawings.delete(uri);
    }
  }

  /** The editor asks for links and folds once, as a document opens, which is a moment before its log does. */
  private opening(uri: string): Promise<void> {
    return new Promise((resolve) => {
      const end = (): void => {
        clearTimeout(timer);
        listener.dispose();
        resolve();
      };
      const timer = setTimeout(end, LONGEST_OPENING_MILLISECONDS);
      const listener = this.onDidChange((changed) => changed === uri && end());
    });
  }

  private make(uri: string): Page | undefined {
    const reading = this.library.get(uri)?.reading;
    const document = this.documents.get(uri);
    if (!reading || !document) return undefined;
    const page = pageOfLog(document.getText(), reading.report, reading.analysis.encoding);
    this.ofLogs.set(uri, page);
    return page;
  }

  private logChanged(log: string): void {
    this.ofLogs.delete(log);
    this.changed.fire(log);
    if (this.library.get(log)) return;
    for (const [uri, { report }] of this.ofViews) {
      if (report.uri === log && this.ofViews.delete(uri)) this.changed.fire(uri);
    }
  }
}

async function drawPage(
  uri: string,
  log: OpenLog | undefined,
  view: ViewKind,
  token: CancellationToken,
): Promise<Page> {
  await log?.settled();
  if (!log?.reading || !log.text) throw new UserError("That log has been closed.");
  const { analysis, report } = log.reading;
  const lines = await drawView(view, { name: report.name, analysis, text: log.text }, signalOf(token));
  return pageOfView(uri, lines, report);
}
