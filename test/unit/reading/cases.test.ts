// Forms that no tool here prints: other releases, CI systems, and logs as people paste them.
import assert from "node:assert/strict";
import { causeOf } from "../../../src/core/failures/causes";
import { isStandardLibrary } from "../../../src/core/failures/frames";
import { mentionsOf, nameAt } from "../../../src/core/failures/mentions";
import { analyse } from "../../../src/core/failures/reader";
import { MAX_LINE_LENGTH } from "../../../src/core/log/lines";
import { looksLikeTestLog } from "../../../src/core/log/sniff";
import { fixture, fixtureNames, found, lines } from "./support";

const failA = ["--- FAIL: TestA (0.00s)", "    a_test.go:3: got 1, want 2"];
const A = "assertion TestA a_test.go:3";
const stack = ["", "goroutine 7 [running]:", "example.com/a.f()", "\t/src/a/a.go:5 +0x1d"];
const klog = (level: string, site: string, text: string) => `${level}0102 15:04:05.000001       7 ${site}] ${text}`;
const event = (Output: string, more = {}) =>
  JSON.stringify({ Action: "output", Package: "p", Test: "TestA", Output, ...more });

const cases: [string, string[], string[]][] = [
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
    "an event split in mid-line",
    [event("--- FAIL: Te"), event("stA (0.00s)\n    a_test"), event(".go:3: lost\n")],
    [A],
  ],
  [
    "a line that GitLab continues",
    [
      "2026-01-21T09:47:05.094269Z 01O --- FAIL: Te",
      "2026-01-21T09:47:05.094269Z 01O+stA (0.00s)",
      `2026-01-21T09:47:05.094269Z 01O ${failA[1]}`,
    ],
    [A],
  ],
  ["interleaved containers", [`a-1 | ${failA[0]}`, "b-1 | --- PASS: TestB (0.00s)", `a-1 | ${failA[1]}`], [A]],
  ["a prefix that no list knows", failA.map((line, n) => `worker(${n}): ${line}`), [A]],
  [
    "BuildKit's repeat of a step's end",
    [
      ...failA.map((line) => `#9 1.50 ${line}`),
      "------",
      " > [test 2/2] RUN go test:",
      ...failA.map((line) => `1.50 ${line}`),
      "------",
    ],
    [A],
  ],
  ["colours that lost their ESC", [`[31m${failA[0]}[0m`, failA[1]], [A]],
  [
    "links from the Actions page",
    [failA[0], "    a_test.go:[3](https://github.com/o/r/actions/runs/1/job/2#step:4:4): lost"],
    [A],
  ],
  ["a paste without indentation", failA.map((line) => line.trim()), [A]],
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
  ["a tail that shows only FAIL", ["ok  \tp\t0.1s", "FAIL"], ["assertion - -"]],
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
    "klog's repeats of one line",
    [klog("E", "a.go:1", "one"), klog("W", "a.go:2", "two"), klog("E", "a.go:1", "three")],
    ["log-error - a.go:1"],
  ],
  [
    "klog as JSON",
    ['{"ts":1.5,"caller":"x/a.go:1","msg":"Failed","err":"no"}', '{"ts":1.6,"caller":"x/a.go:2","msg":"Synced","v":0}'],
    ["log-error - a.go:1"],
  ],
  ["klog beside a test result", [klog("E", "a.go:1", "one"), "ok  \tp\t0.1s"], []],
  [
    "an unreachable host",
    ["TASK [Ping] ***", 'fatal: [a]: UNREACHABLE! => {"msg": "no route", "unreachable": true}'],
    ["task Ping -"],
  ],
  ["a Markdown heading", ["# Summary", "It fails at a.go:3: see below."], []],
];

