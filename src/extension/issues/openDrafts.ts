// The drafts that are open, each with a way to send it that stays in sight while it is read and edited.
import * as vscode from "vscode";
import { withoutIcons } from "../../core/text/plainText";
import { textTabs } from "../logs/tabs";

/** Where a draft goes. Without a `url` it is only copied. */
export interface Destination {
  kind: "issue" | "comment";
  /** The button's words. */
  action: string;
  url?: string;
}

interface Stored {
  version: 1;
  /** By the URI of the unsaved document. */
  drafts: Record<string, Destination>;
}

const STORAGE_KEY = "drafts";
const READ_FIRST = "Secrets that Flakelens recognised are masked. Read the draft before you send it.";

export class OpenDrafts implements vscode.CodeLensProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changed.event;
  private drafts: Stored["drafts"];
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly state: vscode.Memento) {
    this.drafts = state.get<Stored>(STORAGE_KEY)?.drafts ?? {};
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      vscode.languages.registerCodeLensProvider({ scheme: "untitled", language: "markdown" }, this),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => closed.length > 0 && this.keep(this.drafts)),
    );
    if (Object.keys(this.drafts).length > 0) this.keep(this.drafts);
  }

  async show(content: string, destination: Destination): Promise<void> {
    const document = await vscode.workspace.openTextDocument({ language: "markdown", content });
    await vscode.window.showTextDocument(document);
    this.keep({ ...this.drafts, [document.uri.toString()]: destination });
  }

  destinationOf(uri: vscode.Uri): Destination | undefined {
    return this.drafts[uri.toString()];
  }

  provideCodeLenses({ uri }: vscode.TextDocument): vscode.CodeLens[] {
    const destination = this.destinationOf(uri);
    if (!destination) return [];
    const top = new vscode.Range(0, 0, 0, 0);
    return [
      new vscode.CodeLens(top, {
        title: withoutIcons(destination.action),
        command: "flakelens.sendDraft",
        arguments: [uri],
      }),
      new vscode.CodeLens(top, { title: READ_FIRST, command: "" }),
    ];
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** Only those with a tab, since the editor gives a closed document's name to the next one. */
  private keep(drafts: Stored["drafts"]): void {
    const open = new Set(textTabs().map(({ uri }) => uri.toString()));
    this.drafts = Object.fromEntries(Object.entries(drafts).filter(([uri]) => open.has(uri)));
    void this.state.update(STORAGE_KEY, { version: 1, drafts: this.drafts } satisfies Stored);
    void vscode.commands.executeCommand("setContext", "flakelens.drafts", Object.keys(this.drafts));
    this.changed.fire();
  }
}
