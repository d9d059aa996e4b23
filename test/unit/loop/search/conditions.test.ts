import assert from "node:assert/strict";
import { Conditions } from "../../../../src/loop/run/conditions";

const cases = [
  { test: "that sleeps", busyMillis: 10, crowd: 4 },
  { test: "that is busy for a quarter of its time", busyMillis: 250, crowd: 2 },
  { test: "that is busy", busyMillis: 900, crowd: 1 },
  { test: "whose process is slow to start", busyMillis: 10, startMillis: 2000, crowd: 1 },
  { test: "of which nothing is known", busyMillis: undefined, crowd: 1 },
  { test: "whose workers the user chose", busyMillis: 10, workers: 2, crowd: 1 },
];

describe("a worker runs", () => {
  for (const { test, busyMillis, startMillis = 0, workers, crowd } of cases) {
    it(`${crowd} at once of a test ${test}`, () => {
      const conditions = new Conditions({ flags: {} } as any, { workers }, {
        run: { millis: 1000 },
        busyMillis,
      } as any);
      assert.equal(conditions.crowdWith(startMillis), crowd);
    });
  }
});
