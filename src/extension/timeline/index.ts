import * as vscode from "vscode";
import type { SavedPage } from "../../webview/timeline/messages";
import type { App } from "../app";
import type { TimelinePanel } from "./panel";

const VIEW_TYPE = "flakelens.timeline";

export function activate(app: App): void {
  let panel: Promise<TimelinePanel> | undefined;
  const loadPanel = (): Promise<TimelinePanel> =>
    (panel ??= import("./panel").then(({ TimelinePanel }) => new TimelinePanel(app, VIEW_TYPE)));

  app.command("showWhy", async () => (await import("./showWhy")).showWhy(app, await loadPanel()));
  app.context.subscriptions.push(
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: async (restored, saved?: SavedPage) => (await loadPanel()).restore(restored, saved),
    }),
  );
}
