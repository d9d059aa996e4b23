import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fixturePath } from "../../support/files";
import { moduleOf, siteAt, testFile, testModule, withHarness } from "./support";

describe("instrumented code", () => {
  it("keeps its meaning and its lines when every site is late", () =>
    withHarness({ cwd: fixturePath("loop", "testdata", "syntax") }, async (harness, inOneProcess) => {
      assert.deepEqual(harness.notes, []);
      assert.deepEqual(harness.tests.targets, ["TestMeaning", "TestUnnamed", "TestBlank", "TestCallsAnother"]);
      const delays = harness.sites.map((site) => ({ site, pass: "every" as const, micros: 1 }));
      const runs = await inOneProcess(Array(4).fill({ delays }), 5000);
      assert.deepEqual(
        runs.map(({ output }) => output),
        Array(4).fill(""),
      );

      const functions = new Set(runs[3]!.injections.filter(({ delayed }) => delayed).map(({ site }) => site.func));
      for (const name of ["(*Box).Swap", "forward", "jumps", "twice"]) assert.ok(functions.has(name), name);
      assert.ok(harness.sites.some(({ func }) => func === "var atStart"));
      assert.ok(!harness.sites.some(({ func }) => func === "tiny"));
      const generated = harness.sites.find(({ func }) => func === "generated")!;
      assert.match(readFileSync(generated.file, "utf8").split("\n")[generated.line - 1]!, /^func generated/);
    }));

  it("has sites whose offsets count bytes, in a file with a byte order mark and CRLF", async () => {
    const source = `\ufeffpackage m\r\n\r\n// ☂\r\nfunc send(c chan int) {\r\n\tc <- 1 // one\r\n\tc <- 1\r\n}\r\n`;
    const cwd = moduleOf(
      { "m.go": source, "m_test.go": testFile("", "func TestA(t *testing.T) { send(make(chan int, 2)) }") },
      "1.14",
    );
    await withHarness({ cwd }, ({ sites, notes }) => {
      assert.deepEqual(notes, []);
      const seen = sites
        .filter(({ func }) => func === "send")
        .map(({ line, position, ordinal, offset }) => [
          line,
          position,
          ordinal,
          Buffer.from(source).toString("utf8", offset, offset + 4),
        ]);
      assert.deepEqual(seen, [
        [5, "before", 0, "c <-"],
        [5, "after", 0, " // "],
        [6, "before", 1, "c <-"],
        [6, "after", 1, "\r\n}\r"],
      ]);
    });
  });

  it("gets a site at any statement that is asked for", async () => {
    const cwd = testModule("", "func TestA(t *testing.T) {\n n := 1 +\n 2\n\n _ = n\n}");
    const file = join(cwd, "m_test.go");
    await withHarness({ cwd, plain: true, extraSites: [5, 6].map((line) => ({ file, line })) }, (harness) => {
      assert.equal(harness.sites.length, 1);
      assert.deepEqual([harness.extraSite(file, 5)?.statement, harness.extraSite(file, 6)], ["n := 1 + 2", undefined]);
    });
  });
});

describe("a delay", () => {
  it("is made in each run where the external tests have a test of the same name", async () => {
    const cwd = moduleOf({
      "m_test.go": testFile("", "func TestA(t *testing.T) {}"),
      "x_test.go": testFile("", "func TestA(t *testing.T) { close(make(chan int)) }").replace(
        "package m",
        "package m_test",
      ),
    });
    await withHarness({ cwd }, async (harness, inOneProcess) => {
      const delays = [{ site: siteAt(harness, "close(make(chan int))"), pass: 1, micros: 0 }];
      const runs = await inOneProcess(Array(3).fill({ delays }));
      assert.deepEqual(
        runs.map(({ injections }) => injections[0]?.delayed),
        [1, 1, 1],
      );
    });
  });

  const steps = `
    func step(c chan int) { c <- 1 }
    func TestA(t *testing.T) {
      c := make(chan int, 1000)
      for n := 0; n < 999; n++ { step(c) }
      step(c)
    }`;

  it("is made at its pass only, in every run of a process, and tells the caller", async () => {
    await withHarness({ cwd: testModule("", steps) }, async (harness, inOneProcess) => {
      const site = siteAt(harness, "c <- 1");
      assert.equal(harness.firstRun.passes.get(site.id), 1000);
      const schedules = [1000, 1, 1001].map((pass) => ({ delays: [{ site, pass, micros: 1000 }] }));
      const runs = await inOneProcess(schedules);
      assert.deepEqual(
        runs.map(({ injections: [each] }) => [
          each!.passes,
          each!.delayed,
          each!.stack.slice(0, 2).map(({ line }) => line),
        ]),
        [
          [1000, 1, [4, 8]],
          [1000, 1, [4, 7]],
          [1000, 0, []],
        ],
      );
    });
  });

  it("is charged to the budget by the time that it really took", async () => {
    await withHarness({ cwd: testModule("", steps) }, async (harness) => {
      const delays = [{ site: siteAt(harness, "c <- 1"), pass: "every" as const, micros: 1000 }];
      const run = await harness.run({ delays }, { budgetMillis: 50 });
      assert.ok(run.delayedMillis >= 50);
      assert.ok(run.injections[0]!.delayed < 50, "no sleep is exactly as long as asked");
    });
  });

  it("does not hide a race, and a race is reported in each run", async () => {
    const cwd = testModule(
      "time",
      `func pause() { time.Sleep(0) }
      func TestA(t *testing.T) {
        n, done := 0, make(chan bool)
        go func() { n++; pause(); done <- true }()
        time.Sleep(20 * time.Millisecond); pause(); n++
        <-done
      }`,
    );
    await withHarness({ cwd }, async (harness) => {
      const delays = [{ site: siteAt(harness, "time.Sleep(0)"), pass: "every" as const, micros: 100 }];
      const runs = await harness.runMany(Array(4).fill({ delays }));
      assert.deepEqual(
        runs.map(({ failures, injections }) => [failures[0]?.kind, injections[0]!.delayed]),
        Array(4).fill(["race", 2]),
      );
    });
  });

  it("is reported also when another goroutine crashes the process", async () => {
    const cwd = testModule(
      "time",
      `func TestA(t *testing.T) { go func() { time.Sleep(1); panic("boom") }(); select {} }`,
    );
    await withHarness({ cwd }, async (harness) => {
      const run = await harness.run({ delays: [{ site: siteAt(harness, "time.Sleep(1)"), pass: 1, micros: 1000 }] });
      assert.deepEqual([run.failures[0]?.kind, run.injections[0]?.passes, run.injections[0]?.delayed], ["panic", 1, 1]);
    });
  });
});
