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
    ["a result, and then the message from above it", [failA[0], "=== NAME  TestA", failA[1]], [A]],
    ["a package's result, and then its test's", ["FAIL\tp\t0.1s", "", ...failA], [A]],
    ["a package that died, and the next one", ["FAIL\tp\t0.1s", ...failA, "FAIL", "FAIL\tq\t0.1s"], ["panic - -", A]],
    [
      "a race's last word, before the result",
      ["=== CONT  TestA", "    testing.go:1490: race detected during execution of test"],
      ["race TestA -"],
    ],
    [
      "gocheck's stream, cut below the test's start",
      [
        ...["a_test.go:3:", "    c.Assert(n, Equals, 2)", "... obtained int = 1", "... expected int = 2", ""],
        ...["START: a_test.go:9: S.TearDownTest", "PASS: a_test.go:9: S.TearDownTest\t0.001s", ""],
        "FAIL: a_test.go:1: S.TestA",
      ],
      ["assertion S.TestA a_test.go:3"],
    ],
    [
      "a spec's time-out, with its progress report",
      [
        ...["[TIMEDOUT] A spec timeout occurred", endOfV2, ""],
        "This is the Progress Report generated when the spec timeout occurred:",
        "  Pool frees a slot (Spec Runtime: 2.001s)",
      ],
      ["timeout Pool frees a slot a_test.go:3"],
    ],
    [
      "a wait's failure, whose first line lost its indentation",
      [
        "[FAILED] Timed out after 1.000s.",
        "  The function passed to Eventually failed at /src/a_test.go:3 with:",
        ...gomega.map((line) => `  ${line}`),
      ],
      ["assertion - a_test.go:3"],
    ],
    [
      "an old quicktest, which names its own file",
      [
        failA[0],
        "    quicktest.go:9: ",
        ...["error:", "  got non-nil value", "stack:", "  /src/a_test.go:3"].map((line) => `        ${line}`),
      ],
      [A],
    ],
    [
      "an assertion inside EventuallyWithT",
      [
        ...[failA[0], "    a_test.go:2: ", "        \tError Trace:\t/src/a_test.go:3"],
        ...[
          "        \t            \t\t\t\t/usr/local/go/src/runtime/asm_amd64.s:1700",
          "        \tError:      \tShould be true",
        ],
      ],
      [A],
    ],
    [
      "a race inside a dependency",
      [
        ...["WARNING: DATA RACE", "Write at 0x1 by goroutine 8:"],
        ...["  example.com/kv.Close()", "      /go/pkg/mod/example.com/kv@v1.0.0/kv.go:9 +0x1d"],
        ...["  example.com/a.f()", "      /src/a/a.go:5 +0x1d"],
      ],
      ["race - a.go:5"],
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
