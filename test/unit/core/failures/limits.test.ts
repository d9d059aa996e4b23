// Logs far larger than usual in one respect.
import assert from "node:assert/strict";
import { analyse } from "../../../../src/core/failures/reader";
import { MAX_LINE_LENGTH } from "../../../../src/core/log/lines";
import { A, failA, found, klog, lines } from "./support";

const times = (count: number, make: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => make(n)).join("\n");

describe("a log with", () => {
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

  it("a failure among thousands of a logger's lines", () => {
    const chatter = times(3000, (n) => `    logger.go:9: INFO applied ${n}`);
    assert.deepEqual(found(lines(failA[0], chatter, failA[1], chatter)), [A]);
  });

  it("subtests nested a hundred deep", () => {
    const log = times(100, (n) => `${"    ".repeat(n)}--- FAIL: TestA${"/a".repeat(n)} (0.00s)`);
    assert.deepEqual(found(log), [`assertion TestA${"/a".repeat(99)} -`]);
  });

  it("thousands of specs, which its summary repeats", () => {
    const spec = (n: number) => `• [FAILED] [0.1 seconds]\nPool [It] s${n}\n/a_test.go:1\n${"-".repeat(30)}`;
    const entry = (n: number) => `[FAIL] Pool [It] s${n}\n/a_test.go:1`;
    assert.equal(found(lines(times(6000, spec), "Summarizing 6000 Failures:", times(6000, entry))).length, 6000);
  });

  it("a message too long to keep, which loses only its end", () => {
    const rows = times(7000, (n) => `        ${n} ${"x".repeat(2000)}`);
    const { failures, notes } = analyse(lines("=== RUN   TestA", failA[1], rows, failA[0]));
    assert.match(notes[0], /^TestA printed so much/);
    const numbers = failures[0].message
      .split("\n")
      .slice(1)
      .map((row) => Number.parseInt(row, 10));
    assert.ok(numbers.length > 1000);
    assert.deepEqual(numbers, [...numbers.keys()]);
  });

  it("more failures than the limit", () => {
    const { failures, complete, notes } = analyse(times(50_010, (n) => `--- FAIL: Test${n} (0.00s)`));
    assert.deepEqual([failures.length, complete], [50_000, false]);
    assert.match(notes[0], /from line 50001 on are left out/);
  });
});
