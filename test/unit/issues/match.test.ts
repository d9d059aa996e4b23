import assert from "node:assert/strict";
import { withDecision } from "../../../src/core/issues/decisions";
import { issueText } from "../../../src/core/issues/issueText";
import { signatureOf } from "../../../src/core/issues/signature";
import {
  cmpDiff,
  fails,
  failureIn,
  fenced,
  hangs,
  indexOf,
  klogError,
  leaks,
  matchesOf,
  panics,
  type Report,
  race,
  spec,
  testify,
} from "./logs";

/** The behaviour, the log, the tracker (numbered from 1), and the first issue named: `same 2`, `related 1` or `new`. */
type Case = [string, string, Report[], string];

function check(topic: string, cases: Case[]) {
  describe(`matching ${topic}`, () => {
    for (const [behaviour, log, reports, want] of cases) {
      it(behaviour, () => {
        const found = matchesOf(log, reports);
        const answer = found[0] ? `${found[0].confidence} ${found[0].id}` : "new";
        assert.equal(answer, want, `${answer}, want ${want}: ${JSON.stringify(found.map(({ reasons }) => reasons))}`);
        assert.ok(found.every(({ reasons }) => reasons.length > 0));
        assert.ok(found.slice(1).every(({ confidence }) => confidence === "related"));
      });
    }
  });
}

const LEASE = "worker 3 kept its lease on shelf-x7k2p for 1.2s after the drain";
const lease = fails("TestDrain", LEASE);
const leaseAgain = fails("TestDrain", "worker 12 kept its lease on shelf-bcdfg for 850ms after the drain", {
  at: "store_test.go:71",
});
const POLL = "timed out waiting for the condition";
const DEADLINE = "Received unexpected error:\ncontext deadline exceeded";
const PORT = "starting the fake scanner gateway: listen tcp 127.0.0.1:41234: bind: address already in use";
const inHarness = (test: string, message = PORT) => fails(test, message, { at: "harness.go:64" });
const notEqual = (want: number, got: number) => `Not equal: \nexpected: ${want}\nactual  : ${got}`;
const inDrain = (message: string, at = "store_test.go:40") => fails("TestDrain", message, { at });
const closed = { state: "closed", closedAt: "2025-05-03T10:00:00Z" } as const;

