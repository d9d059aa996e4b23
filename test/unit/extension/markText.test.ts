import assert from "node:assert/strict";
import { diffsOf } from "../../../src/core/diff/diffsOf";
import { analyse } from "../../../src/core/failures/reader";
import { marksOf } from "../../../src/core/gocode/marks";
import { findingOf } from "../../../src/core/report/analysedFailure";
import { hoverText, inlineText, type PlacedMark } from "../../../src/extension/source/markText";

function marksIn(log: string, title?: string): PlacedMark[] {
  return analyse(log).failures.flatMap((failure, index) => {
    const knownIssues = title ? [{ id: "1", title, confidence: "same", reasons: [] }] : [];
    const finding = findingOf(failure, diffsOf(failure), knownIssues as any);
    const reported: any = { ...finding, ref: { log: "file:///a.log", index }, fingerprint: "f" };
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

  it("says in its hover what the report says: the guess, the changes and the cause", () => {
    const [first, second] = marksIn(
      "--- FAIL: TestA (0.00s)\n    a_test.go:7: got {Ready:0}, want {Ready:1}\n    a_test.go:9: unexpected error: bind: address already in use\n",
    );
    assert.equal(inlineText([first]), "probably: Ready: 1 → 0");
    assert.match(hoverText([first]), /may not be the failure.*\n {2}Ready: 1 → 0\n/s);
    assert.match(hoverText([second]), /```text\nunexpected error: bind: address already in use\n```/);
  });

  it("links each access of a race in its hover", () => {
    const access = (words: string, line: number) =>
      `${words} at 0x01 by goroutine ${line}:\n  a.b/c.f()\n      /src/a.go:${line} +0x1\n`;
    const [first] = marksIn(`WARNING: DATA RACE\n${access("Read", 5)}${access("Previous write", 6)}`);
    const rows = hoverText([first])
      .replace(/\(command:[^)]*\)|\\/g, "")
      .match(/^- .*/gm);
    assert.deepEqual(rows, ["- Read by goroutine 5 at [a.go:5] in c.f", "- Write by goroutine 6 at [a.go:6] in c.f"]);
  });

  it("is the user's own call where a race lies inside a dependency", () => {
    const marks = marksIn(
      [
        ...["WARNING: DATA RACE", "Write at 0x1 by goroutine 8:"],
        ...["  example.com/kv.Close()", "      /go/pkg/mod/example.com/kv@v1.0.0/kv.go:9 +0x1d"],
        ...["  example.com/a.f()", "      /src/a/a.go:5 +0x1d"],
      ].join("\n"),
    );
    assert.deepEqual(
      marks.map(({ mark }) => [mark.role, mark.location.file, mark.location.line]),
      [["access", "/src/a/a.go", 5]],
    );
  });

  it("links to the issue that it names", () => {
    const hover = hoverText(marksIn("--- FAIL: TestA (0.00s)\n    a_test.go:7: got 1, want 2\n", "TestA flakes"));
    const query = /openIssue\?([^)\s]+)/.exec(hover)![1]!;
    assert.equal(JSON.parse(decodeURIComponent(query))[1], "1");
  });

  it("counts repeats of a failure once in its hover", () => {
    const marks = marksIn("--- FAIL: TestA (0.00s)\n    a_test.go:7: got 1, want 2\n".repeat(3));
    assert.equal(inlineText(marks), "probably: got 1, want 2 (+2 more)");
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
