import assert from "node:assert/strict";
import {
  describeCleanRuns,
  describeMicros,
  describeRate,
  describeSeconds,
  ordinal,
  parseDuration,
} from "../../../../src/loop/quantities";
import { minimise } from "../../../../src/loop/shrink/deltaDebugging";
import { chanceOfLead, cleanRunsNeeded, intervalOf } from "../../../../src/loop/statistics";

describe("statistics", () => {
  it("gives Wilson's interval", () => {
    const { low, high } = intervalOf({ hits: 10, tries: 100 });
    assert.deepEqual([low.toFixed(4), high.toFixed(4)], ["0.0552", "0.1744"]);
    assert.equal(intervalOf({ hits: 20, tries: 20 }).high, 1);
    assert.deepEqual(intervalOf({ hits: 0, tries: 0 }), { low: 0, high: 1 });
  });

  it("gives Fisher's exact test, one-sided", () => {
    // The lady who tastes tea: all four cups right is one chance in 70, and three or more 17 in 70.
    assert.equal(Math.round(70 * chanceOfLead({ hits: 4, tries: 4 }, { hits: 0, tries: 4 })), 1);
    assert.equal(Math.round(70 * chanceOfLead({ hits: 3, tries: 4 }, { hits: 1, tries: 4 })), 17);
    assert.equal(chanceOfLead({ hits: 20, tries: 20 }, { hits: 20, tries: 20 }), 1);
  });

  it("asks for 3/p clean runs", () => assert.equal(cleanRunsNeeded({ hits: 4, tries: 1024 }), 768));

  it("never claims a lower bound than the runs show", () => {
    assert.equal(describeCleanRuns(300), "below 1% at 95% confidence");
    assert.equal(describeCleanRuns(298), "below 1.1% at 95% confidence");
    assert.equal(describeCleanRuns(20), "below 14% at 95% confidence");
  });

  it("words a rate", () =>
    assert.equal(describeRate({ hits: 3, tries: 1800 }), "3 of 1,800 runs (0.17%; 0.057% to 0.49% at 95% confidence)"));
});

describe("durations", () => {
  const cases = {
    "500ms": 500,
    "1m30s": 90_000,
    "1.5h": 5_400_000,
    "250µs": 0.25,
    "20": undefined,
    "-1s": undefined,
    "1s ": undefined,
    "": undefined,
  };
  for (const [text, millis] of Object.entries(cases))
    it(`reads "${text}"`, () => assert.equal(parseDuration(text), millis));

  it("are worded in the nearest unit", () => {
    assert.deepEqual([40, 2000, 1_500_000].map(describeMicros), ["40 µs", "2 ms", "1.5 s"]);
    assert.deepEqual([0.123, 59.7, 7300].map(describeSeconds), ["0.12 s", "1 min 0 s", "2 h 1 min"]);
    assert.deepEqual([1, 2, 3, 4, 12, 21].map(ordinal), ["1st", "2nd", "3rd", "4th", "12th", "21st"]);
  });
});

describe("delta debugging", () => {
  const items = Array.from({ length: 37 }, (_, at) => at);
  for (const needed of [[0], [36], [3, 30], [17, 18, 19]]) {
    it(`keeps just ${needed}`, async () =>
      assert.deepEqual(await minimise(items, async (part) => needed.every((item) => part.includes(item))), needed));
  }

  it("never tries nothing", async () => assert.equal((await minimise(items, async () => true)).length, 1));
});
