import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { documentsIn, shardResultOf } from "../../../../src/loop/shards/document";
import { merge } from "../../../../src/loop/shards/merge";
import { fixturePath } from "../../../support/files";

const stored = JSON.parse(readFileSync(fixturePath("stored", "shard-v1.json"), "utf8"));
const shard = (index: number, change: object = {}) => ({ ...stored, shard: { index, count: 2 }, ...change });
const clean = { outcome: "passed", failed: 0, plain: { failed: 0, runs: 10 }, rates: [], replay: undefined };
const merged = (...results: object[]) =>
  merge(
    documentsIn(results.map((result) => `pod/a ${JSON.stringify(result)}`).join("\n")).map((each) =>
      shardResultOf(each, "log"),
    ),
  );

describe("merging shards of version 1", () => {
  it("adds up counts by failure, and keeps the surest replay", () => {
    const weak = { replay: { recipe: { ...stored.replay.recipe, hits: 9 } } };
    const { runs, failed, rates, replay, complete } = merged(shard(1, weak), shard(2));
    assert.deepEqual([runs, failed, complete], [2 * stored.runs, 2 * stored.failed, true]);
    assert.deepEqual(
      [rates.map((rate) => rate.failed), replay?.hits],
      [[2 * stored.rates[0].failed], stored.replay.recipe.hits],
    );
  });

  it("keeps a failure beside a repeat of its shard that passed, in either order", () => {
    for (const attempts of [
      [shard(1), shard(1, clean)],
      [shard(1, clean), shard(1)],
    ]) {
      const { outcome, runs, failed, replay, rates } = merged(...attempts, shard(2, clean));
      assert.deepEqual([outcome, runs, failed, rates.length], ["failed", 2 * stored.runs, stored.failed, 1]);
      assert.ok(replay);
    }
  });

  it("keeps a failure that only a repeat saw, and counts the shared one once", () => {
    const [known] = stored.rates;
    const other = { ...known, failed: 1, signature: { ...known.signature, files: ["other_test.go"] } };
    const { rates } = merged(shard(1), shard(1, { rates: [known, other] }));
    assert.deepEqual(
      rates.map((rate) => rate.failed),
      [known.failed, 1],
    );
  });

  const error = { ...clean, outcome: "error", error: "It does not build." };
  const endings: [string, object[], boolean, string][] = [
    ["lacks a shard", [shard(1, clean), shard(1, clean)], false, "Missing from 2 shards: 2."],
    ["has a stopped shard", [shard(1, clean), shard(2, { ...clean, cancelled: true })], false, "Shard 2 was stopped"],
    [
      "has an error of no shard's",
      [shard(1, clean), shard(2, clean), { ...stored, ...error, shard: undefined }],
      false,
      "not build",
    ],
    [
      "ran a stopped shard again",
      [shard(1, clean), shard(2, clean), shard(2, { ...clean, cancelled: true })],
      true,
      "counted once",
    ],
  ];
  for (const [what, results, complete, note] of endings) {
    it(`is ${complete ? "complete" : "incomplete"} where it ${what}`, () => {
      const result = merged(...results);
      assert.deepEqual([result.complete, result.notes.join().includes(note)], [complete, true], result.notes.join());
    });
  }

  const unsafe = { replay: { recipe: { ...stored.replay.recipe, goTestFlags: ["-exec=x"] } } };
  const refused: [string, object[], RegExp][] = [
    ["results of different tests", [shard(1), shard(2, { run: "TestOther" })], /different tests/],
    ["a replay with an unsafe flag", [shard(1, unsafe)], /refused/],
    ["only errors", [shard(1, error)], /does not build/],
  ];
  for (const [what, results, message] of refused)
    it(`refuses ${what}`, () => assert.throws(() => merged(...results), message));
});
