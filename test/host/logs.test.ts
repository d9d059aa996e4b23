import assert from "node:assert/strict";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import * as vscode from "vscode";
import type { App } from "../../src/extension/app";
import type { LanguageServer } from "../../src/extension/languageServer";
import { DumpPairRequest } from "../../src/server/protocol/dumps";
import { eventually } from "../support/eventually";
import { scratch } from "../support/files";
import { activated, closeAllTabs, inWorkspace } from "../support/host";

const { executeCommand } = vscode.commands;

const failing = (name: string) =>
  `--- FAIL: ${name} (0.00s)\n    pool_test.go:12: pod web-1 is not ready\nFAIL\nFAIL\texample.com/pool\t0.012s\n`;
const example = (name: string) => readFileSync(inWorkspace(`logs/${name}`).fsPath, "utf8");
const file = (name: string, content: string | Buffer) => vscode.Uri.file(join(scratch({ [name]: content }), name));
const preview = (uri: vscode.Uri) => executeCommand("vscode.open", uri, { preview: true });
const activeDocument = () => vscode.window.activeTextEditor!.document;
const cursorLine = () => activeDocument().lineAt(vscode.window.activeTextEditor!.selection.active).text;
const lensTitles = async (uri: vscode.Uri) =>
  (await executeCommand<vscode.CodeLens[]>("vscode.executeCodeLensProvider", uri)).map(({ command }) => command!.title);

