import assert from "node:assert/strict";
import { distinctFlakes, fingerprinter } from "../../../../src/core/identity/flakeMap";
import { sameFlake, sameSignature } from "../../../../src/core/identity/same";
import { type Signature, signatureOf } from "../../../../src/core/identity/signature";
import { maskVolatile } from "../../../../src/core/identity/volatile";
import { causeKeyOf } from "../../../../src/core/triage/sharedCause";
import { cmpDiff, fails, failureIn, hangs, leaks, panics, race, testify } from "../issues/logs";

const said = (message: string, test = "TestDrain") => fails(test, message);
const fingerprint = (log: string) => fingerprinter()(failureIn(log));

describe("masking what varies", () => {
  const pairs = [
    ["took 1m30.5s", "took 850µs"],
    ["at 2025-01-04 14:53:31.5 +0100 CET m=+0.31", "at 2026-12-19 09:36:07 -0800 PST"],
    ["on Mon, 02 Jan 2006 15:04:05 GMT", "on Fri, 25 Dec 2026 07:00:00 GMT"],
    ["dial [::1]:8080", "dial 127.0.0.1:41234"],
    ["dial localhost:80", "dial 10.0.0.7:443"],
    ["uid deadbeef-abcd-4abc-abcd-abcdefabcdef", "uid 662f0bb8-14b0-11e7-aae9-0a580ab60307"],
    ["pod web-bcdfg gone", "pod web-7d9f8b6c5-x7k2p gone"],
    ["offset -50", "offset 7"],
    ["open /tmp/TestX123/001/wal", "open /var/folders/zz/ab12cd/T/TestX9/001/wal"],
    ["open /tmp/build-abcXYZ/wal", String.raw`open C:\Users\RUNNER~1\AppData\Local\Temp\build-q\wal`],
    ["see /home/ci/go/src/depot/store.go:12", "see D:/a/depot/store.go:99"],
  ];
  for (const [a, b] of pairs) it(`${a} is like ${b}`, () => assert.equal(maskVolatile(a!), maskVolatile(b!)));

  it("leaves the words", () =>
    assert.equal(maskVolatile("worker\t3  kept its read-only lease"), "worker # kept its read-only lease"));
});

const moved = (message: string) => fails("TestDrain", message, { at: "store_test.go:99" });
const inPackage = (log: string, name: string) => log.replace(/FAIL\t\S+/, `FAIL\t${name}`);
const putGet = race("TestDrain", ["(*Shelf).put"], ["(*Shelf).get.func1"]);
const diff = (field: string, value: number) => said(cmpDiff(`- \t${field}: ${value},`, `+ \t${field}: 0,`));
const script = (command: string, error: string) =>
  said(`${"# one\n".repeat(8)}${command}\nFAIL: testdata/ramp.txtar:9: ${error}`);
const dumpedError = (text: string) =>
  said(`Unexpected error:\n    <*errors.errorString | 0xc000123>: {\n        s: "${text}",\n    }\noccurred`);

