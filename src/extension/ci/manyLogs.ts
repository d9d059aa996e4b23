import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { count, grouped } from "../../core/text/count";
import { describeError, UserError } from "../../core/userError";
import type { LogPlace } from "../../io/many/model";
import {
  ForgetRankingRequest,
  type RankedLogs,
  RankingChangedNotification,
  RankLogsRequest,
  type RankParams,
  RankProgressNotification,
  type SavedLog,
} from "../../server/protocol/many";
import type { App } from "../app";
import { isCancellation } from "../commands";
import { FlakesTree, type Item } from "./flakesTree";

const VIEW = "flakelens.flakes";
const STORAGE_KEY = "ranking";

/** What was ranked, kept in the workspace's state so that a reload can rank it again. */
interface StoredRanking {
  version: 1;
  params: RankParams;
  title: string;
  lost: string[];
}

/** The ranking of many logs: choosing them, the view, and the way from a row to its log. */
export class ManyLogs implements vscode.Disposable {
  private readonly tree = new FlakesTree();
  private readonly view = vscode.window.createTreeView(VIEW, { treeDataProvider: this.tree, showCollapseAll: true });
  private readonly changes: vscode.Disposable;
  private reading: vscode.CancellationTokenSource | undefined;
  private showProgress: ((read: number, total: number) => void) | undefined;
  /** The logs that never reached the server, and why. Undefined while no ranking is shown. */
  private lost: string[] | undefined;

  constructor(private readonly app: App) {
    // The client keeps one handler for each method, so two rankings cannot each have their own.
    this.changes = vscode.Disposable.from(
      app.server.onNotification(RankingChangedNotification, (ranked) => this.lost && this.draw(ranked)),
      app.server.onNotification(RankProgressNotification, ({ read, total }) => this.showProgress?.(read, total)),
      this.view.onDidChangeVisibility(() => this.restore()),
    );
    if (this.stored()) void vscode.commands.executeCommand("setContext", "flakelens.hasManyLogs", true);
    this.restore();
  }

  /** `target` is a path, a glob or the explorer's item; `selection` all that is selected there. */
  async open(target: unknown, selection?: vscode.Uri[]): Promise<void> {
    const chosen = target instanceof vscode.Uri ? (selection?.length ? selection : [target]) : undefined;
    const answer = chosen ?? (typeof target === "string" ? target : await askForLogs());
    if (typeof answer === "string") {
      return this.rank({ names: [answer], directory: vscode.workspace.workspaceFolders?.[0]?.uri.fsPath }, answer);
    }
    const [first] = answer ?? [];
    if (!answer || !first) return;
    if (answer.some(({ scheme }) => scheme !== "file"))
      throw new UserError("Ranking needs logs that are files on disk.");
    // Names stay short where they start at the logs' own folder.
    const directory = dirname(first.fsPath);
    const names = answer.map(({ fsPath }) => (dirname(fsPath) === directory ? basename(fsPath) : fsPath));
    await this.rank({ names, directory }, names.join(", "));
  }

