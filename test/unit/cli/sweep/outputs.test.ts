import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createColors } from "picocolors";
import { sweepAnnotations } from "../../../../src/cli/sweep/github";
import { sweepJUnit } from "../../../../src/cli/sweep/junit";
import { sweepMarkdown } from "../../../../src/cli/sweep/markdown";
import { mergeSweeps } from "../../../../src/cli/sweep/merge";
import { concluded, type TestReport } from "../../../../src/cli/sweep/report";
import { describeSweep } from "../../../../src/cli/sweep/terminal";
import { fixturePath } from "../../../support/files";

/** The first of two shards. It has one flake, and then a test that passed. */
const stored = JSON.parse(readFileSync(fixturePath("stored", "sweep-v1.json"), "utf8"));
const [flaky, steady] = stored.tests as [TestReport, TestReport];
const deadline = {
  ...flaky,
  outcome: "passed",
  failures: [],
  replay: { ...flaky.replay, cause: "deadline" },
} as TestReport;
const unreached = { ...steady, test: "TestLate", outcome: "not-reached", runs: 0 } as TestReport;
const reportOf = (tests: TestReport[], more = {}) => concluded({ ...stored, tests, ...more });
const textOf = (tests: TestReport[], more = {}) =>
  describeSweep(reportOf(tests, more), false, { width: 120, paint: createColors(false) });

describe("a sweep's outcome", () => {
  const buildErrors = [{ package: "p", error: "undefined: x" }];
  const cases: [string, TestReport[], object, string][] = [
    ["is failed for a flake, whatever else went wrong", [flaky, steady], { buildErrors }, "failed"],
    ["is passed for a flake that the base has too", [{ ...flaky, alsoOnBase: true }], {}, "passed"],
    ["is passed for a deadline", [deadline], {}, "passed"],
    ["is passed where no test is affected", [], {}, "passed"],
    ["is an error where a package does not build", [steady], { buildErrors }, "error"],
    ["is an error where no test was reached", [unreached], {}, "error"],
  ];
  for (const [behaviour, tests, more, outcome] of cases)
    it(behaviour, () => assert.equal(reportOf(tests, more).outcome, outcome));

  it("has a tick only where every test was reached", () => {
    assert.match(textOf([steady]), /^✓ Nothing failed: 1 passed/m);
    assert.match(textOf([steady, unreached]), /^○ Nothing failed: 1 not reached, 1 passed/m);
  });
});

describe("a sweep's findings", () => {
  it("are one for flakes that share a line, and list the base's and the deadlines apart", () => {
    const tests = [
      deadline,
      { ...flaky, test: "TestOld", alsoOnBase: true },
      flaky,
      { ...flaky, test: "TestToo", replay: { ...flaky.replay!, cause: "random" as const } },
    ];
    const { findings } = reportOf(tests);
    assert.deepEqual(
      findings.map((finding) => [finding.tests, finding.fails]),
      [
        [[2, 3], true],
        [[1], false],
        [[0], false],
      ],
    );
    assert.match(
      textOf(tests, { base: { ref: "main" } }),
      /time limit fails these:.*Also on main.*TestOld.*✗ labels\/selector.go:10 {2}TestSelector_labels, TestToo/s,
    );
  });

  it("name no cause that was not shown, as after Ctrl-C", () => {
    const recipe = { ...flaky.replay!.recipe, unproven: true as const };
    const stopped = { ...flaky, replay: { ...flaky.replay!, cause: "chance" as const, recipe } };
    assert.equal(reportOf([stopped]).findings[0]!.cause, "unconfirmed");
    assert.doesNotMatch(textOf([stopped]), /chance/);
  });

  it("keep a test's text as text", () => {
    const hostile = "]]></failure><a>&\x1b[2J\n::error::x ``` <img src=x> ##[group]";
    const report = reportOf([{ ...flaky, test: hostile, failures: [{ ...flaky.failures[0]!, message: hostile }] }]);
    const junit = sweepJUnit(report);
    assert.deepEqual([junit.match(/<\/failure>/g)?.length, /<a>|\x1b/.test(junit)], [1, false]);
    assert.doesNotMatch(sweepMarkdown(report).replace(/^(`{4,}).*?^\1$/gms, ""), /(?<!\\)<img/);
    const annotations = sweepAnnotations(report);
    assert.deepEqual([annotations.length, /\n|\x1b|##\[/.test(annotations[0]!)], [1, false]);
  });

  it("are failures in JUnit, unless the base has them too", () => {
    const junit = sweepJUnit(reportOf([flaky, { ...flaky, alsoOnBase: true }, steady, unreached, deadline]));
    assert.match(junit, /<testsuites name="flakelens sweep" tests="5" failures="1" errors="0" skipped="2"/);
  });
});

describe("merging a sweep's shards", () => {
  const shard = (index: number, tests: TestReport[], more = {}) => ({
    ...stored,
    shard: { index, count: 2 },
    tests,
    ...more,
  });
  const merge = (...values: object[]) => mergeSweeps(values.map((value) => ({ name: "shard.json", value })));

  it("reads a result of version 1, with its replay", () => {
    const { outcome, findings, tests, shards } = merge(stored, shard(2, []));
    assert.deepEqual(
      [outcome, findings[0]?.cause, tests[0]?.replay?.recipe.hits, shards],
      ["failed", "map-order", 20, { count: 2, missing: [] }],
    );
  });

  it("keeps a failure that a retry of its shard did not find", () => {
    const retried = shard(1, [{ ...steady, test: flaky.test, runs: 10_000 }]);
    for (const order of [
      [stored, retried],
      [retried, stored],
    ])
      assert.equal(merge(...order).tests[0]?.outcome, "failed");
  });

  const incomplete: [string, object[]][] = [
    ["missing", []],
    ["stopped", [shard(2, [], { cancelled: true })]],
    ["unable to run", [{ schema: 1, outcome: "error", error: "go: not found", tests: [] }]],
  ];
  for (const [state, others] of incomplete) {
    it(`is no pass while a shard is ${state}`, () => {
      const { outcome, shards } = merge(shard(1, [steady]), ...others);
      assert.deepEqual([outcome, shards?.missing], ["error", [2]]);
    });
  }

  it("refuses the shards of another sweep, and a replay with an unsafe flag", () => {
    assert.throws(() => merge(stored, shard(2, [], { base: { ref: "main", commit: "abc" } })), /different sweeps/);
    const recipe = { ...flaky.replay!.recipe, goTestFlags: ["-exec=x"] };
    assert.throws(
      () => merge(shard(1, [{ ...flaky, replay: { ...flaky.replay!, recipe } }])),
      /refused: tests.0.replay.recipe/,
    );
  });
});
