import assert from "node:assert/strict";
import { UserError } from "../../../../src/core/userError";
import { place } from "../../../../src/loop/replay/place";
import { recordReplay, summarise } from "../../../../src/loop/replay/record";
import { failsOnBase } from "../../../../src/loop/sweep/comparison";
import type { SweptTest } from "../../../../src/loop/sweep/result";
import { runSchedule, type SweepPlan } from "../../../../src/loop/sweep/schedule";
import { SimulatedExecutor, type SimulatedTest } from "../../../support/simulated";
import { ledger } from "../../../support/simulatedFlakes";
import { listed, numbered, selected } from "./support";

type Tests = Record<string, SimulatedTest>;

const flaky = ledger((t) => t.sleep(5));
const correct = ledger((t, isApplied) => t.until(isApplied));
const pure: SimulatedTest = function* (t) {
  yield* t.sleep(0);
};
const failing: SimulatedTest = function* (t) {
  yield* t.sleep(0);
  t.fail("wrong sum");
};
/** It fails only once its own long time limit has run out. */
const missesItsWakeUp: SimulatedTest = function* (t) {
  let [listening, woken] = [false, false];
  t.go(function* () {
    yield* t.at("mailbox.go:30");
    listening = true;
  });
  yield* t.sleep(3);
  woken = listening;
  if (!(yield* t.until(() => woken, 4000))) t.fail("never woke");
};
const many = (amount: number, test: SimulatedTest): Tests =>
  Object.fromEntries(numbered(amount).map((name) => [name, test]));
const BUILD_MILLIS = 1000;

interface Setup extends Partial<SweepPlan> {
  base?: Tests;
  /** How far each test is from a change. */
  distances?: Record<string, number>;
}

/** A package that is a string does not build. */
async function sweep(packages: Record<string, Tests | string>, { base, distances, ...plan }: Setup = {}) {
  const executor = new SimulatedExecutor();
  const busyMillis: Record<string, number> = {};
  const execute = executor.execute.bind(executor);
  executor.execute = async (batch, cancellation) => {
    const record = await execute(batch, cancellation);
    busyMillis[batch.settings.run!] = (busyMillis[batch.settings.run!] ?? 0) + record.millis;
    return record;
  };
  const reported: { test: SweptTest; at: number }[] = [];
  const binaries = { built: 0, live: 0, mostLive: 0 };
  const testsOf = (tests: Tests | string) =>
    Object.keys(typeof tests === "string" ? { TestUnbuilt: pure } : tests).map((name) =>
      distances ? { name, distance: distances[name] ?? 1000, reaches: { name: "F", file: "f.go" } } : name,
    );
  const outcomes = await runSchedule({
    ...{ executor, signal: new AbortController().signal, limits: {}, seed: 1, maxMillis: 60_000 },
    packages: selected(...Object.entries(packages).map(([name, tests]) => listed(name, testsOf(tests)))),
    async build({ importPath, tests }) {
      await executor.clock.sleep(BUILD_MILLIS);
      const source = packages[importPath]!;
      if (typeof source === "string") throw new UserError(source);
      binaries.built++;
      binaries.mostLive = Math.max(binaries.mostLive, ++binaries.live);
      return { binary: executor.build(source, { importPath }), tests };
    },
    release: () => void binaries.live--,
    async keep(shrunk, { searchedMillis }) {
      const recipe = recordReplay(shrunk, { goTestFlags: [], env: {}, instrument: [] });
      const binary = base && executor.build(base, { importPath: recipe.package });
      const alsoOnBase =
        binary &&
        (await failsOnBase(shrunk, {
          binary,
          scenario: place(recipe, binary.sites).scenario,
          searchedMillis,
          seed: 1,
        }));
      return { failures: [shrunk.failure], log: "log", replay: summarise(recipe, "replay", shrunk), alsoOnBase };
    },
    keepLog: async () => "log",
    passesInStockBuild: async () => false,
    onTest: (test) => reported.push({ test, at: executor.clock.now() }),
    onBuildError() {},
    onProgress() {},
    ...plan,
  });
  const tests = Object.fromEntries(outcomes.tests.map(({ swept }) => [swept.test, swept]));
  const all = outcomes.tests.map(({ swept }) => swept);
  const table = Object.fromEntries(all.map(({ test, outcome }) => [test, outcome]));
  return { ...outcomes, tests, all, table, reported, binaries, executor, busyMillis };
}