describe("a log in the editor", () => {
  let app: App;
  before(async () => {
    app = await activated();
    await closeAllTabs();
  });
  afterEach(async () => {
    await closeAllTabs();
    for (const { uri } of app.logs.all()) await executeCommand("flakelens.closeLog", { log: uri });
  });

  const listed = () => app.logs.all().flatMap(({ failures }) => failures.map(({ failure }) => failure.test));
  const lists = (...tests: (string | undefined)[]) => eventually(() => assert.deepEqual(listed(), tests));
  /** Once a later log has been recognised, an earlier document has had its turn. */
  async function afterRecognition() {
    await executeCommand("vscode.open", file("later.log", failing("TestLater")), { preview: false });
    await lists("TestLater");
  }

  it("has links when the editor asks for them as it opens", async () => {
    await afterRecognition();
    const uri = file("second.gotestlog", failing("TestA"));
    await preview(uri);
    const links = await executeCommand<vscode.DocumentLink[]>("vscode.executeLinkProvider", uri);
    assert.deepEqual(
      links.map(({ range }) => activeDocument().getText(range)),
      ["pool_test.go:12"],
    );
  });

  describe("is recognised by its content", () => {
    for (const name of ["build-log.txt", "unit.log", "größe 100% test.out"]) {
      it(`in ${name}`, async () => {
        await preview(file(name, failing("TestA")));
        await lists("TestA");
        assert.equal(activeDocument().languageId, "go-test-log");
      });
    }

    it("after a long set-up", async () => {
      await preview(file("job.txt", "Downloading a layer of the image\n".repeat(30_000) + failing("TestA")));
      await lists("TestA");
    });

    it("when it is pasted into a new document", async () => {
      const editor = await vscode.window.showTextDocument(await vscode.workspace.openTextDocument());
      await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), `$ make test\n${failing("TestA")}`));
      await lists("TestA");
    });

    it("and other files are left alone", async () => {
      const others = [file("nginx.log", "GET / 200\nerror: FAIL\n"), file("NOTES.txt", `We saw:\n${failing("TestA")}`)];
      const documents = await Promise.all(others.map((uri) => vscode.workspace.openTextDocument(uri)));
      await afterRecognition();
      assert.deepEqual(
        documents.map(({ languageId }) => languageId),
        ["log", "plaintext"],
      );
    });

    it("but not against a user who switched it back, also when it is opened again", async () => {
      const uri = file("unit.log", failing("TestA"));
      await preview(uri);
      await lists("TestA");
      const document = await vscode.languages.setTextDocumentLanguage(activeDocument(), "log");
      await lists();
      await closeAllTabs();
      await eventually(() => assert.ok(document.isClosed));
      await executeCommand("vscode.open", uri, { preview: false });
      const reopened = activeDocument();
      await afterRecognition();
      assert.equal(reopened.languageId, "log");
    });
  });

  it("has diagnostics, lenses, an outline, folds, links and hovers", async () => {
    const uri = inWorkspace("logs/unit-tests.log");
    await executeCommand("flakelens.openLog", uri);
    assert.match(cursorLine(), /wrong rollout after Sync/);
    await eventually(async () => {
      assert.equal(vscode.languages.getDiagnostics(uri).length, 3);
      const titles = await lensTitles(uri);
      assert.deepEqual(
        titles.slice(0, 4).map((title) => title.replace(/(#\d+) .*/, "$1")),
        ["Go to source", "Show diff", "Known: #102", "Loop until it fails"],
      );
      assert.ok(titles.includes("New failure"));
    });
    const symbols = await executeCommand<vscode.DocumentSymbol[]>("vscode.executeDocumentSymbolProvider", uri);
    assert.deepEqual(
      symbols.map(({ name }) => name),
      listed(),
    );
    const folds = await executeCommand<vscode.FoldingRange[]>("vscode.executeFoldingRangeProvider", uri);
    assert.ok(folds.some(({ start, end }) => start === 1 && end === 3));
    const links = await executeCommand<vscode.DocumentLink[]>("vscode.executeLinkProvider", uri);
    assert.ok(links.some(({ range }) => activeDocument().getText(range) === "scheduler_test.go:39"));
    const [hover] = await executeCommand<vscode.Hover[]>(
      "vscode.executeHoverProvider",
      uri,
      new vscode.Position(1, 30),
    );
    assert.match((hover!.contents[0] as vscode.MarkdownString).value, /→/);
  });

  it("follows edits", async () => {
    await executeCommand("flakelens.openLog", file("a.log", failing("TestA")));
    await vscode.window.activeTextEditor!.edit((edit) => edit.insert(new vscode.Position(0, 0), failing("TestNew")));
    await lists("TestNew", "TestA");
  });

  it("follows a file that grows, from before it is a log", async () => {
    const uri = file("a.log", "building\n");
    await preview(uri);
    for (const tests of [["TestA"], ["TestA", "TestB"]]) {
      appendFileSync(uri.fsPath, failing(tests.at(-1)!));
      // The editor begins to watch a file some time after showing it.
      await eventually(() => {
        if (!activeDocument().getText().includes(tests.at(-1)!)) appendFileSync(uri.fsPath, "\n");
        assert.deepEqual(listed(), tests);
      });
    }
  });

  it("comes from the clipboard, or from a selection", async () => {
    await vscode.env.clipboard.writeText(failing("TestCopied"));
    await executeCommand("flakelens.explainClipboard");
    assert.deepEqual(listed(), ["TestCopied"]);

    const content = `${failing("TestOther")}${failing("TestSelected")}`;
    const editor = await vscode.window.showTextDocument(file("report.md", content));
    editor.selection = new vscode.Selection(4, 0, 8, 0);
    await executeCommand("flakelens.explainSelection");
    assert.deepEqual(listed(), ["TestCopied", "TestSelected"]);
  });

  it("is the subject of a command at the cursor", async () => {
    await app.logs.open(file("a.log", failing("TestA") + failing("TestB")));
    vscode.window.activeTextEditor!.selection = new vscode.Selection(5, 0, 5, 0);
    assert.equal((await app.logs.choose(undefined))!.failure.test, "TestB");
  });

  it("goes, with its diagnostics, when its tab closes", async () => {
    const uri = file("a.log", failing("TestA"));
    await app.logs.open(uri);
    await eventually(() => assert.equal(vscode.languages.getDiagnostics(uri).length, 1));
    await closeAllTabs();
    await lists();
    await eventually(() => assert.deepEqual(vscode.languages.getDiagnostics(uri), []));
  });

  it("stays when a source file takes its preview tab, until another log is previewed", async () => {
    const uri = file("a.log", failing("TestA"));
    await preview(uri);
    await lists("TestA");
    await preview(inWorkspace("meter/meter.go"));
    await executeCommand("vscode.open", file("kept.log", failing("TestKept")), { preview: false });
    await lists("TestA", "TestKept");
    await preview(file("b.log", failing("TestB")));
    await lists("TestKept", "TestB");
  });

  it("is read again by a server that died", async () => {
    await app.logs.open(file("a.log", failing("TestA")));
    const editor = vscode.window.activeTextEditor!;
    const server = app.server as LanguageServer;
    const first = server.processId!;
    process.kill(first, "SIGKILL");
    await eventually(() => assert.ok(server.running && server.processId !== first));
    await editor.edit((edit) => edit.insert(new vscode.Position(4, 0), failing("TestB")));
    await lists("TestA", "TestB");
    await eventually(async () => assert.ok((await lensTitles(editor.document.uri)).includes("Go to source")));
  });

  it("names the cause where a file is missing, binary or a folder", async () => {
    await assert.rejects(app.logs.open(inWorkspace("logs/gone.log")), /gone\.log does not exist/);
    await assert.rejects(
      app.logs.open(file("pool.test", Buffer.from("7f454c46020101000000", "hex"))),
      /pool\.test.*binary/,
    );
    await assert.rejects(app.logs.open(inWorkspace("logs")), /logs is a folder/);
    assert.deepEqual(app.logs.all(), []);
  });

  describe("opens condensed", () => {
    it("when it is zipped, with every feature", async () => {
      const uri = file("reaper.log.gz", gzipSync(example("reaper.log")));
      await executeCommand("flakelens.openLog", uri);
      const view = activeDocument();
      assert.deepEqual([view.uri.scheme, view.languageId], ["flakelens", "go-test-log"]);
      assert.deepEqual((await lensTitles(view.uri)).slice(0, 2), ["Go to source", "Show diff"]);
      await eventually(() => assert.equal(vscode.languages.getDiagnostics(view.uri).length, 1));

      await app.logs.reveal(uri.toString(), 6);
      assert.match(cursorLine(), /ResourceVersion:42/);
      const { line } = vscode.window.activeTextEditor!.selection.active;
      const pair = await app.server.request(DumpPairRequest, { uri: view.uri.toString(), line });
      assert.deepEqual([pair!.a.logLine, pair!.b.logLine, pair!.log], [2, 6, uri.toString()]);

      await app.logs.reveal(uri.toString(), 3);
      assert.match(cursorLine(), /^3 │ .*Removing finalizer example.com\/snapshots/);
    });

    it("when it was fetched", async () => {
      const origin = { url: "http://127.0.0.1/job/7", cutShort: "The connection dropped." };
      const report = await app.logs.open(file("cached", failing("TestA")), { name: "unit / linux", origin });
      assert.deepEqual([report.name, report.origin], ["unit / linux", origin]);
      assert.match(activeDocument().getText(), /^# unit \/ linux: 1 failure, incomplete .*\n# The connection dropped/);
    });

    it("on request, and follows the log's edits", async () => {
      const uri = file("a.log", failing("TestA"));
      await app.logs.open(uri);
      await executeCommand("flakelens.openCondensed");
      const view = activeDocument();
      const edit = new vscode.WorkspaceEdit();
      edit.insert(uri, new vscode.Position(4, 0), failing("TestB"));
      await vscode.workspace.applyEdit(edit);
      await eventually(() => assert.match(view.getText(), /^--- FAIL: TestB \(/m));
      assert.deepEqual(listed(), ["TestA", "TestB"]);
      await executeCommand("workbench.action.closeActiveEditor");
      await eventually(() => assert.deepEqual(vscode.languages.getDiagnostics(view.uri), []));
    });

    it("by itself when it is over 50 MB, and follows a name and the file's growth there", async () => {
      const chatter = "I0301 10:00:00.000000       1 sync.go:9] nothing to do for any of the objects in the queue\n";
      const uri = file("big.log", `created web-1\n${chatter.repeat(600_000)}${failing("TestA")}`);
      void preview(uri);
      await lists("TestA");
      await eventually(() => assert.match(activeDocument().getText(), /log line 600,003/));
      const view = activeDocument();

      await executeCommand("flakelens.followName", "web-1");
      assert.deepEqual(activeDocument().getText().split("\n").slice(2), [
        "     1 │ created web-1",
        "600003 │     pool_test.go:12: pod web-1 is not ready",
      ]);
      appendFileSync(uri.fsPath, failing("TestB"));
      await eventually(() => assert.match(view.getText(), /--- FAIL: TestB/));

      await closeAllTabs();
      await afterRecognition();
      const labels = vscode.window.tabGroups.all.flatMap((group) => group.tabs.map(({ label }) => label));
      assert.ok(!labels.includes("big.log (failures)"), "the view came back once it was closed");
    });
  });
});
