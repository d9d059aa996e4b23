import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import type { App } from "../../src/extension/app";
import type { LoopResult, ReplayResult, VerifyResult } from "../../src/loop/results";
import { eventually } from "../support/eventually";
import { scratch, writeFiles } from "../support/files";
import { activated, closeAllTabs, inWorkspace } from "../support/host";

const command = <Result>(name: string, ...args: unknown[]) =>
  vscode.commands.executeCommand<Result>(`flakelens.${name}`, ...args);

async function lensesOf(path: string) {
  const { uri } = await vscode.workspace.openTextDocument(inWorkspace(path));
  const lenses = await vscode.commands.executeCommand<vscode.CodeLens[]>("vscode.executeCodeLensProvider", uri);
  return lenses.map(({ range, command }) => ({ line: range.start.line + 1, ...command! }));
}

const TESTS = `//go:build special

package extra

import (
	"os"
	"strconv"
	"testing"
	"time"
)

func TestSettings(t *testing.T) {
	t.Fatalf("color %s, short %v", os.Getenv("COLOR"), testing.Short())
}

func TestRows(t *testing.T) {
	t.Run("first", func(t *testing.T) { t.Fatal("the wrong row ran") })
	t.Run("a (b) c", func(t *testing.T) {
		t.Fatal("the right row ran")
	})
}

func TestSteady(t *testing.T) {
	os.WriteFile(os.Getenv("PID_FILE"), []byte(strconv.Itoa(os.Getpid())), 0o600)
	time.Sleep(10 * time.Millisecond)
}

func TestWaits(t *testing.T) {
	os.WriteFile(os.Getenv("PID_FILE")+".waits", nil, 0o600)
	for {
		if _, err := os.Stat(os.Getenv("PID_FILE") + ".go-on"); err == nil {
			t.Fatal("it went on")
		}
		time.Sleep(10 * time.Millisecond)
	}
}
`;

