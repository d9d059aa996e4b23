import assert from "node:assert/strict";
import type { Site } from "../../../../src/loop/choices/model";
import { cycleOf, obstaclesOf } from "../../../../src/loop/detectors/locks";

/**
 * Each step is `GOROUTINE LOCK.METHOD`, on a line of its own. `blocked` gives the step at which each goroutine
 * waits. The result has `GOROUTINE@LINE` for each goroutine of the cycle and the line of the lock that it holds.
 */
function cycle(script: string, blocked: Record<number, number>, inside = "sync.(*Mutex).Lock"): string {
  const steps = script.split(", ").map((step) => step.split(/[ .]/) as [string, string, string]);
  const sites = steps.map(([, lock, method], index) => ({
    ...{ key: index + 1, line: index + 1, file: "/a.go", position: "before", statement: `${lock}.${method}()` },
    operation: /Unlock/.test(method) ? "unlock" : "lock",
  })) as Site[];
  const uses = steps.map(([id, lock], index) => ({ goroutine: +id, siteKey: index + 1, address: lock.charCodeAt(0) }));
  const goroutines = Object.entries(blocked).map(([id, line]) => ({
    id: +id,
    waitsFor: "sync.Mutex.Lock",
    stack: [
      { func: id === "1" ? inside : "sync.(*Mutex).Lock", file: "/sync.go", line: 1 },
      { func: "a.F", file: "/a.go", line },
    ],
  }));
  const waits = cycleOf(goroutines, obstaclesOf(goroutines, uses, sites));
  return waits.map(({ goroutine, holds }) => `${goroutine.id}@${holds?.line ?? "-"}`).join(" ");
}

describe("a cycle of locks", () => {
  const cases: [string, string, Record<number, number>, string, string?][] = [
    ["of two goroutines", "1 a.Lock, 2 b.Lock, 1 b.Lock, 2 a.Lock", { 1: 3, 2: 4 }, "1@1 2@2"],
    ["of one that locks twice", "1 a.Lock, 1 a.Lock", { 1: 2 }, "1@1"],
    ["of a reader that reads again behind a writer", "1 a.RLock, 2 a.Lock, 1 a.RLock", { 1: 3, 2: 2 }, "1@1 2@-"],
    ["leaves out a goroutine that only waits for it", "2 a.Lock, 2 a.Lock, 1 a.Lock", { 1: 3, 2: 2 }, "2@1"],
    [
      "is none once the lock was given back",
      "1 a.Lock, 1 a.Unlock, 2 b.Lock, 3 a.Lock, 1 b.Lock, 2 a.Lock",
      { 1: 5, 2: 6 },
      "",
    ],
    ["is none where another goroutine unlocked", "1 a.Lock, 2 a.Unlock, 3 a.Lock, 1 a.Lock", { 1: 4 }, ""],
    ["is none through the lock of a Cond that waits", "1 a.Lock, 1 a.Lock", { 1: 2 }, "", "sync.(*Cond).Wait"],
  ];
  for (const [behaviour, script, blocked, expected, inside] of cases) {
    it(behaviour, () => assert.equal(cycle(script, blocked, inside), expected));
  }
});
