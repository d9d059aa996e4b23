// Runs sweeps as test runs, and hands their findings to the Loop view.
import { dirname } from "node:path";
import * as vscode from "vscode";
import { withoutLinks } from "../../core/text/plainText";
import { describeError, UserError } from "../../core/userError";
import type { VerifyResult } from "../../loop/results";
import type { App } from "../app";
import { requireTrust } from "../loop/session";
import { ofTestItem } from "../loop/subjects";
import { jobsBelow, jobsForItems, type SweepJob, wantedItems } from "./jobs";
import { SweepRun } from "./sweepRun";
import { TestTree } from "./testTree";

let shared: Hunter | undefined;

export function hunterOf(app: App, controller: vscode.TestController, profile: vscode.TestRunProfile): Hunter {
  shared ??= new Hunter(app, controller, profile);
  return shared;
}

export class Hunter {
  readonly tree: TestTree;
  /** The replay file of each item that has a finding. */
  private readonly replays = new Map<vscode.TestItem, string>();
  /** Sweeps take turns, since each fills the machine. */
  private last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly app: App,
    private readonly controller: vscode.TestController,
    private readonly profile: vscode.TestRunProfile,
  ) {
    this.tree = new TestTree(controller);
    app.context.subscriptions.push(this.tree);
  }

  /** The editor shows nothing that a run profile throws. */
  async hunt(request: vscode.TestRunRequest): Promise<void> {
    try {
      requireTrust();
      const { include, exclude = [] } = request;
      await this.tree.resolve(undefined);
      const items = wantedItems(include ?? [...this.controller.items].map(([, item]) => item), exclude);
      const isEverything =
        exclude.length === 0 &&
        (include ?? items).length === this.controller.items.size &&
        items.every(({ parent }) => !parent);
      const jobs = isEverything ? await inEveryFolder(["./..."]) : await jobsForItems(this.tree, items);
      await this.sweep(request, "Hunt Flakes", jobs);
    } catch (error) {
      void vscode.window.showErrorMessage(withoutLinks(describeError(error)));
    }
  }

  /** From the menu of an item of the Go extension. */
  async huntGoItem(item: vscode.TestItem): Promise<void> {
    requireTrust();
    const { query: kind, fsPath } = vscode.Uri.parse(item.id);
    const path = item.uri?.fsPath ?? fsPath;
    const subject = kind === "module" || kind === "workspace" || kind === "file" ? undefined : await ofTestItem(item);
    let jobs: SweepJob[] = subject ? [{ cwd: subject.directory, args: [".", ...subject.options] }] : [];
    if (kind === "module" || kind === "workspace") jobs = await jobsBelow(vscode.Uri.file(path), ["./..."]);
    if (kind === "file") jobs = [{ cwd: dirname(path), args: [path] }];
    await this.sweep(this.ownRequest(), `Hunt Flakes in ${item.label}`, jobs);
  }

  async sweepBranch(repository: vscode.Uri | undefined): Promise<void> {
    requireTrust();
    const args = ["--changed"];
    const jobs = repository ? await jobsBelow(repository, args) : await inEveryFolder(args);
    if (jobs.length === 0)
      throw new UserError("There is no branch to sweep.", { hint: "Open the folder of a Go module." });
    const said = await this.sweep(this.ownRequest(), "Sweep This Branch", jobs);
    // A failure shows itself. A pass, from the Source Control view, would go unseen.
    if (said) void vscode.window.showInformationMessage(withoutLinks(said));
  }

  /** `finding` is an item, or the replay file that a message links to. */
  async actOn(finding: unknown, command: "replay" | "verifyFix"): Promise<void> {
    const file = typeof finding === "string" ? finding : this.replays.get(finding as vscode.TestItem);
    if (!file) throw new UserError("This test has no replay.", { hint: "Hunt flakes in it first." });
    await (await import("../loop/openReplay")).openReplay(this.app, vscode.Uri.file(file));
    const result = await vscode.commands.executeCommand<Partial<VerifyResult> | undefined>(`flakelens.${command}`);
    const [item] = [...this.replays].find(([, each]) => each === file) ?? [];
    if (!item || result?.verdict !== "fixed") return;
    const run = this.controller.createTestRun(
      new vscode.TestRunRequest([item], undefined, this.profile, false, true),
      "Verify Fix",
    );
    run.passed(item);
    run.end();
    this.setReplay(item, undefined);
  }

  /** Gives what to say where nothing failed. */
  private sweep(request: vscode.TestRunRequest, name: string, jobs: SweepJob[]): Promise<string | undefined> {
    const testRun = this.controller.createTestRun(request, name);
    const run = new SweepRun(this.app, this.tree, request, testRun, (item, file) => this.setReplay(item, file));
    const ended = this.last.then(() => run.sweep(jobs));
    this.last = ended.catch(() => {});
    return ended;
  }

  private ownRequest(): vscode.TestRunRequest {
    return new vscode.TestRunRequest(undefined, undefined, this.profile, false, false);
  }

  private setReplay(item: vscode.TestItem, file: string | undefined): void {
    if (file) this.replays.set(item, file);
    else if (!this.replays.delete(item)) return;
    const ids = [...this.replays.keys()].map(({ id }) => id);
    void vscode.commands.executeCommand("setContext", "flakelens.testsWithReplay", ids);
  }
}

async function inEveryFolder(args: string[]): Promise<SweepJob[]> {
  const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
  return (await Promise.all(folders.map(({ uri }) => jobsBelow(uri, args)))).flat();
}
