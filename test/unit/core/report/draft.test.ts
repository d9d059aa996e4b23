import assert from "node:assert/strict";
import { draftComment, draftIssue } from "../../../../src/core/report/outputs/draft";
import {
  cmpDiff,
  fails,
  failureIn,
  hangs,
  klogError,
  leaks,
  matchesOf,
  panics,
  race,
  spec,
  testify,
} from "../issues/logs";

const POLL = "timed out waiting for the condition";
const logs = {
  assertion: fails("TestPlan/empty", POLL),
  testify: testify("TestDrain", "Not equal: \nexpected: 1\nactual  : 2", { note: "pallets" }),
  diff: fails("TestDrain", cmpDiff("- \tReady: 1,", "+ \tReady: 0,")),
  silent: "--- FAIL: TestQuiet (0.00s)\nFAIL\texample.com/depot/store\t0.1s",
  race: race("TestDrain", ["(*Shelf).put"], ["(*Shelf).get"]),
  panic: panics("panic: send on closed channel", "(*Bus).emit"),
  timeout: hangs("TestDrain", "chan send", "(*Book).seal"),
  leak: leaks("(*Poller).loop", "(*Siren).wail"),
  spec: spec("Orders when late", "should be refunded", POLL),
  klog: klogError("crate.go:27", "Failed to seal the crate: EOF"),
  build: "# example.com/depot/store\nstore/a.go:3:2: undefined: shelf\nFAIL\texample.com/depot/store [build failed]",
  task: 'TASK [depot : Open the door] ****\nfatal: [a]: FAILED! => {"cmd": ["door", "open"], "rc": 1, "stderr": "jammed"}',
};

function filed(draft: string) {
  const [title = "", ...body] = draft.split("\n");
  return { title: title.slice(2), body: body.join("\n"), labels: [] };
}

describe("a draft", () => {
  const tracker = Object.values(logs).map((log) => filed(draftIssue(failureIn(log))));
  for (const [at, [kind, log]] of Object.entries(logs).entries()) {
    it(`matches its own failure later: ${kind}`, () => {
      const { id, confidence } = matchesOf(log, tracker)[0] ?? {};
      assert.deepEqual([id, confidence], [`${at + 1}`, "same"], tracker[at]!.body);
    });
  }

  it("has a title, the log, the changed fields and the command", () => {
    const draft = draftIssue(failureIn(logs.diff), { logUrl: "https://ci.example/runs/1" });
    assert.match(draft, /^# Flaky: TestDrain: unexpected Ready\n\nSeen in <https:\/\/ci\.example\/runs\/1>/);
    assert.match(draft, /--- FAIL: TestDrain.*\n {4}store_test\.go:40: status/);
    assert.match(draft, /\nReady: 1 → 0\n/);
    assert.match(draft, /\nflakelens loop example\.com\/depot\/store --run '\^TestDrain\$'\n/);
  });

  it("puts more than a library's lead-in into the title", () => {
    const draft = draftIssue(failureIn(spec("Orders", "ship", "Expected\n    <int>: 1\nto equal\n    <int>: 2")));
    assert.match(draft, /^# Flaky: Orders ship: Expected 1 to equal 2\n/);
  });

  it("makes up no address or duration", () => {
    for (const log of [logs.race, logs.spec]) assert.doesNotMatch(draftIssue(failureIn(log)), /0x|seconds/);
  });

  it("masks secrets in the title, the log, the fields and the link", () => {
    const message = `login with password=hunter22 ${cmpDiff('- \tToken: "oldhunter",', '+ \tToken: "newhunter",')}`;
    for (const draft of [draftIssue, draftComment]) {
      const text = draft(failureIn(fails("TestLogin", message)), { logUrl: "https://ci.example/log?token=hunter22" });
      assert.doesNotMatch(text, /hunter/);
      assert.match(text, /Token: \*\*\* → \*\*\*/);
    }
  });

  it("keeps a log's Markdown inside its fence, and fits GitHub's limit", () => {
    const draft = draftComment(
      failureIn(fails("TestDrain", `see \`\`\`\` @everyone\n${"a long line of a dump\n".repeat(9000)}end`)),
    );
    assert.match(draft, /\n`{5}text\n--- FAIL/);
    assert.match(draft, /\nFAIL\texample\.com\/depot\/store.*\n`{5}\n/);
    assert.ok(draft.length < 65_536);
  });
});
