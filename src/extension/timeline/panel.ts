// The one timeline panel. The next timeline takes its place.
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import * as vscode from "vscode";
import type { SourceLocation } from "../../core/model";
import { oneLine } from "../../core/text/plainText";
import { explanationMarkdown } from "../../core/timeline/markdown";
import { TIMELINE_VERSION } from "../../core/timeline/model";
import { UserError } from "../../core/userError";
import { isFile } from "../../io/workspace/files";
import type { Opened, PageRequest, SavedPage } from "../../webview/timeline/messages";
import type { App } from "../app";
import { openedPath } from "../loop/asOpened";
import { LOG_LANGUAGE } from "../names";
import { hostPage } from "../pageHost";
import { showSourceBeside } from "../source/showSource";

export class TimelinePanel {
  private shown: { file: string; panel: vscode.WebviewPanel } | undefined;

  constructor(
    private readonly app: App,
    private readonly viewType: string,
  ) {}

  show(file: string, test: string): void {
    if (this.shown?.file === file) {
      this.shown.panel.reveal();
      return;
    }
    const old = this.shown?.panel;
    // It needs a whole group, and takes the log's before the source's.
    const log = vscode.window.visibleTextEditors.find(({ document }) => document.languageId === LOG_LANGUAGE);
    const column = old?.viewColumn ?? log?.viewColumn ?? vscode.ViewColumn.Active;
    this.adopt(file, vscode.window.createWebviewPanel(this.viewType, `Why: ${oneLine(test, 40)}`, column));
    old?.dispose();
  }

  restore(panel: vscode.WebviewPanel, saved: SavedPage | undefined): void {
    if (saved?.file && !this.shown) this.adopt(saved.file, panel);
    else panel.dispose();
  }

  private adopt(file: string, panel: vscode.WebviewPanel): void {
    this.shown = { file, panel };
    hostPage(panel, this.app.context.extensionUri, "timeline", (request: PageRequest) => serve(request, file, panel));
    panel.onDidDispose(() => {
      if (this.shown?.panel === panel) this.shown = undefined;
    });
  }
}

async function serve(request: PageRequest, file: string, panel: vscode.WebviewPanel): Promise<unknown> {
  switch (request.type) {
    case "timeline":
      return { file, json: await readTimeline(file) } satisfies Opened;
    case "goToSource":
      return goToSource(request.place, panel);
    case "copyDiagram":
      return vscode.env.clipboard.writeText(explanationMarkdown(JSON.parse(await readTimeline(file))));
    case "debug":
      return void (await vscode.commands.executeCommand("flakelens.debugReplay"));
  }
}

async function readTimeline(file: string): Promise<string> {
  const json = await readFile(file, "utf8").catch(() => "");
  if (json.startsWith(`{"version":${TIMELINE_VERSION},`)) return json;
  throw new UserError("This timeline has been cleared from the cache.", { hint: "Use Flakelens: Show Why It Fails." });
}

async function goToSource({ file, line }: SourceLocation, panel: vscode.WebviewPanel): Promise<void> {
  if (!(await isFile(file))) throw new UserError(`${basename(file)} no longer exists.`);
  await showSourceBeside(
    await vscode.workspace.openTextDocument(vscode.Uri.file(openedPath(file))),
    line,
    panel.viewColumn,
  );
}
