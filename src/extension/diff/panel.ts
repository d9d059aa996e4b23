// One diff panel: it passes the page's questions to the server, and does what the page cannot.
import * as vscode from "vscode";
import type { DiffQuery, Side, Summary, TextKind, ViewState } from "../../core/diff/view/model";
import type { Message } from "../../core/model";
import { firstLineOf, placeOf } from "../../core/text/phrases";
import { oneLine } from "../../core/text/plainText";
import { UserError } from "../../core/userError";
import { CloseDiffRequest, DiffMarkdownRequest, DiffQueryRequest, OpenDiffRequest } from "../../server/protocol/diffs";
import type { Heading, PageRequest } from "../../webview/diff/messages";
import type { App } from "../app";
import { hostPage } from "../pageHost";
import { failureNow, goToLog } from "./origin";
import type { ShownDiff } from "./shownDiffs";
import type { TextDiffs, TextSide } from "./textDiff";

export class DiffPanel {
  /** Unset until the server holds the diff, and again when a new server has taken over. */
  private opened: Promise<unknown> | undefined;

  constructor(
    private readonly app: App,
    private readonly textDiffs: TextDiffs,
    private readonly name: string,
    private readonly shown: ShownDiff,
    panel: vscode.WebviewPanel,
  ) {
    hostPage(panel, app.context.extensionUri, "diff", (request: PageRequest) => this.serve(request));
    const restarts = app.server.onDidStart(() => {
      this.opened = undefined;
    });
    panel.onDidDispose(() => {
      restarts.dispose();
      if (app.server.running) void app.server.request(CloseDiffRequest, { panel: name });
    });
    // The server works while the page loads. A fault reaches the page with its first question.
    this.open().catch(() => {});
  }

  private open(): Promise<unknown> {
    this.opened ??= this.app.server.request(OpenDiffRequest, { panel: this.name, subject: this.shown.subject });
    return this.opened;
  }

  private async serve(request: PageRequest): Promise<unknown> {
    switch (request.type) {
      case "heading":
        return this.heading();
      case "query":
        return this.query(request.query);
      case "copy":
        return vscode.env.clipboard.writeText(await this.text(request.state, request.kind));
      case "copyMarkdown":
        return this.copyMarkdown(request.state, request.swapped);
      case "openTextDiff":
        return this.openTextDiff(request.state, request.swapped);
      case "goToLog":
        return goToLog(this.app.logs, this.shown, request.logLine);
      case "goToSource":
        return this.goToSource(request.logLine);
    }
  }

  private heading(): Heading {
    const { title, log, firstShown } = this.shown;
    const said = [...this.messages()].map(([logLine, { text, location }]) => [
      logLine,
      { message: oneLine(firstLineOf(text), 300), source: location && placeOf(location) },
    ]);
    return { panel: this.name, title, said: Object.fromEntries(said), firstShown, hasLog: log !== undefined };
  }

  /** By the log line of each diff, the message that it belongs to. */
  private messages(): Map<number, Pick<Message, "text" | "location">> {
    const { subject } = this.shown;
    if (!("failure" in subject)) return new Map();
    const { message: text, location, logLine, messages, dumps = [] } = subject.failure;
    return new Map([
      ...[logLine, ...dumps.map(({ b }) => b.logLine)].map((line) => [line, { text, location }] as const),
      ...messages.map(
        (message) => [message.logLine, { text: message.text, location: message.location ?? location }] as const,
      ),
    ]);
  }

  private async copyMarkdown(state: ViewState, swapped: boolean): Promise<void> {
    const { logLine } = await this.query<Summary>({ name: "summary", args: [state] });
    const { panel, title, said } = this.heading();
    const request = { panel, state, swapped, title, source: said[logLine]?.source };
    await vscode.env.clipboard.writeText(await this.app.server.request(DiffMarkdownRequest, request));
  }

  private async query<Result>(query: DiffQuery): Promise<Result> {
    await this.open();
    return (await this.app.server.request(DiffQueryRequest, { panel: this.name, query })) as Result;
  }

  private text(state: ViewState, kind: TextKind): Promise<string> {
    return this.query({ name: "text", args: [state, kind] });
  }

  private async openTextDiff(state: ViewState, swapped: boolean): Promise<void> {
    const { labels } = await this.query<Summary>({ name: "summary", args: [state] });
    const side = async (name: Side): Promise<TextSide> => ({
      label: labels[name],
      text: await this.text(state, `tree-${name}`),
    });
    await this.textDiffs.show(this.shown.title, await side(swapped ? "b" : "a"), await side(swapped ? "a" : "b"));
  }

  private async goToSource(logLine: number): Promise<void> {
    const location = this.messages().get(logLine)?.location;
    if (!location) throw new UserError("This diff names no source line.");
    const ref = failureNow(this.app.logs, this.shown)?.ref ?? null;
    await vscode.commands.executeCommand("flakelens.goToSource", ref, location);
  }
}