check("one test", [
  ["sees through ids, times and line drift", leaseAgain, [fails("TestFill", POLL), lease], "same 2"],
  [
    "sees through names that no mask catches",
    inDrain('crate "walnut" is still on the Northern ramp'),
    [inDrain('crate "pecan" is still on the Eastern ramp', "store_test.go:60")],
    "same 1",
  ],
  [
    "sees through temporary paths",
    inDrain("open /var/folders/zz/ab12/T/TestDrain991/001/wal: file exists"),
    [inDrain("open C:\\Users\\RUNNER~1\\AppData\\Local\\Temp\\TestDrain12\\001\\wal: file exists")],
    "same 1",
  ],
  ["tells another message apart", inDrain("fixture has no shelves"), [lease], "related 1"],
  [
    "tells two waits apart by what was awaited",
    inDrain(`primary never stopped: ${POLL}`),
    [inDrain(`standby never took over: ${POLL}`)],
    "related 1",
  ],
  [
    "tells two errors behind one wrapping apart",
    inHarness("TestDrain", "starting the fake scanner gateway: mkdir cache: permission denied"),
    [inHarness("TestDrain")],
    "related 1",
  ],
  [
    "tells two HTTP errors apart",
    inDrain("GET /shelves: status 404"),
    [inDrain("GET /shelves: status 503")],
    "related 1",
  ],
  [
    "takes a random end of a name",
    inDrain("pod web-aloek not ready", "store_test.go:9"),
    [inDrain("pod web-ufima not ready")],
    "same 1",
  ],
  [
    "tells two checks apart by the word that they want",
    inDrain('ramp phase = "Open", want "Shut"', "store_test.go:60"),
    [inDrain('ramp phase = "Shut", want "Open"')],
    "related 1",
  ],
  [
    "tells a negation apart",
    inDrain("crate was never lifted", "store_test.go:55"),
    [inDrain("crate was lifted more than once")],
    "related 1",
  ],
  [
    "tells two stock errors apart",
    testify("TestDrain", "Received unexpected error:\nconnection refused"),
    [testify("TestDrain", DEADLINE)],
    "related 1",
  ],
  [
    "takes a stock error at one assertion",
    testify("TestDrain", DEADLINE, { at: "store_test.go:66" }),
    [testify("TestFill", DEADLINE), testify("TestDrain", DEADLINE)],
    "same 2",
  ],
  [
    "takes a deadline with or without gRPC's wrapping",
    testify("TestDrain", DEADLINE.replace("\n", "\nrpc error: code = DeadlineExceeded desc = "), {
      at: "store_test.go:50",
    }),
    [testify("TestDrain", DEADLINE)],
    "same 1",
  ],
  [
    "takes another actual number",
    testify("TestDrain", notEqual(3, 1), { at: "store_test.go:52" }),
    [testify("TestDrain", notEqual(3, 2))],
    "same 1",
  ],
  [
    "tells two bare comparisons apart by what they want",
    testify("TestDrain", notEqual(7, 6), { at: "store_test.go:52" }),
    [testify("TestDrain", notEqual(3, 2))],
    "related 1",
  ],
  [
    "tells two bare assertions apart by distance",
    testify("TestDrain", "Should be true", { at: "store_test.go:240" }),
    [testify("TestDrain", "Should be true")],
    "related 1",
  ],
  [
    "tells two assertions apart by their notes",
    testify("TestDrain", "Should be true", { note: "ramp is lowered" }),
    [testify("TestDrain", "Should be true", { note: "door is sealed" })],
    "related 1",
  ],
  [
    "tells one name in two packages apart",
    fails("TestSync", POLL, { pkg: "ramp" }),
    [fails("TestSync", POLL)],
    "related 1",
  ],
  [
    "picks the package among one name's issues",
    fails("TestSync", POLL, { pkg: "ramp" }),
    [fails("TestSync", POLL), fails("TestSync", POLL, { pkg: "ramp" })],
    "same 2",
  ],
  ["takes a log that names no package", fails("TestDrain", LEASE, { pkg: "" }), [lease], "same 1"],
  ["takes no longer name for the test", fails("TestDrainTwice", "fixture has no shelves"), [lease], "new"],
  [
    "tells a panic from an assertion",
    `--- FAIL: TestDrain (0.00s)\n${panics("panic: boom", "TestDrain")}`,
    [lease],
    "related 1",
  ],
  ["takes another row of a table", fails("TestPlan/empty", POLL), [fails("TestPlan/full", POLL)], "same 1"],
  [
    "prefers the row itself",
    fails("TestPlan/empty", POLL),
    [fails("TestPlan/full", POLL), fails("TestPlan/empty", POLL)],
    "same 2",
  ],
  [
    "takes no other method of a suite",
    fails("TestStoreSuite/TestGet", POLL),
    [fails("TestStoreSuite/TestPut", POLL)],
    "related 1",
  ],
  ["takes no other test under grpc's Test", fails("Test/Get", POLL), [fails("Test/Put", POLL)], "related 1"],
  [
    "takes a spec whose tags changed",
    spec("[sig-x] Orders when late [Slow]", "should be refunded", POLL),
    [spec("[sig-y] Orders when late", "should be refunded", POLL)],
    "same 1",
  ],
  [
    "takes no other spec for its timeout",
    spec("Orders when late", "should be refunded", POLL),
    [spec("Orders when late", "should be cancelled", POLL)],
    "related 1",
  ],
]);

const ready = (want: number) => inDrain(cmpDiff(`- \tReady: ${want},`, "+ \tReady: 0,", '  \tPhase: "Open",'));
const phase = inDrain(cmpDiff("  \tReady: 1,", '- \tPhase: "Open",', '+ \tPhase: "Shut",'));
check("changed fields", [
  ["picks the issue whose field changed", ready(2), [phase, ready(1)], "same 2"],
  ["calls another field new", phase, [ready(1)], "related 1"],
  [
    "calls a further field new",
    inDrain(cmpDiff("- \tReady: 1,", "+ \tReady: 0,", '- \tPhase: "Open",', '+ \tPhase: "Shut",')),
    [ready(1)],
    "related 1",
  ],
]);

