import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { rowsOf } from "../../../src/extension/loop/rows";
import { afterSearch, afterVerify } from "../../../src/extension/loop/shownResults";
import { fromStored } from "../../../src/extension/loop/state";
import { fixturePath } from "../../support/files";

const stored = (version: number) =>
  JSON.parse(readFileSync(fixturePath("stored", `loop-view-v${version}.json`), "utf8"));
const state = fromStored(stored(2))!;
const code = { directories: ["/src/cluster/scheduler"], digest: "abc" };
const failure = { kind: "assertion", message: "address already in use", location: { file: "a_test.go", line: 9 } };
const passed = {
  ...{ outcome: "passed", runs: 300, seconds: 5, code, failures: [], findings: [], rates: [] },
  ...{ interference: [], suspicions: [], untried: { choices: 0, neighbours: 3 } },
};
const fixed = {
  ...{ verdict: "fixed", summary: "0/300 now", steps: [], markdown: "", code, failures: [] },
  ...{ sites: [], beside: [], doubts: [], untried: { neighbours: 0 } },
};
const rowsAfter = (change: object, outdated = false) =>
  rowsOf({ subject: state.subject, logs: [], notes: [], ...change }, undefined, () => outdated);
const buttons = (change: object) => rowsAfter(change).flatMap(({ label, click }) => (click ? [[label, ...click]] : []));

describe("the Loop view", () => {
  it("opens what each release stored", () => {
    assert.deepEqual([fromStored(stored(1)), state], [stored(2).state, stored(2).state]);
  });

  it("offers the package's other tests as a button after a clean search", () => {
    assert.deepEqual(buttons(afterSearch(passed)), [
      ["Loop Again", "loopAgain"],
      ["Loop Beside 3 Other Tests", "loopAgain", "neighbours"],
      ["Look for Goroutine Leaks", "loopAgain", "leaks"],
    ]);
  });

  it("puts a failure beside the test's own copy in the headline", () => {
    const [headline] = rowsAfter(afterSearch({ ...passed, interference: [{ kind: "own-copy", failure }] }));
    assert.equal(headline.label, "It fails beside a copy of itself");
  });

  it("offers more time for a verdict that lacked it", () => {
    const result = { ...fixed, verdict: "inconclusive", undecided: { kind: "sleep-not-outlasted", seconds: 9 } };
    assert.deepEqual(
      buttons(afterVerify(result, state.finding!)).find(([label]) => /Time/.test(String(label))),
      ["Verify With More Time", "verifyFix", "longer"],
    );
  });

  it("greys a verdict once the code that it is about has changed", () => {
    const change = afterVerify(fixed, state.finding!);
    const [now, later] = [false, true].map((outdated) => rowsAfter(change, outdated));
    assert.deepEqual([now[1].icon![1], later[1].icon![1]], ["testing.iconPassed", "disabledForeground"]);
    assert.match(`${now[0].label}\n${later[0].label}`, /^For the code as of .*\nThe code has changed since /);
  });

  it("lists another kind of failure with its own replay", () => {
    const replay = (file: string) => ({ file, summary: "", sites: [] });
    const findings = [
      { failure, replay: replay("first") },
      { failure, replay: replay("second") },
    ];
    const change = afterSearch({
      ...passed,
      outcome: "failed",
      failures: [failure],
      replay: replay("first"),
      findings,
    });
    assert.deepEqual(
      [change.finding!.replayFile, change.otherFlakes!.map(({ replayFile }) => replayFile)],
      ["first", ["second"]],
    );
  });
});