  async rank(params: RankParams, title: string, lost: string[] = []): Promise<void> {
    const ranking: StoredRanking = { version: 1, params, title, lost };
    await this.read(ranking);
    await this.app.context.workspaceState.update(STORAGE_KEY, ranking);
    await vscode.commands.executeCommand("setContext", "flakelens.hasManyLogs", true);
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  /** Opens a log, and returns its URI. */
  async show({ name, place, url, commit, cutShort }: SavedLog): Promise<string> {
    const file = vscode.Uri.file(await fileOf(place));
    const origin = url ? { url, commit, cutShort } : undefined;
    return (await this.app.logs.open(file, { name: origin || place.entry ? name : undefined, origin })).uri;
  }

  async openOccurrence(log: SavedLog, logLine: number): Promise<void> {
    await this.app.logs.reveal(await this.show(log), logLine);
  }

  async loop({ example }: Item): Promise<unknown> {
    if (!example) throw new UserError("This flake names no Go test to run.");
    const { failures = [] } = this.app.logs.get(await this.show(example.log as SavedLog)) ?? {};
    const found = failures.find(({ failure }) => failure.logLine === example.logLine && failure.test === example.test);
    if (!found)
      throw new UserError(`${example.log.name} has changed since it was ranked.`, { hint: "Rank the logs again." });
    return vscode.commands.executeCommand("flakelens.loop", found.ref);
  }

  async close(): Promise<void> {
    void this.app.context.workspaceState.update(STORAGE_KEY, undefined);
    this.reading?.cancel();
    this.lost = undefined;
    this.tree.show(undefined);
    await vscode.commands.executeCommand("setContext", "flakelens.hasManyLogs", false);
    if (this.app.server.running) await this.app.server.request(ForgetRankingRequest, {});
  }

  dispose(): void {
    this.reading?.cancel();
    vscode.Disposable.from(this.changes, this.view, this.tree).dispose();
  }

  private stored(): StoredRanking | undefined {
    return this.app.context.workspaceState.get(STORAGE_KEY);
  }

  /** After a reload, the logs are read again once the view is in sight: they may be gigabytes. */
  private restore(): void {
    const stored = this.stored();
    if (!stored || !this.view.visible || this.reading) return;
    this.read(stored).catch((error: unknown) => {
      if (this.lost) return;
      this.view.message = `${stored.title} was not ranked again. ${isCancellation(error) ? "" : describeError(error)}`;
    });
  }

  private async read({ params, title, lost }: StoredRanking): Promise<void> {
    this.reading?.cancel();
    const reading = new vscode.CancellationTokenSource();
    this.reading = reading;
    const options = { location: vscode.ProgressLocation.Notification, title: "Reading logs", cancellable: true };
    return vscode.window.withProgress(options, async (progress, token) => {
      token.onCancellationRequested(() => reading.cancel());
      let shown = 0;
      this.showProgress = (read, total): void => {
        progress.report({
          message: `${grouped(read)} of ${grouped(total)}`,
          increment: (100 * (read - shown)) / total,
        });
        shown = read;
      };
      const ranked = await this.app.server.request(RankLogsRequest, params, reading.token);
      if (reading.token.isCancellationRequested) throw new vscode.CancellationError();
      // Drawn at once, since the next message may already be a change to the ranking.
      this.lost = lost;
      this.view.description = title;
      this.draw(ranked);
    });
  }

  private draw(ranked: RankedLogs): void {
    const { rows, runs, logCount, problems } = ranked;
    const nothing = runs.length > 0 ? "No failure found" : "No test result or failure found";
    this.view.message = rows.length > 0 ? undefined : `${nothing} in ${count(logCount, "log")}.`;
    this.tree.show({ ...ranked, problems: [...(this.lost ?? []), ...problems] });
  }
}

/** A log inside a zip is copied to the cache. */
async function fileOf({ path, entry }: LogPlace): Promise<string> {
  if (entry === undefined) return path;
  const [{ listZip }, { download }] = await Promise.all([import("../../io/many/zip"), import("../../io/ci/downloads")]);
  const file = (await listZip(path)).find((each) => each.path === entry);
  if (!file) throw new UserError(`${path} no longer holds ${entry}.`);
  return (await download({ name: entry, url: path, bytes: file.bytes })).path;
}

async function askForLogs(): Promise<vscode.Uri[] | string | undefined> {
  const title = "Rank the Flakes in Many Logs";
  const browse = (what: vscode.OpenDialogOptions): Thenable<vscode.Uri[] | undefined> =>
    vscode.window.showOpenDialog({ ...what, title, openLabel: "Rank", canSelectMany: true });
  // Windows and Linux have no dialog that takes both files and folders.
  const ways = [
    { label: "$(folder) A folder…", ask: () => browse({ canSelectFolders: true, canSelectFiles: false }) },
    { label: "$(file-zip) A zip, or files…", ask: () => browse({ canSelectFiles: true }) },
    {
      label: "$(regex) A glob…",
      ask: () =>
        vscode.window.showInputBox({ title, prompt: "From the workspace folder.", placeHolder: "logs/**/*.log" }),
    },
  ];
  return (await (await vscode.window.showQuickPick(ways, { title }))?.ask()) || undefined;
}
