import assert from "node:assert/strict";
import type { Failure } from "../../../src/core/model";
import { withoutRefutedGuess } from "../../../src/loop/loop";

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
