import assert from "node:assert/strict";
import { refusalOf, skipIn, testResultsIn } from "../../../../src/loop/detectors/start";

describe("a process that ends before any test", () => {
  const refusal = (code: number, race: boolean, platform: NodeJS.Platform) =>
    refusalOf({ exit: { code, signal: null }, output: "", importPath: "example.com/a", race }, platform);

  it("with 0xc0000139 on Windows is an error that names the C compiler, whatever the status's sign", () => {
    for (const code of [0xc0000139, 0xc0000139 | 0]) {
      const { why, error, hint } = refusal(code, true, "win32")!;
      assert.deepEqual(
        [why, error],
        ["race-runtime", "The tests of example.com/a could not be loaded (exit status 0xc0000139)."],
      );
      assert.match(hint!, /mingw-w64 8.*-race=false/);
    }
  });

  it("does not blame a race detector that it lacks", () =>
    assert.equal(refusal(0xc0000139, false, "win32")?.why, "loader"));

  it("by its own choice is left to the other detectors", () => assert.equal(refusal(1, true, "win32"), undefined));
});

describe("a verbose run", () => {
  const skipOf = (output: string) => skipIn(output, testResultsIn(output));
  const skipped = "=== RUN   TestA\n=== RUN   TestA/x\n    a_test.go:3: no disk\n";

  it("is skipped where all of its innermost tests are", () =>
    assert.deepEqual(skipOf(`${skipped}--- PASS: TestA (0.00s)\n    --- SKIP: TestA/x (0.00s)\n`), {
      outcome: "skipped",
      test: "TestA/x",
      reason: "a_test.go:3: no disk",
    }));

  it("is not where one passed, even behind output without a newline", () =>
    assert.equal(
      skipOf(`${skipped}--- SKIP: TestA/x (0.00s)\n=== RUN   TestB\nnoeol--- PASS: TestB (0.00s)\n`),
      undefined,
    ));
});
