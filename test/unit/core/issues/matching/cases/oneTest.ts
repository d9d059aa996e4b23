import { cmpDiff, fails, panics, spec, testify } from "../../logs";
import { type Case, DEADLINE, inDrain, inHarness, LEASE, lease, leaseAgain, notEqual, POLL, ready } from "./shared";

const waitAt = (line: number) =>
  testify("TestDrain", "Condition never satisfied", { at: "wait.go:20" }).replace(
    /.*Error Trace.*/,
    (row) => `${row}\n        \t${" ".repeat(12)}\t\t\t\t/ci/depot/store/store_test.go:${line}`,
  );
const eventually = (matcher: string) =>
  inDrain(
    `Timed out after 1.0s.\nThe function passed to Eventually failed at /ci/shelf_test.go:9 with:\nExpected\n    <[]int>: [1]\n${matcher}`,
  );
const phaseIs = (phase: string) => `Expected\n    <v1.Phase>: ${phase}\nto equal\n    <v1.Phase>: Shipped`;
export const oneTest: Case[] = [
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

  [
    "sees through a plain word in a long sentence",
    inDrain("barrel was shipped before its label had dried", "store_test.go:55"),
    [inDrain("crate was shipped before its label had dried")],
    "same 1",
  ],
  [
    "sees through an id of mixed letters",
    inDrain("pass tok_hQpwZe ran out", "store_test.go:55"),
    [inDrain("pass tok_LmmxRt ran out")],
    "same 1",
  ],
  [
    "tells a sentence from its opposite",
    inDrain("the north ramp was never lowered for the forklift"),
    [inDrain("the north ramp was lowered for the forklift")],
    "related 1",
  ],
  [
    "takes the test's own words far from where they were",
    inDrain("got 0 responses to request 7", "store_test.go:900"),
    [inDrain("got 0 responses to request 31")],
    "same 1",
  ],
  [
    "takes an error in Windows' words",
    inDrain("dial tcp 127.0.0.1:80: connect: connection refused", "store_test.go:50"),
    [
      inDrain(
        "dial tcp 127.0.0.1:81: connectex: No connection could be made because the target machine actively refused it.",
      ),
    ],
    "same 1",
  ],
  ["takes a helper's wait from one line of the test", waitAt(52), [waitAt(40)], "same 1"],
  ["tells a helper's waits apart by the line that called it", waitAt(240), [waitAt(40)], "related 1"],
  [
    "tells subtests with code of their own apart",
    fails("TestPlan/load", POLL, { at: "store_test.go:100" }),
    [fails("TestPlan/ship", POLL)],
    "related 1",
  ],
  [
    "takes another actual value of Gomega's",
    spec("Orders", "should ship", phaseIs("Packed")),
    [spec("Orders", "should ship", phaseIs("Waiting"))],
    "same 1",
  ],
  [
    "takes an external test package for its package",
    lease,
    [{ title: "Flaky example.com/depot/store_test.TestDrain", body: `store_test.go:4: ${LEASE}` }],
    "same 1",
  ],
  [
    "takes a short message whatever its list holds",
    inDrain("bins = [oak elm ash], want [ash elm oak]", "store_test.go:50"),
    [inDrain("bins = [fir yew], want [yew fir]")],
    "same 1",
  ],
  [
    "tells bare comparisons of other values apart",
    inDrain('got "oak", want "a b"', "store_test.go:70"),
    [inDrain('got "fir", want "c d"')],
    "related 1",
  ],
  ["tells Gomega's matchers apart", eventually("to be empty"), [eventually("to have length 3")], "related 1"],
  [
    "takes a package that is spelled with dots",
    `=== Failed\n=== FAIL: amd64.depot.store TestDrain (0.10s)\n    store_test.go:44: ${POLL}`,
    [inDrain(POLL)],
    "same 1",
  ],
];

const phase = inDrain(cmpDiff("  \tReady: 1,", '- \tPhase: "Open",', '+ \tPhase: "Shut",'));
const counted = (key: string) =>
  inDrain(`stock (-want +got):\n  map[string]int{\n- \t"${key}": 2,\n+ \t"${key}": 1,\n  }`);
const dumped = (...crew: string[]) => {
  const shift = (bins: number) => `store.Shift{Bins:${bins}, Crew:[]string{"${crew.join('", "')}"}}`;
  return testify("TestDrain", `Not equal: \nexpected: ${shift(4)}\nactual  : ${shift(3)}`);
};
export const changedFields: Case[] = [
  ["picks the issue whose field changed", ready(2), [phase, ready(1)], "same 2"],
  ["calls another field new", phase, [ready(1)], "related 1"],
  [
    "calls a further field new",
    inDrain(cmpDiff("- \tReady: 1,", "+ \tReady: 0,", '- \tPhase: "Open",', '+ \tPhase: "Shut",')),
    [ready(1)],
    "related 1",
  ],

  ["takes another key of a map", counted("walnut"), [counted("pecan")], "same 1"],
  [
    "takes one field whatever the rest of the dump holds",
    dumped("ida", "joe", "kim"),
    [dumped("ada", "bob", "cyd").replaceAll(":40", ":55")],
    "same 1",
  ],
];
