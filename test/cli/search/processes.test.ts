import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { cliPath, flakelens, run } from "../../support/cli";
import { scratch } from "../../support/files";
import { testModule, withHarness } from "./support";

async function until(holds: () => boolean | Promise<boolean>) {
  while (!(await holds())) await sleep(20);
}

/** A zombie has ended: it only waits for a parent that collects it. */
async function hasEnded(pid: string) {
  return /^(Z.*)?$/.test((await run("ps", ["-o", "stat=", "-p", pid])).stdout.trim());
}

describe("a loop that is ended", () => {
  const startsChildAndHangs = `func TestA(t *testing.T) {
    os.CreateTemp("", "litter")
    child := exec.Command("sleep", "600")
    child.Start()
    os.WriteFile(os.Getenv("PIDS")+".new", []byte(fmt.Sprint(os.Getpid(), child.Process.Pid)), 0600)
    os.Rename(os.Getenv("PIDS")+".new", os.Getenv("PIDS"))
    child.Wait()
  }`;

  it("by Ctrl-C leaves no process and no temporary file", async () => {
    const [temporary, pids] = [scratch(), join(scratch(), "pids")];
    const cwd = testModule("fmt os os/exec", startsChildAndHangs);
    const loop = spawn(process.execPath, [cliPath, "loop"], {
      cwd,
      env: { ...process.env, TMPDIR: temporary, PIDS: pids },
      stdio: "ignore",
    });
    await until(() => existsSync(pids));
    loop.kill("SIGINT");
    await once(loop, "exit");
    for (const pid of readFileSync(pids, "utf8").split(" ")) await until(() => hasEnded(pid));
    assert.deepEqual(readdirSync(temporary), []);
  });

  it("outright is cleaned up after by the next", async () => {
    const gone = spawn(process.execPath, ["-e", ""]);
    await once(gone, "exit");
    const temporary = scratch({
      [`flakelens-${gone.pid}-abc123/loop.test`]: "",
      [`flakelens-${process.pid}-abc123/loop.test`]: "",
    });
    const cwd = testModule("", "func TestA(t *testing.T) {}");
    assert.equal((await flakelens(["loop", "--max-runs", "2"], { cwd, env: { TMPDIR: temporary } })).code, 0);
    assert.deepEqual(readdirSync(temporary), [`flakelens-${process.pid}-abc123`]);
  });

  it("by its signal returns the counts so far", () =>
    withHarness({ cwd: testModule("", "func TestA(t *testing.T) {}") }, async (harness) => {
      const cancel = new AbortController();
      const { runs, found } = await harness.search({
        signal: cancel.signal,
        onProgress: ({ runs }) => runs > 1 && cancel.abort(),
      });
      assert.ok(runs > 1 && !found);
    }));
});

describe("the first run", () => {
  it("tells a test's processor time from its sleep", () =>
    withHarness({ cwd: testModule("time", "func TestA(t *testing.T) { time.Sleep(time.Second) }") }, (_, __, subject) =>
      assert.equal(subject.conditions.crowdWith(0), 4),
    ));
});

describe("a failing run's output", () => {
  it("holds that run alone, and TestMain still cleans up", async () => {
    const cwd = testModule(
      "fmt os time",
      `var runs int
      func TestMain(m *testing.M) { code := m.Run(); fmt.Println("cleaned up"); os.Exit(code) }
      func TestA(t *testing.T) {
        runs++
        fmt.Println("run", runs)
        began := time.Now()
        time.Sleep(0)
        if time.Since(began) > 900 * time.Millisecond { t.Error("late") }
      }`,
    );
    await withHarness({ cwd, goTestFlags: ["-v"] }, async (harness, inOneProcess) => {
      const site = harness.sites.find(({ statement }) => statement === "time.Sleep(0)")!;
      const [plain, late] = [{ delays: [] }, { delays: [{ site, pass: 1, micros: 950_000 }] }];
      const runs = await inOneProcess([plain, plain, late, plain]);
      assert.deepEqual(
        runs.map(({ outcome }) => outcome),
        ["passed", "passed", "failed"],
      );
      assert.match(
        runs[2]!.output,
        /^=== RUN {3}TestA\nrun 3\n.*late\n--- FAIL.*\nFAIL\ncleaned up\nexit status 1\nFAIL\texample/,
      );
    });
  });

  it("keeps the head and the tail of a flood", async () => {
    const body = `func TestA(t *testing.T) {
      fmt.Println("first words")
      for n := 0; n < 100000; n++ { fmt.Println(strings.Repeat("x", 200)) }
      t.Error("last words")
    }`;
    await withHarness({ cwd: testModule("fmt strings", body) }, ({ firstRun: { output } }) => {
      assert.ok(output.length < 5 << 20);
      assert.ok(output.includes("first words") && output.includes("last words"));
    });
  });

  it("gives a failure also where the process only says why it exits", () =>
    withHarness(
      { cwd: testModule("log", `func TestA(t *testing.T) { log.SetFlags(0); log.Fatal("no database") }`) },
      ({ firstRun }) => {
        assert.match(firstRun.failures[0]!.message, /no database/);
      },
    ));
});
