import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { copyOfExamples, sharedEditor } from "../support/editor";
import { eventually } from "../support/eventually";
import { projectRoot, scratch, writeFiles } from "../support/files";

const A_LOOP = { timeout: 240_000 };
const PRELOAD = join(projectRoot, "test/support/asElectron.cjs");
const STEADY = `package steady

import (
	"os"
	"strconv"
	"testing"
)

func TestSteady(t *testing.T) {
	os.WriteFile("parent", []byte(strconv.Itoa(os.Getppid())), 0o600)
}
`;
const STUCK = `package stuck

import (
	"sync"
	"testing"
)

func TestStuck(t *testing.T) {
	var lock sync.Mutex
	lock.Lock()
	lock.Lock()
}
`;
const LEAKY = `package leaky

import "testing"

func TestLeaky(t *testing.T) {
	done := make(chan bool)
	go func() {
		done <- true
	}()
}
`;

// Each test goes on from the one before, as a user would.
describe("from a failure to a proven fix", function () {
  this.timeout(400_000);
  const electronMark = join(scratch(), "electron");
  const editor = sharedEditor(() => {
    const folder = copyOfExamples();
    writeFiles(folder, {
      "steady/steady_test.go": STEADY,
      "stuck/stuck_test.go": STUCK,
      "leaky/leaky_test.go": LEAKY,
      "broken/broken_test.go": STEADY.replace("os.Getppid", "missing"),
    });
    // Through a link, as a temporary folder on macOS always is.
    const link = join(scratch(), "cluster");
    symlinkSync(folder, link, "junction");
    // The command line that the editor forks takes itself for Electron, as it does on a desktop.
    const asElectron = { NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)}`, ELECTRON_MARK: electronMark };
    return { folder: link, settings: { "go.toolsEnvVars": asElectron } };
  });
  const showsInline = (text: RegExp, timeout?: number) =>
    eventually(async () => assert.match((await editor().inlineTexts()).join("\n"), text), timeout);
  const LATE = /^(?:fails \d+ of \d+ times when .*here|passes when this runs before)/m;

  it("loops a log's failure, and shows the delayed line", async () => {
    const { page } = editor();
    await editor().openLog("logs/unit-tests.log");
    await page
      .locator(".codelens-decoration a", { hasText: /Loop.until.it.fails/ })
      .nth(1)
      .click();
    await editor().statusItem("TestBoundPodHasEvent").waitFor();
    await editor().lens("Verify Fix").waitFor(A_LOOP);
    await showsInline(LATE);
    await editor().treeRow("Output of the failing run").waitFor();
    assert.equal(await editor().notification().count(), 0);
    assert.match(readFileSync(electronMark, "utf8"), /cli\.js loop /);
    await editor().screenshot("loop-found");
  });

  it("links the delayed line to its callers and to the failing assertion", async () => {
    const decorated = editor().page.locator(".view-line:has(span[class*='ced-'])", { hasText: /s\./ }).first();
    await editor().hoverOver(decorated, "(*Scheduler).run");
    await editor().screenshot("loop-hover");
    await editor().hoverOver(decorated, "It fails at", "scheduler_test.go:17");
    await editor().activeTab("scheduler_test.go").waitFor();
    await editor().statusItem("Ln 17,").waitFor();
  });

  it("keeps the result when the window is reloaded", async () => {
    await editor()
      .treeRow(/scheduler\.go:\d+/)
      .click();
    await editor().activeTab("scheduler.go").waitFor();
    await editor().reload();
    await editor().lens("Verify Fix").waitFor();
    await showsInline(LATE);
  });

  it("verifies an edit that is not saved yet, and gives the Markdown", async () => {
    await editor().openFile("scheduler/scheduler.go", 25);
    await editor().statusItem("Ln 25,").waitFor();
    await editor().page.keyboard.press("Alt+ArrowDown");
    await editor().page.locator(".tab.dirty").waitFor();
    await editor().treeRow("The code has changed since").waitFor();
    await editor().screenshot("loop-outdated");
    await editor().lens("Verify Fix").click();
    await editor().treeRow("Show the Report").waitFor(A_LOOP);
    assert.match(
      await editor()
        .treeRow(/Fixed|Narrowed|Still fails|Inconclusive/)
        .innerText(),
      /Fixed/,
    );
    assert.match(readFileSync(join(editor().folder, "scheduler/scheduler.go"), "utf8"), /s\.record\(.*\n\s*s\.bind\(/);
    await editor()
      .webview.getByText(/before/i)
      .first()
      .waitFor();
    assert.match(readFileSync(electronMark, "utf8"), /cli\.js verify /);
    await editor().useTheme("light");
    await editor().screenshot("loop-fixed");
    await editor().treeRow("Copy for the Pull Request").click();
    await eventually(async () => assert.match(await editor().clipboard(), /TestBoundPodHasEvent/));
  });

  it("tries a guess with Delay Here", async () => {
    await editor().openFile("scheduler/scheduler.go", 26);
    await editor().statusItem("Ln 26,").waitFor();
    await editor().page.keyboard.press("Alt+ArrowUp");
    await showsInline(/before the code changed: fixed/);
    await editor().openFile("scheduler/scheduler.go", 26);
    await editor().run("Flakelens: Delay Here");
    await editor()
      .page.getByText(/runs TestBoundPodHasEvent of scheduler\. How late .* line 26/)
      .first()
      .waitFor();
    await editor().answer("70ms");
    await eventually(
      async () => assert.match((await editor().inlineTexts()).join("\n"), /is 70 ms late here/),
      A_LOOP.timeout,
    );
  });

  const causes: [file: string, mark: RegExp][] = [
    ["labels/labels_test.go", /the map .*yields/],
    ["backoff/backoff_test.go", /rand\.Int63n .*gives 0/],
    ["conditions/conditions_test.go", /the second turns/],
    ["stuck/stuck_test.go", /deadlock: waits for the lock taken at stuck_test\.go:10/],
  ];
  for (const [file, mark] of causes) {
    it(`marks the cause of the flake in ${file}, and keeps to one tab of output`, async () => {
      await editor().openFile(file);
      await editor()
        .page.locator(".editor-group-container.active .codelens-decoration a", { hasText: /^loop.until/ })
        .first()
        .click();
      await showsInline(mark, A_LOOP.timeout);
      await eventually(async () =>
        assert.equal(
          await editor()
            .page.locator(".tab", { hasText: /-[\da-f]{6}\.log/ })
            .count(),
          1,
        ),
      );
      await editor().screenshot(`loop-${file.split("/")[0]}`);
    });
  }

  it("marks a leak where it waits and where it began", async () => {
    await editor().openFile("leaky/leaky_test.go", 6);
    await editor().run("Flakelens: Look for Goroutine Leaks in This Test");
    await showsInline(
      /the leaked goroutine began here.*leak: 1 goroutine waits for ever in chan send/s,
      A_LOOP.timeout,
    );
    await editor().screenshot("loop-leak");
  });

  it("names a build error, and does not call it a pass", async () => {
    await editor().openFile("broken/broken_test.go", 10);
    await editor().run("Flakelens: Loop This Test Until It Fails");
    await editor()
      .notification(/undefined: missing/)
      .waitFor(A_LOOP);
    await editor().treeRow("Could not run").waitFor();
    await editor().screenshot("loop-error");
    await editor().run("Notifications: Clear All Notifications");
  });

  it("counts runs as they come, until it is stopped", async () => {
    await editor().openFile("steady/steady_test.go");
    await editor().lens("loop until it fails").click();
    await editor()
      .treeRow(/\d runs · [\d.,]+\/s/)
      .waitFor(A_LOOP);
    await editor().screenshot("loop-running");
    await editor()
      .treeRow(/^Stop$/)
      .click();
    await editor()
      .treeRow(/No failure in [\d,]+ runs/)
      .waitFor();
  });

  it("ends with the window", async () => {
    await editor().treeRow("Loop Again").click();
    await editor()
      .treeRow(/\d runs · [\d.,]+\/s/)
      .waitFor(A_LOOP);
    const loop = await eventually(() => {
      const pid =
        Number(readFileSync(join(editor().folder, "steady/parent"), "utf8")) || assert.fail("not written yet");
      process.kill(pid, 0);
      return pid;
    });
    await editor().run("Developer: Reload Window");
    await eventually(() => assert.throws(() => process.kill(loop, 0), /ESRCH/));
  });
});
