import assert from "node:assert/strict";
import { analyse } from "../../../../src/core/failures/reader";
import { type Decision, decisionOn, withDecision } from "../../../../src/core/issues/decisions";
import { Gate, type GateOptions } from "../../../../src/core/triage/gate/gate";
import { fails, failureIn, fenced, indexOf, leaks, type Report, testify } from "../issues/logs";

const LEASE = "worker 3 kept its lease after the drain: got 1, want 0";
const PACKAGE = "FAIL\nFAIL\texample.com/depot/store\t0.3s";
const saying = (...messages: string[]) =>
  ["--- FAIL: TestDrain (0.10s)", ...messages.map((message) => `    ${message}`), PACKAGE].join("\n");
const known = saying(`store_test.go:40: ${LEASE}`);
const ended = (log: string) => `${log}\nFAIL\n`;
const ours = (report: Report) => ({
  byMaintainer: true as const,
  ...(typeof report === "string" ? { body: fenced(report) } : report),
});
const ISSUE = "https://git.example/acme/depot/issues/1";

function objectionsTo(log: string, reports: Report[], options: Partial<GateOptions> = {}) {
  const gate = new Gate({ index: indexOf(reports.map(ours)), decisions: [], ...options });
  gate.add("ci.log", analyse(log));
  return gate.objections();
}

type Case = [behaviour: string, log: string, reports: Report[], objection?: RegExp, options?: Partial<GateOptions>];

function check(topic: string, cases: Case[]) {
  describe(`the gate, on ${topic},`, () => {
    for (const [behaviour, log, reports, objection, options] of cases) {
      it(`${objection ? "stops" : "passes"} ${behaviour}`, () => {
        const objections = objectionsTo(log, reports, options);
        assert.equal(objections.length, objection ? 1 : 0, objections.join("\n"));
        if (objection) assert.match(objections[0]!, objection);
      });
    }
  });
}

const two = saying(`store_test.go:40: ${LEASE}`, 'store_test.go:44: ledger checksum: got "a", want "b"');
const chatty = saying("store_test.go:30: shelves ready", `store_test.go:40: ${LEASE}`);
const bare = (line: number) => testify("TestDrain", "Should be true", { at: `store_test.go:${line}` });
const withParent = (said: string) =>
  fails("TestPlan/empty", LEASE).replace("\nFAIL\n", `\n    store_test.go:70: ${said}\nFAIL\n`);
const rule = (text: string) => ({ body: fenced(`#!watchflakes\n${text}`) });
const confirming = (log: string): { decisions: Decision[] } => ({
  decisions: [decisionOn(failureIn(log), ISSUE, "confirmed")],
});
const UNSHOWN = /does not show this very failure/;