const DELTA = "Max difference between 14 and 19 allowed is 2, but difference was -5";
const CONFLICT =
  'Operation cannot be fulfilled on crates.storage.depot.acme.example "c-1": the object has been modified';
check("across tests", [
  ["takes a helper's distinctive error", inHarness("TestFill"), [inHarness("TestDrain")], "same 1"],
  [
    "prefers it to the test's own other issue",
    inHarness("TestFill"),
    [fails("TestFill", POLL), inHarness("TestDrain")],
    "same 2",
  ],
  ["takes a renamed test", fails("TestRelease", LEASE, { at: "release_test.go:9" }), [lease], "same 1"],
  [
    "takes one error under other wrappings",
    fails("TestFill", "loading pallets: barcode checksum collided with a retired label"),
    [inDrain("emptying shelves: barcode checksum collided with a retired label")],
    "same 1",
  ],
  ["takes no assertion library's wording", testify("TestFill", DELTA), [testify("TestDrain", DELTA)], "related 1"],
  ["takes no conflict for its resource's long name", fails("TestFill", CONFLICT), [inDrain(CONFLICT)], "related 1"],
  [
    "takes a helper's stock error that the issue shows under two tests",
    inHarness("TestFill", POLL),
    [`${inHarness("TestA", POLL)}\n${inHarness("TestB", POLL)}`],
    "same 1",
  ],
  [
    "is not put off by a paste in another issue's comment",
    inHarness("TestFill"),
    [{ comments: [inHarness("TestA")] }, inHarness("TestB")],
    "same 2",
  ],
  ["takes no generic timeout", fails("TestFill", POLL), [fails("TestDrain", POLL)], "related 1"],
  [
    "takes no helper's wait",
    inHarness("TestFill", `waiting for shelves to be ready: ${POLL}`),
    [inHarness("TestDrain", `waiting for shelves to be ready: ${POLL}`)],
    "related 1",
  ],
  [
    "takes no bare port collision",
    fails("TestFill", "listen tcp :8080: bind: address already in use"),
    [inDrain("listen tcp :9090: bind: address already in use")],
    "related 1",
  ],
  [
    "takes no message that each test has its own issue for",
    inHarness("TestFill"),
    [inHarness("TestA"), inHarness("TestB"), inHarness("TestC")],
    "related 1",
  ],
  [
    "takes the issue that shows it under many tests",
    inHarness("TestFill"),
    [inHarness("TestA"), `${inHarness("TestB")}\n${inHarness("TestC")}`],
    "same 2",
  ],
]);

const conflict = (kind: string, name: string) =>
  `"Failed to remove finalizer" err="Operation cannot be fulfilled on ${kind} \\"${name}\\": the object has been modified; please apply your changes to the latest version and try again"`;
check("logged errors", [
  [
    "takes one site's error",
    klogError("crate.go:30", conflict("crates", "c-1")),
    [klogError("crate.go:27", conflict("crates", "c-x9z7w"))],
    "same 1",
  ],
  [
    "relates another controller's conflict",
    klogError("ramp.go:30", conflict("ramps", "r-1")),
    [klogError("crate.go:27", conflict("crates", "c-1"))],
    "related 1",
  ],
  [
    "takes no other error from one site",
    klogError("crate.go:27", '"Failed to remove finalizer" err="connection refused"'),
    [klogError("crate.go:27", conflict("crates", "c-1"))],
    "new",
  ],
]);

