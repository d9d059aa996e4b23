import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FakeGitHub, paged } from "../cli/ci/fakeGitHub";
import { json, Loopback, text } from "../cli/ci/loopback";
import { commitAll, exportOf, recorded, stamped, zipOf } from "../cli/ci/support";
import { sharedEditor } from "../support/editor";
import { eventually } from "../support/eventually";
import { fixturePath, scratch } from "../support/files";

const WEEKS = ["pass", "ready", "pass", "schema", "ready", "pass", "port", "pass", "ready", "ready", "pass", "race"];

describe("CI logs in the editor", () => {
  let github: FakeGitHub;
  let commit: string;
  const editor = sharedEditor(async () => {
    github = new FakeGitHub(await new Loopback().start(), await new Loopback().start());
    const source = readFileSync(fixturePath("ci", "fleet", "pool", "pool_test.go"), "utf8");
    const nightly = WEEKS.map((log, day) => [
      `night-${day + 1}.log`,
      stamped(recorded(log), `2026-03-${10 + day}T02:00:00`),
    ]);
    const folder = scratch({
      "go.mod": "module example.com/fleet\n",
      "pool/pool_test.go": source,
      "issues.json": exportOf([{ number: 41, title: "TestScaleUp flakes", log: recorded("ready") }]),
      "nightly.zip": await zipOf({ ...Object.fromEntries(nightly), "core.log": Buffer.from("7f454c46", "hex") }),
    });
    commit = commitAll(folder, [["remote", "add", "origin", github.web]]);
    // Since the job ran, a copy of the failing test has taken its line. Only git can tell the two apart.
    const test = /func TestScaleUp.*?\n}\n\n/s.exec(source)![0];
    const copy = test.replace("TestScaleUp", "TestScaleOut").replace('"blue"', '"green"');
    writeFileSync(join(folder, "pool", "pool_test.go"), source.replace(test, copy + test));
    const settings = { "flakelens.issues.path": "issues.json", "flakelens.ci.storageUrl": github.storage.origin };
    return { folder, file: "go.mod", env: github.env, settings };
  });
  after(() => Promise.all([github?.server.close(), github?.storage.close()]));

  async function paste(url: string) {
    await editor().run("Flakelens: Open CI Log");
    await editor().page.getByPlaceholder("https://…").waitFor();
    await editor().answer(url);
  }

  it("goes from a job's URL to the decorated source line", async () => {
    await paste(github.job({ id: 1, commit, log: stamped(recorded("ready"), "2026-03-01T08:00:00") }));
    // The issues are read while this first view is being drawn.
    await editor().lens("Known: #41").waitFor();
    await editor().lens("Go to source").click();
    await editor().activeTab("pool_test.go").waitFor();
    await editor().statusItem("Ln 37,").waitFor();
    await eventually(async () => assert.match((await editor().inlineTexts()).join(), /Status\.Ready:\s0\s→\s1/));
    await editor().screenshot("ci-job-to-source");
  });

  it("says that a log has expired", async () => {
    await paste(github.job({ id: 2, run: 8, log: json({ message: "Server Error" }, 410) }));
    await editor().notification("The log has expired").waitFor();
  });

  it("shows a download's progress, and cancels it", async () => {
    let closed = false;
    const url = github.storage.on("/slow.log", (response) => {
      const drip = setInterval(() => response.write("step\n".repeat(2000)), 200);
      response.on("close", () => {
        closed = true;
        clearInterval(drip);
      });
    });
    await paste(url);
    await eventually(() => assert.ok(github.storage.requests.some(({ path }) => path.includes("slow.log"))));
    // The editor shows at most three toasts in 800 ms, and the test before has had its share.
    await editor().run("Notifications: Show Notifications");
    await editor()
      .notification(/Downloading slow\.log: \d\.\d MB/)
      .getByText("Cancel")
      .click();
    await eventually(() => assert.ok(closed));
    await editor().run("Notifications: Clear All Notifications");
  });

  it("offers this branch's failed checks, and fetches another service's only once it is chosen", async () => {
    const prow = `${github.storage.origin}/view/gs/bucket/logs/pull-store/77`;
    github.storage.on("/bucket/logs/pull-store/77/build-log.txt", text(recorded("schema")));
    github.api("pulls", paged([{ head: { sha: commit } }]));
    github.job({ id: 3, name: "race", commit, log: recorded("race") });
    github.checks(commit, [{ context: "pull-store", state: "failure", target_url: prow }]);

    await editor().run("Flakelens: Open Failed Checks");
    await editor().quickPickRow("CI / race").waitFor();
    await editor().screenshot("ci-failed-checks");
    assert.deepEqual(
      github.storage.requests.filter(({ path }) => path.includes("bucket")),
      [],
    );
    await editor().quickPickRow("pull-store").click();
    await editor().line("no migration for the column owner").waitFor();
  });

  it("ranks all failed jobs of a run", async () => {
    github.job({ id: 4, run: 9, name: "linux", log: recorded("compact") });
    github.job({ id: 5, run: 9, name: "macos", log: recorded("compact") });
    await paste(`${github.web}/actions/runs/9`);
    await editor().quickPickRow("All 2 failed jobs").click();
    await editor().treeRow("2× TestCompact").waitFor();
  });

  it("ranks a zip's flakes, and opens an occurrence at its line", async () => {
    await editor().run("Flakelens: Rank the Flakes in Many Logs");
    await editor().quickPickRow("A glob").click();
    await editor().page.getByPlaceholder("logs/**/*.log").waitFor();
    await editor().answer("*.zip");
    await editor().treeRow("Flaky: also passed").waitFor();
    await editor().treeRow("3× One cause under 3 tests").waitFor();
    await editor()
      .treeRow(/core\.log/)
      .waitFor();
    await editor()
      .treeRow(/4× TestScaleUp.*known #41/)
      .click();
    await editor().treeRow("night-10.log:2").click();
    await editor().activeTab("night-10").waitFor();
    await editor().statusItem("Ln 2,").waitFor();
    await editor().run("Notifications: Clear All Notifications");
    await editor().screenshot("ci-flakes-dark");
    await editor().useTheme("light");
    await editor().screenshot("ci-flakes-light");

    await editor().treeRow("known #41: TestScaleUp flakes").click();
    await editor().activeTab("Issue 41.md").waitFor();

    await editor().run("Flakelens: Close the Ranking");
    await editor().treeRow("4× TestScaleUp").waitFor({ state: "hidden" });
  });
});
