import assert from "node:assert/strict";
import { analyse } from "../../../src/core/failures/reader";
import { marksOf } from "../../../src/core/gocode/marks";
import { hoverText, inlineText, type PlacedMark } from "../../../src/extension/source/markText";

function marksIn(log: string, title?: string): PlacedMark[] {
  return analyse(log).failures.flatMap((failure, index) => {
    const knownIssues = title ? [{ id: "1", title, confidence: "same", reasons: [] }] : [];
    const reported: any = { ref: { log: "file:///a.log", index }, failure, fingerprint: "f", changes: [], knownIssues };
    return marksOf(failure).map((mark) => ({ reported, logName: "a.log", mark, placed: { line: 1, state: "firm" } }));
  });
}

describe("a marked line", () => {
  it("stands for each failing message, and not for what was only logged", () => {
    const log =
      "--- FAIL: TestA (0.00s)\n    a_test.go:5: Warning: not there yet. Will retry.\n    a_test.go:7: got 1, want 2\n    a_test.go:9: got 3, want 4\nFAIL\n";
    assert.deepEqual(
      marksIn(log).map((each) => [each.mark.location.line, inlineText([each])]),
      [
        [7, "probably: got 1, want 2"],
        [9, "probably: got 3, want 4"],
      ],
    );
  });

  it("links to its own message in the log, not to the test's first", () => {
    const [, second] = marksIn(
      "--- FAIL: TestA (0.00s)\n    a_test.go:7: got 1, want 2\n    a_test.go:9: got 3, want 4\n",
    );
    const query = /revealInLog\?([^)\s]+)/.exec(hoverText([second!]))![1]!;
    assert.deepEqual(JSON.parse(decodeURIComponent(query)), [{ log: "file:///a.log", logLine: 3 }]);
  });

  it("links to the issue that it names", () => {
    const hover = hoverText(marksIn("--- FAIL: TestA (0.00s)\n    a_test.go:7: got 1, want 2\n", "TestA flakes"));
    const query = /openIssue\?([^)\s]+)/.exec(hover)![1]!;
    assert.equal(JSON.parse(decodeURIComponent(query))[1], "1");
  });

  it("counts repeats of a failure once in its hover", () => {
    const marks = marksIn("--- FAIL: TestA (0.00s)\n    a_test.go:7: got 1, want 2\n".repeat(3));
    assert.equal(inlineText(marks), "got 1, want 2 (+2 more)");
    assert.equal(hoverText(marks).match(/Show in log/g)?.length, 1);
    assert.match(hoverText(marks), /3 times/);
  });

  it("keeps a log's and an issue's Markdown as text", () => {
    const link = "[x](command:flakelens.loop)";
    const hover = hoverText(
      marksIn(
        `--- FAIL: TestA/${link} (0.00s)\n    a_test.go:7: failed\n        \`\`\`\n        ${link}\n`,
        `a]${link}`,
      ),
    );
    const outsideCode = hover.replace(/^````text\n[\s\S]*?\n````$/m, "");
    assert.notEqual(outsideCode, hover);
    assert.ok(!outsideCode.includes(link), outsideCode);
  });
});