describe("one flake", () => {
  const alike = {
    "line and duration": [said("took 3s"), moved("took 40ms")],
    "tabs as spaces": [
      testify("TestDrain", "Should be true"),
      testify("TestDrain", "Should be true").replaceAll("\t", "    "),
    ],
    "a quoted name": [said('crate "oak-1" has no label'), moved('crate "walnut" has no label')],
    "the value that it got": [said("owner: got walnut, want oak"), moved("owner: got pecan, want oak")],
    "a list's order and length": [said("got [b a], want [a b c]"), said("got [c a b], want [a b c]")],
    "the number of equal errors in a list": [
      said("sync: [crate 1 is locked]"),
      said("sync: [crate 4 is locked, crate 2 is locked]"),
    ],
    "the form of its accents": [said("café is shut"), moved("café is shut".normalize("NFD"))],
    "a map's keys": [said("got map[oak:1], want map[oak:2]"), said("got map[elm:1], want map[elm:2]")],
    "the status of one outage": [said("fetch ledger: status 502"), said("fetch ledger: status 503")],
    "a port in a row's name": [said("boom", "TestDrain/port_41234"), said("boom", "TestDrain/port_39001")],
    "a diff's values": [diff("Ready", 1), diff("Ready", 2)],
    "a UID that differs too": [
      said("got {UID:a1 Ready:1}, want {UID:a1 Ready:2}"),
      said("got {UID:b2 Ready:1}, want {UID:a1 Ready:2}"),
    ],
    "a race's order, test, package and closures": [
      putGet,
      inPackage(race("TestFill", ["(*Shelf).put"], ["(*Shelf).get.gowrap2"], { swapped: true }), "example.com/yard"),
    ],
    "a panic's test and index": [
      panics("panic: index out of range [5]", "at", "TestDrain"),
      panics("panic: index out of range [7]", "at", "TestFill"),
    ],
    "the test that a late log is blamed on": [
      panics("panic: Log in goroutine after TestA has completed: tick", "run"),
      panics("panic: Log in goroutine after TestB has completed: tock", "run"),
    ],
    "where time runs out": [hangs("TestDrain", "running", "sort"), hangs("TestDrain", "runnable", "merge")],
    "the order and package of leaks": [leaks("poll", "watch"), inPackage(leaks("watch", "poll", "poll"), "x.io/y")],
  };
  for (const [what, [a, b]] of Object.entries(alike)) {
    it(`keeps its fingerprint whatever ${what}`, () => {
      assert.ok(sameFlake(failureIn(a!), failureIn(b!)));
      assert.equal(fingerprint(a!), fingerprint(b!));
    });
  }

  const tolerated = {
    "a bare name, on one line": [said("crate walnut has no label"), said("crate pecan has no label")],
    "a bare name where the other has a generated one": [said("crate oak-1 is late"), moved("crate walnut is late")],
    "a wanted value, on one line": [said("got 3, want 4"), said("got 7, want 8")],
    "a missing package": [said("boom"), fails("TestDrain", "boom", { pkg: "" })],
    "gotestsum's short package": [said("boom"), inPackage(said("boom"), "store")],
  };
  for (const [what, [a, b]] of Object.entries(tolerated)) {
    it(`may differ in ${what}`, () => assert.equal(distinctFlakes([failureIn(a!), failureIn(b!)]).length, 1));
  }

  it("stays one under a thousand random names", () => {
    const name = (n: number) => `q${[...String(n)].map((digit) => "aiouklmnrt"[Number(digit)]).join("")}`;
    const failures = Array.from({ length: 1000 }, (_, n) => failureIn(said(`crate ${name(n)} has no label`)));
    assert.equal(distinctFlakes(failures).length, 1);
  });
});

