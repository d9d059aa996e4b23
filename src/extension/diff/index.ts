import * as vscode from "vscode";
import { titleOf } from "../../core/text/phrases";
import { UserError } from "../../core/userError";
import type { SavedPage } from "../../webview/diff/messages";
import type { App } from "../app";
import type { Comparison, SelectedDump } from "./comparisons";
import type { DiffPanels } from "./panels";

const VIEW_TYPE = "flakelens.diff";

export function activate(app: App): void {
  // Loaded at first use, which keeps activation cheap.
  let panels: Promise<DiffPanels> | undefined;
  const loadPanels = (): Promise<DiffPanels> =>
    (panels ??= import("./panels").then(({ DiffPanels }) => new DiffPanels(app, VIEW_TYPE)));
  const comparisons = (): Promise<typeof import("./comparisons")> => import("./comparisons");
  const show = async (diff: Comparison): Promise<void> => (await loadPanels()).show(diff);
  let selected: SelectedDump | undefined;

  app.command("showDiff", async (argument: unknown, logLine?: unknown) => {
    const reported = await app.logs.choose(argument, ({ hasDiff }) => hasDiff);
    if (!reported) return;
    const { failure, ref } = reported;
    const firstShown = typeof logLine === "number" && logLine !== failure.logLine ? logLine : undefined;
    await show({ subject: { failure }, title: titleOf(failure), log: ref.log, firstShown });
  });
  app.command("selectForCompare", async () => {
    selected = await (await comparisons()).oneSelectedDump(app);
    await vscode.commands.executeCommand("setContext", "flakelens.hasSelectedDump", true);
  });
  app.command("compareWithSelected", async () => {
    if (!selected)
      throw new UserError("No dump is selected yet.", { hint: "Use Select Dump for Compare on the first." });
    const { compare, oneSelectedDump } = await comparisons();
    await show(compare(selected, await oneSelectedDump(app)));
  });
  app.command("compareSelections", async () => show(await (await comparisons()).compareSelections(app)));
  app.command("compareWithPrevious", async () => show(await (await comparisons()).compareWithPrevious(app)));

  app.context.subscriptions.push(
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: async (panel, saved?: SavedPage) => (await loadPanels()).restore(panel, saved),
    }),
  );
}
