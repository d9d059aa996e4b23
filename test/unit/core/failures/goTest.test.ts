// Forms of `go test` that the printed fixtures lack.
import assert from "node:assert/strict";
import { analyse } from "../../../../src/core/failures/reader";
import { A, check, event, failA, lines, stack } from "./support";

const parallel = (...names: string[]) => [
  ...names.flatMap((name) => [`=== RUN   ${name}`, `=== PAUSE ${name}`]),
  ...names.map((name) => `=== CONT  ${name}`),
];

describe("a log with", () => {
  check([
    ["a package's line without its time", ["=== RUN   TestA", "FAIL\texample.com/a"], ["panic TestA -"]],
    [
      "early Go 1.14's names on messages",
      ["=== RUN   TestA", "=== RUN   TestB", "    TestA: a_test.go:3: lost", "--- PASS: TestB (0.00s)", failA[0]],
      [A],
    ],
    [
      "Go 1.27's error mark above any wording",
      [
        event("=== RUN   TestA\n"),
        event("    a_test.go:3: fine\n", { OutputType: "error" }),
        event("    a_test.go:4: got 1, want 2\n"),
        event(`${failA[0]}\n`),
      ],
      [A],
    ],
    [
      "a panic that a passing test echoes",
      ["=== RUN   TestA", "panic: boom", ...stack, "--- PASS: TestA (0.00s)", "PASS", "ok  \tp\t0.1s"],
      [],
    ],
    [
      "a handler's recovered panic",
      ["2025/10/06 14:31:09 http: panic serving: boom", ...stack, "PASS", "ok  \tp\t0.1s"],
      [],
    ],
    ["a panic glued to progress dots", ["...panic: boom", ...stack], ["panic - a.go:5"]],
    ["another program's fatal error", ["fatal error: An error occurred (404)"], []],
    [
      "a test that go had to kill",
      [
        "=== RUN   TestA",
        "SIGQUIT: quit",
        "PC=0x1 m=0",
        ...stack,
        "*** Test killed with quit: ran too long (11m0s).",
        "FAIL\tp\t660.0s",
      ],
      ["timeout TestA -"],
    ],
    ["a death after another failure", [...failA, "signal: killed", "FAIL\tp\t0.1s"], [A, "panic - -"]],
    ["TestMain's exit after PASS", ["PASS", "FAIL\tp\t0.1s"], ["panic - -"]],

    [
      "a panic after Ginkgo's progress marks",
      ["•••panic: boom", "more", "of", "the", "value", ...stack],
      ["panic - a.go:5"],
    ],
    [
      "no NAME lines, as gotestsum prints it",
      [...parallel("TestA", "TestB"), failA[1], failA[0], "--- PASS: TestB (0.00s)"],
      [A],
    ],
    [
      "NAME lines, and a silent failure beside a talkative pass",
      [...parallel("TestA", "TestB"), "=== NAME  TestB", failA[1], failA[0], "--- PASS: TestB (0.00s)"],
      ["assertion TestA -"],
    ],
    [
      "testify's name for a message's owner",
      [
        ...parallel("TestA", "TestB"),
        "    a_test.go:3: ",
        "        \tError Trace:\ta_test.go:3",
        "        \tError: \tShould be true",
        "        \tTest: \tTestA",
        "--- PASS: TestB (0.00s)",
        failA[0],
      ],
      [A],
    ],
    [
      "a parent's message after its child's result",
      ["=== RUN   TestA", "=== RUN   TestA/b", "--- PASS: TestA/b (0.00s)", failA[1], failA[0]],
      [A],
    ],
    [
      "a parent's remarks around a failed child",
      [
        failA[0],
        "    a_test.go:1: could not read the cache",
        "    --- FAIL: TestA/b (0.00s)",
        "        a_test.go:5: lost",
      ],
      ["assertion TestA/b a_test.go:5"],
    ],
    [
      "a helper that prints its complaint itself",
      [...failA, "b_test.go:7: unexpected error: boom", "--- FAIL: TestB (0.00s)"],
      [A, "assertion TestB b_test.go:7"],
    ],
    [
      "a poll that a timeout ends",
      ["=== RUN   TestA", failA[1], failA[1], "panic: test timed out after 1s"],
      ["timeout TestA -"],
    ],
    [
      "a test's remarks before its panic",
      [failA[0], "    a_test.go:3: dial failed, using the fake", "panic: boom [recovered]", ...stack],
      ["panic TestA a.go:5"],
    ],
    [
      "verbose benchmarks",
      [
        "BenchmarkA",
        "    a_test.go:1: warm",
        "BenchmarkA-8 \t 100\t 5 ns/op",
        "BenchmarkB",
        "    a_test.go:3: lost",
        "BenchmarkB-8 \t--- FAIL: BenchmarkB-8",
      ],
      ["assertion BenchmarkB a_test.go:3"],
    ],
  ]);

  it("a race in a test's own goroutine, which TestMain did not begin", () => {
    const log = lines(
      "WARNING: DATA RACE",
      "Read at 0x1 by goroutine 8:",
      ...stack.slice(2),
      "Goroutine 8 (running) created at:",
      "  testing.tRunner()",
      "      /usr/local/go/src/testing/testing.go:1 +0x1",
      "  example.com/a.TestMain()",
      "      /src/a/a_test.go:9 +0x1",
    );
    const [{ origin, originStack }] = analyse(log).failures[0].accesses!;
    assert.deepEqual([origin, originStack.length], [undefined, 2]);
  });

  it("a test that never ends", () =>
    assert.deepEqual(analyse(lines("ok  \tp\t0.1s", "=== RUN   TestA")).unfinishedTests, ["TestA"]));

  it("gotestsum's live output, which mixes packages", () => {
    const { failures } = analyse(
      lines(...failA, "FAIL\texample.com/other\t0.1s", "=== Failed", "=== FAIL: pool TestA (0.00s)", failA[1]),
    );
    assert.deepEqual(
      failures.map((failure) => [failure.logLine, failure.package]),
      [[2, "pool"]],
    );
  });
});
