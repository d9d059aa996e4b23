import * as vscode from "vscode";
import { describeError } from "../../core/userError";
import type { Logs } from "../app";
import { isCancellation } from "../commands";
import { fileLooksLikeTestLog, formOf } from "./files";
import { detectsLogs } from "./recogniser";
import { activeTextTab, baseName, type TextTab, tabsOf, textTabs } from "./tabs";

const LOG_NAME = /(?:\.(?:log|out|txt|jsonl?|xml)(?:\.\d+)?|^[^.]+)(?:\.gz)?$/i;

/** Opens the condensed view of a log that is too big or zipped. Of such a file, extensions see only the tab. */
export class LargeFiles implements vscode.Disposable {
  /** The files whose tabs were looked at. The editor makes its tab objects anew, so those would not do. */
  private seen = new Set<string>();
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
    const open = textTabs().map(({ uri }) => uri.toString());
    this.seen = new Set(open.filter((uri) => this.seen.has(uri)));
    const shown = activeTextTab();
    if (!shown || this.seen.has(shown.uri.toString())) return;
    this.seen.add(shown.uri.toString());
    this.condense(shown).catch((error) => {
      if (!isCancellation(error)) this.output.warn(`${baseName(shown.uri)}: ${describeError(error)}`);
    });
  }

  private async condense({ uri }: TextTab): Promise<void> {
    if (uri.scheme !== "file" || !LOG_NAME.test(baseName(uri)) || !detectsLogs()) return;
    if ((await formOf(uri)) === "plain" || !(await fileLooksLikeTestLog(uri))) return;
    // The tab may have been closed meanwhile. With the view open, the user came here for the file itself.
    const tabs = tabsOf(uri.toString());
    if (tabs.length > 0 && tabs.every((other) => other.uri.scheme === "file")) await this.logs.open(uri);
  }
}
