import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { History } from "../../../../src/loop/sweep/history";
import { describeNoMatch, whyNoMatch } from "../../../../src/loop/sweep/noMatch";
import { shareOf, shareOfSpecs } from "../../../../src/loop/sweep/partition";
import { type NameFilter, type SelectedPackage, selectTests } from "../../../../src/loop/sweep/selection";
import { fixturePath, scratch } from "../../../support/files";
import { listed, numbered, selected } from "./support";

const namesIn = (packages: SelectedPackage[]) =>
  packages.flatMap(({ tests }) => tests.map((test) => `${test.package}.${test.name}`));

describe("a sweep's selection", () => {
  const pool = listed("pool", [
    "TestGet",
    { name: "TestGetAll", file: "/src/pool/b_test.go" },
    { name: "TestSuite/TestPut", kind: "suite-method" },
  ]);
  const cases: [string, NameFilter, string[]][] = [
    ["matches unanchored", { run: "Get" }, ["^TestGet$", "^TestGetAll$"]],
    ["passes on the pattern of subtests", { run: "Get$/a b|All/[x/|]" }, ["^TestGet$/a b", "^TestGetAll$/[x/|]"]],
    ["takes the whole test where one alternative does", { run: "Get$/a|Get$" }, ["^TestGet$"]],
    ["matches a suite's method on the second level", { run: "/^TestPut$", skip: "Get" }, ["^TestSuite$/^TestPut$"]],
    ["leaves a skipped subtest to the binary", { run: "Get$", skip: "Get/slow" }, ["^TestGet$ -test.skip=Get/slow"]],
    ["keeps a group in one piece", { run: "^(TestGet|TestNone)$" }, ["^TestGet$"]],
    ["takes one file's tests", { files: ["/src/pool/b_test.go"] }, ["^TestGetAll$"]],
  ];
  for (const [behaviour, filter, expected] of cases) {
    it(behaviour, () => {
      const tests = selectTests([pool], filter).flatMap((each) => each.tests);
      assert.deepEqual(
        tests.map(({ run, flags }) => [run, ...flags].join(" ")),
        expected,
      );
    });
  }

  it("refuses a pattern that Go would refuse", () =>
    assert.throws(() => selectTests([pool], { run: "(?=a)" }), /no Go regexp/));

  it("keeps a package that cannot be read, whatever the pattern", () => {
    assert.equal(selectTests([listed("broken", [], { error: "expected }" })], { run: "Get" }).length, 1);
  });
});

describe("no test matches", () => {
  const excluded = [
    { name: "TestSlow", file: "/src/p/slow_test.go", constraint: "linux && e2e && !race" },
    { name: "TestPipe", file: "/src/p/pipe_windows_test.go" },
  ];
  const tests = [
    { name: "TestSuite/TestPut", kind: "suite-method" as const },
    { name: "TestSpecs", kind: "ginkgo" as const },
  ];
  const cases = [
    [
      "TestSlow",
      "TestSlow is in slow_test.go, which is built only with //go:build linux && e2e && !race. Add: -- -tags e2e",
    ],
    ["TestPipe", "TestPipe is in pipe_windows_test.go, which is built only for another system."],
    ["^TestPut$", "TestPut is a method of the suite that TestSuite runs. Give: --run '^TestSuite$/^TestPut$'"],
    [
      "frees a slot",
      "Ginkgo's specs are no tests of their own: TestSpecs runs them all. In place of --run, give: -- '-ginkgo.focus=frees a slot'",
    ],
    ["TestTypo", undefined],
  ];
  for (const [run, expected] of cases) {
    it(`${run}, and the reason is ${expected ? "given" : "not guessed"}`, () => {
      const why = whyNoMatch([listed("p", tests, { excluded })], run);
      assert.equal(why && describeNoMatch(why, "terminal"), expected);
    });
  }
});

describe("shards", () => {
  const sharesOf = (packages: SelectedPackage[], count: number) =>
    Array.from({ length: count }, (_, at) => shareOf(packages, { index: at + 1, count }));

  for (const sizes of [[1000], [600, 30, 30, 30, 5, 1], Array(50).fill(40), [3]]) {
    it(`take each test once, and about equally many, of ${sizes.length} packages with up to ${sizes[0]}`, () => {
      const packages = selected(...sizes.map((size, at) => listed(`p${at}`, numbered(size))));
      const shares = sharesOf(packages, 4).map(namesIn);
      assert.deepEqual(shares.flat().sort(), namesIn(packages).sort());
      const most = Math.max(...shares.map((share) => share.length));
      assert.ok(most <= Math.ceil((1.2 * shares.flat().length) / 4), `One shard has ${most}.`);
    });
  }

  it("build a small package on one shard only, also one that cannot be read", () => {
    const packages = selected(
      ...numbered(50).map((name) => listed(name, numbered(40))),
      listed("bad", [], { error: "x" }),
    );
    assert.equal(sharesOf(packages, 4).flat().length, 51);
  });

  it("all get a Ginkgo suite, and deal out its specs", () => {
    const shares = sharesOf(selected(listed("p", [{ name: "TestSpecs", kind: "ginkgo" }])), 2).map(namesIn);
    assert.deepEqual(shares, [["p.TestSpecs"], ["p.TestSpecs"]]);
    const dealt = [1, 2].map((index) => shareOfSpecs(["a", "b", "c", "d"], "p", { index, count: 2 }).join(""));
    assert.deepEqual(dealt.sort(), ["ac", "bd"]);
  });
});

describe("the history of sweeps", () => {
  const now = selected(
    listed("old", ["TestOften", "TestSeldom"]),
    listed("rebuilt", ["TestSame"], { digest: "other code" }),
    listed("edited", ["TestOften", { name: "TestEdited", digest: "other" }, "TestNew", "TestFailed"]),
  );
  const order = [
    "edited.TestEdited",
    "edited.TestNew",
    "edited.TestFailed",
    "edited.TestOften",
    "rebuilt.TestSame",
    "old.TestSeldom",
    "old.TestOften",
  ];
  const stored = fixturePath("stored", "sweep-history-v1.json");

  it("of version 1 puts what changed first, then what was least tried", async () => {
    assert.deepEqual(namesIn((await History.read(stored)).ordered(now)), order);
  });

  it("adds up runs, and keeps what another sweep wrote meanwhile", async () => {
    const path = join(scratch(), "history.json");
    const [often, seldom] = now[0]!.tests;
    const [first, second] = [await History.read(path), await History.read(path)];
    first.record(often!, "code", { runs: 7, failed: false });
    second.record(seldom!, "code", { runs: 5, failed: false });
    for (const each of [first, second]) await each.write(path);
    const third = await History.read(path);
    third.record(seldom!, "code", { runs: 5, failed: false });
    await third.write(path);
    const { tests } = JSON.parse(readFileSync(path, "utf8"));
    assert.deepEqual([tests["old TestOften"].runs, tests["old TestSeldom"].runs], [7, 10]);
  });

  it("is empty where its file is damaged", async () => {
    const path = join(scratch(), "history.json");
    writeFileSync(path, readFileSync(stored, "utf8").slice(0, 50));
    assert.deepEqual(namesIn((await History.read(path)).ordered(now)), namesIn(now));
  });
});
