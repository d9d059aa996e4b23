import assert from "node:assert/strict";
import type { Clue } from "../../../../src/core/gocode/clue";
import { isConfirmed } from "../../../../src/core/gocode/confirm";
import { parseGo } from "./support";

/** The body's first line is line 2. */
const confirmed = (body: string, clue: Clue, witnesses: Clue[] = []) =>
  isConfirmed(parseGo(`func TestA(t *testing.T) {\n${body}\n}`), { test: "TestA", ...clue }, witnesses);
const twoAlike = 't.Fatal(err)\nt.Fatal(err)\nt.Log("the pool is closed")';
const frame = { line: 2, func: "p.TestA" };

describe("a line that fits", () => {
  const cases: [string, boolean, string, Clue, Clue[]?][] = [
    ["its words are nowhere else", true, 't.Fatal("not attached")\nt.Fatal(err)', { line: 2, message: "not attached" }],
    [
      "its words are on another line too",
      false,
      't.Fatal("not attached")\nt.Fatal("not attached")',
      { line: 2, message: "not attached" },
    ],
    [
      "another assertion of its kind is near",
      false,
      "require.NoError(t, a)\nrequire.NoError(t, b)",
      { line: 2, message: "Received unexpected error:\nEOF" },
    ],
    ["no other call can print anything", true, "t.Fatal(err)\ntime.Sleep(d)", { line: 2, message: "EOF" }],
    ["another call can print anything", false, twoAlike, { line: 2, message: "EOF" }],
    [
      "a message below it is in place",
      true,
      twoAlike,
      { line: 2, message: "EOF" },
      [{ line: 4, message: "the pool is closed" }],
    ],
    [
      "a message below it has moved",
      false,
      twoAlike,
      { line: 2, message: "EOF" },
      [{ line: 3, message: "the pool is closed" }],
    ],
    ["it alone calls the next frame's function", true, "p.Free()\np.Take()", { ...frame, callee: "Free" }],
    ["it is only somewhere in the frame's function", false, "n++\nm++", frame],
    ["it is the frame's only statement", true, "n++", frame],
  ];
  for (const [reason, expected, body, clue, witnesses] of cases) {
    it(`is ${expected ? "" : "not "}confirmed where ${reason}`, () =>
      assert.equal(confirmed(body, clue, witnesses), expected));
  }
});
