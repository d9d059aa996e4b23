import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { scratch } from "../../support/files";
import { explain, explainJson, exportOf, recorded, stamped, zipOf } from "./support";

const rows = ({ flakes }) => flakes.map(({ tests, count, verdict, strip }) => [tests.join(" "), count, verdict, strip]);
const names = ({ logs }) => logs.map(({ log }) => log.replaceAll("\\", "/"));

/** run-1.log, run-2.log, … in a folder called `logs`. */
function nightly(...logs: string[]) {
  return scratch(Object.fromEntries(logs.map((log, index) => [`logs/run-${index + 1}.log`, recorded(log)])));
}

describe("explain, given many logs", () => {
  const week = ["pass", "ready", "schema", "ready", "pass", "port", "pass", "pass", "ready", "ready"];

  it("ranks a folder's flakes, and folds one cause under many tests", async () => {
    const result = await explainJson(["logs"], { cwd: nightly(...week) });
    assert.deepEqual(rows(result), [
      ["TestScaleUp", 4, "flaky", "PFPFPPPPFF"],
      ["TestGet TestPut TestWatch", 3, "flaky", "PP-PPFPPPP"],
      ["TestNew", 1, "flaky", "PPFPP-PPPP"],
    ]);
    const [first, second] = result.flakes;
    assert.deepEqual(
      [first.firstSeen.log, first.lastSeen.log],
      [join("logs", "run-2.log"), join("logs", "run-10.log")],
    );
    assert.deepEqual([result.code, result.failures.length, second.fingerprints.length], [1, 8, 3]);
  });

  it("shows the ranking with its strips and known issues", async () => {
    const issues = scratch({
      "issues.json": exportOf([{ number: 41, title: "TestScaleUp flakes", log: recorded("ready") }]),
    });
    const { stdout } = await explain(["logs", "--issues", join(issues, "issues.json")], { cwd: nightly(...week) });
    const ranking = stdout.slice(stdout.indexOf("Most frequent first, across 10 logs"));
    assert.deepEqual(ranking.match(/\d+× .*/g), [
      "4×  TestScaleUp  flaky  known #41",
      "3×  One cause under 3 tests  flaky  new",
      "1×  TestNew  flaky  new",
    ]);
    assert.match(
      ranking,
      /failed in 4 of 10 logs, first seen in logs.run-2\.log, last in logs.run-10\.log\n +▁█▁█▁▁▁▁██ {2}logs.run-10\.log:2/,
    );
  });

  const only = (test: string) => `--- FAIL: ${test} (0.00s)\n    pool_test.go:9: got 1, want 2\nFAIL\n`;

  it("ranks nothing where each failure has one result", async () => {
    const cwd = scratch({ "a.log": only("TestGet"), "b.log": only("TestPut") });
    const { stdout } = await explain(["a.log", "b.log"], { cwd });
    assert.deepEqual(stdout.match(/^✗.*|Most frequent|broken/gm)!.sort(), ["✗ TestGet", "✗ TestPut"]);
  });

  it("calls a test broken only after it failed in two logs", async () => {
    const cwd = scratch({ "a.log": only("TestGet"), "b.log": only("TestGet"), "c.log": only("TestPut") });
    const { stdout } = await explain(["."], { cwd });
    assert.deepEqual(stdout.match(/\d+× .*/g), ["2×  TestGet  broken", "1×  TestPut  no pass seen"]);
  });

  const verdicts: [string, string[], unknown[]][] = [
    ["calls a test that never passed broken", ["ready", "ready"], ["TestScaleUp", 2, "broken", "FF"]],
    ["does not call a build error flaky", ["build", "pass"], ["", 1, undefined, "FP"]],
    ["takes a pass from a verbose log", ["schema", "pass-v"], ["TestNew", 1, "flaky", "FP"]],
    ["takes no pass from a namesake in another package", ["schema-v", "schema-v"], ["TestNew", 2, "broken", "FF"]],
    ["takes no pass from a test that was skipped", ["compact", "skip-v"], ["TestCompact", 1, "broken", "F-"]],
  ];
  for (const [behaviour, logs, row] of verdicts) {
    it(behaviour, async () => assert.deepEqual(rows(await explainJson(["logs"], { cwd: nightly(...logs) })), [row]));
  }

  it("orders runs by the time stamps in them", async () => {
    const cwd = scratch({
      "a.log": stamped(recorded("ready"), "2026-03-09T08:00:00"),
      "b.log": stamped(recorded("pass"), "2026-03-05T08:00:00"),
      "c.log": stamped(recorded("ready"), "2026-03-01T08:00:00"),
    });
    const { firstSeen, lastSeen, strip } = (await explainJson(["*.log"], { cwd })).flakes[0];
    assert.deepEqual(
      [firstSeen, lastSeen.log, strip],
      [{ log: "c.log", time: "2026-03-01T08:00:00.000Z" }, "a.log", "FPF"],
    );
  });

  it("orders runs by their files' times, where those lie apart", async () => {
    const cwd = nightly("ready", "pass");
    utimesSync(join(cwd, "logs/run-1.log"), new Date("2026-03-02"), new Date("2026-03-02"));
    utimesSync(join(cwd, "logs/run-2.log"), new Date("2026-03-01"), new Date("2026-03-01"));
    assert.equal((await explainJson(["logs"], { cwd })).flakes[0].strip, "PF");
  });

  it("names an unreadable log, and reads the rest", async () => {
    const cwd = scratch({
      "logs/1.log": Buffer.from("7f454c4602010100", "hex"),
      "logs/2.zip": "no zip",
      "logs/3.log": recorded("ready"),
    });
    const result = await explainJson(["gone.log", "logs"], { cwd });
    assert.deepEqual([result.code, result.failures.length], [1, 1]);
    assert.deepEqual(
      result.logs.map(({ complete }) => complete),
      [false, false, false, true],
    );
    assert.match(result.stderr, /gone\.log: there is no such file.*1\.log\. This is a program.*2\.zip as a zip/s);
  });

  it("exits 2 where a log is unreadable and nothing else failed", async () => {
    const { code, stdout } = await explain(["logs", "gone.log"], { cwd: nightly("pass") });
    assert.equal(code, 2);
    assert.match(stdout, /^No failure found in 1 log\. 1 log could not be read\./);
  });

  it("finds logs by name or by content, at any depth, and counts each once", async () => {
    const cwd = scratch({
      "logs/büro 1/build-log.txt": recorded("ready"),
      "logs/büro 1/finished.json": "{}",
      "logs/old.log.gz": gzipSync(recorded("ready")),
      "logs/output": recorded("schema-v"),
      "logs/quoted_test.go": recorded("schema-v"),
      "logs/.git/x.log": recorded("ready"),
    });
    const result = await explainJson(["logs", "logs/*.gz"], { cwd });
    assert.deepEqual(names(result), ["logs/büro 1/build-log.txt", "logs/old.log.gz", "logs/output"]);
    assert.match(result.notes.join(), /left out 2 files/);
  });

  const runArchive = {
    "0_unit (linux).txt": recorded("ready"),
    "unit (linux)/1_Set up job.txt": "Runner version 2\n",
    "unit (linux)/4_Test.txt": recorded("ready"),
    "unit (linux)/system.txt": "Waiting for a runner\n",
    "store/1_Set up job.txt": "Runner version 2\n",
    "store/4_Test.txt": recorded("schema"),
  };
  for (const [what, files] of [
    ["zip", async () => ({ "run.zip": await zipOf(runArchive) })],
    ["unpacked zip", async () => runArchive],
  ] as const) {
    it(`reads each job of a run's ${what} once`, async () => {
      const result = await explainJson(["."], { cwd: scratch(await files()) });
      const found = result.failures.map(({ log, test }) => [log.replaceAll("\\", "/").replace("run.zip/", ""), test]);
      assert.deepEqual(found, [
        ["0_unit (linux).txt", "TestScaleUp"],
        ["store/4_Test.txt", "TestNew"],
      ]);
      assert.equal(result.runs.length, 2);
    });
  }

  it("reads big entries of a zip to their ends, and names a damaged one", async () => {
    const filler = Array.from({ length: 40_000 }, (_, line) => `step ${(line * 2654435761) % 2 ** 32}\n`).join("");
    const zip = await zipOf({ "a.log": filler + recorded("schema"), "b.log": filler + recorded("ready") });
    zip.fill(0xff, 100, 5000);
    const result = await explainJson(["run.zip"], { cwd: scratch({ "run.zip": zip }) });
    assert.deepEqual(
      result.logs.map(({ complete }) => complete),
      [false, true],
    );
    assert.deepEqual(
      result.failures.map(({ test, logLine }) => [test, logLine > 40_000]),
      [["TestScaleUp", true]],
    );
  });

  for (const [name, message] of [
    ["*.log", /No file matches \*\.log/],
    [".", /holds no log/],
  ] as const) {
    it(`says that ${name} stands for nothing`, async () => {
      const { code, stderr } = await explain([name]);
      assert.equal(code, 2);
      assert.match(stderr, message);
    });
  }
});
