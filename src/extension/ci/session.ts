import * as vscode from "vscode";
import { withoutLinks } from "../../core/text/plainText";
import { DEFAULT_LIMITS, type Session } from "../../io/ci/model";
import { editorTokenFor } from "../issues/signIn";
import { networkEnvironment } from "../network";

const REPORT_MS = 150;

/** The editor's side of finding logs and downloading them: settings, sign-in, progress and cancelling. */
export class EditorSession implements Session {
  private readonly controller = new AbortController();
  private readonly settings = vscode.workspace.getConfiguration("flakelens.ci");
  private progress: vscode.Progress<{ message: string }> | undefined;
  private nextReport = 0;

  readonly signal = this.controller.signal;
  readonly limits = {
    megabytes: this.settings.get<number>("maxSize") || DEFAULT_LIMITS.megabytes,
    silentSeconds: this.settings.get<number>("timeout") || DEFAULT_LIMITS.silentSeconds,
  };
  readonly env = {
    ...networkEnvironment(),
    FLAKELENS_GCS_URL: this.settings.get<string>("storageUrl") || process.env.FLAKELENS_GCS_URL,
  };
  readonly githubToken: Session["githubToken"] = (host, needed) => editorTokenFor(host, { ask: needed });
  readonly onWait = (seconds: number): void =>
    this.progress?.report({ message: `the server is busy, waiting ${seconds} s` });
  readonly onBytes = (bytes: number): void => {
    if (performance.now() < this.nextReport) return;
    this.nextReport = performance.now() + REPORT_MS;
    this.progress?.report({ message: `${(bytes / 1e6).toFixed(1)} MB` });
  };

  /** Does a step behind a notification that can cancel it. */
  async step<Result>(title: string, work: () => Promise<Result>): Promise<Result> {
    const options = { location: vscode.ProgressLocation.Notification, title: withoutLinks(title), cancellable: true };
    return vscode.window.withProgress(options, (progress, token) => {
      this.progress = progress;
      token.onCancellationRequested(() => this.controller.abort());
      return work();
    });
  }
}
