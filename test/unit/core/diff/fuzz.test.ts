import assert from "node:assert/strict";
import fc from "fast-check";
import { compareDumps } from "../../../../src/core/diff/diffsOf";
import type { Change, DiffNode, ObjectDiff } from "../../../../src/core/diff/model";
import { dumpIn } from "../../../../src/core/values/dumpIn";
import { described, diffsIn } from "./check";

const settings = {
  seed: Number(process.env.FLAKELENS_FUZZ_SEED ?? 1),
  numRuns: Number(process.env.FLAKELENS_FUZZ_RUNS ?? 1500),
};

const compare = (a: string, b: string) =>
  compareDumps({ label: "a", text: a, logLine: 1 }, { label: "b", text: b, logLine: 2 });

/** Each puts two texts where a printer has its values. */
const shapes: ((a: string, b: string) => string)[] = [
  (a, b) => a + b,
  (a, b) => `got ${b}, want ${a}`,
  (a, b) => `want:\n${a}\ngot:\n${b}`,
  (a, b) => `got:\n${b}\nwant:\n${a}`,
  (a, b) => `(-want +got):\n  a.B{\n- ${a}\n+ ${b}\n  }`,
  (a, b) => `@@ -5,4 +5,4 @@\n {\n-${a}\n+${b}\n },`,
  (a, b) =>
    `Not equal: \nexpected: a.B{C:(*a.C)(0xc000010000), D:${a}}\nactual  : a.B{C:(*a.C)(0xc000010008), D:${b}}\n\nDiff:\n@@ -3,2 +3,2 @@\n  E: (a.E) {\n-${a}\n+${b}`,
  (a, b) => `Expected\n    <a.B>: ${b}\nto equal\n    <a.B>: ${a}`,
  (a, b) => `... obtained a.B = ${b}\n... expected a.B = ${a}\n... Difference:\n...     C.D: ${b} != ${a}`,
  (a, b) => `{"a":\n\nA: ${a}\n\nB: ${b}`,
  (a, b) => `A.B: ${a} != ${b}\nA.B.${a}: 1 != 2`,
  (a, b) => `object.A:\n  a: ${a}\n  b: ${b}`,
  (a, b) => `(a.B) {   (a.B) {\n ${a}   ${b}`,
  (a, b) => `assertion failed: ${a} (a int) != ${b} (b int)`,
  (a, b) => `0: FAIL:  (a.B=${b}) != (a.B=${a})`,
];

const pieces = [
  ..."{}[](),:\"'`&*<>\\-+ \n\t",
  "\n-",
  "\n+",
  "\n ",
  "a",
  "Name:",
  "1",
  "0xc000010000",
  "nil",
  "map[",
  "a.B{",
  "(int) ",
  "(a.B) {\n",
  "...",
  " // 2 identical fields",
  '"""\n',
  '"a"',
  " != ",
  "got ",
  "want ",
  "⟪",
  "⟫",
  "\\x",
  "é",
  "strings.Join(",
  "time.Date(",
  "a: ",
  "- ",
];
const scraps = fc.array(fc.constantFrom(...pieces), { maxLength: 25 }).map((parts) => parts.join(""));

function changesOfTree(node: DiffNode): Change[] {
  assert.ok(node.a ?? node.b, "a node has a side");
  return [...(node.change ? [node.change] : []), ...node.children.flatMap(changesOfTree)];
}

function assertSound(diff: ObjectDiff): void {
  assert.deepEqual(changesOfTree(diff.root), diff.changes);
  for (const { a, b } of diff.changes) assert.ok(a !== null || b !== null, "a change has a side");
}

describe("any text", () => {
  it("gives sound diffs in the place of any printer's values", () => {
    fc.assert(
      fc.property(fc.constantFrom(...shapes), scraps, scraps, (shape, a, b) =>
        diffsIn(shape(a, b)).forEach(assertSound),
      ),
      settings,
    );
  });

  it("equals itself, and can be compared with any other", () => {
    fc.assert(
      fc.property(scraps, scraps, (a, b) => {
        assert.deepEqual(compare(a, a).changes, []);
        assertSound(compare(a, b));
        dumpIn(a + b);
      }),
      settings,
    );
  });

  for (const unit of ["{", "[", '{"a":', "&", "(a.B) {\n", "a.B(", "map[a:", "- ", "<a>", "a:{"]) {
    it(`may nest ${JSON.stringify(unit)} deeper than the stack`, () => {
      const deep = unit.repeat(12_000);
      const { changes, notes } = compare(`${deep}1 }`, `${deep}2 }`);
      assert.ok(changes.length > 0 || /cut short/.test(notes.join()));
      for (const shape of shapes) diffsIn(shape(`${deep}1`, `${deep}2`)).forEach(assertSound);
    });
  }
});

describe("any JSON", () => {
  const values = fc.jsonValue({ maxDepth: 3 });
  const sorted = (value: unknown) =>
    JSON.stringify(value, (_, part) =>
      part?.constructor === Object
        ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
        : part,
    );

  it("has changes exactly where it differs", () => {
    fc.assert(
      fc.property(values, values, (a, b) => {
        const diff = compare(JSON.stringify([a]), JSON.stringify([b], null, 1));
        assert.equal(diff.changes.length === 0, sorted(a) === sorted(b));
      }),
      settings,
    );
  });

  it("has no change against a cut copy of itself", () => {
    fc.assert(
      fc.property(values, fc.nat(), (value, place) => {
        const text = JSON.stringify({ key: value });
        assert.deepEqual(described([compare(text, text.slice(0, 1 + (place % text.length)))]), []);
      }),
      settings,
    );
  });
});
