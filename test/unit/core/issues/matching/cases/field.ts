// The kinds of error that a matcher makes on real trackers, each beside a neighbour with the other answer.
import { cmpDiff, fails, fenced, hangs, leaks, race, testify } from "../../logs";
import { type Case, closed, DEADLINE, inDrain, inHarness, LEASE, lease, notEqual, POLL, putGet } from "./shared";

const at = (line: number, file = "store_test.go") => ({ at: `${file}:${line}` });
const inFill = (message: string, line = 200) => fails("TestFill", message, at(line));
const calledFrom = (log: string, line: number) =>
  log.replace(
    /.*Error Trace.*/,
    (row) => `${row}\n        \t${" ".repeat(12)}\t\t\t\t/ci/depot/store/store_test.go:${line}`,
  );
const polled = (test: string, line: number) =>
  calledFrom(testify(test, "Condition never satisfied", at(68, "testutil.go")), line);
const labelled = (want: string, got: string, line: number) =>
  testify("TestDrain", `Not equal: \nexpected: "${want}"\nactual  : "${got}"`, {
    ...at(line),
    note: "unload second night ferry",
  });
const STALE =
  "Received unexpected error:\n[depot:88]Manifest changed while the loading permit was still held, try a longer permit";
const pinged = (test: string, error: string, line = 300) => fails(test, `ping 2 of 127.0.0.1:4001: ${error}`, at(line));
const BLAMES_HELPER = ["Line 300 is in a shared helper, which pings too early."];
const talking = (...lines: string[]) =>
  ["--- FAIL: TestDrain (0.10s)", ...lines.map((line) => `    store_test.go:${line}`), "FAIL"].join("\n");
const named = { title: "TestDrain is flaky" };

