// Report formats whose tools cannot be run here, written from their source and their documentation.
import assert from "node:assert/strict";
import { diffsOf } from "../../../../src/core/diff/diffsOf";
import { analyse } from "../../../../src/core/failures/reader";
import { A, check, failA, lines, stack } from "./support";

const packagesOf = (log: string) => analyse(log).failures.map(({ test, package: pkg }) => `${test} ${pkg}`);
const junit = (suite: string, name: string, text: string) =>
  `<testsuites><testsuite name="${suite}"><testcase classname="${suite}" name="${name}">\n<failure message="Failed">${text}</failure></testcase></testsuite></testsuites>`;
const tc = (kind: string, name: string, more = "") => `##teamcity[${kind} name='${name}'${more && ` ${more}`}]`;

describe("a JUnit suite's name", () => {
  const names = [
    ["example.com/a/b", "example.com/a/b"],
    ["depot", "depot"],
    ["pkg/a.TestA", "pkg/a"],
    ["Unit tests", undefined],
    ["Controller", undefined],
  ];
  for (const [suite, pkg] of names) {
    it(`${suite} gives ${pkg ?? "no package"}`, () =>
      assert.deepEqual(packagesOf(junit(suite!, "TestA", failA[1])), [`TestA ${pkg}`]));
  }

  it("is the parent of Kubernetes' case for a package, whose tests are in its text", () => {
    const text = lines(
      "=== RUN   TestA",
      "--- FAIL: TestA (0.00s)",
      "",
      "=== RUN   TestA/b",
      failA[1],
      "--- FAIL: TestA/b (0.00s)",
      "",
      "=== RUN   TestC",
      failA[1],
      "--- FAIL: TestC (0.00s)",
    );
    assert.deepEqual(packagesOf(junit("[sig-apps] k8s.io/x/pkg", "cron", text)), [
      "TestA/b k8s.io/x/pkg/cron",
      "TestC k8s.io/x/pkg/cron",
    ]);
  });
});

describe("TeamCity's messages", () => {
  const started = tc("testStarted", "TestA", "captureStandardOutput='true'");
  const [failed, finished] = [tc("testFailed", "TestA"), tc("testFinished", "TestA")];
  check([
    ["with captured output", [started, failA[1], failed, finished, "FAIL"], [A]],
    [
      "with the output in the details",
      [started, tc("testFailed", "TestA", "details='a_test.go:3: got |[1|], want |'2|'|n'"), finished],
      [A],
    ],
    [
      "with the test's whole output",
      [
        tc("testStarted", "TestA"),
        tc("testStdOut", "TestA", `out='=== RUN   TestA|n${failA.join("|n")}|nFAIL|n'`),
        failed,
        finished,
      ],
      [A],
    ],
    ["beside the plain output", [...failA, "FAIL", tc("testStarted", "TestA"), failed, finished], [A]],
    ["of a test that passed", [started, failA[1], finished], []],
    [
      "of a test that never finished",
      [started, "panic: boom", "", "goroutine 7 [running]:", "example.com/a.TestA()", "\t/src/a/a_test.go:5 +0x1d"],
      ["panic TestA a_test.go:5"],
    ],
  ]);

  it("give the package from the test's name", () =>
    assert.deepEqual(packagesOf(lines(tc("testFailed", "example.com/a: TestA"))), ["TestA example.com/a"]));
});

describe("Ginkgo on a page", () => {
  const expected = ["Expected", "    <int>: 1", "to equal"];
  const prow = [
    "Pool Suite: [It] Pool counts [slow] expand_less\t2m3s",
    `{${expected.join("\n")}`,
    "    <int>: 2 failed [FAILED] Expected",
    ...expected.slice(1),
    "    <int>: 2",
    "In [It] at: /src/a_test.go:3 @ 01/02/26 15:04:05.6",
    "}",
  ];
  check([
    ["as Prow shows its JUnit", prow, ["assertion Pool counts a_test.go:3"]],
    [
      "as Prow shows it, cut in the first copy",
      [
        prow[0],
        "{Timed out after 5.001s.",
        "The function passed to Eventually failed at /src/a_test.go:3 with:",
        ...expected,
      ],
      ["assertion Pool counts a_test.go:3"],
    ],
    ["as Prow shows it, cut in its only copy", [prow[0], "{ failed [FAILED] no pool"], ["assertion Pool counts -"]],
    [
      "as Prow shows Ginkgo v1",
      [
        "e2e suite: [sig-apps] Pool counts [Slow] expand_less\t3s",
        "{ Failure /src/a_test.go:1",
        "no pool",
        "/src/a_test.go:3}",
      ],
      ["assertion [sig-apps] Pool counts [Slow] a_test.go:3"],
    ],
    ["is not what systemd prints", ["[FAILED] Failed to start Pool Service."], []],
    [
      "as Actions shows its annotation",
      [
        "  [FAILED] Timed out after 1.000s.",
        "  The function passed to Eventually failed at /src/a_test.go:3 with:",
        "  no pool",
        "##[error]It 01/02/26 15:04:05.6",
      ],
      ["assertion - a_test.go:3"],
    ],
  ]);

  it("keeps a message that is cut before its place", () =>
    assert.equal(
      analyse(lines("• [FAILED] [0.003 seconds]", "Pool [It] counts", "/src/a_test.go:1", "", "  [FAILED] no pool"))
        .failures[0].message,
      "no pool",
    ));

  it("keeps the values of Prow's message", () =>
    assert.deepEqual(diffsOf(analyse(lines(...prow)).failures[0])[0].changes, [{ path: [], a: "2", b: "1" }]));
});

