// The commands that act on the replay of the flake that was found.
import { basename, join } from "node:path";
import * as vscode from "vscode";
import { UserError } from "../../core/userError";
import type { Answer } from "../../io/cliProcess";
import { isFile } from "../../io/workspace/files";
import type { ReplayResult, VerifyResult } from "../../loop/results";
import type { App } from "../app";
import { watchAttention } from "./attention";
import { loopUiOf } from "./loopUi";
import { budgetOptions, workerOptions } from "./options";
import { type Job, requireTrust } from "./session";
import { afterReplay, afterVerify } from "./shownResults";
import type { LoopedTest } from "./state";

const VERIFY_EXTRAS = { neighbours: "--neighbours", longer: "--max-time=2m" };

export async function replay(app: App): Promise<ReplayResult | undefined> {
  const ui = loopUiOf(app);
  const isUserWaiting = watchAttention();
  const answer = await runOnReplay(app, "replay", workerOptions, async (answer) => {
    if (answer.type === "replayResult" && answer.result.log && isUserWaiting())
      await ui.showLog(answer.result.log, true);
  });
  if (answer?.type !== "replayResult") return undefined;
  const { result } = answer;
  ui.session.showResult(afterReplay(result, ui.requireFinding().finding), result.notes);
  return result;
}

/** `extra` comes from the buttons under a verdict. */
export async function verifyFix(app: App, extra?: unknown): Promise<VerifyResult | undefined> {
  const ui = loopUiOf(app);
  const more = extra === "neighbours" || extra === "longer" ? [VERIFY_EXTRAS[extra]] : [];
  const options = (subject: LoopedTest): string[] => [...workerOptions(subject), ...budgetOptions(subject), ...more];
  const isUserWaiting = watchAttention();
  const answer = await runOnReplay(app, "verify", options, async (answer) => {
    if (answer.type === "verifyResult" && isUserWaiting()) await ui.showVerdict(answer.result.markdown, true);
  });
  if (answer?.type !== "verifyResult") return undefined;
  const { result } = answer;
  ui.session.showResult(afterVerify(result, ui.requireFinding().finding), result.notes);
  return result;
}

export async function exportPatch(app: App): Promise<void> {
  const ui = loopUiOf(app);
  const before = ui.session.state;
  const answer = await runOnReplay(app, "replay", () => ["--patch"]);
  if (answer?.type !== "patch") return;
  ui.session.set(before);
  await ui.showPatch(answer.patch);
}

export async function saveReplay(app: App, given: unknown): Promise<void> {
  const ui = loopUiOf(app);
  const { subject, finding } = ui.requireFinding();
  await requireFile(finding.replayFile);
  const name = `${subject.title.replace(/[^\p{L}\p{N}_]+/gu, "-").slice(0, 80)}.flakelens.json`;
  const dialog = { defaultUri: vscode.Uri.file(join(subject.directory, name)), filters: { Replay: ["json"] } };
  const to = given instanceof vscode.Uri ? given : await vscode.window.showSaveDialog(dialog);
  if (to)
    await vscode.workspace.fs.writeFile(to, await vscode.workspace.fs.readFile(vscode.Uri.file(finding.replayFile)));
}

export async function runOnReplay(
  app: App,
  command: string,
  options: (subject: LoopedTest) => string[],
  reveal?: Job["reveal"],
): Promise<Answer | undefined> {
  requireTrust();
  const ui = loopUiOf(app);
  const { subject, finding } = ui.requireFinding();
  await requireFile(finding.replayFile);
  return ui.session.run({
    subject,
    args: ({ go, testFlags }) => [command, finding.replayFile, `--go=${go}`, ...options(subject), "--", ...testFlags],
    reveal,
  });
}

async function requireFile(replayFile: string): Promise<void> {
  if (await isFile(replayFile)) return;
  throw new UserError(`The replay ${basename(replayFile)} no longer exists.`, { hint: "Loop the test again." });
}
