import * as vscode from "vscode";
import { describeTime } from "../../core/report/history";
import { count } from "../../core/text/count";
import { withoutIcons, withoutLinks } from "../../core/text/plainText";
import { describeError, UserError } from "../../core/userError";
import { isAddress } from "../../io/ci/address";
import type { RemoteLog, RemoteLogs } from "../../io/ci/model";
import type { SavedLog } from "../../server/protocol/many";
import type { ManyLogs } from "./manyLogs";
import { EditorSession } from "./session";

interface Choice extends vscode.QuickPickItem {
  open(): Promise<void>;
}

/** Opens logs that a CI service holds. Their clients are loaded at the first use, which keeps activation cheap. */
export class CiLogs {
  constructor(private readonly many: ManyLogs) {}

  async openAddress(given?: string): Promise<void> {
    const address = given ?? (await askForAddress());
    if (!address) return;
    const { remoteLogs } = await import("../../io/ci/remoteLogs");
    const session = new EditorSession();
    await this.offer(await session.step("Finding the logs", () => remoteLogs(address, session)), session);
  }

  async openFailedChecks(): Promise<void> {
    if (!vscode.workspace.isTrusted) {
      throw new UserError("Finding the branch runs git, which needs a trusted workspace.", {
        hint: "Open CI Log takes a job's URL without that.",
      });
    }
    const folder = await chooseFolder();
    if (!folder) return;
    const { branchLogs } = await import("../../io/ci/github/branch");
    const session = new EditorSession();
    await this.offer(await session.step("Finding the failed checks", () => branchLogs(folder, session)), session);
  }

  private async offer({ logs, notes, unfinished, elsewhere = [] }: RemoteLogs, session: EditorSession): Promise<void> {
    const failed = logs.filter(({ passed }) => !passed);
    // A job that the user named is opened, however it ended.
    const only = logs.length === 1 ? logs[0] : failed.length === 1 ? failed[0] : undefined;
    if (only && elsewhere.length === 0) {
      if (notes.length > 0) inform(notes);
      return this.openOne(only, session);
    }
    if (logs.length + elsewhere.length === 0)
      return inform([unfinished ? "No job has failed so far." : "No job failed.", ...notes]);

    const all: Choice = {
      label: `$(list-ordered) All ${count(failed.length, "failed job")}`,
      description: "rank their failures",
      open: () => this.openAll(logs, session),
    };
    const choices = [
      ...(failed.length > 1 ? [all] : []),
      ...failed.map((log) => ({
        label: `$(error) ${withoutIcons(log.name)}`,
        description: log.time && describeTime(log.time),
        open: () => this.openOne(log, session),
      })),
      // The user sees the address, and so it is theirs to give.
      ...elsewhere.map(({ name, url }) => ({
        label: `$(link-external) ${withoutIcons(name)}`,
        detail: withoutIcons(url),
        open: () => this.openAddress(url),
      })),
    ];
    const options = { title: "Failed Jobs", placeHolder: notes.join(" ") || "Choose a job", ignoreFocusOut: true };
    await (await vscode.window.showQuickPick<Choice>(choices, options))?.open();
  }

  private async openOne(log: RemoteLog, session: EditorSession): Promise<void> {
    const saved = await session.step(`Downloading ${log.name}`, () => save(log, session));
    if (log.zipped) return this.many.rank({ names: [saved.place.path] }, log.name);
    if (saved.cutShort) void vscode.window.showWarningMessage(withoutLinks(`${log.name}: ${saved.cutShort}`));
    await this.many.show(saved);
  }

  private async openAll(logs: RemoteLog[], session: EditorSession): Promise<void> {
    const saved: SavedLog[] = [];
    const problems: string[] = [];
    await session.step(`Downloading ${count(logs.length, "log")}`, async () => {
      for (const log of logs) {
        try {
          saved.push(await save(log, session));
        } catch (error) {
          session.signal.throwIfAborted();
          problems.push(`${log.name}: ${describeError(error)}`);
        }
      }
    });
    if (saved.length === 0) throw new UserError(problems[0] ?? "No log could be downloaded.");
    await this.many.rank({ names: [], saved }, "failed jobs", problems);
  }
}

async function save(log: RemoteLog, session: EditorSession): Promise<SavedLog> {
  const { download } = await import("../../io/ci/downloads");
  const { path, cutShort } = await download(log, session.onBytes);
  const { name, url, commit, time } = log;
  return { name, url, commit, time, cutShort, place: { path } };
}

function inform(sentences: string[]): void {
  void vscode.window.showInformationMessage(withoutLinks(sentences.join(" ")));
}

async function askForAddress(): Promise<string | undefined> {
  // In a browser, reading the clipboard asks for permission first.
  const copied = vscode.env.uiKind === vscode.UIKind.Desktop ? (await vscode.env.clipboard.readText()).trim() : "";
  return vscode.window.showInputBox({
    title: "Open CI Log",
    prompt: "A GitHub Actions run or job, a pull request, an issue, a Prow, GitLab or Jenkins job, or a plain log.",
    placeHolder: "https://…",
    value: isAddress(copied) && !/\s/.test(copied) ? copied : "",
    ignoreFocusOut: true,
    validateInput: (text) =>
      text.trim() && !isAddress(text) ? "A URL starts with https://, http:// or gs://." : undefined,
  });
}

async function chooseFolder(): Promise<string | undefined> {
  const { workspaceFolders: folders = [], getWorkspaceFolder } = vscode.workspace;
  if (folders.length === 0) throw new UserError("Open the folder of a git checkout first.");
  const active = vscode.window.activeTextEditor?.document.uri;
  const obvious = folders.length === 1 ? folders[0] : active && getWorkspaceFolder(active);
  return (obvious ?? (await vscode.window.showWorkspaceFolderPick()))?.uri.fsPath;
}
