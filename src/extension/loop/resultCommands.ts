// The commands of the Loop view that run nothing.
import * as vscode from "vscode";
import { UserError } from "../../core/userError";
import type { App } from "../app";
import { showLocation } from "../source/goToSource";
import { sourcesOf } from "../source/workspaceSources";
import { loopUiOf } from "./loopUi";
import { type LoopItem, relatedLinesOf } from "./state";

export function stopLoop(app: App): Promise<void> {
  return loopUiOf(app).session.stop();
}

export async function clearLoop(app: App): Promise<void> {
  await stopLoop(app);
  loopUiOf(app).session.set(undefined);
}

export async function copyVerdict(app: App): Promise<void> {
  const { verdict } = loopUiOf(app).requireFinding().finding;
  if (!verdict) throw new UserError("There is no verdict yet.", { hint: "Use Flakelens: Verify Fix." });
  await vscode.env.clipboard.writeText(verdict.markdown);
  vscode.window.setStatusBarMessage("$(check) The verdict is on the clipboard, as Markdown.", 5000);
}

export async function revealLoopItem(app: App, argument: unknown): Promise<void> {
  const ui = loopUiOf(app);
  const item = argument as LoopItem;
  if (item === "verdict") return ui.showVerdict(ui.session.state?.finding?.verdict?.markdown, false);
  if (item === "go-settings") return vscode.commands.executeCommand("workbench.action.openSettings", "go.test");
  const { state } = ui.session;
  if (!state) return;
  if (item !== "failure") {
    if ("log" in item) return ui.showLog(item.log, false);
    if ("related" in item) return ui.showLine(relatedLinesOf(state)[item.related], false);
    if ("otherFlake" in item) return turnTo(app, item.otherFlake);
    if (item.frame === undefined) return ui.showLine(state.finding?.sites[item.site], false);
  }

  const { finding, subject, logs } = ui.requireFinding();
  const location = item === "failure" ? finding.failure.location : finding.sites[item.site]?.stack[item.frame ?? 0];
  if (!location) return;
  const log = vscode.Uri.file(logs[0]?.file ?? finding.replayFile).toString();
  sourcesOf(app).prefer(log, subject.directory);
  await showLocation(app, log, location, finding.failure);
}

/** Makes another of the test's flakes the one that is marked, replayed and verified. */
function turnTo(app: App, index: number): Promise<void> {
  const ui = loopUiOf(app);
  const { finding, otherFlakes = [] } = ui.session.state ?? {};
  const chosen = otherFlakes[index];
  if (chosen) {
    const rest = otherFlakes.toSpliced(index, 1, ...(finding ? [finding] : []));
    ui.session.update({ finding: chosen, otherFlakes: rest, outcome: undefined, logs: [], offers: [] });
  }
  return ui.showFirstLine();
}