const putGet = race("TestDrain", ["(*Shelf).put", "TestDrain"], ["(*Shelf).get", "(*Meter).run.func1"]);
const NIL = "panic: runtime error: invalid memory address or nil pointer dereference";
const CLOSED = "panic: send on closed channel";
const sealing = hangs("TestDrain", "sync.Mutex.Lock, 9 minutes", "(*Book).seal", "(*Book).Close");
check("stacks", [
  [
    "takes a race in the other order, under another test",
    race("TestFill", ["(*Shelf).put"], ["(*Shelf).get"], { swapped: true }),
    [putGet],
    "same 1",
  ],
  [
    "relates a race that shares one access",
    race("TestDrain", ["(*Shelf).put"], ["(*Shelf).size"]),
    [putGet],
    "related 1",
  ],
  ["takes a race whose other stack is lost, in one test", race("TestDrain", ["(*Shelf).put"], []), [putGet], "same 1"],
  [
    "looks past a logger for who raced",
    race("TestFill", ["(*tLogger).log", "(*Ramp).run"], ["(*Shelf).get"]),
    [race("TestDrain", ["(*tLogger).log", "(*Meter).run"], ["(*Bus).emit"])],
    "new",
  ],
  [
    "takes a race inside a logger, whoever logged",
    race("TestFill", ["(*tLogger).log", "(*Ramp).run"], ["(*tLogger).Update", "setUp"]),
    [race("TestDrain", ["(*tLogger).log", "(*Meter).run"], ["(*tLogger).Update", "setUp"])],
    "same 1",
  ],
  ["takes no other race of the test", race("TestDrain", ["(*Ramp).up"], ["(*Ramp).down"]), [putGet], "related 1"],
  [
    "takes a panic under another test",
    panics(CLOSED, "(*Bus).emit", "TestFill"),
    [panics(CLOSED, "(*Bus).emit", "TestDrain")],
    "same 1",
  ],
  [
    "takes a panic whose closure was renamed",
    panics(CLOSED, "(*Bus).emit", "(*Bus).run.gowrap1"),
    [panics(CLOSED, "(*Bus).emit", "(*Bus).run.func2")],
    "same 1",
  ],
  ["takes no such panic elsewhere", panics(CLOSED, "(*Ramp).emit"), [panics(CLOSED, "(*Bus).emit")], "new"],
  ["relates another panic of the function", panics(NIL, "(*Bus).emit"), [panics(CLOSED, "(*Bus).emit")], "related 1"],
  [
    "relates a nil receiver from another caller",
    panics(NIL, "(*Lease).Holder", "Renew"),
    [panics(NIL, "(*Lease).Holder", "Elect")],
    "related 1",
  ],
  [
    "takes a map's misuse in any wording",
    panics("fatal error: concurrent map read and map write", "(*Cache).put"),
    [panics("fatal error: concurrent map writes", "(*Cache).put")],
    "same 1",
  ],
  [
    "looks past a logger for who logged late",
    panics("panic: Log in goroutine after TestFill has completed: tick", "(*Sink).Printf", "(*Ramp).run"),
    [panics("panic: Log in goroutine after TestDrain has completed: tick", "(*Sink).Printf", "(*Meter).run")],
    "new",
  ],
  ["takes a hang at one place", sealing.replaceAll("10m0s", "5m0s"), [sealing], "same 1"],
  ["takes one deadlock under another test", sealing.replaceAll("TestDrain", "TestFill"), [sealing], "same 1"],
  ["relates a hang at another place", hangs("TestDrain", "select", "(*Feed).next"), [sealing], "related 1"],
  [
    "takes no other test that polls until the alarm",
    hangs("TestFill", "select", "waitFor"),
    [hangs("TestDrain", "select", "waitFor")],
    "related 1",
  ],
  [
    "takes a leak that the issue shows among others",
    leaks("(*Poller).loop"),
    [leaks("(*Siren).wail", "(*Poller).loop")],
    "same 1",
  ],
  [
    "relates a leak with a further goroutine",
    leaks("(*Poller).loop", "(*Siren).wail"),
    [leaks("(*Poller).loop")],
    "related 1",
  ],
]);