// The failing message has a star.
const rankings = [
  ["Warning: wrong count. Expected: <1> Actual: <0>. Will retry.", "*Expected the volume to be detached"],
  ["*Size() = 2, want 3", "Name() = a, want b", "stopping the server"],
  ["failed to reach the leader, retrying", "*no leader after 5s"],
  ["using seed 42", "*slot 7 was handed out to two callers", "cleaning up"],
  ["got expected error: closed", "*read 3 bytes after Close"],
  ["*creating the pod: quota exceeded", "failed to clean up the namespace"],
  ["2024-01-02T10:00:00.000Z\tERROR\tdial failed", "*the queue is empty", "2024-01-02T10:00:01.000Z\tERROR\tclosed"],
  ["Waiting for the pod to fail...", "limit is 10", "*context canceled"],
  ["checking that an unexpected key is refused", "*Put returned nil"],
];

describe("a log with", () => {
  for (const [name, log, failures] of cases) it(name, () => assert.deepEqual(found(lines(...log)), failures));

  for (const messages of rankings) {
    const failing = messages.findIndex((text) => text.startsWith("*"));
    it(`the failing line "${messages[failing].slice(1)}"`, () => {
      const log = lines(failA[0], ...messages.map((text, n) => `    a_test.go:${n + 1}: ${text.replace(/^\*/, "")}`));
      assert.deepEqual(found(log), [`assertion TestA a_test.go:${failing + 1}`]);
    });
  }

  it("a poll's repeated complaint before its timeout", () => {
    const poll = "    a_test.go:2: got 1 replicas, want 2";
    assert.deepEqual(found(lines(failA[0], poll, poll, "    a_test.go:3: timed out waiting for the condition")), [A]);
  });

  it("dumps of one object around an error, and of another", () => {
    const dump = (name: string, version: number) =>
      klog("I", "a.go:1", `Syncing {Name:${name} ResourceVersion:${version}}`);
    const { failures } = analyse(
      lines(dump("web", 1), dump("db", 7), klog("E", "a.go:2", 'cannot update "web"'), dump("db", 8), dump("web", 2)),
    );
    assert.deepEqual(
      failures[0].dumps!.map(({ a, b }) => [a.logLine, b.logLine]),
      [[1, 5]],
    );
  });

  it("a test that never ends", () =>
    assert.deepEqual(analyse(lines("ok  \tp\t0.1s", "=== RUN   TestA")).unfinishedTests, ["TestA"]));

  it("a conflict and a failure far above a test's end", () => {
    const noise = `${klog("I", "a.go:9", "x".repeat(2000))}\n`.repeat(10_000);
    const { failures } = analyse(
      lines("=== RUN   TestA", klog("E", "a.go:1", "the object has been modified"), failA[1], noise, failA[0]),
    );
    assert.deepEqual([failures[0].location!.line, failures[0].before[0].cause], [3, "conflict"]);
  });

  it("a line past the limit", () => {
    const { complete, failures, notes } = analyse(lines("x".repeat(MAX_LINE_LENGTH + 1), ...failA));
    assert.deepEqual([complete, failures[0].logLine], [false, 3]);
    assert.match(notes[0], /^Line 1 is longer/);
  });
});

describe("a cause", () => {
  const texts = {
    "listen tcp :80: bind: address already in use": "port-in-use",
    "got [a b], want [b a]": "map-order",
    "got [a b], want [a c]": undefined,
    "merge conflict": undefined,
  };
  for (const [text, id] of Object.entries(texts))
    it(`of "${text}" is ${id}`, () => assert.equal(causeOf(text)?.id, id));
});

describe("the reader's helpers", () => {
  it("find a name only whole", () => {
    assert.deepEqual(mentionsOf("web-1")("web-10 ns/web-1 old-web-1"), [{ start: 10, end: 15 }]);
    assert.equal(nameAt('pod "web-1".', 6), "web-1");
  });

  it("tell the standard library from a module of the same name", () => {
    assert.ok(isStandardLibrary({ func: "log.Printf", file: "/opt/go/src/log/log.go" }));
    assert.ok(!isStandardLibrary({ func: "log.Printf", file: "/home/ci/log/log.go" }));
  });

  it("know a test log from other text", () => {
    assert.deepEqual(
      fixtureNames.filter((name) => !name.includes("ginkgo2-junit") && !looksLikeTestLog(fixture(name))),
      [],
    );
    assert.ok(!looksLikeTestLog("2024-01-02 ERROR the request FAILED\nok\n"));
  });
});
