import assert from "node:assert/strict";
import { copyOfExamples, sharedEditor } from "../support/editor";
import { eventually } from "../support/eventually";
import { writeFiles } from "../support/files";

const HOSTILE = '<img src=x onerror="document.title=1">](command:workbench.action.quit)';
const failure = (test: string, want: unknown, got: unknown) =>
  `--- FAIL: ${test} (0.00s)\n    x_test.go:9: got ${JSON.stringify(got)}, want ${JSON.stringify(want)}\nFAIL\n`;
const pods = (restarted: number) =>
  Array.from({ length: 3000 }, (_, n) => ({ name: `pod-${n}`, restarts: n === restarted ? 1 : 0 }));

describe("the diff page", () => {
  const editor = sharedEditor(() => {
    const folder = copyOfExamples();
    writeFiles(folder, {
      "hostile.log": failure("TestHostile", { [HOSTILE]: "plain" }, { [HOSTILE]: HOSTILE }),
      "twice/twice_test.go": [
        'package twice\n\nimport "testing"\n\nfunc TestTwice(t *testing.T) {',
        '\tt.Errorf("spec: got %+v, want %+v", spec, wantSpec)',
        '\tt.Errorf("status: got %+v, want %+v", status, wantStatus)',
        "}\n",
      ].join("\n"),
      "twice.log": [
        "--- FAIL: TestTwice (0.00s)",
        "    twice_test.go:6: spec: got {Replicas:1 Paused:false}, want {Replicas:2 Paused:false}",
        "    twice_test.go:7: status: got {Ready:0 Phase:Pending}, want {Ready:2 Phase:Pending}",
        "FAIL\n",
      ].join("\n"),
      "pods.log": ["web-1 Version:41", "db-0 Version:90", "web-1 Version:42"]
        .map((pod) => `I0301 10:00:00.000000 1 sync.go:21] Syncing {Name:${pod} Phase:Pending}\n`)
        .join(""),
      "long.log": failure("TestLong", pods(-1), pods(2900)),
    });
    // A file named in the window's address would replace the tabs that a reload restores.
    return { folder };
  });
  const page = () => editor().webview;
  const press = (key: string) => page().getByRole("tree").press(key);
  const selected = (name: RegExp) => page().getByRole("treeitem", { name, selected: true }).waitFor();
  const changes = () => page().locator(".change").allInnerTexts();
  const copied = (text: string | RegExp) =>
    eventually(async () => {
      const clipboard = await editor().clipboard();
      typeof text === "string" ? assert.equal(clipboard, text) : assert.match(clipboard, text);
    });
  const showDiffOf = async (log: string) => {
    await editor().run("View: Close All Editors");
    await editor().openFile(log);
    await editor().lens("Show diff").click();
    await page().getByRole("treeitem").first().waitFor();
  };

  it("lists the one changed field, and opens the trees on it with the rest folded", async () => {
    await editor().openLog("logs/unit-tests.log");
    await editor().lens("Show diff").click();
    await selected(/^ReadyReplicas, changed: want 3, got 2$/);
    assert.deepEqual(await changes(), ["Status.ReadyReplicas: 3 → 2"]);
    await page().getByRole("treeitem", { name: "2 equal fields: Meta, Spec", expanded: false }).waitFor();
  });

  it("lets no inline script run", async () => {
    const ran = await page()
      .locator("body")
      .evaluate((body) => {
        const script = body.ownerDocument.createElement("script");
        script.textContent = "document.body.dataset.ran = 'yes'";
        body.append(script);
        return body.dataset.ran;
      });
    assert.equal(ran, undefined);
  });

  it("copies the path, a value and Markdown from the keyboard", async () => {
    await press("c");
    await copied("Status.ReadyReplicas");
    await press("2");
    await copied("2");
    await press("m");
    await copied(
      /^`TestSyncCountsNewReplica` at `rollout_test\.go:13`: \*\*1 change\*\* \(want → got\)\n\n```text\nStatus\.ReadyReplicas: 3 → 2\n```/,
    );
  });

  it("finds a value in a folded part, and returns to the change", async () => {
    await press("/");
    await page().getByRole("textbox").pressSequentially("8443");
    await selected(/8443/);
    await page().getByRole("textbox").press("Escape");
    await press("n");
    await selected(/^ReadyReplicas/);
  });

  it("swaps the sides with their labels", async () => {
    await press("s");
    await selected(/changed: got 2, want 3/);
    assert.deepEqual(await page().locator(".labels span").allInnerTexts(), ["+ got", "− want"]);
    await press("m");
    await copied(/\(got → want\).*Status\.ReadyReplicas: 2 → 3/s);
  });

  it("is the same after a reload of the window", async () => {
    await press("ArrowDown");
    await selected(/equal fields: ObservedGeneration/);
    await editor().reload();
    await selected(/equal fields: ObservedGeneration/);
    assert.deepEqual(await changes(), ["Status.ReadyReplicas: 2 → 3"]);
    assert.equal(await page().getByRole("textbox").inputValue(), "8443");
  });

  it("opens in the editor's text diff, and is the same after being hidden", async () => {
    await press("d");
    await editor().activeTab("got ↔ want").waitFor();
    await editor()
      .page.locator(".monaco-diff-editor .view-line", { hasText: /ReadyReplicas:\s2/ })
      .first()
      .waitFor();
    await editor().run("View: Close Editor");
    await selected(/equal fields: ObservedGeneration/);
  });

  it("shows the raw text", async () => {
    await page().getByRole("button", { name: "Show the raw text" }).click();
    await page()
      .locator(".raw pre", { hasText: /^\{Meta:\{Name:storefront.*ReadyReplicas:2/ })
      .waitFor();
    await page().getByRole("button", { name: "Show the raw text" }).click();
  });

  it("jumps to the log and to the source", async () => {
    await press("l");
    await editor().activeTab("unit-tests.log").waitFor();
    await page().getByRole("button", { name: "Go to the source" }).click();
    await editor().activeTab("rollout_test.go").waitFor();
    await editor().statusItem("Ln 13,").waitFor();
  });

  it("shows markup in a value as that text", async () => {
    await showDiffOf("hostile.log");
    assert.ok((await page().locator(".detail").innerText()).includes(HOSTILE));
    assert.equal(await page().locator("img, a").count(), 0);
  });

  it("draws only the rows in view of a long tree", async () => {
    await showDiffOf("long.log");
    await press("e");
    await page().locator('[aria-label="Show equal parts"][aria-pressed=true]').waitFor();
    await press("End");
    await page().getByRole("treeitem", { name: "name, pod-2999" }).waitFor();
    assert.ok((await page().getByRole("treeitem").count()) < 100);
  });

  it("compares a dump with the previous one from its log site", async () => {
    await editor().run("View: Close All Editors");
    await editor().openFile("logs/reaper.log", 6);
    await editor().lens("Show diff").waitFor();
    await editor().run("Flakelens: Compare with Previous Dump");
    await eventually(async () =>
      assert.deepEqual(await changes(), ["Finalizers[0]: example.com/snapshots → absent", "ResourceVersion: 41 → 42"]),
    );
    await press("h");
    await eventually(async () => assert.equal((await changes()).length, 1));
  });

  it("takes the same object while its name is followed, and names the log's lines", async () => {
    await editor().run("View: Close All Editors");
    await editor().openFile("pods.log");
    await editor().statusItem("Go Test Log").waitFor();
    await editor().findText("web-1");
    await editor().run("Flakelens: Follow This Name");
    await editor()
      .line(/3\s│.*Version:42/)
      .click();
    await editor().run("Flakelens: Compare with Previous Dump");
    await eventually(async () => assert.deepEqual(await changes(), ["Version: 41 → 42"]));
    assert.deepEqual(await page().locator(".labels span").allInnerTexts(), ["− line 1", "+ line 3"]);
    await editor().screenshot("diff-previous-dump");
  });

  it("names and opens the line of a test's second diff", async () => {
    await showDiffOf("twice.log");
    await page().getByRole("tab", { name: "twice_test.go:7" }).click();
    await page().getByRole("heading", { name: "TestTwice twice_test.go:7" }).waitFor();
    await editor().screenshot("diff-second");
    await press("o");
    await editor().activeTab("twice_test.go").waitFor();
    await editor().statusItem("Ln 7,").waitFor();
  });

  it("does not jump into another paste that has taken its log's name", async () => {
    await editor().run("View: Close All Editors");
    await editor().copy(failure("TestFirst", { n: 1 }, { n: 2 }));
    await editor().run("Flakelens: Explain the Clipboard");
    await editor().lens("Show diff").click();
    await selected(/^n, changed/);
    await editor().line("TestFirst").click();
    await editor().run("View: Revert and Close Editor");
    await editor().copy(failure("TestSecond", { n: 1 }, { n: 3 }));
    await editor().run("Flakelens: Explain the Clipboard");
    await editor().line("TestSecond").waitFor();
    await editor().tab("Diff: TestFirst").click();
    await press("l");
    await page().getByText("has been closed or replaced").waitFor();
    await editor().screenshot("diff-paste-gone");
    await editor().tab("TestSecond").click();
    await editor().run("View: Revert and Close Editor");
  });

  it("compares two selections", async () => {
    await editor().run("View: Close All Editors");
    for (const [line, command] of [
      [3, "Select Dump for Compare"],
      [4, "Compare with Selected Dump"],
    ] as const) {
      await editor().openFile("logs/unit-tests.log", line);
      await editor().page.keyboard.press("Shift+End");
      await editor().run(`Flakelens: ${command}`);
      // The next selection must wait until the extension has taken this one.
      if (line === 3) await editor().commandIsOffered("Flakelens: Compare with Selected Dump");
    }
    await eventually(async () => assert.deepEqual(await changes(), ["Status.ReadyReplicas: 2 → 3"]));
  });
});
