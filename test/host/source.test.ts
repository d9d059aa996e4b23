import assert from "node:assert/strict";
import { join } from "node:path";
import * as vscode from "vscode";
import type { App } from "../../src/extension/app";
import type { LogReport } from "../../src/server/protocol/logs";
import { eventually } from "../support/eventually";
import { scratch } from "../support/files";
import { activated, closeAllTabs, inWorkspace } from "../support/host";

/** With Markdown's escapes undone. */
async function hoverAt(path: string, line: number): Promise<string> {
  const document = await vscode.workspace.openTextDocument(inWorkspace(path));
  const hovers = await vscode.commands.executeCommand<vscode.Hover[]>(
    "vscode.executeHoverProvider",
    document.uri,
    document.lineAt(line - 1).range.end,
  );
  return hovers.map((hover) => (hover.contents[0] as vscode.MarkdownString).value.replace(/\\(.)/g, "$1")).join("\n");
}

async function follow(hover: string, title: string) {
  const [, command, query] =
    new RegExp(`\\[${title}\\]\\(command:([\\w.]+)\\?([^)]*)\\)`).exec(hover) ?? assert.fail(hover);
  await vscode.commands.executeCommand(command!, ...JSON.parse(decodeURIComponent(query!)));
}

const cursorIsAt = (place: string) =>
  eventually(() => {
    const { document, selection } = vscode.window.activeTextEditor!;
    assert.equal(`${vscode.workspace.asRelativePath(document.uri)}:${selection.active.line + 1}`, place);
  });

describe("a failure in the source", () => {
  let app: App;
  let report: LogReport;
  const refOf = (test: string) => report.failures.find(({ failure }) => failure.test === test)!.ref;
  const openLog = (text: string) => app.logs.open(vscode.Uri.file(join(scratch({ "ci.log": text }), "ci.log")));

  beforeEach(async () => {
    app = await activated();
    await closeAllTabs();
    report = await app.logs.open(inWorkspace("logs/unit-tests.log"));
  });
  after(closeAllTabs);

  it("opens without covering the log, and links back to it", async () => {
    await vscode.commands.executeCommand("flakelens.goToSource", refOf("TestBoundPodHasEvent"));
    await cursorIsAt("scheduler/scheduler_test.go:17");
    assert.equal(vscode.window.visibleTextEditors.length, 2);

    const hover = await hoverAt("scheduler/scheduler_test.go", 17);
    assert.match(hover, /is bound but has no Scheduled event/);
    assert.doesNotMatch(hover, /Show diff|since the log/);
    assert.equal(await hoverAt("scheduler/scheduler_test.go", 39), "");
    await follow(hover, "Show in log");
    await cursorIsAt("logs/unit-tests.log:10");
  });

  it("names the changed field", async () => {
    await eventually(async () =>
      assert.match(await hoverAt("rollout/rollout_test.go", 13), /Status\.ReadyReplicas: 3 → 2[\s\S]*Show diff/),
    );
  });

  it("links each access of a race to the other, and to where its goroutine began", async () => {
    await follow(await hoverAt("meter/meter.go", 38), "meter.go:28");
    await cursorIsAt("meter/meter.go:28");
    await follow(await hoverAt("meter/meter.go", 28), "meter.go:18");
    await cursorIsAt("meter/meter.go:18");
    await follow(await hoverAt("meter/meter.go", 28), "meter.go:38");
    await cursorIsAt("meter/meter.go:38");
  });

  it("follows edits, and says when its own line is edited", async () => {
    const path = "scheduler/scheduler_test.go";
    const editor = await vscode.window.showTextDocument(inWorkspace(path), { viewColumn: vscode.ViewColumn.Beside });
    await editor.edit((edit) => edit.insert(new vscode.Position(1, 0), "\n\n\n"));
    assert.equal(await hoverAt(path, 17), "");
    assert.match(await hoverAt(path, 20), /no Scheduled event/);
    await vscode.commands.executeCommand("flakelens.goToSource", refOf("TestBoundPodHasEvent"));
    await cursorIsAt(`${path}:20`);

    await editor.edit((edit) => edit.insert(new vscode.Position(19, 12), "oh, "));
    assert.match(await hoverAt(path, 20), /edited since the log/);
  });

  it("is firm again once a new run has written the log anew", async () => {
    const path = "scheduler/scheduler_test.go";
    await vscode.commands.executeCommand("flakelens.closeLog", { log: report.uri });
    const text =
      '--- FAIL: TestBoundPodHasEvent (0.00s)\n    scheduler_test.go:17: pod "web-0" is bound but has no Scheduled event\n';
    const { uri } = await openLog(text);
    const log = vscode.window.activeTextEditor!;
    assert.match(await hoverAt(path, 17), /no Scheduled event/);
    const source = await vscode.window.showTextDocument(inWorkspace(path), { viewColumn: vscode.ViewColumn.Beside });
    const original = source.document.lineAt(16);
    const rewrite = async (line: string) => {
      await source.edit((edit) => edit.replace(source.document.lineAt(16).range, line));
      await source.document.save();
    };
    await rewrite(`${original.text} // checked`);
    try {
      assert.match(await hoverAt(path, 17), /edited since the log/);
      await log.edit((edit) => edit.delete(new vscode.Range(0, 0, 2, 0)));
      await eventually(() => assert.equal(app.logs.get(uri)!.failures.length, 0));
      await log.edit((edit) => edit.insert(new vscode.Position(0, 0), text));
      await eventually(async () => assert.match(await hoverAt(path, 17), /no Scheduled event/));
      assert.doesNotMatch(await hoverAt(path, 17), /since the log/);
    } finally {
      await rewrite(original.text);
    }
  });

  it("follows a name from the source in the open log", async () => {
    await vscode.commands.executeCommand("flakelens.goToSource", refOf("TestBoundPodHasEvent"));
    await vscode.commands.executeCommand("flakelens.followName", "web-0");
    assert.match(vscode.window.activeTextEditor!.document.getText(), /1 line of unit-tests\.log mentions? web-0/);
  });

  it("says where the statement of an older log has gone", async () => {
    const old = await openLog(
      '--- FAIL: TestPodsTakeNodesInTurn (0.00s)\n    scheduler_test.go:22: NodeOf(web-1) = "", want "node-b"\n',
    );
    await vscode.commands.executeCommand("flakelens.goToSource", old.failures[0]!.ref);
    await cursorIsAt("scheduler/scheduler_test.go:29");
    assert.match(await hoverAt("scheduler/scheduler_test.go", 29), /its line 22 is now line 29/);
    assert.equal(await hoverAt("scheduler/scheduler_test.go", 22), "");
  });

  it("opens a link that belongs to no failure", async () => {
    await vscode.commands.executeCommand("flakelens.goToSource", null, {
      file: "D:\\a\\cluster\\meter\\meter.go",
      line: 31,
    });
    await cursorIsAt("meter/meter.go:31");
  });

  it("goes when its log is closed", async () => {
    assert.notEqual(await hoverAt("meter/meter.go", 28), "");
    await vscode.commands.executeCommand("flakelens.closeLog", report.failures[0]!.ref);
    await closeAllTabs();
    await eventually(async () => assert.equal(await hoverAt("meter/meter.go", 28), ""));
  });
});
