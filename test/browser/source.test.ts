import assert from "node:assert/strict";
import { copyOfExamples, sharedEditor } from "../support/editor";
import { eventually } from "../support/eventually";
import { writeFiles } from "../support/files";

const twin = 'package twin\n\nimport "testing"\n\nfunc TestTwin(t *testing.T) {\n\tt.Fatal("the twin is late")\n}\n';

// In Restricted Mode, where all of this must work and nothing may run.
const gate = `package gate

func TestGate(t *testing.T) {
	t.Logf("got %d gates, want %d", 1, 2)
	open(t)
}

func open(t *testing.T) {
	t.Fatal("the gate is chained")
}

func TestLatch(t *testing.T) {
	t.Error(lift())
	t.Error(drop())
}
`;

describe("the source of a failure", () => {
  const editor = sharedEditor(() => {
    const folder = copyOfExamples("the exämples");
    writeFiles(folder, {
      "east/twin_test.go": twin,
      "west/twin_test.go": twin,
      "gate/gate_test.go": gate,
      "logs/gate.log": [
        "--- FAIL: TestGate (0.00s)\n    gate_test.go:4: got 1 gates, want 2\n    gate_test.go:9: the gate is chained",
        "--- FAIL: TestLatch (0.00s)\n    gate_test.go:13: latch stuck\n",
      ].join("\n"),
      "logs/more.log": [
        "--- FAIL: TestTwin (0.00s)\n    twin_test.go:6: the twin is late",
        "--- FAIL: TestElsewhere (0.00s)\n    elsewhere_test.go:6: no such project",
        '--- FAIL: TestPodsTakeNodesInTurn (0.00s)\n    scheduler_test.go:22: NodeOf(web-1) = "", want "node-b"\n',
      ].join("\n"),
    });
    return { folder, file: "logs/unit-tests.log", trusted: false };
  });
  const showsInline = (...texts: string[]) =>
    eventually(async () => assert.deepEqual((await editor().inlineTexts()).sort(), texts.sort()));
  const goToSource = (nth: number) =>
    editor()
      .page.locator(".codelens-decoration a", { hasText: /Go.to.source/ })
      .nth(nth)
      .click();

  it("shows the changed field on its line, with an icon in the gutter", async () => {
    await editor().lens("Known:").waitFor();
    await goToSource(0);
    await editor().activeTab("rollout_test.go").waitFor();
    await showsInline("Status.ReadyReplicas: 3 → 2");
    const icon = editor().page.locator(".glyph-margin-widgets [class*='ced-']");
    const picture = () => icon.evaluate((element) => getComputedStyle(element).backgroundImage);
    await eventually(async () => assert.match(await picture(), /failure\.svg/));
    await editor().hoverOver(editor().line("t.Errorf"), "Show diff");
    await editor().screenshot("source-field");
  });

  it("marks both accesses of a race, and leads from one to the other", async () => {
    await editor().run("View: Close All Editor Groups");
    await editor().openFile("logs/unit-tests.log");
    await editor().lens("Go to source").waitFor();
    await editor().openFile("meter/meter.go", 28);
    await showsInline(
      "racing goroutine 122 began here",
      "data race: this write against the read at meter.go:38",
      "data race: this read against the write at meter.go:28",
    );
    await editor().useTheme("light");
    const write = editor().line("m.bytes += sample");
    await editor().hoverOver(write, "Write by goroutine 122");
    await editor().screenshot("source-race");
    await editor().hoverOver(write, "Write by goroutine 122", "meter.go:38");
    await editor().statusItem("Ln 38,").waitFor();
  });

  it("asks at a tie, once", async () => {
    await editor().run("View: Close All Editors");
    await editor().openFile("logs/more.log");
    await goToSource(0);
    await editor().quickPickRow("east").waitFor();
    await editor().quickPickRow("west").click();
    await showsInline("probably: the twin is late");
    await editor().openFile("east/twin_test.go");
    await showsInline();
  });

  it("asks again for a log of that name that is opened later", async () => {
    await editor().run("View: Close All Editor Groups");
    await editor().page.locator('.activitybar .badge[aria-label*="failure"]').waitFor({ state: "hidden" });
    await editor().openFile("logs/more.log");
    await goToSource(0);
    await editor().quickPickRow("east").click();
    await showsInline("probably: the twin is late");
  });

  it("says that a file is not in the workspace", async () => {
    await goToSource(1);
    await editor().notification("elsewhere_test.go is not in this workspace").waitFor();
  });

  it("says that the file has changed since the log", async () => {
    await goToSource(2);
    await showsInline('was line 22 in the log · NodeOf(web-1) = "", want "node-b"');
    await editor().screenshot("source-moved");
  });

  it("marks the call that failed and its caller, and is firm only with evidence", async () => {
    await editor().run("View: Close All Editor Groups");
    await editor().openFile("logs/gate.log");
    await goToSource(0);
    await showsInline("the gate is chained", "fails at gate_test.go:9: the gate is chained", "latch stuck");
    const icons = () =>
      editor()
        .page.locator(".glyph-margin-widgets [class*='ced-']")
        .evaluateAll((all) => all.map((icon) => /([a-z]+)\.svg/.exec(getComputedStyle(icon).backgroundImage)?.[1]));
    // The gutter is drawn after the text.
    await eventually(async () =>
      assert.deepEqual((await icons()).filter(Boolean).sort(), ["failure", "likely", "origin"]),
    );
    await editor().screenshot("source-evidence");
  });

  it("runs no test in Restricted Mode, and says why", async () => {
    await editor()
      .page.locator(".editor-group-container.active .codelens-decoration a", { hasText: /loop.until/ })
      .filter({ visible: true })
      .first()
      .click();
    await editor().notification("runs no tests in Restricted Mode").waitFor();
  });
});
