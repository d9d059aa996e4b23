import assert from "node:assert/strict";
import { diffsOf } from "../../../../src/core/diff/diffsOf";
import { analyse } from "../../../../src/core/failures/reader";
import { findingOf, headlineOfFinding, summaryOf } from "../../../../src/core/report/analysedFailure";
import { lines } from "../failures/support";

function findingIn(...log: string[]) {
  const failure = analyse(lines(...log)).failures[0]!;
  return findingOf(failure, diffsOf(failure));
}

const said = (first: string, ...rest: string[]) =>
  findingIn("--- FAIL: TestA (0.00s)", `    a_test.go:3: ${first}`, ...rest.map((line) => `        ${line}`));

describe("a finding in one line", () => {
  it("gives the change where the test dumps both values", () => {
    const pod = (ready: number) => ["{", '  "name": "web",', `  "ready": ${ready}`, "}"];
    const finding = said("wrong status:", "expected:", ...pod(3), "actual:", ...pod(2));
    assert.equal(headlineOfFinding(finding), "wrong status · ready: 3 → 2");
  });

  it("leaves out the type and address with which spew opens a value", () => {
    const pod = (ready: number) => [
      "(*a.Pod)(0xc000010000)({",
      ' Name: (string) (len=3) "web",',
      ` Ready: (int) ${ready}`,
      "})",
    ];
    const [first, ...rest] = `after the sync, want ${pod(3).join("\n")}\n, got ${pod(2).join("\n")}`.split("\n");
    assert.equal(headlineOfFinding(said(first!, ...rest)), "after the sync · Ready: 3 → 2");
  });

  it("keeps a short message as the test worded it", () => {
    assert.equal(headlineOfFinding(said("got {Ready:2}, want {Ready:3}")), "got {Ready:2}, want {Ready:3}");
  });

  it("places a race inside a dependency in the project's own code", () => {
    const finding = findingIn(
      "WARNING: DATA RACE",
      "Write at 0x01 by goroutine 7:",
      "  example.org/sets.Set.Add()",
      "      /go/pkg/mod/example.org/sets@v1.0.0/set.go:62 +0x2a",
      "  example.com/a.f()",
      "      /src/a/a.go:5 +0x1d",
    );
    assert.equal(summaryOf(finding), "Data race: write at a.go:5");
  });
});