const LINKS = "https://ci.example/runs/1\nhttps://ci.example/runs/2";
const named = { title: "TestDrain is flaky on arm64", body: LINKS };
check("an issue with no log", [
  ["takes the test's only report", lease, [named], "same 1"],
  ["takes it without a label", lease, [{ ...named, labels: [] }], "same 1"],
  ["takes it for a subtest", fails("TestDrain/slowly", LEASE), [named], "same 1"],
  [
    "takes a name in an issue form",
    lease,
    [{ title: "Unit job flakes", body: "### Which tests are flaking?\n\nTestDrain\n\n### Since when?\n\nMonday" }],
    "same 1",
  ],
  ["takes a bare FAIL line", lease, [{ body: fenced("--- FAIL: TestDrain (0.10s)") }], "same 1"],
  ["takes grpc's method by either name", fails("Test/Drain", LEASE), [named], "same 1"],
  [
    "takes a spec's text in the title",
    spec("Orders when late", "should be refunded", POLL),
    [{ title: "[Flaky] Orders when late should be refunded" }],
    "same 1",
  ],
  [
    "takes a title that names the file or the system",
    lease,
    [{ title: "linux/arm64: flaky TestDrain in pkg/store/store_test.go" }],
    "same 1",
  ],
  [
    "takes a command's -timeout for no symptom",
    lease,
    [{ ...named, body: "go test -timeout 30s -count 100" }],
    "same 1",
  ],
  [
    "takes a plain line in the test's file",
    inDrain("waited 1.3s, want at most 1.1s"),
    [{ body: "store_test.go:52: waited 1.2s, want at most 1.1s" }],
    "same 1",
  ],
  ["takes no stock line for its file alone", inDrain(POLL), [{ body: `store_test.go:72: ${POLL}` }], "related 1"],
  ["takes no closed one", lease, [{ ...named, ...closed }], "related 1"],
  ["takes none of two reports", lease, [named, inDrain("fixture has no shelves")], "related 1"],
  [
    "is not put off by an umbrella",
    lease,
    [{ title: "Umbrella: flakes", body: "- TestDrain\n- TestFill" }, named],
    "same 2",
  ],
  [
    "takes no umbrella",
    lease,
    [{ title: "Flakes this week", body: "- [ ] TestDrain\n- [ ] TestFill\n- [ ] TestPlan" }],
    "related 1",
  ],
  ["takes no request that names the test", lease, [{ title: "Speed up TestDrain", labels: ["cleanup"] }], "related 1"],
  [
    "takes no mention in another test's report",
    lease,
    [{ title: "TestFill is flaky", body: "It shares a fixture with TestDrain." }],
    "related 1",
  ],
  ["takes no suite's name", fails("TestStoreSuite/TestGet", LEASE), [{ title: "TestStoreSuite is flaky" }], "new"],
  ["takes no other row", fails("TestPlan/empty", LEASE), [{ title: "Flaky TestPlan/full" }], "related 1"],
  ["takes no other package", lease, [{ title: "Flaky example.com/depot/ramp.TestDrain" }], "new"],
  ["takes no other kind of failure", lease, [{ title: "Data race in TestDrain" }], "related 1"],
  ["takes no other symptom", lease, [{ title: "TestDrain counts pallets twice" }], "related 1"],
  [
    "picks by the title's symptom",
    lease,
    [{ title: "TestDrain counts pallets twice" }, { title: "TestDrain: a worker keeps its lease" }],
    "same 2",
  ],
  [
    "takes a quoted error",
    lease,
    [
      {
        title: "Store tests fail now and then",
        body: 'It says "worker 1 kept its lease on shelf-2 for 3s after the drain".',
      },
    ],
    "same 1",
  ],
  ["takes no quoted stock error", inDrain(POLL), [{ body: `Something says "${POLL}".` }], "new"],
  [
    "takes no quotation in a request",
    lease,
    [{ title: "Improve a message", labels: ["cleanup"], body: `"${LEASE}" is unclear.` }],
    "related 1",
  ],
  ["takes no error that it sets itself apart from", lease, [{ body: `This is not the same as "${LEASE}".` }], "new"],
  ["takes the one line that was pasted", lease, [{ body: `Got this:\n\n    store_test.go:38: ${LEASE}` }], "same 1"],
  [
    "takes a race that the title spells out",
    putGet,
    [{ title: "Data race between Shelf.put and (*Shelf).get" }],
    "same 1",
  ],
]);

