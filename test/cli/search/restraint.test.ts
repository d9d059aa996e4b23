import assert from "node:assert/strict";
import { createServer } from "node:net";
import { shape, siteAt, testModule, withHarness } from "./support";

const COLLIDE = /Copies of the test collide/;
const AGAIN = /when one process runs it again/;

const controls = [
  { test: "TestManyStepsInOneDeadline", behaviour: "thousands of steps inside one deadline" },
  { test: "TestParallelSubtests", behaviour: "parallel subtests" },
  { test: "TestCountsGoroutines", behaviour: "a test that counts goroutines" },
  { test: "TestStartsItself", behaviour: "a test that starts its own binary", runs: 20 },
  { test: "TestFixedFile", behaviour: "copies that collide on a file", note: COLLIDE, runs: 200 },
  { test: "TestSharedScratchFile", behaviour: "copies that collide only now and then", runs: 1000 },
  { test: "TestPilesUpGoroutines", behaviour: "goroutines that pile up in a process", runs: 200, workers: 1 },
  { test: "TestDefinesFlag", behaviour: "a panic at the second run in a process", note: AGAIN, runs: 30 },
  {
    test: "TestRunsOutOfHandles",
    behaviour: "a failure at the 26th run in a process",
    note: AGAIN,
    runs: 130,
    workers: 1,
  },
  { test: "TestLeavesReaderBehind", behaviour: "a race with a goroutine of the run before", note: AGAIN, runs: 60 },
];

describe("the search passes", () => {
  for (const { test, behaviour, note, runs = 200, workers = 2 } of controls) {
    it(behaviour, () =>
      withHarness({ ...shape("correct", test), workers }, async (harness) => {
        const result = await harness.search({ maxRuns: runs, fixed: {} });
        assert.equal(result.found?.output, undefined);
        assert.equal(result.runs, runs);
        if (note) assert.match(result.notes.join("\n"), note);
      }),
    );
  }

  it("copies that collide on a port, also when they run given schedules", async () => {
    const server = createServer();
    await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
    const { port } = server.address() as { port: number };
    await new Promise((closed) => server.close(closed));
    const cwd = testModule(
      "net time",
      `func TestA(t *testing.T) {
        listener, err := net.Listen("tcp", "127.0.0.1:${port}")
        if err != nil { t.Fatal(err) }
        time.Sleep(150 * time.Millisecond)
        listener.Close()
      }`,
    );
    await withHarness({ cwd, workers: 4 }, async (harness) => {
      const runs = await harness.runMany(Array(4).fill({ delays: [] }));
      assert.deepEqual(
        runs.map(({ outcome }) => outcome),
        Array(4).fill("passed"),
      );
      assert.equal(harness.workers, 1);
      assert.match(harness.notes.join("\n"), COLLIDE);
    });
  });

  it("a test whose delays lie in a synctest bubble", async () => {
    const cwd = testModule(
      "testing/synctest sync/atomic time",
      `func TestA(t *testing.T) {
        synctest.Test(t, func(t *testing.T) {
          var done atomic.Bool
          began := time.Now()
          go func() { done.Store(true) }()
          synctest.Wait()
          if !done.Load() || time.Since(began) != 0 { t.Error("the bubble noticed") }
        })
      }`,
      "1.25",
    );
    await withHarness({ cwd }, async (harness) => {
      const run = await harness.run({
        delays: [{ site: siteAt(harness, "done.Store(true)"), pass: 1, micros: 20_000 }],
      });
      assert.equal(run.output, "");
      assert.ok(run.delayedMillis >= 20);
    });
  });

  it("a run that is slower than the loop's own limit, but ends", async () => {
    const cwd = testModule(
      "time",
      `func TestA(t *testing.T) {
        began := time.Now()
        time.Sleep(0)
        if time.Since(began) > 900 * time.Millisecond { time.Sleep(5500 * time.Millisecond) }
      }`,
    );
    await withHarness({ cwd }, async (harness) => {
      const run = await harness.run({ delays: [{ site: siteAt(harness, "time.Sleep(0)"), pass: 1, micros: 950_000 }] });
      assert.equal(run.outcome, "passed");
      assert.ok(run.millis > 6400);
    });
  });

  it("and then says what it did not instrument", () =>
    withHarness(shape("correct", "TestParallelSubtests"), async (harness) => {
      assert.deepEqual((await harness.search({ maxRuns: 5 })).notes, ["Not instrumented: the standard library."]);
    }));
});
