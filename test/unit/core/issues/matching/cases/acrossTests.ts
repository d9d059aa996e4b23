import { fails, klogError, testify } from "../../logs";
import { type Case, inDrain, inHarness, LEASE, lease, POLL } from "./shared";

const DELTA = "Max difference between 14 and 19 allowed is 2, but difference was -5";
const CONFLICT =
  'Operation cannot be fulfilled on crates.storage.depot.acme.example "c-1": the object has been modified';
const WORDY =
  "depotctl exited, see its verbose transcript below for retried unary invocations: context deadline exceeded";
const BIND = "start scanner: listen tcp :4000: bind: address already in use";
const REFUSED = 'calling webhook: Post "https://hook/check?timeout=10s": connection refused';
const BELOW = { at: "store_test.go:140" };
const nextTest = (message: string) => fails("TestFill", message, BELOW);
export const acrossTests: Case[] = [
  ["takes a helper's distinctive error", inHarness("TestFill"), [inHarness("TestDrain")], "same 1"],
  [
    "prefers it to the test's own other issue",
    inHarness("TestFill"),
    [nextTest(POLL), inHarness("TestDrain")],
    "same 2",
  ],
  ["takes a renamed test", fails("TestRelease", LEASE, { at: "release_test.go:9" }), [lease], "same 1"],
  [
    "takes one error under other wrappings",
    nextTest("loading pallets: barcode checksum collided with a retired label"),
    [inDrain("emptying shelves: barcode checksum collided with a retired label")],
    "same 1",
  ],
  [
    "takes no assertion library's wording",
    testify("TestFill", DELTA, BELOW),
    [testify("TestDrain", DELTA)],
    "related 1",
  ],
  ["takes no conflict for its resource's long name", nextTest(CONFLICT), [inDrain(CONFLICT)], "related 1"],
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
  ["takes no generic timeout", nextTest(POLL), [fails("TestDrain", POLL)], "related 1"],
  [
    "takes no helper's wait",
    inHarness("TestFill", `waiting for shelves to be ready: ${POLL}`),
    [inHarness("TestDrain", `waiting for shelves to be ready: ${POLL}`)],
    "related 1",
  ],
  [
    "takes no bare port collision",
    nextTest("listen tcp :8080: bind: address already in use"),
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

  [
    "takes no deadline in another file, however long its wrapping",
    fails("TestFill", WORDY, { at: "fill_test.go:9" }),
    [inDrain(WORDY)],
    "related 1",
  ],
  [
    "takes no other error behind a distinctive wrapping",
    nextTest("parsing the pallet layout fixture: illegal token"),
    [inDrain("parsing the pallet layout fixture: unexpected EOF")],
    "new",
  ],
  [
    "takes a time limit in an address for no wait",
    inHarness("TestFill", REFUSED),
    [inHarness("TestDrain", REFUSED)],
    "same 1",
  ],
  ["takes no wait that was copied to the next test", nextTest(WORDY), [inDrain(WORDY)], "related 1"],
  [
    "takes a helper's port collision in few words",
    inHarness("TestFill", BIND),
    [inHarness("TestDrain", BIND)],
    "same 1",
  ],
];

const conflict = (kind: string, name: string) =>
  `"Failed to remove finalizer" err="Operation cannot be fulfilled on ${kind} \\"${name}\\": the object has been modified; please apply your changes to the latest version and try again"`;
export const loggedErrors: Case[] = [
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
];

const SERIALIZE = "pq: could not serialize access due to read/write dependencies among transactions";
const inFill = (message: string, pkg = "store") => fails("TestFill", message, { at: "fill_test.go:90", pkg });
export const anotherFileTest: Case[] = [
  ["takes no library's error for a sign", inFill(SERIALIZE), [fails("TestDrain", SERIALIZE)], "related 1"],
  [
    "takes a library's error that is said to strike any test",
    inFill(SERIALIZE),
    [{ title: "Any test can lose a transaction", body: fails("TestDrain", SERIALIZE) }],
    "same 1",
  ],
  [
    "takes a renamed test whose paste has no package line",
    inFill("pallet 4 was given to two forklifts on shift"),
    [fails("TestDrain", "pallet 9 was given to two forklifts on shift", { pkg: "" })],
    "same 1",
  ],
];
