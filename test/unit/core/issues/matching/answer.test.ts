import assert from "node:assert/strict";
import { signatureOf } from "../../../../../src/core/identity/signature";
import { withDecision } from "../../../../../src/core/issues/decisions";
import { issueText } from "../../../../../src/core/issues/issueText";
import { failureIn, fenced, indexOf, matchesOf } from "../logs";
import { closed, inDrain, lease, leaseAgain, POLL, ready } from "./cases/shared";

const body = fenced(lease);

describe("a match", () => {
  it("gives its reasons, and says when the issue was closed", () => {
    assert.deepEqual(matchesOf(ready(2), [{ body: fenced(ready(1)), ...closed }])[0]!.reasons, [
      "same test, TestDrain",
      "same message, in store_test.go",
      "same changed field, Ready",
      "closed on 3 May 2025: a regression, or a branch without the fix",
    ]);
  });

  it("points at the line of the issue's text that matched", () => {
    const report = {
      body: "One\r\nTwo",
      comments: ["Three", body],
      file: { path: "/issues.json", exported: true as const },
    };
    const { local } = matchesOf(lease, [report])[0]!;
    assert.match(issueText(indexOf([report]).find("#1")!).split("\n")[local!.line - 1]!, /kept its lease/);
  });

  const about = (verdict: "confirmed" | "rejected", id: number) => ({
    verdict,
    issue: `https://git.example/acme/depot/issues/${id}`,
    signature: signatureOf(failureIn(lease)),
  });
  const answers = (log: string, ...decisions: ReturnType<typeof about>[]) =>
    matchesOf(log, [lease, {}, {}], decisions.reduce(withDecision, [])).map(
      ({ confidence, id }) => `${confidence} ${id}`,
    );

  it("yields to a person, for that flake alone", () => {
    assert.deepEqual(answers(leaseAgain, about("rejected", 1)), []);
    assert.deepEqual(answers(leaseAgain, about("confirmed", 2)), ["same 2", "related 1"]);
    assert.deepEqual(answers(inDrain(POLL), about("confirmed", 2)), ["related 1"]);
  });

  it("yields to the last thing that a person said", () => {
    assert.deepEqual(answers(lease, about("rejected", 1), about("confirmed", 1)), ["same 1"]);
    assert.deepEqual(answers(lease, about("confirmed", 2), about("confirmed", 3)), ["same 3", "related 1"]);
  });
});
