import assert from "node:assert/strict";
import type { Replay } from "../../../../src/loop/replay/file";
import { place } from "../../../../src/loop/replay/place";
import { judge } from "../../../../src/loop/verify/judge";
import type { JudgeOptions } from "../../../../src/loop/verify/model";
import { summaryOf, verdictOf } from "../../../../src/loop/verify/summary";
import { SimulatedExecutor, type SimulatedTest } from "../../../support/simulated";
import { ledger, loopOn, type Setup } from "../../../support/simulatedFlakes";

const flaky = ledger((t) => t.sleep(5));
const waits = ledger((t, isApplied) => t.until(isApplied));

async function verdictOn(
  replay: Replay,
  test: SimulatedTest,
  options: Partial<JudgeOptions> & Pick<Setup, "package" | "others"> = {},
) {
  const executor = new SimulatedExecutor();
  const binary = executor.build({ ...options.others, TestFlaky: test }, options.package);
  const request = executor.request(binary, replay.run);
  const judgement = await judge(request, replay, place(replay, binary.sites), {
    seed: 1,
    codeChanged: true,
    ...options,
  });
  const beside = judgement.beside.map(({ why, failure }) => `${why}: ${failure.message}`);
  return { ...judgement, verdict: verdictOf(judgement), summary: summaryOf(replay, judgement), beside, executor };
}

