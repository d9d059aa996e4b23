import * as vscode from "vscode";

export type Look =
  "first" | "second" | "failure" | "race" | "likely" | "origin" | "unsure" | "late" | "partner" | "fixed";

export interface LineMark {
  /** 1-based. */
  line: number;
  look: Look;
  text: string;
  /** Markdown, in which text from a log is already escaped. */
  hover(): string;
}

const COLOURS: Record<Look, { text: string; band?: string }> = {
  first: { text: "charts.purple", band: "#9259c922" },
  second: { text: "charts.blue", band: "#2a7fd822" },
  failure: { text: "editorError.foreground", band: "#e5484d1a" },
  race: { text: "editorError.foreground", band: "#e5484d1a" },
  likely: { text: "editorError.foreground" },
  late: { text: "editorWarning.foreground", band: "#d9820022" },
  partner: { text: "editorWarning.foreground" },
  fixed: { text: "testing.iconPassed" },
  origin: { text: "editorCodeLens.foreground" },
  unsure: { text: "editorCodeLens.foreground" },
};
const PAUSE_MS = 120;

/** Keeps the marks of each visible file drawn, and answers hovers over them. */
export class LineMarks implements vscode.Disposable {
  private readonly types = new Map<Look, vscode.TextEditorDecorationType>();
  private readonly disposable: vscode.Disposable;
  private timer: NodeJS.Timeout | undefined;
  private round = 0;

  constructor(
    private readonly app: { context: vscode.ExtensionContext; output: vscode.LogOutputChannel },
    private readonly marksIn: (document: vscode.TextDocument) => Promise<LineMark[]>,
    private readonly enabledCommands: string[],
  ) {
    this.disposable = vscode.Disposable.from(
      vscode.window.onDidChangeVisibleTextEditors(() => this.refresh(0)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === "file" && this.refresh()),
      vscode.languages.registerHoverProvider(
        { scheme: "file", pattern: "**/*.{go,s,c,h,yml,yaml,txt,txtar}" },
        { provideHover: (document, position) => this.hover(document, position) },
      ),
    );
    this.refresh(0);
  }

  refresh(pause = PAUSE_MS): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.draw().catch((error) => this.app.output.error(error)), pause);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.round++;
    vscode.Disposable.from(this.disposable, ...this.types.values()).dispose();
  }

  private async draw(): Promise<void> {
    const round = ++this.round;
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      if (document.uri.scheme !== "file") continue;
      const { version } = document;
      const marks = await this.marksIn(document);
      if (round !== this.round || version !== document.version) return;
      for (const look of new Set([...this.types.keys(), ...marks.map((mark) => mark.look)])) {
        const decorations = marks
          .filter((mark) => mark.look === look)
          .map(({ line, text }) => {
            const { end } = document.lineAt(line - 1).range;
            return { range: new vscode.Range(end, end), renderOptions: { after: { contentText: text } } };
          });
        editor.setDecorations(this.typeOf(look), decorations);
      }
    }
  }

  private async hover(document: vscode.TextDocument, position: vscode.Position): Promise<vscode.Hover | undefined> {
    const mark = (await this.marksIn(document)).find(({ line }) => line === position.line + 1);
    if (!mark) return undefined;
    const markdown = new vscode.MarkdownString(mark.hover());
    markdown.isTrusted = { enabledCommands: this.enabledCommands };
    const { range, firstNonWhitespaceCharacterIndex } = document.lineAt(position.line);
    return new vscode.Hover(markdown, range.with(range.start.translate(0, firstNonWhitespaceCharacterIndex)));
  }

  private typeOf(look: Look): vscode.TextEditorDecorationType {
    const { text, band } = COLOURS[look];
    const color = new vscode.ThemeColor(text);
    const type =
      this.types.get(look) ??
      vscode.window.createTextEditorDecorationType({
        isWholeLine: true,
        backgroundColor: band,
        gutterIconPath: this.app.context.asAbsolutePath(`media/gutter/${look}.svg`),
        gutterIconSize: "auto",
        overviewRulerColor: band && color,
        overviewRulerLane: vscode.OverviewRulerLane.Right,
        after: { color, margin: "0 0 0 2em", fontStyle: band ? "normal" : "italic" },
      });
    this.types.set(look, type);
    return type;
  }
}
