import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { flakelens } from "../../support/cli";
import { scratch } from "../../support/files";
import { moduleOf, testFile } from "./support";

describe("flakelens repeat", () => {
  const repeat = async (args: string[], cwd = scratch(), env = {}) => {
    const { code, stdout } = await flakelens(["repeat", "--json", ...args], { cwd, env });
    return { ...JSON.parse(stdout), code };
  };

  it("runs go test afresh each time, with the flags that go env -w stored", async () => {
    const failsSecondTime = `func TestA(t *testing.T) {
      if exec.Command("mkdir", "once").Run() != nil { t.Error("second time") }
    }`;
    const cwd = moduleOf({ "m_test.go": `//go:build slow\n\n${testFile("os/exec", failsSecondTime)}` });
    const GOENV = join(scratch({ env: "GOFLAGS=-tags=slow\n" }), "env");
    const { code, runs, ending, failures } = await repeat(["--max-runs", "3", "--", "go", "test", "."], cwd, {
      GOENV,
      GOFLAGS: undefined,
    });
    assert.deepEqual([code, runs, ending, failures[0].message], [1, 2, "exit status 1", "second time"]);
  });

  it("counts runs, and shows the last lines of an output that it cannot read", async () => {
    const script = "echo x >> runs; [ $(wc -l < runs) -lt 3 ] || { echo out of luck >&2; exit 7; }";
    const { code, stdout } = await flakelens(["repeat", "--", "sh", "-c", script], { cwd: scratch() });
    assert.equal(code, 1);
    assert.match(stdout, /│ out of luck.*Run 3 failed .*: exit status 7/s);
  });

  it("does not wait for a daemon that holds the command's output, nor pass Electron's variable on", async () => {
    const script = `const daemon = require("child_process").spawn("sleep", ["600"], { detached: true, stdio: "inherit" });
      console.log(daemon.pid, process.env.ELECTRON_RUN_AS_NODE);
      process.exit(3)`;
    const { ending, log } = await repeat([process.execPath, "-e", script], scratch(), { ELECTRON_RUN_AS_NODE: "1" });
    const [pid, variable] = readFileSync(log, "utf8").trim().split(" ");
    process.kill(Number(pid));
    assert.deepEqual([ending, variable], ["exit status 3", "undefined"]);
  });

  it("goes past ignored failures", async () => {
    const { code, runs, notes } = await repeat([
      "--max-runs",
      "3",
      "--ignore",
      "(?i)known",
      "sh",
      "-c",
      "echo KNOWN; false",
    ]);
    assert.deepEqual([code, runs, notes], [0, 3, ["3 failing runs matched --ignore."]]);
  });

  it("ends a run that hangs", async () => {
    const { code, ending } = await repeat(["--run-timeout", "100ms", "--", "sleep", "600"]);
    assert.deepEqual([code, ending], [1, "no end after 100 ms"]);
  });

  it("calls nothing passed that never ran to its end", async () => {
    assert.equal((await repeat(["--max-time", "100ms", "--", "sleep", "600"])).outcome, "error");
    assert.match((await repeat(["--", "./no-such-program"])).error, /was not found/);
  });
});
