import assert from "node:assert/strict";
import { analyse } from "../../../src/core/failures/reader";
import { LargestDiffs } from "../../../src/server/diffs/largestDiffs";

function failureOf(padding: number, linesAbove = 0) {
  const dump = (ready: number) => JSON.stringify({ note: "x".repeat(padding), ready });
  const log = `${"\n".repeat(linesAbove)}--- FAIL: TestA (0.00s)\n    a_test.go:7: got ${dump(1)}, want ${dump(2)}\n`;
  return analyse(log).failures[0]!;
}

describe("the trees that a log keeps", () => {
  it("are those of its largest failure, also for a copy of it", () => {
    const largest = new LargestDiffs();
    const diffs = largest.compute(failureOf(200_000));
    largest.compute(failureOf(150_000));
    assert.equal(largest.find(JSON.parse(JSON.stringify(failureOf(200_000)))), diffs);
    assert.equal(largest.find(failureOf(150_000)), undefined);
  });

  it("are not given for the same message on another line", () => {
    const largest = new LargestDiffs();
    largest.compute(failureOf(200_000));
    assert.equal(largest.find(failureOf(200_000, 3)), undefined);
  });

  it("are none where all failures are small", () => {
    const largest = new LargestDiffs();
    largest.compute(failureOf(10));
    assert.equal(largest.find(failureOf(10)), undefined);
  });
});
