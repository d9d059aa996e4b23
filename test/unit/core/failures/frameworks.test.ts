import { A, check, failA, stack } from "./support";

const suite = (...parts: string[]) => ['<testsuite name="p">', ...parts, "</testsuite>"];
const failedCase = (name: string, text = "") =>
  `<testcase name="${name}"><failure message="Failed">${text}</failure></testcase>`;
const gocheck = ["FAIL: a_test.go:1: S.TestA", "", "a_test.go:3:", "    c.Assert(err, IsNil)"];

describe("a log with", () =>
  check([
    [
      "a failed subtest before the one that hosts gocheck",
      [
        "=== RUN   TestA",
        "=== RUN   TestA/b",
        "    a_test.go:9: lost",
        "=== RUN   TestA/c",
        ...gocheck,
        "... value = 1",
        failA[0],
        "    --- FAIL: TestA/b (0.00s)",
        "    --- FAIL: TestA/c (0.00s)",
      ],
      ["assertion TestA/b a_test.go:9", "assertion S.TestA a_test.go:3"],
    ],
    [
      "a leak after PASS",
      [
        "PASS",
        "goleak: Errors on successful test run: found unexpected goroutines:",
        "[Goroutine 7 in state select, with example.com/a.f on top of the stack:",
        ...stack.slice(2),
        "]",
        "FAIL\tp\t0.1s",
      ],
      ["leak - a.go:5"],
    ],
    [
      "Bazel's output and summary",
      [
        "==================== Test output for //a:a_test:",
        ...failA,
        "FAIL",
        "=".repeat(80),
        "//a:a_test   FAILED in 0.4s",
        "//b:b_test   TIMEOUT in 60.0s",
      ],
      [A, "timeout - -"],
    ],
    [
      "Ginkgo's summary alone",
      ["Summarizing 1 Failure:", "  [FAIL] Pool [It] waits [a, b]", "  /src/a_test.go:3"],
      ["assertion Pool waits a_test.go:3"],
    ],
    [
      "an unreachable host",
      ["TASK [Ping] ***", 'fatal: [a]: UNREACHABLE! => {"msg": "no route", "unreachable": true}'],
      ["task Ping -"],
    ],

    [
      "openshift-tests' failure, then its name",
      [
        "fail [example.com/a/a.go:8]: no pool",
        "",
        'failed: (1m2s) 2021-03-04T10:11:12 "[sig-a] Pool waits"',
        'passed: (2s) 2021-03-04T10:11:14 "[sig-a] Pool frees"',
      ],
      ["assertion [sig-a] Pool waits a.go:8"],
    ],
    [
      "a panic right after gocheck's report",
      [...gocheck, "... value = 1", "", "panic: boom", ...stack],
      ["assertion S.TestA a_test.go:3", "panic - a.go:5"],
    ],
    [
      "a race in a method of a gocheck suite",
      [
        "==================",
        "WARNING: DATA RACE",
        "Read at 0x1 by goroutine 8:",
        "  example.com/a_test.(*poolSuite).TestFree()",
        "      /src/a/a_test.go:5 +0x1d",
        "",
        "Goroutine 8 (running) created at:",
        "  gopkg.in/check%2ev1.(*suiteRunner).forkCall()",
        "      /go/pkg/mod/gopkg.in/check.v1@v1.0.0/check.go:666 +0x5ba",
        "  example.com/a_test.Test()",
        "      /src/a/all_test.go:9 +0x1d",
        "==================",
        "--- FAIL: Test (0.10s)",
        "    testing.go:1399: race detected during execution of test",
      ],
      ["race poolSuite.TestFree a_test.go:5"],
    ],
    [
      "a leak that gocheck reports",
      [...gocheck, "... Error: Test appears to have leaked: a goroutine"],
      ["leak S.TestA a_test.go:3"],
    ],
    [
      "Ansible's YAML with a field on the first line",
      ["TASK [Test] ***", "fatal: [a]: FAILED! => changed=true ", "  stdout: |-", `    ${failA[0]}`],
      ["task Test -"],
    ],
    [
      "JUnit's parent far above its subtest",
      suite(failedCase("TestA"), '<testcase name="TestB"/>', failedCase("TestA/b", failA[1])),
      ["assertion TestA/b a_test.go:3"],
    ],
    [
      "JUnit's message in an attribute",
      suite('<testcase name="TestA"><failure message="a_test.go:3: lost"/></testcase>'),
      [A],
    ],
    [
      "JUnit's panic in the suite's output",
      suite(failedCase("TestA"), "<system-out>panic: boom [recovered]", ...stack, "</system-out>"),
      ["panic TestA a.go:5"],
    ],
  ]));

describe("a time-out in a Ginkgo suite", () => {
  const runNode = "github.com/onsi/ginkgo/v2/internal.(*Suite).runNode";
  const inGinkgo = "\t/go/pkg/mod/github.com/onsi/ginkgo/v2@v2.27.0/internal/suite.go:945 +0x1d";
  const dump = [
    ...["\trunning tests:", "\t\tTestPool (1m0s)", "", "goroutine 21 [select]:", `${runNode}(0x1)`, inGinkgo],
    ...["example.com/pool.TestPool(0x1)", "\t/src/pool/suite_test.go:10 +0x65"],
    ...["testing.tRunner(0x1, 0x2)", "\t/usr/local/go/src/testing/testing.go:2036 +0x21d"],
    ...["", "goroutine 8 [chan receive]:", "example.com/pool.init.func3()", "\t/src/pool/pool_test.go:26 +0x2d"],
    ...[`created by ${runNode} in goroutine 21`, inGinkgo],
  ];
  check(
    ["", "••", "SSS", "P•S", "waiting..."].map((before) => [
      `is at the spec's line, after "${before}"`,
      [`${before}panic: test timed out after 1m0s`, ...dump],
      ["timeout TestPool pool_test.go:26"],
    ]),
  );
});
