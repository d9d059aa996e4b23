import assert from "node:assert/strict";
import { profileOf } from "../../../../../src/core/issues/reading/profile";
import { fenced } from "../logs";
import { numbered } from "./cases/pastes";
import { inDrain } from "./cases/shared";

describe("a paste with row numbers", () => {
  it("is found at the line that it has in the issue", () => {
    const body = fenced(numbered(`=== RUN   TestDrain\n${inDrain("no shelves")}`));
    const { sightings } = profileOf({ id: "1", title: "CI is red", body, comments: [], labels: [], state: "open" });
    const lines = ["title", ...body.split("\n")];
    assert.deepEqual(
      sightings.map(({ line }) => lines[line - 1]?.trim()),
      ["store_test.go:40: no shelves"],
    );
  });
});
