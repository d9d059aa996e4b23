// The commands that act on the replay of the flake that was found.
import { basename, join } from "node:path";
import * as vscode from "vscode";
import { count } from "../../core/text/count";
import { UserError } from "../../core/userError";
import type { Answer } from "../../io/cliProcess";
import { isFile } from "../../io/workspace/files";
import type { ReplayResult, VerifyResult } from "../../loop/results";
import type { App } from "../app";
import { columnForLog } from "../source/showSource";
import { asOpened } from "./asOpened";
import { isUserTyping, loopUiOf } from "./loopUi";
import { budgetOptions, workerOptions } from "./options";
import { requireTrust } from "./session";
import type { RunLog, Subject } from "./state";

export async function replay(app: App): Promise<ReplayResult | undefined> {
  const ui = loopUiOf(app);
  const answer = await runOnReplay(app, "replay", workerOptions);
  if (answer?.type !== "replayResult") return undefined;
  const { failed, runs, summary, log, notes, sites } = answer.result;
  const { finding } = ui.requireFinding();
  ui.session.note(notes);
  ui.session.update({
    outcome: {
      tone: failed > 0 ? "failed" : "neutral",
      title: `Replay: ${failed} of ${count(runs, "run")} failed`,
      sentence: summary,
    },
    logs: logsOf(log),
    // A failing replay outdates a verdict, and brings the stacks that a replay file lacks.
    finding: failed > 0 ? { ...finding, sites: sites.map(asOpened), verdict: undefined } : finding,
  });
  if (log && !isUserTyping()) await ui.showLog(log, true);
  return answer.result;
}

export async function verifyFix(app: App): Promise<VerifyResult | undefined> {
  const ui = loopUiOf(app);
  const answer = await runOnReplay(app, "verify", (subject) => [...workerOptions(subject), ...budgetOptions(subject)]);
  if (answer?.type !== "verifyResult") return undefined;
  const { verdict, summary, steps, markdown, log, notes, sites } = answer.result;
  const { finding } = ui.requireFinding();
  ui.session.note(notes);
  ui.session.update({
    logs: logsOf(log),
    finding: {
      ...finding,
      sites: sites.length > 0 ? sites.map(asOpened) : finding.sites,
      verdict: { verdict, summary, steps, markdown },
    },
  });
  if (!isUserTyping()) await ui.showVerdict(true);
  return answer.result;
}

export async function exportPatch(app: App): Promise<void> {
  const { session } = loopUiOf(app);
  const before = session.state;
  const answer = await runOnReplay(app, "replay", () => ["--patch"]);
  if (answer?.type !== "patch") return;
  session.set(before);
  const document = await vscode.workspace.openTextDocument({ language: "diff", content: answer.patch });
  await vscode.window.showTextDocument(document, await columnForLog());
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

async function runOnReplay(
  app: App,
  command: string,
  options: (subject: Subject) => string[],
): Promise<Answer | undefined> {
  requireTrust();
  const ui = loopUiOf(app);
  const { subject, finding } = ui.requireFinding();
  await requireFile(finding.replayFile);
  return ui.session.run({
    subject,
    args: ({ go, testFlags }) => [command, finding.replayFile, `--go=${go}`, ...options(subject), "--", ...testFlags],
  });
}

async function requireFile(replayFile: string): Promise<void> {
  if (await isFile(replayFile)) return;
  throw new UserError(`The replay ${basename(replayFile)} no longer exists.`, { hint: "Loop the test again." });
}

function logsOf(file: string | undefined): RunLog[] {
  return file ? [{ file, title: "Output of a failing run", detail: "" }] : [];
}