describe("two flakes", () => {
  const different = {
    test: [said("boom"), said("boom", "TestFill")],
    package: [said("boom"), fails("TestDrain", "boom", { pkg: "yard" })],
    "one word, on two lines": [said("leader did not commit it in time"), moved("follower did not commit it in time")],
    "the error that one line prints": [said("open store: disk quota"), said("open store: bad magic")],
    "an error in one word": [said("ledger is locked"), said("ledger is corrupt")],
    "an error that it got": [said("got Unavailable, want OK"), said("got Internal, want OK")],
    "an exit status": [said("run lift: exit status 1"), said("run lift: exit status 139")],
    "the class of an HTTP status": [said("fetch ledger: status 503"), said("fetch ledger: status 404")],
    "a SQLSTATE": [said("commit: SQLSTATE 40001"), said("commit: SQLSTATE 23505")],
    "a MySQL error's number": [said("commit: Error 1213 (40001)"), said("commit: Error 1062 (23000)")],
    "an errno": [said("sync ledger: ECONNRESET"), said("sync ledger: ENOSPC")],
    "the error in a response": [said('sync: {"error":"rate limited"}'), said('sync: {"error":"row is gone"}')],
    "a struct's code": [said("sync: {Code:Unavailable N:1}"), said("sync: {Code:DataLoss N:1}")],
    "a quoted error": [said('sync: got error "timeout"'), said('sync: got error "corrupt"')],
    "an error code after a credential's name": [said("get token: invalid_grant"), said("get token: access_denied x")],
    "a sentence without spaces": [said("同期に失敗: 時間切れ"), said("同期に失敗: 破損")],
    "a row's size": [said("boom", "TestDrain/size_100000"), said("boom", "TestDrain/size_200000")],
    "a dumped error": [dumpedError("no route to the depot"), dumpedError("manifest has two owners")],
    "a list of errors": [said("sync: [ramp is locked]"), said("sync: [ledger checksum mismatch, ramp is locked]")],
    "where a script failed": [
      script("> exec lift", "unexpected command failure"),
      script("> stdout up", "no match for `up` found in stdout"),
    ],
    "the wanted value, on two lines": [said("got 3, want 4"), moved("got 500, want 200")],
    "a far line, with no words of their own": [said("Should be true"), moved("Should be true")],
    "a diff's field": [diff("Ready", 1), diff("Count", 1)],
    "a printed struct's field": [said("got {A:1 B:2}, want {A:1 B:3}"), said("got {A:0 B:3}, want {A:1 B:3}")],
    "a further field": [said("got {A:1 B:2}, want {A:1 B:3}"), said("got {A:0 B:2}, want {A:1 B:3}")],
    "a race's access": [putGet, race("TestDrain", ["(*Shelf).put"], ["(*Shelf).size"])],
    "the place of a panic": [panics("panic: boom", "a"), panics("panic: boom", "b")],
  };
  for (const [what, [a, b]] of Object.entries(different)) {
    it(`differ in ${what}`, () => {
      const fingerprintOf = fingerprinter();
      assert.equal(sameFlake(failureIn(a!), failureIn(b!)), false);
      assert.notEqual(fingerprintOf(failureIn(a!)), fingerprintOf(failureIn(b!)));
    });
  }

  it("are not joined by an occurrence without a package", () => {
    const failures = ["", "store", "yard"].map((pkg) => failureIn(fails("TestDrain", "boom", { pkg })));
    assert.equal(distinctFlakes(failures).length, 2);
  });
});

describe("a signature", () => {
  it("is plain evidence, without secrets", () => {
    assert.deepEqual(signatureOf(failureIn(said("login as bot failed after 3s, password=hunter"))), {
      kind: "assertion",
      test: "TestDrain",
      package: "example.com/depot/store",
      files: ["store_test.go"],
      functions: [],
      message: "login as bot failed after #, password=***",
      paths: [],
      line: 40,
    });
  });

  const stored = (message: string): Signature => ({
    kind: "assertion",
    test: "TestDrain",
    files: ["store_test.go"],
    functions: [],
    message,
  });
  const released: [message: string, log: string, covers: boolean][] = [
    ['crate "walnut" has no label', said('crate "walnut" has no label'), true],
    ["owner: got walnut, want oak", said("owner: got walnut, want oak"), true],
    ["got {}, want {}", said("got {A:1 B:2}, want {A:1 B:3}"), true],
    ["status (-want +got): #.Status{ ±Ready", diff("Ready", 1), true],
    ["status (-want +got): #.Status{ ±Ready", diff("Count", 1), false],
    ["worker # kept its lease", said("worker 3 kept its token"), false],
  ];
  for (const [message, log, covers] of released) {
    it(`from version 1 ${covers ? "still covers" : "still leaves out"} ${failureIn(log).message.replace(/\s+/g, " ").slice(0, 60)}`, () =>
      assert.equal(sameSignature(stored(message), signatureOf(failureIn(log))), covers));
  }

  it("gives one cause one key under many tests, and a stock message none", () => {
    const key = (message: string, test: string) => causeKeyOf(failureIn(said(message, test)));
    const distinctive = "scanner gateway rejected the barcode";
    assert.notEqual(key(distinctive, "TestA"), undefined);
    assert.equal(key(distinctive, "TestA"), key(distinctive, "TestB"));
    assert.equal(key("timed out waiting for the condition", "TestA"), undefined);
  });
});
