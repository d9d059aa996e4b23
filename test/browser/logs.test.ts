import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { copyOfExamples, sharedEditor } from "../support/editor";
import { eventually } from "../support/eventually";
import { projectRoot, scratch, writeFiles } from "../support/files";

const example = (name: string) => readFileSync(join(projectRoot, "examples", "logs", name), "utf8");

describe("reading logs in an untrusted multi-root workspace", () => {
  let examples: string;
  const editor = sharedEditor(() => {
    examples = copyOfExamples();
    const logs = scratch({
      "build-log.txt": example("unit-tests.log").replace(/^(?=.)/gm, "2026-03-01T10:00:00.1234567Z "),
      "markup.log": "--- FAIL: TestMarkup (0.00s)\n    a_test.go:3: [run](command:flakelens.loop) <b>bold</b>\nFAIL\n",
      "reaper.log.gz": gzipSync(example("reaper.log")),
    });
    const folders = [{ name: "ci", path: logs }, { path: examples }];
    writeFiles(logs, { "both.code-workspace": JSON.stringify({ folders }) });
    return { folder: join(logs, "both.code-workspace"), file: "../build-log.txt", trusted: false };
  });

  it("marks and lists a log's failures without a word", async () => {
    await editor().page.locator(".squiggly-error").first().waitFor();
    await editor().statusItem("Go Test Log").waitFor();
    await editor().lens("Known: #101").waitFor();
    await editor().page.locator('.activitybar .badge[aria-label*="3 failures"]').waitFor();
    await editor().showViews();
    await editor()
      .treeRow(/build-log.txt\s*3 failures/)
      .waitFor();
    assert.equal(await editor().notification().count(), 0);
  });

  it("goes from a row to its line, and explains the failure there", async () => {
    await editor().treeRow("TestBoundPodHasEvent").locator(".label-name").click();
    await editor().statusItem("Ln 10,").waitFor();
    await editor().hoverAtCursor(/has no Scheduled event.*Known:.*#101/s);
    await editor().page.keyboard.press("Escape");
  });

  it("follows a link to a line that is only context", async () => {
    await eventually(async () => {
      const link = editor().page.locator(".detected-link", { hasText: "scheduler_test.go:39" });
      // A click that runs out of time leaves its key down.
      await link
        .click({ modifiers: ["ControlOrMeta"], timeout: 15_000 })
        .finally(() => editor().page.keyboard.up("ControlOrMeta"));
      await editor().activeTab("scheduler_test.go").waitFor({ timeout: 10_000 });
    });
    await editor().statusItem("Ln 39,").waitFor();
  });

  it("shows a log's markup as text in a hover", async () => {
    await editor().openFile("../markup.log", 2);
    await editor().lens("New failure").waitFor();
    const markup = /Failed: TestMarkup.*\[run\]\(command:flakelens\.loop\) <b>bold<\/b>/s;
    await editor().hoverAtCursor(markup);
    assert.equal(await editor().hover(markup).locator('a[data-href*="flakelens.loop"], b').count(), 0);
    await editor().page.keyboard.press("Escape");
  });

  it("opens a zipped log condensed, and follows a name from there", async () => {
    await editor().run("Go to File...");
    await editor().quickInput.fill("reaper.log.gz");
    await editor().quickPickRow("reaper.log.gz").click();
    await editor().activeTab("reaper.log.gz (failures)").waitFor();
    await editor().lens("Known: #103").waitFor();
    await editor().findText("shop-data");
    await editor().run("Flakelens: Follow This Name");
    await editor().line("3 lines of reaper.log.gz mention shop-data").waitFor();
  });

  it("closes a log and its views from the Failures view", async () => {
    const row = editor().treeRow("reaper.log.gz");
    await row.hover();
    await row.getByLabel("Close Log").click();
    await row.waitFor({ state: "hidden" });
    await editor().tab("reaper.log.gz").waitFor({ state: "hidden" });
  });
});

describe("a window that starts without a log", () => {
  const editor = sharedEditor(() => {
    const folder = copyOfExamples();
    const failing = example("unit-tests.log");
    writeFiles(folder, {
      "huge.log": `${"step ".repeat(200)}\n`.repeat(54_000) + failing,
      "nightly/1.log": failing,
      "nightly/2.log": "--- PASS: TestBoundPodHasEvent (0.00s)\nok  \texample.com/cluster/scheduler\t0.1s\n",
    });
    // The example's own marker would start the extension.
    rmSync(join(folder, ".flakelens-example"), { force: true });
    return { folder };
  });

  it("reads a log of over 50 MB as soon as it is opened", async () => {
    await editor().run("Go to File...");
    await editor().quickInput.fill("huge.log");
    await editor().quickPickRow("huge.log").click();
    await editor().line("huge.log: 3 failures").waitFor();
  });

  it("has its condensed view and its ranking after a reload", async () => {
    await editor().run("Flakelens: Rank the Flakes in Many Logs");
    await editor().quickPickRow("A glob").click();
    await editor().page.getByPlaceholder("logs/**/*.log").waitFor();
    await editor().answer("nightly/*.log");
    await editor()
      .treeRow(/Flaky: also passed in these logs\s*1/)
      .waitFor();
    await editor().reload();
    await editor().activeTab("huge.log (failures)").waitFor();
    await editor().lens("Known: #101").waitFor();
    await editor()
      .treeRow(/Flaky: also passed in these logs\s*1/)
      .waitFor();
    await editor().screenshot("logs-reloaded");
  });

  it("loops a flake from its row in the ranking", async () => {
    const row = editor().treeRow("1× TestBoundPodHasEvent");
    await row.hover();
    await row.getByLabel("Loop Until It Fails").click();
    await editor()
      .page.locator(".pane-header", { hasText: /Loop.*TestBoundPodHasEvent/i })
      .waitFor();
  });
});

describe("reading logs with no folder open", () => {
  const editor = sharedEditor(() => ({}));

  it("says what to do, and explains the clipboard", async () => {
    await editor().showViews();
    await editor().copy(example("maintenance.log"));
    await editor().page.locator(".welcome-view .monaco-button", { hasText: "Explain the Clipboard" }).click();
    await editor().treeRow("Cause: conflict").waitFor();
    await editor()
      .treeRow(/Stderr.*has been modified/)
      .waitFor();
    await editor().lens("Not checked").waitFor();
  });

  it("names the cause where a file is binary", async () => {
    const folder = scratch({ "pool.test": Buffer.from("7f454c46020101000000", "hex") });
    await editor().run("Flakelens: Open Log");
    await editor().chooseFile(join(folder, "pool.test"));
    await editor()
      .notification(/pool\.test.*binary/)
      .waitFor();
  });
});
