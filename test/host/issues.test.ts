import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import type { App } from "../../src/extension/app";
import { FakeGitHub } from "../cli/issues/fakeGitHub";
import { eventually } from "../support/eventually";
import { scratch } from "../support/files";
import { activated, closeAllTabs, inWorkspace } from "../support/host";

const LOG = "--- FAIL: TestDrain (0.01s)\n    pool_test.go:40: worker 3 kept its lease, password=hunter22\nFAIL\n";

describe("known issues", () => {
  let app: App;
  let ref: { log: string; index: number };
  let folder: string;
  let settingsBefore: Buffer;
  const settingsFile = () => inWorkspace(".vscode/settings.json").fsPath;
  const settings = () => vscode.workspace.getConfiguration("flakelens.issues");
  const run = (name: string, ...args: unknown[]) => vscode.commands.executeCommand(`flakelens.${name}`, ...args);
  const shows = (checked: boolean, ...issues: string[]) =>
    eventually(() => {
      const found = app.logs.find(ref)!.knownIssues.map(({ confidence, id }) => `${confidence} ${id}`);
      assert.deepEqual([app.logs.get(ref.log)!.issuesChecked, ...found], [checked, ...issues]);
    });
  const cursor = () => {
    const { document, selection } = vscode.window.activeTextEditor!;
    return { uri: document.uri, line: document.lineAt(selection.active.line).text };
  };

  before(async () => {
    app = await activated();
    settingsBefore = readFileSync(settingsFile());
  });
  beforeEach(async () => {
    folder = scratch({
      "ci.log": LOG,
      "issues/7.md": `Flaky drain\n\nSeen twice.\n\n\`\`\`\n${LOG}\`\`\`\n`,
      "issues/8.md": "Leases outlive workers\n",
      "all.json": JSON.stringify([{ number: 21, title: "Red", body: "Why?", comments: [{ body: `So:\n${LOG}` }] }]),
    });
    await settings().update("path", join(folder, "issues"));
    ref = (await app.logs.open(vscode.Uri.file(join(folder, "ci.log")))).failures[0]!.ref;
    await shows(true, "same 7");
  });
  afterEach(async () => {
    await closeAllTabs();
    rmSync(inWorkspace(".flakelens").fsPath, { recursive: true, force: true });
  });
  after(async () => {
    await settings().update("repositories", undefined);
    await settings().update("path", "issues");
    writeFileSync(settingsFile(), settingsBefore);
  });

  it("opens a local issue at the matching line", async () => {
    await run("openIssue", ref);
    assert.equal(cursor().uri.fsPath, join(folder, "issues", "7.md"));
    assert.match(cursor().line, /kept its lease/);
  });

  it("follows the setting to an export, and opens its issue at the matching line", async () => {
    await settings().update("path", join(folder, "all.json"));
    await shows(true, "same 21");
    await run("openIssue", { ref }, "21");
    assert.equal(cursor().uri.scheme, "flakelens-issue");
    assert.match(cursor().line, /kept its lease/);
  });

  it("follows the files", async () => {
    rmSync(join(folder, "issues", "7.md"));
    await shows(true);
    rmSync(join(folder, "issues", "8.md"));
    await shows(false);
  });

  it("keeps a rejection and a confirmation in the workspace", async () => {
    await run("rejectMatch", ref);
    await shows(true);
    await run("confirmMatch", ref, "#8");
    await shows(true, "same 8");
    const text = readFileSync(inWorkspace(".flakelens/matches.json").fsPath, "utf8");
    const said = JSON.parse(text).matches.map(({ verdict, issue }: any) => `${verdict} ${issue}`);
    assert.deepEqual(said, ["rejected 7", "confirmed 8"]);
    assert.doesNotMatch(text, /hunter/);
  });

  it("drafts a comment, and an issue that then matches", async () => {
    await run("draftComment", ref);
    assert.match(vscode.window.activeTextEditor!.document.getText(), /^Seen again in.*password=\*\*\*/s);
    await run("draftIssue", ref);
    const { document } = vscode.window.activeTextEditor!;
    assert.deepEqual([document.isUntitled, document.languageId], [true, "markdown"]);
    writeFileSync(join(folder, "issues", "9.md"), document.getText());
    rmSync(join(folder, "issues", "7.md"));
    await shows(true, "same 9");
  });

  it("is not checked until a repository is synced", async () => {
    const github = await FakeGitHub.start();
    try {
      github.add({ number: 417, body: LOG });
      await settings().update("repositories", [github.url()]);
      await settings().update("path", "");
      await shows(false);
      await run("syncIssues");
      await shows(true, "same 417");
      assert.ok(github.requests.every(({ url }) => !/TestDrain|lease/.test(url.href)));
    } finally {
      await settings().update("repositories", undefined);
      await github.close();
    }
  });
});
