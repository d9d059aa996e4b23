import assert from "node:assert/strict";
import { tmpdir } from "node:os";
import { analyse } from "../../../src/core/failures/reader";
import { sameFlake } from "../../../src/core/identity/same";
import type { Binary } from "../../../src/loop/build/model";
import { build, endings, PLAIN, pool, remarkAt, runOnce, runs } from "./support";

describe("a run", () => {
  let binary: Binary;
  before(async () => {
    binary = await build({ cwd: endings });
  });
  const run = (test: string, settings = {}, cancellation = {}) =>
    runOnce(binary, { run: `^${test}$`, ...settings }, cancellation);
  const withMain = (MAIN: string) => ({ ...binary, launch: { ...binary.launch, env: { ...binary.launch.env, MAIN } } });

  it("that fails ends its batch with its own output, and TestMain still cleans up", async () => {
    const made = await runs(binary, 5, { run: "^TestFailsThirdTime$", verbose: true });
    assert.deepEqual(
      made.map(({ outcome }) => outcome),
      ["passed", "passed", "failed"],
    );
    assert.match(made[1]!.output, /^=== RUN {3}TestFailsThirdTime\nrun 2\n--- PASS.*\n$/);
    assert.match(
      made[2]!.output,
      /^=== RUN.*\nrun 3\n.*third time\n--- FAIL.*\nFAIL\ncleaned up\nexit status 1\nFAIL\texample/,
    );
  });

  const outcomes: [string, string, object, object, string?][] = [
    ["passes", "TestPasses", {}, { outcome: "passed" }],
    ["is skipped", "TestSkips", {}, { outcome: "skipped" }],
    [
      "is skipped where its subtests are",
      "TestSkipsInside",
      { verbose: true },
      { outcome: "skipped", test: "TestSkipsInside/x" },
    ],
    ["is skipped by TestMain", "TestPasses", {}, { outcome: "skipped", reason: "no cluster here" }, "skips"],
    ["never starts without a matching test", "TestNothing", {}, { outcome: "never-started", why: "no-match" }],
    ["never starts without a matching subtest", "TestSkipsInside/y", {}, { outcome: "never-started", why: "no-match" }],
    [
      "never starts with an unknown flag",
      "TestPasses",
      { flags: ["-nope"] },
      { outcome: "never-started", why: "bad-flag" },
    ],
    ["fails by a race", "TestRaces", {}, { detector: "race" }],
    ["fails before its tests", "TestPasses", {}, { detector: "before-tests" }, "dies"],
    ["fails after its tests", "TestPasses", {}, { detector: "after-tests" }, "objects"],
    ["hangs at its limit", "TestSleeps", { limitMillis: 100 }, { detector: "hang" }],
    [
      "is void where its failure is to be ignored",
      "TestExits",
      { ignore: /no socket/ },
      { outcome: "void", why: "ignored" },
    ],
    ["is not deadlocked while a timer is to wake it", "TestWaitsForTimer", {}, { outcome: "passed" }],
    ["may leak unless it is asked not to", "TestLeaks", {}, { outcome: "passed" }],
  ];
  for (const [behaviour, test, settings, expected, main = ""] of outcomes) {
    it(behaviour, async () => {
      const record = await runOnce(withMain(main), { run: `^${test}$`, ...settings });
      assert.deepEqual(
        Object.fromEntries(Object.keys(expected).map((key) => [key, record[key]])),
        expected,
        record.output,
      );
    });
  }

  it("has a failure also where the process only says why it exits", async () =>
    assert.match((await run("TestExits")).failures[0].message, /^no socket/));

  it("keeps a failing line from the middle of a flood", async () => {
    const { output, failures } = await run("TestFloods");
    assert.ok(output.length < 8 << 20);
    assert.equal(failures[0].message, "got 1, want 2");
  });

  it("sees no goroutine of the loop's, and a temporary directory that is hardly longer", async () => {
    const { output } = await run("TestSurroundings", { verbose: true });
    assert.match(output, /^goroutines 2$/m);
    assert.ok(/^temporary (.*)/m.exec(output)![1]!.length <= tmpdir().length + 10, output);
  });

  it("ends with a dump when time is up, also in TestMain", async () => {
    for (const main of ["", "hangs"]) {
      const expire = AbortSignal.timeout(300);
      const { detector, deadlock } = await runOnce(withMain(main), { run: "^TestSleeps$" }, { expire });
      assert.deepEqual([detector, deadlock.certain], ["hang", false]);
    }
  });

  it("that crashes does not take the time of a slow TestMain for its own", async () => {
    const { startMillis } = await pool.execute({
      binary: withMain("dawdles"),
      settings: { run: "^TestExits$", limitMillis: 60_000 },
      plans: [PLAIN],
    });
    assert.ok(startMillis >= 300, `${startMillis} ms`);
  });

  it("leaves no record when it is cancelled", async () =>
    assert.deepEqual(await runs(binary, 1, { run: "^TestSleeps$" }, { signal: AbortSignal.timeout(100) }), []));

  it("is deadlocked long before its limit, with the cycle's lines", async () => {
    const { detector, deadlock, failures, output } = await run("TestCrossesLocks");
    assert.deepEqual([detector, deadlock.certain, failures[0].test], ["deadlock", true, "TestCrossesLocks"]);
    assert.doesNotMatch(output, /flakelens\w/);
    assert.match(output, /panic: test timed out after \S+, since it is deadlocked/);
    assert.deepEqual(
      deadlock.cycle.map(({ goroutine, holds }: any) => [goroutine.test, remarkAt(holds), remarkAt(goroutine.at)]),
      [
        ["TestCrossesLocks", "takes the first", "wants the second"],
        [undefined, "takes the first", "wants the second"],
      ],
    );
  });

  it("that hangs on a global's lock names who took it, with no claim of certainty", async () => {
    const { detector, deadlock } = await run("TestForgetsToUnlock", { limitMillis: 1000 });
    const [{ at, lockHolder }] = deadlock.goroutines;
    assert.deepEqual(
      [detector, deadlock.certain, remarkAt(at), remarkAt(lockHolder.tookAt), lockHolder.ended],
      ["hang", false, "waits in vain", "never unlocks", true],
    );
  });

  it("fails by a proven leak, and its log reads as the same leak", async () => {
    const made: any[] = await runs(binary, 3, { run: "^TestLeaks$", leaks: true });
    const [{ detector, leaks, failures, output }] = made;
    const [{ count, waitsFor, createdAt, at }] = leaks;
    assert.deepEqual([made.length, detector, failures[0].kind, failures[0].test], [1, "leak", "leak", "TestLeaks"]);
    assert.deepEqual(
      [waitsFor, remarkAt(createdAt), remarkAt(at)],
      ["chan send", "begins the leak", "has no receiver"],
    );
    assert.ok(count >= 1 && sameFlake(analyse(output).failures[0]!, failures[0]));
  });

  it("gives the cycle of goroutines that it left waiting for each other", async () =>
    assert.equal((await run("TestLeavesCrossedLocks", { leaks: true })).deadlock.cycle.length, 2));

  it("passes with a suspicion where a blocked goroutine can still be reached", async () => {
    const { outcome, suspicions } = await run("TestStartsWorker", { leaks: true });
    assert.deepEqual([outcome, suspicions.map(({ at }: any) => remarkAt(at))], ["passed", ["may get a job yet"]]);
  });
});