describe("a test that fails without a message of the testing package's", () => {
  const shown = (...log: string[]) => analyse(lines(...log)).failures.map(({ message, guessed }) => [message, guessed]);
  it("shows what it printed under -v", () =>
    assert.deepEqual(shown("=== RUN   TestA", "two leaders", failA[0]), [["two leaders", true]]));
  it("shows what was printed just above its result", () =>
    assert.deepEqual(shown("--- PASS: TestB (0.00s)", "two leaders", failA[0]), [["two leaders", true]]));
  it("says so where it printed nothing", () =>
    assert.deepEqual(shown("=== RUN   TestA", failA[0]), [["The test failed without a message.", undefined]]));
});

describe("a library's own line", () => {
  check([
    [
      "gives way to the test's in early shoenig/test",
      [failA[0], "    assert.go:24: ", "        a_test.go:3: expected condition to be true; is false"],
      [A],
    ],
    [
      "stays for Terraform's old SDK",
      [failA[0], "\ttesting.go:538: Step 0 error: Check failed"],
      ["assertion TestA testing.go:538"],
    ],
  ]);

  it("has its sides from Terraform's words for top and bottom", () => {
    const dump = (value: string) => [
      "",
      "        (map[string]string) (len=1) {",
      `         (string) (len=1) "n": (string) (len=1) "${value}"`,
      "        }",
      "",
    ];
    const [failure] = analyse(
      lines(failA[0], "    a_test.go:3: Top is actual, bottom is expected.", ...dump("1"), ...dump("2")),
    ).failures;
    assert.deepEqual(diffsOf(failure)[0].changes, [{ path: ["n"], a: "2", b: "1" }]);
  });
});

describe("testify's rows", () => {
  check([
    ["from the second one on", ["\tError:      \tShould be true", "\tTest:       \tTestA"], ["assertion TestA -"]],
    ["of its first releases", [failA[0], "\tLocation:\ta_test.go:3", "\tError:\t\tShould be true"], [A]],
  ]);

  it("keep a row that looks like the end of a process", () =>
    assert.equal(
      analyse(lines("  \tError Trace:\ta_test.go:3", "  \tError:      \tfailed:", "  \t            \tsignal: killed"))
        .failures[0].message,
      "failed:\nsignal: killed",
    ));

  it("say so where they are cut before the message", () =>
    assert.equal(
      analyse(lines(failA[0], "\tError Trace:\ta_test.go:3")).failures[0].message,
      "The log does not show the message.",
    ));
});

describe("a package's line from a wrapper", () => {
  it("may stand between another package's failure and its own line", () =>
    assert.deepEqual(packagesOf(lines(...failA, "ok\texample.com/b", "FAIL\texample.com/a")), ["TestA example.com/a"]));
});

describe("a paste", () => {
  const rows = ["    a_test.go:3: ", "        \tError Trace:\ta_test.go:3"];
  check([
    ["that ends inside the result's time", ["=== RUN   TestA", "    a_test.go:3: lost", "--- FAIL: TestA ("], [A]],
    [
      "of a subtest's message and its parent's result",
      [...rows, "        \tTest:       \tTestA/b", failA[0]],
      ["assertion TestA/b a_test.go:3"],
    ],
    ["of a test's line that a retry helper relays", [failA[0], "    retry.go:178: a_test.go:3: no leader"], [A]],
    [
      "of events that were filtered down to their text",
      failA.map((line) => JSON.stringify({ Output: `${line}\n` })),
      [A],
    ],
    [
      "of tparse's banner",
      ["┃   PANIC  package: example.com/a • TestA/b   ┃", "panic: boom", ...stack],
      ["panic TestA/b a.go:5"],
    ],
    [
      "of a spec's heading, apart from its message",
      [
        "Pool",
        "/src/a_test.go:1",
        "  [It] counts",
        "  /src/a_test.go:2",
        "It says:",
        "Expected",
        "    <int>: 1",
        "to be zero-valued",
      ],
      ["assertion Pool counts -"],
    ],
    [
      "of a spec's name in a list",
      ["- `Pool [It] counts`", "[FAILED] Timed out after 1.000s."],
      ["assertion Pool counts -"],
    ],
  ]);

  it("keeps testify's rows after a gap", () =>
    assert.equal(
      analyse(lines(failA[0], ...rows, "[...]", "        \tMessages:   \tno pool")).failures[0].message,
      "Messages: no pool",
    ));
});
