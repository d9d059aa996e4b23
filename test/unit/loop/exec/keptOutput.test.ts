import assert from "node:assert/strict";
import { analyse } from "../../../../src/core/failures/reader";
import { KeptOutput } from "../../../../src/loop/exec/keptOutput";

const ROOM = 4000;

function kept(text: string): string {
  const output = new KeptOutput(ROOM);
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += 101) output.push(bytes.subarray(at, at + 101));
  return output.text();
}

describe("a kept output", () => {
  const logged = "    a_test.go:5: still going\n".repeat(3000);
  const printed = "noise\n".repeat(20_000);
  const failing = "    a_test.go:9: got 1,\n        want 2\n";

  it("is whole while it fits, wherever the pieces cut a letter", () => {
    const text = "été ✓\n".repeat(1000);
    assert.equal(kept(text), text);
  });

  const floods = {
    "among the test's own messages": `--- FAIL: TestA (1.00s)\n${logged}${failing}${logged}FAIL\n`,
    "of a parallel test under -v": `=== RUN   TestA\n=== RUN   TestB\n${logged}=== NAME  TestA\n${failing}=== NAME  TestB\n${logged}--- PASS: TestB (1.00s)\n--- FAIL: TestA (1.00s)\nFAIL\n`,
    "between prints": `${printed}--- FAIL: TestA (1.00s)\n${failing}${printed}FAIL\n`,
  };
  for (const [where, flood] of Object.entries(floods)) {
    it(`has the failing line ${where}`, () => {
      const text = kept(flood);
      const [failure] = analyse(text).failures;
      assert.ok(text.length < 4 * ROOM, `${text.length} characters`);
      assert.deepEqual([failure?.test, failure?.location?.line, failure?.message], ["TestA", 9, "got 1,\nwant 2"]);
    });
  }

  it("is bounded for a line without end", () => assert.ok(kept("x".repeat(1 << 20)).length < 1 << 17));
});
