import assert from "node:assert/strict";
import { ranOutOfTime, safeMillis } from "../../../../src/loop/old/verify/deadline";

function runOf({
  stall = 900,
  lasted = 700,
  kind = "assertion",
  message = "the balance is 0",
  budgetMillis = 1000,
}): any {
  const site = { id: 1 };
  const schedule = { delays: [{ site, pass: 1, micros: stall * 1000 }] };
  return { schedule, injections: [{ site, delayed: 1 }], failures: [{ kind, message }], millis: lasted, budgetMillis };
}

describe("a failure under a long delay", () => {
  const timedOut = "timed out waiting for the balance";
  const cases = [
    { what: "a test that gave up during the delay", run: {}, deadline: true },
    {
      what: "a new time-out, however short",
      run: { stall: 50, lasted: 30, message: timedOut },
      same: false,
      deadline: true,
    },
    { what: "a test that now sleeps in every run", run: {}, waitsLonger: true, deadline: false },
    {
      what: "the same time-out, raised to below the default budget",
      run: { stall: 250, lasted: 120, message: timedOut },
      deadline: false,
    },
    { what: "a wrong result after the delay", run: { lasted: 905 }, deadline: false },
    {
      what: "a wait that went on long after it",
      run: { stall: 20, lasted: 500, message: timedOut },
      same: false,
      deadline: false,
    },
    { what: "delays that the default budget cut short", run: { lasted: 120, budgetMillis: 250 }, deadline: false },
    { what: "a race", run: { kind: "race" }, deadline: false },
  ];
  for (const { what, run, same = true, waitsLonger = false, deadline } of cases) {
    it(`is ${deadline ? "a" : "no"} deadline in ${what}`, () =>
      assert.equal(ranOutOfTime(runOf(run), { same, waitsLonger, plainMillis: 2 }), deadline));
  }

  it("is kept below half of the wait that a lost wake-up showed", () => {
    const replay: any = { failure: { kind: "assertion" }, delays: [{ micros: 10_000 }] };
    assert.equal(safeMillis({ ...replay, waitedMillis: 120 }), 60);
    assert.equal(safeMillis({ ...replay, waitedMillis: 3 }), Number.POSITIVE_INFINITY);
  });
});