check("messages", [
  ["a known flake on a line that moved", ended(known.replace(":40", ":52")), [known]],
  ["a new t.Errorf beside a known one", ended(two), [known], /message at store_test\.go:44/],
  ["two messages that one issue shows", ended(two), [two]],
  [
    "two messages with an issue each",
    ended(two),
    [known, saying('store_test.go:44: ledger checksum: got "c", want "b"')],
  ],
  ["a line that may be a t.Error", ended(chatty), [known], /store_test\.go:30 may be a t\.Error/],
  ["a line that the issue shows too", ended(chatty), [chatty]],
  ["what a logger passed on", ended(saying("logger.go:146: INFO opened", `store_test.go:40: ${LEASE}`)), [known]],
  [
    "an error that a logger passed on",
    ended(saying("tlogger.go:9: ERROR ledger lost", `store_test.go:40: ${LEASE}`)),
    [known],
    /TestDrain/,
  ],
  ["a parent's own line", ended(withParent("pallets 7")), [fails("TestPlan/empty", LEASE)], /TestPlan: .*may be/],
  ["a parent's line that the issue shows", ended(withParent("pallets 7")), [withParent("pallets 9")]],
  [
    "the known words on a second line",
    ended(saying(`store_test.go:40: ${LEASE}`, `store_test.go:60: ${LEASE}`)),
    [known],
    /store_test\.go:60|does not show/,
  ],
  ["one line that fails twice", ended(saying(`store_test.go:40: ${LEASE}`, `store_test.go:40: ${LEASE}`)), [known]],
  ["a message that is only alike", ended(known.replace(":40", ":41").replace("lease", "token")), [known], /TestDrain/],
  ["one other word on the known line", ended(known.replace("lease", "token")), [known], UNSHOWN],
  [
    "a word that the issue shows to vary",
    ended(known.replace("worker", "oak")),
    [`${known}\n${known.replace("worker", "elm")}`],
  ],
  [
    "an error far down a known message",
    ended(fails("TestDrain", `${LEASE}\n{\nledger corrupt`)),
    [fails("TestDrain", `${LEASE}\n{`)],
    UNSHOWN,
  ],
  ["a bare assertion on its line", ended(bare(40)), [bare(40)]],
  ["a bare assertion on the next line", ended(bare(41)), [bare(40)], UNSHOWN],
  ["another row of the table", ended(fails("TestPlan/full", LEASE)), [fails("TestPlan/empty", LEASE)], UNSHOWN],
  ["another row of the same name", ended(fails("TestPlan/#01", LEASE)), [fails("TestPlan/#00", LEASE)], UNSHOWN],
  [
    "another exit status in the known words",
    ended(fails("TestDrain", "run lift: exit status 139")),
    [fails("TestDrain", "run lift: exit status 1")],
    /TestDrain/,
  ],
  [
    "a known message that may not be the silent test's",
    ended(`${saying()}\n\n\`\`\`\n    store_test.go:40: ${LEASE}\n\`\`\`\n`),
    [known],
    /which belong together/,
    { exitStatus: 1 },
  ],
  ["a known leak", ended(leaks("poll")), [leaks("poll", "watch")]],
  ["a further leak", ended(leaks("poll", "watch")), [leaks("poll")], /it is new/],
  [
    "a test that said too much to keep",
    ended(saying(...Array(3100).fill(`store_test.go:40: ${LEASE}`))),
    [known],
    /printed too much/,
  ],
]);

