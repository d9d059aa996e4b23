import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { replayAnswer } from "../../../src/mcp/answers";
import { fixturePath } from "../../support/files";

const { replay } = JSON.parse(readFileSync(fixturePath("stored", "sweep-v1.json"), "utf8")).tests[0];
const causeTold = (recipe: object) =>
  (replayAnswer({ ...replay, cause: "chance", sites: [], recipe }, {} as never) as { cause: string }).cause;

describe("an agent is told that a flake is chance", () => {
  it("where nothing had to be forced", () => assert.equal(causeTold(replay.recipe), "chance"));
  it("not where the search ended before it could tell", () =>
    assert.equal(causeTold({ ...replay.recipe, unproven: true }), "unconfirmed"));
});
