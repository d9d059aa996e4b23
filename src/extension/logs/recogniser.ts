import * as vscode from "vscode";
import { looksLikeTestLog } from "../../core/log/sniff";
import { LOG_LANGUAGE, VIEW_SCHEME } from "../names";
import { SNIFF_LENGTH } from "./files";
import { mayBeLog } from "./mayBeLog";
import { asLog } from "./tabs";

/** Not the Output panel, a commit message or a side of a diff. */
const SCHEMES = ["file", "untitled", "vscode-vfs", "vscode-local"];
const DECLINED_KEY = "notLogs";
const MOST_DECLINED = 200;
/** Sooner than the editor's own guess at the language of a paste. */
const PAUSE_MILLISECONDS = 100;

export const detectsLogs = (): boolean => vscode.workspace.getConfiguration("flakelens").get("detectLogs", true);

/**
 * Gives the log language to documents by their content. A claim on `.log` or `.txt` would take them all, and
 * `firstLine` never fires for those. A user who switches one back is not asked again.
 */
export class Recogniser implements vscode.Disposable {
  /** A change of language opens the same object again; a document that is loaded anew is another. */
  private readonly wereLogs = new WeakSet<vscode.TextDocument>();
  private readonly edited = new Set<vscode.TextDocument>();
  private timer: NodeJS.Timeout | undefined;
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly state: vscode.Memento) {
    this.subscriptions = vscode.Disposable.from(
      vscode.workspace.onDidOpenTextDocument((document) => this.opened(document)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.consider(document)),
    );
    for (const document of vscode.workspace.textDocuments) this.opened(document);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  private opened(document: vscode.TextDocument): void {
    if (document.languageId === LOG_LANGUAGE) {
      this.wereLogs.add(document);
      this.setDeclined(document, false);
    } else if (this.wereLogs.has(document)) {
      this.setDeclined(document, true);
    } else if (document.uri.scheme === VIEW_SCHEME) {
      this.claim(document);
    } else {
      this.consider(document);
    }
  }

  private consider(document: vscode.TextDocument): void {
    if (!this.isCandidate(document)) return;
    this.edited.add(document);
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      for (const waiting of this.edited) if (this.isCandidate(waiting) && holdsTestLog(waiting)) this.claim(waiting);
      this.edited.clear();
    }, PAUSE_MILLISECONDS);
  }

  private isCandidate(document: vscode.TextDocument): boolean {
    const { languageId, uri, isClosed, isUntitled } = document;
    return (
      (languageId === "log" || languageId === "plaintext") &&
      SCHEMES.includes(uri.scheme) &&
      (isUntitled || mayBeLog(uri.path) || (languageId === "log" && !uri.path.includes("/testdata/"))) &&
      !isClosed &&
      !this.wereLogs.has(document) &&
      !this.declined().includes(uri.toString()) &&
      detectsLogs()
    );
  }

  private claim(document: vscode.TextDocument): void {
    // It fails only for a document that has been closed meanwhile.
    asLog(document).catch(() => {});
  }

  private declined(): string[] {
    return this.state.get<string[]>(DECLINED_KEY, []);
  }

  private setDeclined({ uri, isUntitled }: vscode.TextDocument, isDeclined: boolean): void {
    // The name of an untitled document is used again.
    if (isUntitled || this.declined().includes(uri.toString()) === isDeclined) return;
    const others = this.declined().filter((declined) => declined !== uri.toString());
    void this.state.update(DECLINED_KEY, isDeclined ? [...others, uri.toString()].slice(-MOST_DECLINED) : others);
  }
}

function holdsTestLog(document: vscode.TextDocument): boolean {
  const length = document.offsetAt(new vscode.Position(document.lineCount, 0));
  const starts = length > SNIFF_LENGTH ? [0, length - SNIFF_LENGTH, length >> 1] : [0];
  return starts.some((start) => {
    const part = new vscode.Range(document.positionAt(start), document.positionAt(start + SNIFF_LENGTH));
    return looksLikeTestLog(document.getText(part));
  });
}
