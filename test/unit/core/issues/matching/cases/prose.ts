import { fails, fenced, panics, spec } from "../../logs";
import { type Case, closed, inDrain, LEASE, lease, POLL, putGet } from "./shared";

const LINKS = "https://ci.example/runs/1\nhttps://ci.example/runs/2";
const named = { title: "TestDrain is flaky on arm64", body: LINKS };
export const anIssueWithNoLog: Case[] = [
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

  [
    "takes grpc's method without its prefix",
    fails("Test/DrainTwice", LEASE),
    [{ title: "Flaky test: DrainTwice" }],
    "same 1",
  ],
  [
    "takes the second row that a title names",
    fails("TestPlan/empty", LEASE),
    [{ title: "TestPlan/full and TestPlan/empty are flaky" }],
    "same 1",
  ],
  [
    "takes a symptom that bare numbers cannot contradict",
    inDrain("got 4, want 5"),
    [{ title: "TestDrain counts pallets twice" }],
    "same 1",
  ],
  [
    "takes no crash for a described symptom",
    panics("panic: boom", "(*Shelf).count", "TestDrain"),
    [{ title: "TestDrain counts pallets twice over" }],
    "related 1",
  ],
  ["takes a guess for no symptom", lease, [{ ...named, body: "Maybe a data race?" }], "same 1"],
  [
    "takes a paste of only what the test logged for its name",
    lease,
    [{ ...named, body: fenced(inDrain("INFO server.go:9 [core] Listener created")) }],
    "same 1",
  ],
  [
    "takes a spec on the line of a form's question",
    spec("Orders when late", "should be refunded", POLL),
    [{ body: "**Which test(s) are flaking**: Orders when late should be refunded" }],
    "same 1",
  ],
  [
    "takes a spec's paste that lacks its name",
    spec("Orders when late", "should be refunded", "refund went to the courier"),
    [
      {
        title: "Orders when late should be refunded",
        body: fenced(
          "{ failed [FAILED] refund went to the courier\nIn [It] at: e2e/order_test.go:70 @ 06/20/24 09:05:09.258\n}",
        ),
      },
    ],
    "same 1",
  ],
  [
    "takes a panic by its message and function",
    panics("panic: assignment to entry in nil map", "(*Shelf).tag"),
    [{ title: "Panic in the store", body: "It was `assignment to entry in nil map` in `(*Shelf).tag`." }],
    "same 1",
  ],
  [
    "takes no other error than the title quotes",
    inDrain("got 4, want 5"),
    [{ title: 'TestDrain fails with "connection reset by peer"' }],
    "related 1",
  ],
  [
    "takes the circumstances of a failure for no symptom",
    lease,
    [{ title: "TestDrain failed again after the dependency bump" }],
    "same 1",
  ],
  [
    "takes a symptom that a comparison cannot contradict",
    inDrain("swept 11 stale crates, want 12"),
    [{ title: "TestDrain is off by one around midnight" }],
    "same 1",
  ],
  [
    "takes no comparison for the error in a title",
    inDrain("swept 11 stale crates, want 12"),
    [{ title: "TestDrain: connection refused" }],
    "related 1",
  ],
  [
    "takes no other error than the body quotes",
    inDrain("got 4, want 5"),
    [{ ...named, body: 'It fails with "ramp angle is not monotonic" once in 50 runs.' }],
    "related 1",
  ],
  [
    "takes quoted code for no error",
    inDrain("got 4, want 5"),
    [{ ...named, body: "I blame the `time.Sleep(50 * time.Millisecond)` in its setup." }],
    "same 1",
  ],
  [
    "takes no other error than a form's answer gives",
    inDrain("got 4, want 5"),
    [{ ...named, body: "### Reason for failure\n\ncontext deadline exceeded" }],
    "related 1",
  ],
  [
    "takes the error that a form's answer gives",
    inDrain("context deadline exceeded"),
    [{ ...named, body: "### Reason for failure\n\ncontext deadline exceeded" }],
    "same 1",
  ],
  [
    "takes no paste that a maintainer sends elsewhere",
    lease,
    [{ body: fenced(inDrain(POLL)), comments: [fenced(lease), "Please file that separately."] }],
    "related 1",
  ],
  [
    "leaves a test to the issue that is cited for it",
    inDrain("got 4, want 5"),
    [{ title: "Labels lose their margin", body: "Found while fixing the flaky TestDrain (#5)." }],
    "related 1",
  ],
  [
    "takes a mention of the time limit for no symptom",
    lease,
    [{ ...named, body: "Since the timeout was raised." }],
    "same 1",
  ],
];
