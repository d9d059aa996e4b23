import assert from "node:assert/strict";
import { causeKeyOf, fingerprintOf, sameFlake, signatureOf } from "../../../../src/core/identity/signature";
import { maskVolatile } from "../../../../src/core/identity/volatile";
import { cmpDiff, fails, failureIn, hangs, leaks, panics, race, testify } from "../issues/logs";

const said = (message: string, test = "TestDrain") => fails(test, message);
const fingerprint = (log: string) => fingerprintOf(failureIn(log));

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

describe("a fingerprint", () => {
  const putGet = race("TestDrain", ["(*Shelf).put"], ["(*Shelf).get.func1"]);
  const diff = (field: string, value: number) => said(cmpDiff(`- \t${field}: ${value},`, `+ \t${field}: 0,`));
  const equal = {
    "line, package and duration": [
      said("took 3s"),
      fails("TestDrain", "took 40ms", { at: "store_test.go:99", pkg: "" }),
    ],
    "tabs as spaces": [
      testify("TestDrain", "Should be true"),
      testify("TestDrain", "Should be true").replaceAll("\t", "    "),
    ],
    "a list's order and length": [said("got [b a], want [a b c]"), said("got [c a b], want [a b c]")],
    "a diff's values": [diff("Ready", 1), diff("Ready", 2)],
    "a race's order, test and closures": [
      putGet,
      race("TestFill", ["(*Shelf).put"], ["(*Shelf).get.gowrap2"], { swapped: true }),
    ],
    "a panic's test and index": [
      panics("panic: index out of range [5]", "at", "TestDrain"),
      panics("panic: index out of range [7]", "at", "TestFill"),
    ],
    "the test that a late log is blamed on": [
      panics("panic: Log in goroutine after TestA has completed: tick", "run"),
      panics("panic: Log in goroutine after TestB has completed: tock", "run"),
    ],
    "where the alarm finds a test": [hangs("TestDrain", "running", "sort"), hangs("TestDrain", "runnable", "merge")],
    "the order of leaks": [leaks("poll", "watch"), leaks("watch", "poll", "poll")],
  };
  for (const [what, [a, b]] of Object.entries(equal))
    it(`ignores ${what}`, () => assert.equal(fingerprint(a!), fingerprint(b!)));

  const different = {
    tests: [said("boom"), said("boom", "TestFill")],
    messages: [said("lease kept"), said("lease lost")],
    "changed fields": [diff("Ready", 1), diff("Count", 1)],
    races: [putGet, race("TestDrain", ["(*Shelf).put"], ["(*Shelf).size"])],
    "places of a panic": [panics("panic: boom", "a"), panics("panic: boom", "b")],
  };
  for (const [what, [a, b]] of Object.entries(different)) {
    it(`tells ${what} apart`, () => {
      assert.notEqual(fingerprint(a!), fingerprint(b!));
      assert.equal(sameFlake(failureIn(a!), failureIn(b!)), false);
    });
  }
});

describe("a signature", () => {
  it("is plain evidence, without secrets", () => {
    assert.deepEqual(signatureOf(failureIn(said("login as bot failed after 3s, password=hunter"))), {
      kind: "assertion",
      test: "TestDrain",
      files: ["store_test.go"],
      functions: [],
      message: "login as bot failed after #, password=***",
    });
  });

  it("lets one flake differ in a name", () => {
    assert.ok(
      sameFlake(
        failureIn(said("crate walnut is still on the ramp")),
        failureIn(said("crate pecan is still on the ramp")),
      ),
    );
  });

  it("gives one cause one key under many tests, and a stock message none", () => {
    const key = (message: string, test: string) => causeKeyOf(failureIn(said(message, test)));
    const distinctive = "scanner gateway rejected the barcode";
    assert.match(key(distinctive, "TestA")!, /^\w{16}$/);
    assert.equal(key(distinctive, "TestA"), key(distinctive, "TestB"));
    assert.equal(key("timed out waiting for the condition", "TestA"), undefined);
  });
});
