import assert from "node:assert/strict";
import type { Failure } from "../../../src/core/model";
import { withoutRefutedGuess } from "../../../src/loop/loop";
import { doubtsLeft } from "../../../src/loop/shrink/shrink";

describe("a guess that a map's order is to blame", () => {
  it("goes only where the runs show another cause", () => {
    const failure = { cause: { id: "map-order", advice: "Sort before comparing." } } as Failure;
    const causes = ["schedule", "map-order", "chance", undefined] as const;
    assert.deepEqual(
      causes.map((cause) => withoutRefutedGuess(failure, cause).cause?.id),
      [undefined, "map-order", "map-order", "map-order"],
    );
  });
});

describe("a failure that did not come again in the search", () => {
  it("is no longer said not to have, once shrinking has seen it again", () => {
    const sighting = { doubts: [{ kind: "unrepeated" }] } as any;
    const left = (hits: number) => doubtsLeft(sighting, { hits, doubts: [{ kind: "not-all-tried" }] } as any);
    assert.deepEqual(
      [1, 13].map((hits) => left(hits).map(({ kind }) => kind)),
      [["unrepeated", "not-all-tried"], ["not-all-tried"]],
    );
  });
});
