import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import type { App } from "../app";

export function activate(app: App): void {
  const controller = vscode.tests.createTestController("flakelens", "Flakelens");
  app.context.subscriptions.push(controller);
  const hunter = async (): Promise<import("./hunter").Hunter> =>
    (await import("./hunter")).hunterOf(app, controller, profile);

  // No default: beside the Go extension, Run All Tests must not start a sweep.
  const profile: vscode.TestRunProfile = controller.createRunProfile(
    "Hunt Flakes",
    vscode.TestRunProfileKind.Run,
    async (request) => (await hunter()).hunt(request),
    false,
  );
  controller.resolveHandler = async (item) => (await hunter()).tree.resolve(item);
  controller.refreshHandler = async () => (await hunter()).tree.refresh();

  app.command("huntTestItem", async (item: vscode.TestItem) => (await hunter()).huntGoItem(item));
  app.command("sweepBranch", async (source?: vscode.SourceControl) => (await hunter()).sweepBranch(source?.rootUri));
  app.command("replayFinding", async (finding: unknown) => (await hunter()).actOn(finding, "replay"));
  app.command("verifyFinding", async (finding: unknown) => (await hunter()).actOn(finding, "verifyFix"));

  const hasModule = ({ uri }: vscode.WorkspaceFolder): boolean =>
    ["go.mod", "go.work"].some((name) => existsSync(join(uri.fsPath, name)));
  const noticeGo = (): void => {
    const paths = vscode.window.visibleTextEditors.map(({ document }) => document.uri.path);
    if (paths.some((path) => path.endsWith(".go")) || vscode.workspace.workspaceFolders?.some(hasModule)) {
      void vscode.commands.executeCommand("setContext", "flakelens.hasGoCode", true);
    }
    // The icons in a test file's gutter must not wait for the Testing view to be opened.
    if (paths.some((path) => path.endsWith("_test.go"))) void hunter();
  };
  app.context.subscriptions.push(vscode.window.onDidChangeVisibleTextEditors(noticeGo));
  noticeGo();
}
