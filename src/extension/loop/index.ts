import * as vscode from "vscode";
import type { App } from "../app";
import { STORAGE_KEY } from "./state";

export function activate(app: App): void {
  const search = (): Promise<typeof import("./searchCommands")> => import("./searchCommands");
  const replays = (): Promise<typeof import("./replayCommands")> => import("./replayCommands");
  const results = (): Promise<typeof import("./resultCommands")> => import("./resultCommands");

  app.command("loop", async (argument?: unknown) => (await search()).loop(app, argument));
  app.command("loopAgain", async (extra?: "neighbours" | "leaks") => (await search()).loop(app, "again", extra));
  app.command("findLeaks", async (argument?: unknown) => (await search()).loop(app, argument, "leaks"));
  app.command("loopTestItem", async (item: vscode.TestItem) => (await search()).loopTestItem(app, item));
  app.command("measureRate", async (argument?: unknown) => (await search()).measureRate(app, argument));
  app.command("delayHere", async () => (await search()).delayHere(app));
  app.command("replay", async () => (await replays()).replay(app));
  app.command("verifyFix", async (extra?: unknown) => (await replays()).verifyFix(app, extra));
  app.command("exportPatch", async () => (await replays()).exportPatch(app));
  app.command("saveReplay", async (to?: unknown) => (await replays()).saveReplay(app, to));
  app.command("openReplay", async (file?: unknown) => (await import("./openReplay")).openReplay(app, file));
  app.command("stopLoop", async () => (await results()).stopLoop(app));
  app.command("clearLoop", async () => (await results()).clearLoop(app));
  app.command("copyVerdict", async () => (await results()).copyVerdict(app));
  app.command("revealLoopItem", async (item: unknown) => (await results()).revealLoopItem(app, item));

  const lensesChanged = new vscode.EventEmitter<void>();
  app.context.subscriptions.push(
    lensesChanged,
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration("flakelens.loop") && lensesChanged.fire(),
    ),
    vscode.languages.registerCodeLensProvider(
      { scheme: "file", pattern: "**/*_test.go" },
      {
        onDidChangeCodeLenses: lensesChanged.event,
        provideCodeLenses: async (document) => (await import("./testLenses")).testLenses(document),
      },
    ),
  );

  if (app.context.workspaceState.get(STORAGE_KEY)) void import("./loopUi").then(({ loopUiOf }) => loopUiOf(app));
}
