import * as vscode from "vscode";
import { describeError } from "../../core/userError";
import type { Logs } from "../app";
import { isCancellation } from "../commands";
import { fileLooksLikeTestLog, formOf } from "./files";
import { detectsLogs } from "./recogniser";
import { activeTextTab, baseName, type TextTab, tabsOf } from "./tabs";

const LOG_NAME = /(?:\.(?:log|out|txt|jsonl?|xml)(?:\.\d+)?|^[^.]+)(?:\.gz)?$/i;

/** Opens the condensed view of a log that is too big or zipped. Of such a file, extensions see only the tab. */
export class LargeFiles implements vscode.Disposable {
  private readonly seen = new WeakSet<vscode.Tab>();
  private readonly subscription = vscode.window.tabGroups.onDidChangeTabs(() => this.lookAtActiveTab());

  constructor(
    private readonly logs: Logs,
    private readonly output: vscode.LogOutputChannel,
  ) {
    this.lookAtActiveTab();
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private lookAtActiveTab(): void {
    const shown = activeTextTab();
    if (!shown || this.seen.has(shown.tab)) return;
    this.seen.add(shown.tab);
    this.condense(shown).catch((error) => {
      if (!isCancellation(error)) this.output.warn(`${baseName(shown.uri)}: ${describeError(error)}`);
    });
  }

  private async condense({ uri }: TextTab): Promise<void> {
    if (uri.scheme !== "file" || !LOG_NAME.test(baseName(uri)) || !detectsLogs()) return;
    if ((await formOf(uri)) === "plain" || !(await fileLooksLikeTestLog(uri))) return;
    // With the view open, the user came here for the file itself.
    if (tabsOf(uri.toString()).every((other) => other.uri.scheme === "file")) await this.logs.open(uri);
  }
}
