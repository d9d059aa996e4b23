import assert from "node:assert/strict";
import { profileOf } from "../../../../../src/core/issues/reading/profile";
import { cmpDiff, fenced } from "../logs";
import { check, inDrain, ready } from "./cases";

const numbered = (log: string) =>
  log
    .split("\n")
    .map((row, at) => `${row}\n${480 + at}`)
    .join("\n");
const phase = inDrain(cmpDiff("  \tReady: 1,", '- \tPhase: "Open",', '+ \tPhase: "Shut",'));
const tagged = inDrain('tag "a-1" is on <2> crates');

check("a paste", [
  ["reads a diff between row numbers", ready(2), [numbered(phase), numbered(ready(1))], "same 2"],
  [
    "reads HTML",
    tagged,
    [{ body: `<pre>${tagged.replaceAll('"', "&quot;").replace("<2>", "&lt;2&gt;")}</pre>` }],
    "same 1",
  ],
  ["reads backticks on the log's first line", ready(2), [{ body: `\`\`\`${ready(1)}\`\`\`` }], "same 1"],
]);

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