export const fromTheField: Case[] = [
  [
    "takes no shared label for other values",
    labelled("moored", "adrift", 52),
    [labelled("ramp is down", "no ramp", 40)],
    "related 1",
  ],
  [
    "takes a shared label with the same values",
    labelled("ramp is down", "no ramp", 52),
    [labelled("ramp is down", "no ramp", 40)],
    "same 1",
  ],
  [
    "tells a helper's check from the test's own",
    testify("TestDrain", "Should be true", at(55)),
    [calledFrom(testify("TestDrain", "Should be true"), 70)],
    "related 1",
  ],
  [
    "takes a helper's check that moved with its caller",
    calledFrom(testify("TestDrain", "Should be true", at(45)), 77),
    [calledFrom(testify("TestDrain", "Should be true"), 70)],
    "same 1",
  ],
  [
    "takes no product's standard error in another test",
    testify("TestFill", STALE, at(9, "fill_test.go")),
    [testify("TestDrain", STALE)],
    "related 1",
  ],
  ["takes that error in its own test", testify("TestDrain", STALE, at(190)), [testify("TestDrain", STALE)], "same 1"],
  [
    "takes the same values far down the file",
    testify("TestDrain", notEqual(24, 0), at(400)),
    [testify("TestDrain", notEqual(24, 0))],
    "same 1",
  ],
  [
    "takes the same values in the test's new file",
    testify("TestDrain", notEqual(24, 0), at(9, "drain_test.go")),
    [testify("TestDrain", notEqual(24, 0))],
    "same 1",
  ],
  [
    "takes no other values far down the file",
    testify("TestDrain", notEqual(2, 3), at(400)),
    [testify("TestDrain", notEqual(24, 0))],
    "related 1",
  ],
  [
    "takes no other test for its values",
    testify("TestFill", notEqual(24, 0), at(400)),
    [testify("TestDrain", notEqual(24, 0))],
    "related 1",
  ],
  [
    "takes another wanted number on the same line",
    testify("TestDrain", notEqual(551, 171)),
    [testify("TestDrain", notEqual(340, 12))],
    "same 1",
  ],
  ["takes a stock error that moved a little", inDrain(POLL, "store_test.go:75"), [inDrain(POLL)], "same 1"],
  [
    "takes no stock error from the test's other end",
    testify("TestDrain", DEADLINE, at(230)),
    [testify("TestDrain", DEADLINE)],
    "related 1",
  ],
  [
    "takes a deadline in the helper that is blamed",
    pinged("TestFill", "context deadline exceeded"),
    [{ body: pinged("TestDrain", "context deadline exceeded"), comments: BLAMES_HELPER }],
    "same 1",
  ],
  [
    "takes no deadline outside that helper",
    inFill("context deadline exceeded"),
    [{ body: pinged("TestDrain", "context deadline exceeded"), comments: BLAMES_HELPER }],
    "related 1",
  ],
  [
    "takes no other error in that helper",
    pinged("TestFill", "x509: unknown authority"),
    [{ body: pinged("TestDrain", "context deadline exceeded"), comments: BLAMES_HELPER }],
    "new",
  ],
  [
    "takes a sibling test's unusual error",
    inFill("cannot print bins (ioctl /dev/lp0: spooler jammed sideways)", 70),
    [inDrain("cannot print ramps (ioctl /dev/lp1: spooler jammed sideways)")],
    "same 1",
  ],
  [
    "takes no sibling test's other error",
    inFill("cannot print bins (exit status 2)", 70),
    [inDrain("cannot print ramps (ioctl /dev/lp1: spooler jammed sideways)")],
    "new",
  ],
  ["takes no polling helper under another test", polled("TestFill", 300), [polled("TestDrain", 40)], "related 1"],
  [
    "takes none that the issue shows under two tests",
    polled("TestFill", 300),
    [`${polled("TestDrain", 40)}\n${polled("TestPlan", 150)}`],
    "related 1",
  ],
  [
    "picks the test's own among a polling helper's issues",
    polled("TestFill", 310),
    [polled("TestDrain", 40), polled("TestFill", 300), polled("TestPlan", 150)],
    "same 2",
  ],
  [
    "takes no copied sentence from another package",
    fails("TestFill", "pallet count never settled", { at: "fill_test.go:9", pkg: "ramp" }),
    [inDrain("pallet count never settled")],
    "related 1",
  ],
  [
    "takes no short sentence from another file",
    fails("TestFill", "wrong pallet count: got 1, want 2", at(9, "fill_test.go")),
    [inDrain("wrong pallet count: got 3, want 4")],
    "related 1",
  ],
  [
    "takes no short sentence from a neighbouring test",
    inFill("wrong pallet count: got 1, want 2"),
    [inDrain("wrong pallet count: got 3, want 4")],
    "related 1",
  ],
  [
    "takes no other test for its changed field",
    fails("TestFill", cmpDiff("- \tReady: 1,", "+ \tReady: 0,").replace("status", "crate"), at(200)),
    [inDrain(cmpDiff("- \tReady: 1,", "+ \tReady: 0,").replace("status", "crate"))],
    "related 1",
  ],
  [
    "takes no product's wrapped error from another file",
    fails("TestFill", "load: manifest changed while its loading permit was held by a forklift", at(9, "fill_test.go")),
    [inDrain("load: manifest changed while its loading permit was held by a forklift")],
    "related 1",
  ],
  [
    "takes a renamed test by the note on its assertion",
    testify("TestFill", "Should be true", { ...at(9, "fill_test.go"), note: LEASE }),
    [testify("TestDrain", "Should be true", { note: LEASE })],
    "same 1",
  ],
  [
    "takes a helper's complaint after a closed issue",
    inHarness("TestFill"),
    [{ body: inHarness("TestDrain"), ...closed }],
    "same 1",
  ],
  [
    "takes one error from the next step",
    inDrain("raise ramp via http://127.0.0.1:80: connection reset by peer", "store_test.go:47"),
    [inDrain("read scale via http://127.0.0.1:81: connection reset by peer")],
    "same 1",
  ],
  [
    "takes no other error from that step",
    inDrain("read scale via http://127.0.0.1:80: permission denied"),
    [inDrain("read scale via http://127.0.0.1:81: connection reset by peer")],
    "related 1",
  ],
  [
    "takes a name behind a rate",
    fails("Test/DrainTwice", "got 1, want 2"),
    [{ title: "Flaky test: 7/10k DrainTwice" }],
    "same 1",
  ],
  [
    "takes no longer name behind a rate",
    fails("Test/DrainTwiceMore", "got 1, want 2"),
    [{ title: "Flaky test: 7/10k: DrainTwice" }],
    "new",
  ],
  [
    "takes no count for a hang behind a rate",
    fails("Test/DrainTwice", "got 1, want 2"),
    [{ title: "Flaky test: 7/10k DrainTwice hangs" }],
    "related 1",
  ],
  [
    "takes an open report beside a closed one of another failure",
    lease,
    [named, { body: inDrain("fixture has no shelves"), ...closed }],
    "same 1",
  ],
  ["takes neither of two open reports by name", lease, [named, named], "related 1"],
  ["prefers a closed issue's log to an open one's name", lease, [named, { body: lease, ...closed }], "same 2"],
  ["takes a closed issue's log", inDrain(POLL, "store_test.go:60"), [{ body: inDrain(POLL), ...closed }], "same 1"],
  [
    "takes a closed issue's log in a comment",
    inDrain(LEASE, "store_test.go:260"),
    [{ ...named, comments: [lease], ...closed }],
    "same 1",
  ],
  [
    "takes a stock error in a comment",
    inDrain(POLL, "store_test.go:48"),
    [{ ...named, comments: [inDrain(POLL)] }],
    "same 1",
  ],
  [
    "takes a title that is the message",
    inDrain("expected 4 bins, but got 2"),
    [{ title: "TestDrain: expected 4 bins, but got 9", ...closed }],
    "same 1",
  ],
  ["takes a title that is the failing line", inDrain(POLL), [{ title: `Flake: store_test.go:40: ${POLL}` }], "same 1"],
  ["takes a closed issue's quotation", lease, [{ ...named, body: `It says "${LEASE}".`, ...closed }], "same 1"],
  [
    "takes a paste on one line",
    talking("30: bins ready", "58: len(bins) = 0, want > 2"),
    [
      {
        body: "{Failed  === RUN   TestDrain     store_test.go:30: bins ready     store_test.go:58: len(bins) = 1, want > 2 --- FAIL: TestDrain (1.90s) }",
        ...closed,
      },
    ],
    "same 1",
  ],
  [
    "takes no other complaint than that line's",
    talking("30: bins ready", "97: ramp failed to rise"),
    [
      {
        body: "{Failed  === RUN   TestDrain     store_test.go:30: bins ready     store_test.go:58: len(bins) = 1, want > 2 --- FAIL: TestDrain (1.90s) }",
      },
    ],
    "related 1",
  ],
  [
    "takes testify on one line",
    testify("TestDrain", notEqual(3, 1)),
    [{ body: testify("TestDrain", notEqual(3, 2)).replaceAll("\n", " "), ...closed }],
    "same 1",
  ],
  [
    "takes a paste with an editor's line numbers",
    lease,
    [
      {
        body: fenced(
          lease
            .split("\n")
            .map((row, n) => `${7100 + n} ${row}`)
            .join("\n"),
        ),
        ...closed,
      },
    ],
    "same 1",
  ],
  [
    "takes a paste with a blank line after each",
    testify("TestDrain", notEqual(3, 1)),
    [{ body: fenced(testify("TestDrain", notEqual(3, 2)).replaceAll("\n", "\n\n")), ...closed }],
    "same 1",
  ],
  [
    "takes a path that became a link",
    polled("TestDrain", 44),
    [{ body: polled("TestDrain", 40).replace(/depot\/store\/\S+/g, "[$&](http://$&)"), ...closed }],
    "same 1",
  ],
  [
    "takes a paste that was cut before the failure for a name",
    talking("30: seven bins on the dock", `40: ${LEASE}: got 1, want 0`),
    [{ ...named, body: fenced(talking("30: seven bins on the dock")) }],
    "same 1",
  ],
  [
    "takes a line that only read as logged in the paste",
    inDrain("seven bins on the dock"),
    [talking("40: seven bins on the dock", "90: failed to collect the logs")],
    "same 1",
  ],
  [
    "takes a suite's own name in a paste for its method's",
    testify("TestStoreSuite/TestGet", STALE),
    [{ title: "TestStoreSuite/TestGet is flaky", body: testify("TestStoreSuite", STALE) }],
    "same 1",
  ],
  [
    "takes a suite's method after its move from gocheck",
    fails("TestStoreSuite/TestGet", "len(bins) = 0, want 2"),
    [{ body: fails("StoreSuite.TestGet", "len(bins) = 1, want 2"), ...closed }],
    "same 1",
  ],
  [
    "leads on from a duplicate in other words",
    lease,
    [{ body: lease, ...closed, comments: ["Duplicated with #2", "Thanks.", "Closing."] }, {}],
    "same 2",
  ],
  [
    "takes a race in another package",
    putGet.replace(/FAIL\t\S+/, "FAIL\texample.com/depot/ramp"),
    [{ body: putGet.replaceAll("TestDrain", "TestFill"), ...closed }],
    "same 1",
  ],
  ["takes a race in a comment", putGet, [{ comments: [putGet.replaceAll("TestDrain", "TestFill")] }], "same 1"],
  ["takes no half of a race under another test", race("TestFill", ["(*Shelf).put"], []), [putGet], "related 1"],
  [
    "takes a leak in another package",
    leaks("poll").replace(/FAIL\t\S+/, "FAIL\texample.com/depot/ramp"),
    [leaks("poll")],
    "same 1",
  ],
  [
    "takes a slow test wherever its time runs out",
    hangs("TestDrain", "running", "sort"),
    [{ body: hangs("TestDrain", "runnable", "merge"), ...closed }],
    "same 1",
  ],
];
