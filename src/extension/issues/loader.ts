import * as vscode from "vscode";
import { withoutLinks } from "../../core/text/plainText";
import { describeError } from "../../core/userError";
import { type IssueStatus, LoadIssuesRequest } from "../../server/protocol/issues";
import type { App } from "../app";
import { ENTERPRISE_SECTION, SECTION, trackerOptions } from "./settings";

/** Tells the server where the issues are, whenever that may have changed. */
export class IssueLoader extends vscode.Disposable {
  private reported: string[] = [];

  constructor(private readonly app: App) {
    super(() => listeners.dispose());
    const reload = (): void =>
      void this.load().then(
        (status) => this.report(status),
        (error) => app.output.warn(describeError(error)),
      );
    const reloadIfRunning = (): void => (app.server.running ? reload() : undefined);
    const listeners = vscode.Disposable.from(
      app.server.onDidStart(reload),
      vscode.workspace.onDidChangeWorkspaceFolders(reloadIfRunning),
      vscode.workspace.onDidGrantWorkspaceTrust(reloadIfRunning),
      vscode.workspace.onDidChangeConfiguration((change) => {
        if ([SECTION, ENTERPRISE_SECTION].some((section) => change.affectsConfiguration(section))) reloadIfRunning();
      }),
    );
  }

  load(): Promise<IssueStatus> {
    return this.app.server.request(LoadIssuesRequest, { folders: trackerOptions() });
  }

  private report({ notes, faults }: IssueStatus): void {
    for (const note of notes) this.app.output.info(note);
    for (const fault of faults.filter((one) => !this.reported.includes(one))) {
      void vscode.window.showWarningMessage(withoutLinks(fault));
    }
    this.reported = faults;
  }
}