describe("verify", () => {
  let replay: Replay;
  before(async () => {
    replay = (await loopOn(flaky)).replay!;
  });

  const changes: [verdict: string, change: string, test: SimulatedTest][] = [
    ["fixed", "a wait", waits],
    ["fixed", "a wait with a deadline of 1 s", ledger((t, isApplied) => t.until(isApplied, 1000))],
    [
      "fixed",
      "polling once a second, for ten",
      ledger(function* (t, isApplied) {
        for (let tries = 0; tries < 10 && (tries === 0 || !isApplied()); tries++) yield* t.sleep(1000);
      }),
    ],
    [
      "fixed",
      "a wait with a deadline of 400 ms after 3 s of other work",
      ledger(function* (t, isApplied) {
        yield* t.sleep(3000);
        yield* t.until(isApplied, 400);
      }),
    ],
    ["narrowed", "a sleep a little longer than the shortest delay", ledger((t) => t.sleep(14))],
    ["narrowed", "a sleep of 40 ms, whatever the message says", ledger((t) => t.sleep(40), "timed out waiting")],
    ["narrowed", "a sleep of 300 ms", ledger((t) => t.sleep(300))],
    ["narrowed", "a sleep of 20 s", ledger((t) => t.sleep(20_000))],
    ["narrowed", "polling that gives up after 200 ms", ledger((t, isApplied) => t.until(isApplied, 200))],
    [
      "narrowed",
      "a sleep of 1 s, then polling for 50 ms",
      ledger(function* (t, isApplied) {
        yield* t.sleep(1000);
        yield* t.until(isApplied, 50);
      }),
    ],
    [
      "narrowed",
      "a sleep of 1 s with the late statement rewritten",
      function* (t) {
        let applied = false;
        t.go(function* () {
          yield* t.at("ledger.go:17 call");
          applied = true;
        });
        yield* t.sleep(1000);
        if (!applied) t.fail("the balance is wrong", { line: 14 });
      },
    ],
    [
      "narrowed",
      "a wait for the late step, and a sleep of 1 s for the rest",
      function* (t) {
        let [begun, applied] = [false, false];
        t.go(function* () {
          yield* t.at("ledger.go:15");
          begun = true;
          yield* t.at("ledger.go:16");
          applied = true;
        });
        yield* t.until(() => begun);
        yield* t.sleep(1000);
        if (!applied) t.fail("not applied", { line: 13 });
      },
    ],
    ["still-fails", "a shorter sleep", ledger((t) => t.sleep(2))],
    ["still-fails", "a deadlock", ledger((t) => t.until(() => false))],
    [
      "still-fails",
      "polling for what never comes",
      ledger(function* (t) {
        for (;;) yield* t.sleep(100);
      }),
    ],
    [
      "still-fails",
      "a wait and a new failure",
      ledger(function* (t, isApplied) {
        yield* t.until(isApplied);
        if (t.chance() < 0.004) t.fail("an id collides", { line: 10 });
      }),
    ],
    [
      "inconclusive",
      "a skip",
      function* (t) {
        t.skip();
        yield* t.sleep(0);
      },
    ],
    [
      "inconclusive",
      "a skip in place of the failure",
      ledger(function* (t, isApplied) {
        yield* t.sleep(5);
        if (!isApplied()) t.skip();
        yield* t.until(isApplied);
      }),
    ],
  ];
  for (const [verdict, change, test] of changes) {
    it(`calls ${change} ${verdict}`, async () => {
      const judged = await verdictOn(replay, test);
      assert.equal(judged.verdict, verdict, judged.summary);
    });
  }

  it("says that unchanged code still fails", async () => {
    const { verdict, summary } = await verdictOn(replay, flaky, { codeChanged: false });
    assert.equal(verdict, "still-fails");
    assert.match(summary, /^failed 20\/20 before; (\d+)\/\1 now$/);
  });

  it("bounds the rate of a fix, within 15 s", async () => {
    const { summary, executor } = await verdictOn(replay, waits);
    assert.equal(summary, "failed 20/20 before; 0/300 now; below 1% at 95% confidence");
    assert.ok(executor.clock.now() < 15_000);
  });

  it("is inconclusive where there is no time to outlast a sleep", async () => {
    const { undecided } = await verdictOn(
      replay,
      ledger((t) => t.sleep(6000)),
      { maxMillis: 10_000 },
    );
    assert.equal(undecided?.kind, "sleep-not-outlasted");
  });

  it("is inconclusive about a data race without the race detector", async () => {
    const race = { ...replay, failure: { kind: "race" as const, message: "" } };
    assert.deepEqual((await verdictOn(race, waits, { package: { race: false } })).undecided, {
      kind: "cannot-see",
      what: "race",
    });
  });

  it("is inconclusive where the subtest that failed is gone", async () => {
    const ofSubtest = { ...replay, failure: { ...replay.failure!, test: "TestFlaky/empty" } };
    assert.deepEqual((await verdictOn(ofSubtest, waits)).undecided, { kind: "not-run", test: "TestFlaky/empty" });
  });

  describe("sets beside the verdict", () => {
    const mishap = (wait: Parameters<typeof ledger>[0]) =>
      ledger(function* (t, isApplied, limitAt) {
        if (t.chance() < 0.1) t.fail("a port was taken", { line: 7 });
        yield* wait(t, isApplied, limitAt);
      });

    it("a failure that the first search saw too", async () => {
      const hunted = (await loopOn(flaky)).shrunk?.failure;
      const recorded = (
        await loopOn(
          mishap((t) => t.sleep(5)),
          { hunted },
        )
      ).replay!;
      const { verdict, beside } = await verdictOn(
        recorded,
        mishap((t, isApplied) => t.until(isApplied)),
      );
      assert.deepEqual([verdict, beside], ["fixed", ["seen-before: a port was taken"]]);
    });

    it("a check in TestMain", async () => {
      const afterTests = () => "a worker is still running";
      const { verdict, beside } = await verdictOn(replay, waits, { package: { afterTests }, maxMillis: 2000 });
      assert.deepEqual([verdict, beside], ["fixed", ["after-tests: a worker is still running"]]);
    });

    const sibling = (rate: number) =>
      ledger(function* (t, isApplied) {
        yield* t.until(isApplied);
        if (t.chance() < rate) t.fail("a sibling broke", { test: "TestSibling", line: 40 });
      });

    it("another test's failure that is only occasional", async () => {
      const { verdict, beside } = await verdictOn(replay, sibling(0.1), { maxMillis: 2000 });
      assert.deepEqual([verdict, beside], ["fixed", ["other-test: a sibling broke"]]);
    });

    it("but not one that the change made certain", async () => {
      assert.equal((await verdictOn(replay, sibling(1))).verdict, "still-fails");
    });
  });

  describe("with another test that always fails", () => {
    const others: Record<string, SimulatedTest> = {
      *TestDepot(t) {
        yield* t.sleep(0);
        t.fail("there is no depot");
      },
    };

    it("does not run it unasked", async () => {
      const { verdict, executor, untriedNeighbours } = await verdictOn(replay, waits, { others, maxMillis: 2000 });
      assert.deepEqual([verdict, [...executor.ran.keys()], untriedNeighbours], ["fixed", ["TestFlaky"], 1]);
    });

    it("still fails where the loop had been asked to run it, and it passed then", async () => {
      const isolated = { ...replay, run: "Test", only: replay.run };
      assert.equal((await verdictOn(isolated, waits, { others })).verdict, "still-fails");
    });

    it("is inconclusive when asked to run it", async () => {
      const { undecided } = await verdictOn(replay, waits, { others, neighbours: true, maxMillis: 2000 });
      assert.deepEqual(undecided, { kind: "neighbours-broken", tests: ["TestDepot"] });
    });
  });

  describe("of a flake by chance", () => {
    const rare = () => ({ ...replay, choices: [], hits: 1, tries: 500 });

    it("takes 3/p clean runs", async () => {
      const { verdict, replayed } = await verdictOn(rare(), waits);
      assert.deepEqual([verdict, replayed!.runs >= 1500], ["fixed", true]);
    });

    it("is inconclusive with fewer", async () => {
      const slow = ledger(function* (t, isApplied) {
        yield* t.sleep(20);
        yield* t.until(isApplied);
      });
      assert.equal((await verdictOn(rare(), slow, { maxMillis: 2000 })).undecided?.kind, "too-few-runs");
    });

    it("sees through a new sleep", async () => {
      const often = { ...replay, choices: [], hits: 1, tries: 10 };
      assert.equal(
        (
          await verdictOn(
            often,
            ledger((t) => t.sleep(500)),
          )
        ).verdict,
        "narrowed",
      );
    });
  });
});
