import { fenced, goroutine, hangs, leaks, panics, race } from "../../logs";
import { type Case, putGet } from "./shared";

const NIL = "panic: runtime error: invalid memory address or nil pointer dereference";
const CLOSED = "panic: send on closed channel";
const sealing = hangs("TestDrain", "sync.Mutex.Lock, 9 minutes", "(*Book).seal", "(*Book).Close");
const MAP = "fatal error: concurrent map read and map write";
const TWICE = "panic: duplicate gauge collector registration attempted";
const late = (func: string) =>
  panics("panic: Log in goroutine after TestDrain has completed: tick", "(*Sink).Write", func).replace(
    "[running]:\n",
    "$&testing.(*common).Logf(0xc0)\n\t/usr/local/go/src/testing/testing.go:1062 +0x1d\n",
  );
const deadlocks = (test: string, state: string) =>
  hangs(test, "sync.WaitGroup.Wait, 9 minutes").replace(
    /^FAIL/m,
    `\n${goroutine(state, "(*Book).seal")}\n\n${goroutine("chan send", "(*Book).notify")}\nFAIL`,
  );
const started = (func: string) =>
  leaks("Until").replace(
    /\t\/ci.*/,
    `\t/go/pkg/mod/example.org/wait@v1.0.0/wait.go:9\ncreated by example.com/depot/store.${func}\n$&`,
  );
const inTestHelper = (test: string) =>
  hangs(test, "chan receive, 9 minutes", "Next").replace("store/store.go", "testutil/next.go");
export const stacks: Case[] = [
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

  [
    "takes one reader's race with any test's body",
    race("TestFill", ["TestFill"], ["(*Meter).run"]),
    [race("TestDrain", ["TestDrain"], ["(*Meter).run"])],
    "same 1",
  ],
  [
    "takes a map's misuse by another method of its owner",
    panics(MAP, "(*Cache).get"),
    [panics(MAP, "(*Cache).put")],
    "same 1",
  ],
  ["takes no misuse of another type's map", panics(MAP, "(*Ramp).put"), [panics(MAP, "(*Cache).put")], "new"],
  [
    "takes a closed channel whoever sends next",
    panics(CLOSED, "(*Bus).emit", "Renew"),
    [panics(CLOSED, "(*Bus).emit", "Elect")],
    "same 1",
  ],
  [
    "relates a shared type's closed channel in another package",
    panics(CLOSED, "(*Bus).emit", "Renew").replace("store.Renew", "ramp.Renew"),
    [panics(CLOSED, "(*Bus).emit", "Elect")],
    "related 1",
  ],
  ["looks past a writer for who logged late", late("(*Ramp).run"), [late("(*Meter).run")], "related 1"],
  [
    "takes one goroutine's late log, whatever it said",
    late("(*Meter).run").replace("tick", "battery is low"),
    [late("(*Meter).run")],
    "same 1",
  ],
  [
    "takes a deadlock that the test only waits for",
    deadlocks("TestFill", "sync.Mutex.Lock"),
    [deadlocks("TestDrain", "sync.Mutex.Lock")],
    "same 1",
  ],
  [
    "takes no idle goroutines for a deadlock",
    deadlocks("TestFill", "select"),
    [deadlocks("TestDrain", "select")],
    "new",
  ],
  [
    "takes no other test that hangs in a test helper",
    inTestHelper("TestFill"),
    [inTestHelper("TestDrain")],
    "related 1",
  ],
  [
    "takes a leaked loop wherever it was caught",
    leaks("(*Poller).rest (*Poller).loop"),
    [leaks("(*Poller).loop")],
    "same 1",
  ],
  [
    "takes no other goroutine of one starter",
    leaks("(*Siren).wail Start.func2"),
    [leaks("(*Poller).loop Start.func1")],
    "new",
  ],
  [
    "takes no panic elsewhere for the words in a title",
    panics(TWICE, "NewRamp"),
    [{ title: TWICE, body: fenced(panics(TWICE, "NewShelf")) }],
    "new",
  ],
  ["takes a library's loop by who started it", started("(*Meter).Start"), [started("(*Meter).Start")], "same 1"],
  ["takes no library's loop that another started", started("(*Ramp).Start"), [started("(*Meter).Start")], "new"],
];
