import assert from "node:assert/strict";
import { examplesOf, fitWeights, tally } from "../../../../../scripts/matcher/fit";
import { SIGNS, type Sign } from "../../../../../src/core/issues/matching/evidence";
import { matchesOf } from "../logs";
import { TOPICS } from "./cases";

for (const [topic, cases] of Object.entries(TOPICS)) {
  describe(`matching ${topic}`, () => {
    for (const [behaviour, log, reports, want] of cases) {
      it(behaviour, () => {
        const found = matchesOf(log, reports);
        const answer = found[0] ? `${found[0].confidence} ${found[0].id}` : "new";
        assert.equal(answer, want, `${answer}, want ${want}: ${JSON.stringify(found.map(({ reasons }) => reasons))}`);
        assert.ok(found.every(({ reasons }) => reasons.length > 0));
        assert.ok(found.slice(1).every(({ confidence }) => confidence === "related"));
      });
    }
  });
}

describe("fitting the weights", () => {
  it("finds some that tell a topic's cases apart, each on its own side of zero", () => {
    const examples = examplesOf(TOPICS.stacks);
    const weights = fitWeights(examples);
    assert.match(tally(examples.map((example) => [example, weights])), /^precision (\d\d)\/\1, recall \1\/\1$/);
    assert.ok(Object.entries(SIGNS).every(([sign, side]) => weights[sign as Sign] * side >= 0));
  });
});