const body = fenced(lease);
check("among issues", [
  ["finds a log in a quoted comment", lease, [{ comments: ["Which?", lease.replace(/^/gm, "> ")] }], "same 1"],
  ["prefers a body to a comment", lease, [{ comments: [body] }, leaseAgain], "same 2"],
  ["prefers an open issue", lease, [{ body, ...closed }, leaseAgain], "same 2"],
  [
    "prefers the latest of closed issues",
    lease,
    [
      { body, ...closed },
      { body, ...closed, closedAt: "2025-06-01T00:00:00Z" },
    ],
    "same 2",
  ],
  [
    "prefers an issue of its own to an umbrella's paste",
    lease,
    [{ title: "Umbrella: flakes", body }, leaseAgain],
    "same 2",
  ],
  [
    "leads on through duplicates",
    lease,
    [
      { body, ...closed, comments: ["Duplicate of #2"] },
      { ...closed, comments: ["Closing in favor of https://git.example/acme/depot/issues/3."] },
      {},
    ],
    "same 3",
  ],
  [
    "leads on from a duplicate by its label",
    lease,
    [{ body, ...closed, labels: ["duplicate"], comments: ["See #2"] }, {}],
    "same 2",
  ],
  ["is not led on by a fix", lease, [{ body, ...closed, comments: ["Fixed by #2"] }, {}], "same 1"],
  ["is not led on by a question", lease, [{ body, ...closed, comments: ["Is this a duplicate of #2?"] }, {}], "same 1"],
  [
    "is not led on by a retracted duplicate",
    lease,
    [{ body, comments: ["Duplicate of #2", "No, not a duplicate after all."] }, {}],
    "same 1",
  ],
  [
    "is not led to another repository's number",
    lease,
    [{ body, ...closed, comments: ["Duplicate of other/repo#2"] }, {}],
    "same 1",
  ],
  [
    "ends a circle of duplicates at the open one",
    lease,
    [{ body, ...closed, comments: ["Duplicate of #2"] }, { comments: ["Duplicate of #1"] }],
    "same 2",
  ],
  [
    "follows a failure that was moved out",
    lease,
    [{ comments: [body, "That is a different failure, see #2."] }, {}],
    "same 2",
  ],
  ["drops a failure that was disowned", lease, [{ comments: [body, "That one is something else."] }], "related 1"],
]);

const script = (...rules: string[]) => ({ body: fenced(["#!watchflakes", ...rules].join("\n")) });
const OWN = 'pkg == "example.com/depot/store" && test == "TestDrain"';
check("by watchflakes rules", [
  ["honours a post rule", lease, [script("post <- pkg ~ `depot/` && `kept its lease`")], "same 1"],
  ["puts a post rule before a pasted log", lease, [lease, script(`post <- ${OWN}`)], "same 2"],
  ["takes a rule that does not hold for nothing", lease, [script("post <- pkg ~ `ramp` && `kept its lease`")], "new"],
  [
    "lets a post rule exclude another package",
    inHarness("TestFill"),
    [{ ...script("post <- pkg ~ `ramp` && `gateway`"), comments: [fenced(inHarness("TestDrain"))] }],
    "related 1",
  ],
  ["takes a default rule for the test's name", lease, [script(`default <- ${OWN}`)], "same 1"],
  [
    "takes no default rule against another failure",
    lease,
    [{ ...script(`default <- ${OWN}`), comments: [fenced(inDrain(POLL))] }],
    "related 1",
  ],
  [
    "takes a default rule that matches the message",
    lease,
    [{ ...script(`default <- ${OWN} && \`lease\``), comments: [fenced(inDrain(POLL))] }],
    "same 1",
  ],
  ["takes no rule that rests on the builder", lease, [script("post <- builder ~ `plan9` && `lease`")], "related 1"],
  [
    "takes test and message where the builder is unknown",
    lease,
    [script(`post <- builder ~ \`arm\` && ${OWN} && \`lease\``)],
    "same 1",
  ],
  [
    "takes a package as gotestsum prints it",
    `=== Failed\n=== FAIL: store TestDrain (0.10s)\n    store_test.go:4: ${LEASE}`,
    [script(`post <- ${OWN} && \`lease\``)],
    "same 1",
  ],
  ["lets a skip silence the rules", lease, [script("post <- `lease`"), script("skip <- `worker`")], "new"],
]);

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