describe("a sweep", () => {
  it("gives each test its outcome, and lets none spoil another", async () => {
    const { table, tests, buildErrors, binaries, searchMillis } = await sweep({
      unbuilt: "undefined: x",
      mixed: {
        *TestHangs(t) {
          yield* t.sleep(3_600_000);
        },
        *TestDeadlocks(t) {
          yield* t.until(() => false);
        },
        *TestSkips(t) {
          yield* t.sleep(0);
          t.skip();
        },
        ...{ TestFlaky: flaky, TestCorrect: correct, TestPure: pure, TestFailing: failing },
      },
    });
    assert.deepEqual(table, {
      ...{ TestUnbuilt: "error", TestHangs: "error", TestDeadlocks: "broken", TestSkips: "skipped" },
      ...{ TestFlaky: "failed", TestCorrect: "passed", TestPure: "passed", TestFailing: "broken" },
    });
    assert.deepEqual(
      tests.TestFlaky!.replay!.sites.map(({ line }) => line),
      [15],
    );
    assert.deepEqual([tests.TestPure!.runs, tests.TestPure!.choices], [5, { met: 0, exhausted: true }]);
    assert.equal(tests.TestCorrect!.choices!.exhausted, true);
    assert.match(tests.TestHangs!.reason!, /^No run finished in/);
    assert.deepEqual(
      [buildErrors, binaries.built, binaries.live],
      [[{ package: "unbuilt", error: "undefined: x" }], 1, 0],
    );
    assert.ok(searchMillis < 63_000, `It searched for ${searchMillis} ms.`);
  });

  it("ends early once every choice is tried, and reports a flake long before that", async () => {
    const { reported, executor } = await sweep({ a: { TestFlaky: flaky, ...many(10, correct) } });
    const foundAt = reported.find(({ test }) => test.outcome === "failed")!.at;
    assert.ok(
      foundAt < executor.clock.now() / 2 && executor.clock.now() < 40_000,
      `${foundAt}, ${executor.clock.now()}`,
    );
  });

  it("does not count builds against its time, and builds nothing once that is up", async () => {
    const packages = Object.fromEntries(numbered(40).map((name) => [name, many(5, pure)]));
    const { all, binaries, executor } = await sweep(packages, { maxMillis: 1000 });
    const passed = all.filter(({ outcome }) => outcome === "passed").length;
    assert.ok(
      passed > 40 && executor.clock.now() > 5000 && binaries.built < 25,
      `${passed} passed of ${binaries.built} packages`,
    );
    assert.deepEqual([...new Set(all.map(({ outcome }) => outcome))], ["passed", "not-reached"]);
    assert.equal(all.length, 200);
  });

  it("holds only so many binaries at once, and still reaches every package", async () => {
    const packages = Object.fromEntries(numbered(80).map((name) => [name, { TestCorrect: correct }]));
    const { all, binaries } = await sweep(packages, { maxMillis: 30_000 });
    assert.ok(binaries.mostLive <= 66, `${binaries.mostLive} were live.`);
    assert.equal(all.filter(({ outcome }) => outcome === "passed").length, 80);
  });

  it("gives more of its time to a test that is nearer to the change", async () => {
    const distances = { Test2: 0 };
    const { busyMillis } = await sweep({ a: many(9, correct) }, { distances, maxMillis: 2000 });
    const median = Object.values(busyMillis).sort((a, b) => a - b)[4]!;
    assert.ok(busyMillis["^Test2$"]! > 1.5 * median, JSON.stringify(busyMillis));
  });

  it("repeats the tests that meet no choice in one process", async () => {
    const { all, executor } = await sweep({ a: many(30, pure) });
    assert.deepEqual([executor.processes, [...new Set(all.map(({ runs }) => runs))]], [31, [5]]);
  });

  it("repeats each of them alone where one fails among them", async () => {
    let runs = 0;
    const wearsOut: SimulatedTest = function* (t) {
      yield* t.sleep(0);
      if (++runs > 1) t.fail("used up");
    };
    const { table } = await sweep({ a: { Test0: pure, TestWearsOut: wearsOut, Test1: pure } });
    assert.deepEqual([table.Test0, table.Test1, table.TestWearsOut === "passed"], ["passed", "passed", false]);
  });

  it("goes on with other packages while every worker shrinks a failure that sleeps", async () => {
    const later = Object.fromEntries(numbered(12).map((name) => [name, many(5, pure)]));
    const { reported } = await sweep({
      a: { TestSlow: missesItsWakeUp },
      b: { TestSlowToo: missesItsWakeUp },
      ...later,
    });
    assert.deepEqual(
      reported.slice(-2).map(({ test }) => test.outcome),
      ["failed", "failed"],
    );
  });

  it("does not wait for a stock build to hang on a proven deadlock", async () => {
    const deadlocks: SimulatedTest = function* (t) {
      yield* t.until(() => false);
    };
    const passesInStockBuild = async () => assert.fail("It was asked.");
    assert.deepEqual((await sweep({ a: { TestStuck: deadlocks } }, { passesInStockBuild })).table, {
      TestStuck: "broken",
    });
  });

  it("lists a deadline, which fails nothing", async () => {
    const { tests } = await sweep({ a: { TestTight: ledger((t, isApplied, at) => t.until(isApplied, 25, at)) } });
    const { outcome, failures, replay } = tests.TestTight!;
    assert.deepEqual([outcome, failures, replay?.cause], ["passed", [], "deadline"]);
  });

  it("waits for a flake that shows only at the test's own long time limit", async () => {
    const { table } = await sweep({
      a: {
        TestWakes: missesItsWakeUp,
        ...many(3, correct),
      },
    });
    assert.equal(table.TestWakes, "failed");
  });

  it("blames no test for a port that another test holds", async () => {
    const listens: SimulatedTest = function* (t) {
      if (t.process.copies() > 0) t.fail("address already in use");
      yield* correct(t);
    };
    const { all } = await sweep({ a: { ...many(3, listens), TestOther: correct } });
    assert.deepEqual(
      all.map(({ outcome }) => outcome),
      Array(4).fill("passed"),
    );
  });

  it("does not call a test broken that passes after another", async () => {
    const { table } = await sweep({
      a: {
        *TestCreate(t) {
          yield* t.sleep(0);
          t.process.globals.created = true;
        },
        *TestDelete(t) {
          yield* t.sleep(0);
          if (!t.process.globals.created) t.fail("not found");
        },
      },
    });
    assert.deepEqual(table, { TestCreate: "passed", TestDelete: "skipped" });
  });

  it("keeps its findings when it is stopped", async () => {
    const stopper = new AbortController();
    const onTest = ({ outcome }: SweptTest) => outcome === "failed" && stopper.abort();
    const later = Object.fromEntries(numbered(30).map((name) => [name, many(5, correct)]));
    const { table, all } = await sweep({ a: { TestFlaky: flaky }, ...later }, { signal: stopper.signal, onTest });
    assert.deepEqual([table.TestFlaky, all.length, all.at(-1)!.outcome], ["failed", 151, "not-reached"]);
  });
});

describe("a finding is also on the base", () => {
  const movedFlake: SimulatedTest = function* (t) {
    let applied = false;
    t.go(function* () {
      yield* t.at("older.go:3");
      applied = true;
    });
    yield* t.sleep(5);
    if (!applied) t.fail("not applied", { line: 13 });
  };
  const cases: [string, SimulatedTest, Tests, boolean][] = [
    ["where its replay fails there", flaky, { TestA: flaky }, true],
    ["where the same failure comes from code that has since been rewritten", flaky, { TestA: movedFlake }, true],
    ["where the test always failed", failing, { TestA: failing }, true],
    ["not where the base is correct", flaky, { TestA: correct }, false],
    [
      "not where the base has another flake",
      flaky,
      { TestA: ledger((t) => t.sleep(5), "the journal was empty") },
      false,
    ],
    ["not for a new test", flaky, { TestB: flaky }, false],
    ["not where a rare failure has become certain", ledger((t) => t.until(() => true)), { TestA: flaky }, false],
  ];
  for (const [behaviour, test, base, expected] of cases) {
    it(behaviour, async () =>
      assert.equal((await sweep({ a: { TestA: test } }, { base })).tests.TestA!.alsoOnBase, expected),
    );
  }
});