describe("the loop in the editor", function () {
  this.timeout(300_000);
  let app: App;
  const pidFile = join(scratch(), "pid");
  const settingsFile = inWorkspace(".vscode/settings.json").fsPath;
  const original = readFileSync(settingsFile, "utf8");
  const useSettings = async (text: string, tags: string | undefined) => {
    writeFileSync(settingsFile, text);
    await eventually(() => assert.equal(vscode.workspace.getConfiguration("go").get("buildTags"), tags));
  };

  before(async () => {
    app = await activated();
    writeFiles(inWorkspace("extra").fsPath, { "extra_test.go": TESTS });
    const go = {
      "go.buildTags": "special",
      "go.testFlags": ["-short"],
      "go.testEnvVars": { COLOR: "teal", PID_FILE: pidFile },
    };
    await useSettings(JSON.stringify({ ...JSON.parse(original), ...go }), "special");
  });
  afterEach(async () => {
    await command("clearLoop");
    await closeAllTabs();
  });
  after(async () => {
    rmSync(inWorkspace("extra").fsPath, { recursive: true });
    await useSettings(original, undefined);
  });

  it("runs the test under a lens with the Go extension's settings, and opens the output as a log", async () => {
    const lenses = await lensesOf("extra/extra_test.go");
    assert.deepEqual(
      lenses.map(({ line }) => line),
      [12, 16, 17, 18, 23, 28],
    );
    const result = await vscode.commands.executeCommand<LoopResult>(lenses[0]!.command, ...lenses[0]!.arguments!);
    const report = app.logs.get(vscode.Uri.file(result.log!).toString());
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs.map(({ label }) => label));
    assert.ok(report, `${result.log} is not open. The tabs are: ${tabs}`);
    assert.equal(report.failures[0]?.failure.message, "color teal, short true");
  });

  it("runs only the subtest at the cursor", async () => {
    await vscode.window.showTextDocument(inWorkspace("extra/extra_test.go"), {
      selection: new vscode.Range(18, 2, 18, 2),
    });
    const { failures } = await command<LoopResult>("loop");
    assert.deepEqual(
      failures.map(({ test }) => test),
      ["TestRows/a_(b)_c"],
    );
  });

  it("runs an item of the Go extension's test tree", async () => {
    const uri = inWorkspace("extra/extra_test.go");
    const id = uri.with({ query: "test", fragment: "TestRows/first" }).toString();
    const { failures } = await command<LoopResult>("loopTestItem", { id, uri });
    assert.deepEqual(
      failures.map(({ test }) => test),
      ["TestRows/first"],
    );
  });

  it("leaves the editor to a user who has gone on to another file", async () => {
    const looping = command<LoopResult>("loop", { file: inWorkspace("extra/extra_test.go").fsPath, name: "TestWaits" });
    await eventually(() => assert.ok(existsSync(`${pidFile}.waits`)), 200_000);
    await vscode.window.showTextDocument(inWorkspace("meter/meter.go"));
    writeFileSync(`${pidFile}.go-on`, "");
    assert.equal((await looping).failures[0]?.message, "it went on");
    assert.deepEqual(
      vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ label }) => label)),
      ["meter.go"],
    );
  });

  it("has opened the line by the time that its result shows, so that it covers nothing opened next", async () => {
    const file = inWorkspace("scheduler/scheduler_test.go").fsPath;
    const looping = command<LoopResult>("loop", { file, name: "TestBoundPodHasEvent" });
    let hasEnded = false;
    void looping.then(() => (hasEnded = true));
    // No pause between looks: the gap that this guards against is some milliseconds long.
    while (!hasEnded && !(await lensesOf("scheduler/scheduler.go")).some(({ title }) => title === "Verify Fix"));
    const showing = vscode.window.visibleTextEditors.map(({ document }) => document.uri.fsPath);
    const { replay } = await looping;
    assert.ok(showing.includes(replay!.sites[0]!.file), `The editor showed ${showing}`);
  });

  it("stops when told, with the runs so far and no process left", async () => {
    const measuring = command<LoopResult>("measureRate", {
      file: inWorkspace("extra/extra_test.go").fsPath,
      name: "TestSteady",
    });
    const pids = new Set<number>();
    await eventually(() => {
      pids.add(Number(readFileSync(pidFile, "utf8")) || assert.fail("not written yet"));
      assert.ok(pids.size >= 3);
    }, 200_000);
    await command("stopLoop");
    const { outcome, cancelled, runs } = await measuring;
    assert.deepEqual({ outcome, cancelled, ran: runs > 0 }, { outcome: "passed", cancelled: true, ran: true });
    for (const pid of pids) assert.throws(() => process.kill(pid, 0), /ESRCH/);
  });

  it("hunts a log's failure, and its saved replay opens, replays, exports and verifies", async () => {
    const { failures } = await app.logs.open(inWorkspace("logs/unit-tests.log"));
    const { replay } = await command<LoopResult>(
      "loop",
      failures.find(({ failure }) => failure.test === "TestBoundPodHasEvent")!.ref,
    );
    const site = replay!.sites[0]!;
    assert.equal(site.file, inWorkspace("scheduler/scheduler.go").fsPath);
    const verifyLines = async () =>
      (await lensesOf("scheduler/scheduler.go")).filter(({ title }) => title === "Verify Fix").map(({ line }) => line);
    assert.deepEqual(await verifyLines(), [site.line]);

    const saved = vscode.Uri.file(join(scratch(), "pod.flakelens.json"));
    await command("saveReplay", saved);
    assert.ok(existsSync(saved.fsPath));
    await command("clearLoop");
    assert.deepEqual(await verifyLines(), []);
    await command("openReplay", saved);
    assert.deepEqual(await verifyLines(), [site.line]);

    assert.ok((await command<ReplayResult>("replay")).failed > 0);
    await command("exportPatch");
    assert.match(
      vscode.window.activeTextEditor!.document.getText(),
      /^\+\+\+ b\/scheduler\/scheduler\.go[\s\S]*Sleep\(/m,
    );
    assert.equal((await command<VerifyResult>("verifyFix")).verdict, "still-fails");
  });
});
