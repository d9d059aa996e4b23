import assert from "node:assert/strict";
import { join } from "node:path";
import { mapLineFromCommit } from "../../../../src/io/ci/commitLines";
import { commitAll } from "../../../cli/ci/support";
import { scratch } from "../../../support/files";

const THEN = [
  "package pool",
  "func A() {",
  "\tfirst()",
  "}",
  "func B() {",
  "\tone()",
  "\ttwo()",
  "\tthree()",
  "\tfour()",
  "}",
];

describe("a line of the job's commit", () => {
  let path: string;
  let commit: string;
  before(() => {
    const cwd = scratch({ "my pool/pöol.go": THEN.join("\n") });
    [path, commit] = [join(cwd, "my pool", "pöol.go"), commitAll(cwd)];
  });

  const edits: [string, string[], object][] = [
    ["stays where nothing changed", THEN, { line: 3, changed: false }],
    ["moves down with lines above it", ["// Package pool.", "", ...THEN], { line: 5, changed: false }],
    ["survives indentation and CRLF", THEN.map((line) => `\t${line}\r`), { line: 3, changed: false }],
    [
      "follows its function down the file",
      [THEN[0]!, ...THEN.slice(4), ...THEN.slice(1, 4)],
      { line: 9, changed: false },
    ],
    ["is known to have been edited", THEN.with(2, "\tsecond()"), { line: 3, changed: true }],
  ];
  for (const [behaviour, now, expected] of edits) {
    it(behaviour, async () =>
      assert.deepEqual(await mapLineFromCommit({ path, line: 3, commit, text: now.join("\n") }), expected),
    );
  }

  const unknowns: [string, () => object][] = [
    ["git lacks the commit", () => ({ commit: "a".repeat(40) })],
    ["the commit is no hash", () => ({ commit: "HEAD" })],
    ["the file was not in it", () => ({ path: join(path, "..", "new.go") })],
    ["the file was shorter", () => ({ line: 99 })],
  ];
  for (const [what, change] of unknowns) {
    it(`is unknown where ${what}`, async () => {
      assert.equal(await mapLineFromCommit({ path, line: 3, commit, text: THEN.join("\n"), ...change() }), undefined);
    });
  }
});
