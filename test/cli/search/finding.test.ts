import assert from "node:assert/strict";
import { mustFind, shape, testModule, withHarness } from "./support";

const flakes = [
  {
    test: "TestCheckThenAct",
    output: /sold a seat twice/,
    behaviour: "a check and an act that another goroutine splits",
  },
  { test: "TestWindowInLibrary", output: /idle before the item ran/, behaviour: "a window in an imported package" },
  {
    test: "TestDeferredInWrongOrder",
    output: /stopped before the flush/,
    behaviour: "a window between deferred calls",
  },
  { test: "TestHalfWrittenFile", output: /read an empty file/, behaviour: "a window between two plain calls" },
  { test: "TestOnePassOfMany", output: /last block/, behaviour: "a window at the last pass of a loop" },
  { test: "TestLongStall", output: /lease ran out/, behaviour: "a flake that needs a quarter of the budget" },
  { test: "TestRaceOrderedByAccident", output: /DATA RACE/, behaviour: "a race that a lock usually hides" },
  { test: "TestFallbackIsLateToo", output: /not logged/, behaviour: "a window on a path that another delay opens" },
  { test: "TestBothReplicasLate", output: /no replica/, behaviour: "two goroutines that must both be late" },
  { test: "TestRandomPort", output: /reserved port/, behaviour: "a rare failure that no schedule causes" },
  { in: "leaky", test: "TestGivesUpWaiting", output: /still running/, behaviour: "a leak that TestMain reports" },
  { in: "startup", test: "TestServerIsUp", output: /connection refused/, behaviour: "a window in TestMain" },
];

describe("the search finds", () => {
  for (const { in: directory = "flaky", test, output, behaviour } of flakes) {
    it(behaviour, () => withHarness(shape(directory, test), (harness) => mustFind(harness, output)));
  }

  it("a test that another one spoils, and does not blame it for the failures of others", () =>
    withHarness(shape("orders", "TestReadsDefault"), async (harness) => {
      const { schedule, failures } = await mustFind(harness, /the region is us/);
      assert.ok(schedule.neighbours?.includes("TestLeavesOverride"));
      assert.deepEqual(
        failures.map(({ test }) => test),
        ["TestReadsDefault"],
      );
    }));

  it("the order of a log's shuffle seed first", async () => {
    const cwd = testModule(
      "flag",
      `func TestA(t *testing.T) { if flag.Lookup("test.shuffle").Value.String() == "1700000000000000001" { t.Fatal("that order") } }
       func TestB(t *testing.T) {}`,
    );
    const options = { shuffleSeed: "1700000000000000001", maxRuns: 2 };
    const { schedule } = await withHarness({ cwd, run: "TestA" }, (harness) =>
      mustFind(harness, /that order/, options),
    );
    assert.deepEqual(schedule, { delays: [], neighbours: ["TestB"], shuffleSeed: "1700000000000000001" });
  });

  it("a failure under another GOMAXPROCS", () =>
    withHarness(shape("orders", "TestSplitsWork"), async (harness) => {
      const { schedule } = await mustFind(harness, /no helpers/);
      assert.equal(schedule.gomaxprocs ?? 1, 1);
    }));

  it("a deadlock, with a dump of the goroutines", () =>
    withHarness({ ...shape("flaky", "TestLostSignal"), runTimeout: 1500 }, async (harness) => {
      const { timedOut, failures } = await mustFind(harness, /\[sync\.Cond\.Wait\]:/);
      assert.equal(timedOut, true);
      assert.deepEqual([failures[0]?.kind, failures[0]?.test], ["timeout", "TestLostSignal"]);
    }));

  it("a longer stall only when the budget allows it", async () => {
    const cwd = testModule(
      "time",
      `func TestA(t *testing.T) {
        done := make(chan bool)
        go func() { close(done) }()
        select { case <-done: case <-time.After(700 * time.Millisecond): t.Fatal("gave up") }
      }`,
    );
    await withHarness({ cwd }, async (harness) => {
      assert.equal((await harness.search({ minMicros: 100_000, delaysOnly: true, maxRuns: 12 })).found, undefined);
      const { schedule } = await mustFind(harness, /gave up/, {
        budgetMillis: 900,
        minMicros: 800_000,
        delaysOnly: true,
      });
      assert.ok(schedule.delays.some(({ micros }) => micros >= 800_000));
    });
  });
});

describe("a search among two failures", () => {
  const opening = shape("orders", "TestTwoChances");

  it("reports the other one, and goes on to the one that is wanted", () =>
    withHarness(opening, async (harness) => {
      let sawOther = false;
      const { found, findings } = await harness.search({
        fixed: {},
        wanted: ({ message }) => message.includes("unusual") && sawOther,
        onFinding({ failure }) {
          sawOther ||= failure.message.includes("common");
        },
      });
      assert.match(found!.output, /an unusual mishap/);
      assert.equal(findings.find(({ failure }) => failure.message.includes("common"))?.wanted, false);
    }));

  it("counts them by fingerprint when it keeps going, for exactly as many runs as asked", () =>
    withHarness(opening, async (harness) => {
      const progress: number[] = [];
      const onProgress = ({ runs }: { runs: number }) => progress.push(runs);
      const result = await harness.search({ keepGoing: true, plain: true, fixed: {}, maxRuns: 500, onProgress });
      const [common] = result.findings;
      assert.deepEqual([result.runs, result.plainRuns], [500, 500]);
      assert.equal(common?.failure.message, "the common fault");
      // One run in four, give or take six standard deviations.
      assert.ok(common.count > 65 && common.count < 185, `${common.count} of 500`);
      assert.equal(
        result.findings.reduce((sum, { plainCount }) => sum + plainCount, 0),
        result.failed,
      );
      assert.ok(progress.length > 0);
    }));

  it("leaves out what --ignore matches", () =>
    withHarness({ ...opening, ignore: /common fault/ }, async (harness) => {
      const { findings } = await harness.search({ fixed: {} });
      assert.deepEqual(
        findings.map(({ failure }) => failure.message),
        ["an unusual mishap"],
      );
    }));
});
