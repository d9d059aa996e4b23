// Shows two texts in the editor's own diff, as read-only documents.
import * as vscode from "vscode";

const SCHEME = "flakelens-diff";

export interface TextSide {
  label: string;
  text: string;
}

export class TextDiffs implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private opened = 0;
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ path }) => this.texts.get(path),
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && this.texts.delete(uri.path)),
  );

  async show(title: string, left: TextSide, right: TextSide): Promise<void> {
    const uris = [left, right].map(({ text }) => {
      // The ending gives the editor's YAML colours, which suit `Field: value` lines.
      const path = `/${++this.opened}.yaml`;
      this.texts.set(path, text);
      return vscode.Uri.from({ scheme: SCHEME, path });
    });
    await vscode.commands.executeCommand("vscode.diff", ...uris, `${title}: ${left.label} ↔ ${right.label}`);
  }

  dispose(): void {
    this.listeners.dispose();
  }
}
