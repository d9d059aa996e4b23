// Debug Replay: the Go extension's debugger where that is installed, and Delve's own adapter otherwise.
import type { ChildProcess } from "node:child_process";
import { rm } from "node:fs/promises";
import * as vscode from "vscode";
import { UserError } from "../../core/userError";
import { findDelve, noDelve } from "../../loop/debug/delve";
import type { App } from "../app";
import { openedPath } from "../loop/asOpened";
import { loopUiOf } from "../loop/loopUi";
import { workerOptions } from "../loop/options";
import { runOnReplay } from "../loop/replayCommands";
import { prepareGo } from "../loop/session";
import { startAdapter } from "./adapter";
import { configurationOf } from "./configuration";

const OWN_TYPE = "flakelens";
const GO_EXTENSIONS = ["golang.go", "golang.go-nightly"];

export class ReplayDebugger implements vscode.DebugAdapterDescriptorFactory, vscode.Disposable {
  private readonly adapters = new Set<ChildProcess>();
  /** It is kept after its session, so that the session can be restarted. */
  private last: { folder: string; program: string; summary: string; dlv?: string } | undefined;

  constructor(private readonly app: App) {
    app.context.subscriptions.push(
      this,
      vscode.debug.registerDebugAdapterDescriptorFactory(OWN_TYPE, this),
      vscode.debug.onDidStartDebugSession(({ configuration }) => {
        if (this.last && configuration.program === this.last.program)
          vscode.debug.activeDebugConsole.appendLine(this.last.summary);
      }),
    );
  }

  async start(): Promise<void> {
    const ui = loopUiOf(this.app);
    const before = ui.requireFinding();
    const { directory, title } = before.subject;
    const { env } = await prepareGo(directory);
    // The Go extension finds Delve in its own way, and offers to install it.
    const hasGo = GO_EXTENSIONS.some((id) => vscode.extensions.getExtension(id));
    const dlv = hasGo ? undefined : await findDelve(env);
    if (!hasGo && !dlv) throw noDelve();

    const answer = await runOnReplay(this.app, "replay", (subject) => ["--debug", ...workerOptions(subject)]);
    if (answer?.type !== "debugLaunch") return;
    ui.session.set(before);
    const launch = answer.result;
    await this.removeLast();
    this.last = { ...launch, dlv };

    const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(directory));
    const linked = openedPath(launch.moduleRoot);
    if (linked !== launch.moduleRoot) launch.sources.push({ path: linked, inBinary: launch.moduleRoot });
    const added = Object.entries(env).flatMap(([name, value]) =>
      value === undefined || value === process.env[name] ? [] : [[name, value]],
    );
    await vscode.debug.startDebugging(
      folder,
      configurationOf(launch, hasGo ? "go" : OWN_TYPE, title, Object.fromEntries(added)),
    );
  }

  async createDebugAdapterDescriptor({ configuration }: vscode.DebugSession): Promise<vscode.DebugAdapterDescriptor> {
    const { dlv, program } = this.last ?? {};
    if (!dlv || configuration.program !== program)
      throw new UserError("Start this debugger with Flakelens: Debug Replay.");
    const { server, process } = await startAdapter(dlv, configuration.cwd);
    this.adapters.add(process.on("close", () => this.adapters.delete(process)));
    return server;
  }

  dispose(): void {
    for (const adapter of this.adapters) adapter.kill();
    void this.removeLast();
  }

  /** Windows refuses while the test still runs. The cache is pruned later. */
  private async removeLast(): Promise<void> {
    if (this.last) await rm(this.last.folder, { recursive: true, force: true }).catch(() => {});
  }
}
