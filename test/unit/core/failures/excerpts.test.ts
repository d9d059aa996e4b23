// Parts of logs, as report pages show them and people quote them.
import assert from "node:assert/strict";
import { analyse } from "../../../../src/core/failures/reader";
import { A, check, failA, lines, stack } from "./support";

const gomega = ["Expected", "    <int>: 0", "to equal", "    <int>: 1"];
const endOfV2 = "  In [It] at: /src/a_test.go:3 @ 01/02/24 10:11:12.13";

describe("an excerpt of", () => {
  check([
    [
      "messages, the first of which lost part of its indentation",
      ["  a_test.go:1: sent one", failA[1]],
      ["assertion - a_test.go:3"],
    ],
    [
      "a verbose log cut after the parent's result",
      ["=== RUN   TestA", "=== RUN   TestA/b", failA[1], failA[0]],
      ["assertion TestA/b a_test.go:3"],
    ],
    [
      "a hung test's goroutine",
      [
        "goroutine 7 [select, 9 minutes]:",
        "example.com/a.TestA()",
        "\t/src/a/a_test.go:3 +0x1d",
        "testing.tRunner()",
        "\t/usr/local/go/src/testing/testing.go:1 +0x1d",
      ],
      ["timeout TestA a_test.go:3"],
    ],
    [
      "gotestsum's output, cut at the top",
      ["FAIL a.TestA/b (0.00s)", "FAIL a.TestA (0.00s)", "=== Failed", "=== FAIL: a TestA/b (0.00s)", failA[1]],
      ["assertion TestA/b a_test.go:3"],
    ],
    [
      "gotestsum's output, cut in the summary",
      [...failA, "FAIL a.TestA (0.00s)", "=== Failed", "=== FAIL: a TestA (0.00s)"],
      [A],
    ],
    ["a verbose log cut at the top", [failA[1], failA[0]], [A]],
    ["a log cut before the result", ["=== RUN   TestA", failA[1]], [A]],
    [
      "testify's rows alone",
      ["Error Trace:\t/src/a_test.go:3", "Error:      \tShould be true", "Test:       \tTestA"],
      [A],
    ],
    [
      "a script's list of the failed tests",
      [...failA, "FAIL", "FAIL\tp\t0.1s", "Failed:", failA[0], "FAIL\tp\t0.1s"],
      [A],
    ],
    ["a tail that shows only FAIL", ["ok  \tp\t0.1s", "FAIL"], ["assertion - -"]],

    ["messages under the test's name", ["example.com/a TestA 1.2s", "", "a_test.go:3: got 1, want 2"], [A]],
    ["a helper's message", ["    server.go:9: timed out waiting for the condition"], ["assertion - server.go:9"]],
    ["another program's log", ["server.go:9: timed out waiting for the condition"], []],
    [
      "a leak check's message",
      ["    check.go:9: Leaked goroutine: goroutine 7 [select]:", ...stack.slice(2).map((line) => `        ${line}`)],
      ["leak - a.go:5"],
    ],
    [
      "Gomega between two places",
      ["[It] waits", "/src/a_test.go:1", ...gomega, "/src/a_test.go:3"],
      ["assertion waits a_test.go:3"],
    ],
    ["Gomega alone", ["It fails so:", ...gomega, "", "Any idea?"], ["assertion - -"]],
    ["prose that begins as Gomega does", ["Expected", "The pool starts."], []],
    [
      "the e2e framework's stamp",
      ["/src/a.go:1", "Jan  2 10:11:12.123: the pod never ran", "/src/a.go:3"],
      ["assertion - a.go:3"],
    ],
    [
      "a spec's header and its message, apart",
      ["```", "• [FAILED] [0.1 seconds]", "Pool [It] waits", "```", "and", "```", "  [FAILED] no", endOfV2],
      ["assertion Pool waits a_test.go:3"],
    ],
    [
      "a spec whose bullet was spoilt",
      ["â€¢ Failure [0.1 seconds]", "Pool [It] waits", "/src/a_test.go:1", "", "  no", "", "  /src/a_test.go:3"],
      ["assertion Pool waits a_test.go:3"],
    ],
  ]);

  it("Prow's page, which repeats the message", () =>
    assert.equal(
      analyse(lines("{no pool failed [FAILED] no pool", endOfV2.trim(), "}")).failures[0].message,
      "no pool",
    ));
});