check("issues", [
  ["a test's name alone", ended(known), [{ title: "TestDrain is flaky" }], UNSHOWN],
  ["a description", ended(known), [{ title: "TestDrain: a worker keeps its lease" }], UNSHOWN],
  ["a quotation", ended(known), [{ title: "TestDrain is flaky", body: `It says "${LEASE}".` }]],
  ["one pasted line", ended(known), [{ title: "TestDrain is flaky", body: `store_test.go:38: ${LEASE}` }]],
  ["a bare FAIL line", ended(saying()), [saying()], UNSHOWN],
  ["a closed issue", ended(known), [{ body: known, state: "closed" }], /#1, is closed/],
  ["an issue of unknown state", ended(known), [{ body: known, stateUnknown: true }], /nothing says/],
  [
    "a closed duplicate of an open issue",
    ended(known),
    [{ body: known, state: "closed", comments: ["Duplicate of #2"], maintainerComments: [0] }, {}],
  ],
  ["a rule", ended(known), [rule("post <- `kept its lease`")]],
  ["a message that the rule does not cover", ended(two), [rule("post <- `kept its lease`")], /:44/],
  ["a first message that the rule does not cover", ended(two), [rule("post <- `checksum`")], UNSHOWN],
  ["a default rule that only names the test", ended(known), [rule('default <- test == "TestDrain"')], UNSHOWN],
  ["a confirmation, with what was said beside it", ended(two), [{}], undefined, confirming(two)],
  [
    "the first of two bare assertions that were confirmed",
    ended(bare(40)),
    [{}],
    undefined,
    { decisions: [40, 44].flatMap((line) => confirming(bare(line)).decisions).reduce(withDecision, []) },
  ],
  ["a new message beside a confirmed one", ended(two), [{}], /:44/, confirming(known)],
]);

const strangers = { byMaintainer: undefined, body: known, labels: ["Flake"] };
const STRANGER = /no maintainer is known to have written/;
check("authors", [
  ["a stranger's issue, whatever its labels", ended(known), [strangers], STRANGER],
  ["it with a label that the user names", ended(known), [strangers], undefined, { trustedLabels: ["flake"] }],
  [
    "a stranger's comment under that label",
    ended(known),
    [{ comments: [known] }],
    STRANGER,
    { trustedLabels: ["flake"] },
  ],
  [
    "a maintainer's comment",
    ended(known),
    [{ ...strangers, body: "", comments: ["+1", known], maintainerComments: [1] }],
  ],
  ["a stranger's rule", ended(known), [{ ...strangers, ...rule("post <- `.`") }], STRANGER],
  [
    "a stranger's word that a closed issue is a duplicate",
    ended(known),
    [{ body: known, state: "closed", comments: ["Duplicate of #2"] }, {}],
    STRANGER,
  ],
  [
    "another repository's issue",
    ended(known),
    [{ body: known, foreign: true }],
    /this repository's/,
    { trustedLabels: ["flake"] },
  ],
  ["a file of the user's", ended(known), [{ ...strangers, file: { path: "/issues/1.md" } }]],
]);

const OK = "ok  \texample.com/depot/ramp\t0.1s";
const json = known
  .split("\n")
  .map((line) => JSON.stringify({ Action: "output", Package: "example.com/depot/store", Output: `${line}\n` }))
  .join("\n");
const UNENDED = /does not show that the run came to its end/;
check("the run's end", [
  [
    "go test's last FAIL",
    `${known}\n${OK}\n?   \texample.com/depot/cmd\t[no test files]\nFAIL\nmake: *** Error 1\n`,
    [known],
  ],
  ["go test in one folder", known.replace("FAIL\nFAIL", "FAIL\nexit status 1\nFAIL"), [known]],
  ["gotestsum's DONE", `${known}\n\nDONE 7 tests, 1 failure in 0.8s\n`, [known]],
  ["a job killed between packages", `${known}\n${OK}\n`, [known], UNENDED],
  ["a job killed after the failing package", known, [known], UNENDED],
  ["a second run that was killed", `${ended(known)}${OK}\n`, [known], UNENDED],
  ["a test binary's FAIL", `${OK}\n${fails("TestDrain", LEASE, { pkg: "" })}\n`, [known], UNENDED],
  ["-json, which has no such mark", `${json}\nFAIL\n`, [known], UNENDED],
  ["-json with go test's status", json, [known], undefined, { exitStatus: 1 }],
  ["the status of tee", known, [known], UNENDED, { exitStatus: 0 }],
  ["the status of a killed run", ended(known), [known], /status 137/, { exitStatus: 137 }],
  ["a failing status with no failure", `${OK}\n`, [known], /status 1, and no failure/, { exitStatus: 1 }],
  ["a green run", `${OK}\n`, [known], undefined, { exitStatus: 0 }],
]);

const afterTests = (line: string) => ended(known.replace("FAIL\nFAIL", `FAIL\n${line}\nFAIL`));
const LEFT = "teardown: 3 containers are still up";
const TEST_MAIN = /store printed this after its last test/;
check("what else ends a package", [
  ["a TestMain that prints and exits", afterTests(LEFT), [known], TEST_MAIN],
  ["a TestMain's log.Fatal", afterTests("2026/03/11 02:00:00 teardown failed: volume busy"), [known], TEST_MAIN],
  ["a TestMain's own status", afterTests("exit status 3"), [afterTests("exit status 1")], TEST_MAIN],
  ["a TestMain that was killed", afterTests("signal: killed"), [known], TEST_MAIN],
  ["a TestMain's line that the issue shows", afterTests(LEFT), [afterTests(LEFT.replace("3", "5"))]],
  ["a TestMain's chatter", afterTests("2026/03/11 02:00:00 Container stopped: 4f2a"), [known]],
  ["the coverage", afterTests("coverage: 71.0% of statements"), [known]],
  [
    "a test that prints FAIL and exits",
    ended(known.replace("FAIL\nFAIL", "=== RUN   TestFill\nFAIL\nFAIL")),
    [known],
    /ended while TestFill was running/,
  ],
]);
