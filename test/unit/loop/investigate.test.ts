import assert from "node:assert/strict";
import { delayAt } from "../../../src/loop/choices/kinds/delay";
import { measure } from "../../../src/loop/experiment";
import { causeOfReplay, describeReplay } from "../../../src/loop/replay/sentences";
import { requireBaseline } from "../../../src/loop/search/baseline";
import { Ledger } from "../../../src/loop/search/ledger";
import { shrink } from "../../../src/loop/shrink/shrink";
import { SimulatedExecutor, type SimulatedRun, type SimulatedTest } from "../../support/simulated";
import { ledger, loopOn } from "../../support/simulatedFlakes";

const SEEDS = [1, 2, 3];
const sleeps = ledger((t) => t.sleep(5));
const waits = ledger((t, isApplied) => t.until(isApplied));

function runsInProcess({ process: { globals } }: SimulatedRun): number {
  globals.runs = (globals.runs ?? 0) + 1;
  return globals.runs;
}

describe("the loop names", () => {
  const flakes: { behaviour: string; test: SimulatedTest; lines: string[] }[] = [
    { behaviour: "the statement that comes too late, not the lock before it", test: sleeps, lines: ["ledger.go:15"] },
    {
      behaviour: "both goroutines, where both must be late",
      lines: ["east.go:1", "west.go:1"],
      *test(t) {
        let written = 0;
        for (const place of ["east.go:1", "west.go:1"]) {
          t.go(function* () {
            yield* t.at(place);
            written++;
          });
        }
        yield* t.sleep(8);
        if (written === 0) t.fail("no replica has the write");
      },
    },
    {
      behaviour: "a window on a path that only another delay opens",
      lines: ["fallback.go:9", "primary.go:3"],
      *test(t) {
        let [answered, logged] = [false, false];
        t.go(function* () {
          yield* t.at("primary.go:3");
          answered = true;
        });
        if (yield* t.until(() => answered, 4)) return;
        t.go(function* () {
          yield* t.at("fallback.go:9");
          logged = true;
        });
        yield* t.until(() => answered);
        yield* t.sleep(2);
        if (!logged) t.fail("the fallback was not logged");
      },
    },
    {
      behaviour: "the delay behind a failure that first came without one",
      lines: ["ledger.go:15"],
      test: ledger((t) => t.sleep(t.chance() < 0.3 ? 0 : 2)),
    },
  ];
  for (const { behaviour, test, lines } of flakes) {
    it(behaviour, async () => {
      for (const seed of SEEDS) {
        const found = await loopOn(test, { seed });
        assert.deepEqual(found.lines.sort(), lines);
        assert.deepEqual([found.replay?.hits, causeOfReplay(found.replay!)], [found.replay?.tries, "schedule"]);
      }
    });
  }

  it("the delay behind a frequent failure that first came under a choice of no account", async () => {
    const executor = new SimulatedExecutor();
    const binary = executor.build({ TestFlaky: ledger((t) => t.sleep(t.chance() < 0.3 ? 0 : 2)) });
    const baseline = await requireBaseline(executor.request(binary, "^TestFlaky$"));
    const site = binary.sites.find(({ statement }) => statement === "ledger.go:16")!;
    const scenario = { choices: [delayAt({ site, pass: 1 }, 1000)] };
    const [run] = (await measure(baseline.harness, scenario, { runs: 40 })).samples.hits;
    const ledgerOfSearch = new Ledger();
    ledgerOfSearch.countFailure(run!, baseline);
    const steps = new Set<string>();
    const shrunk = await shrink(
      { ...ledgerOfSearch.found!.sighting, scenario },
      { baseline, plainRuns: 1, onStep: ({ step }: any) => steps.add(step) },
    );
    assert.equal(shrunk.scenario.choices[0]!.site.statement, "ledger.go:15");
    assert.deepEqual(
      [steps.has("forcing what a failing run left to chance"), steps.has("forcing other choices")],
      [true, false],
    );
  });

  it("the delay that takes longer than usual to find, where the search left time for it", async () => {
    const linesWith = async (spareMillis: number) => {
      const executor = new SimulatedExecutor();
      const binary = executor.build({ TestFlaky: ledger((t) => t.sleep(t.chance() < 0.02 ? 0 : 2)) });
      const baseline = await requireBaseline(executor.request(binary, "^TestFlaky$"));
      const [run] = (await measure(baseline.harness, { choices: [] }, { runs: 1000 })).samples.hits;
      const ledgerOfSearch = new Ledger();
      ledgerOfSearch.countFailure(run!, baseline);
      const options = { baseline, plainRuns: 50, maxMillis: 1, spareMillis };
      const { scenario } = await shrink(ledgerOfSearch.found!.sighting, options);
      return scenario.choices.map(({ site }) => site.statement);
    };
    assert.deepEqual([await linesWith(0), await linesWith(30_000)], [[], ["ledger.go:15"]]);
  });

  it("the one pass of a loop that matters", async () => {
    const { shrunk } = await loopOn(function* (t) {
      let [copied, verified] = [0, 0];
      t.go(function* () {
        while (copied < 40) {
          copied++;
          yield* t.at("copy.go:7");
          verified++;
        }
      });
      yield* t.until(() => copied === 40);
      yield* t.sleep(1);
      if (verified < 40) t.fail("the last block is not verified");
    });
    assert.deepEqual(
      shrunk?.scenario.choices.map(({ pass }) => pass),
      [40],
    );
  });

  it("the one step among hundreds at which a plain run fell behind", async () => {
    const { lines, replay } = await loopOn(
      function* (t) {
        let logged = false;
        t.go(function* () {
          for (let step = 0; step < 150; step++) {
            yield* t.at("codec.go:1");
            if (step === 77 && t.chance() < 0.3) yield* t.sleep(2);
            if (step === 77) logged = true;
            if (step === 76)
              t.go(function* () {
                yield* t.sleep(1);
                yield* t.at("reader.go:5");
                if (!logged) t.fail("the answer came before the question");
              });
          }
        });
        yield* t.sleep(150);
      },
      { maxRuns: 60 },
    );
    assert.deepEqual(lines, ["codec.go:1"], replay && describeReplay(replay));
  });

  it("a delay that only makes the failure likely, with its true hit rate", async () => {
    const { lines, replay } = await loopOn(
      ledger((t, isApplied) => (t.chance() < 0.5 ? t.sleep(5) : t.until(isApplied))),
    );
    assert.match(lines.join(), /^ledger.go:1[45]/);
    assert.ok(Math.abs(replay!.hits / replay!.tries - 0.5) < 0.25, describeReplay(replay!));
  });

  for (const rate of [1 / 80, 0.3, 0.8]) {
    it(`no line for a failure that comes by chance, ${Math.round(rate * 100)} times in 100`, async () => {
      for (const seed of SEEDS) {
        const byChance = ledger(function* (t, isApplied) {
          yield* t.until(isApplied);
          if (t.chance() < rate) t.fail("two ids collide");
        });
        const { lines, replay } = await loopOn(byChance, { seed });
        assert.deepEqual([lines, causeOfReplay(replay!), replay?.choices], [[], "chance", []]);
        assert.ok(Math.abs(replay!.hits / replay!.tries / rate - 1) < 0.6, describeReplay(replay!));
      }
    });
  }

  it("no line for a test that always fails", async () => {
    const { shrunk, replay } = await loopOn(ledger(function* () {}));
    assert.equal(shrunk?.broken, true);
    assert.equal(describeReplay(replay!), "Fails 20 of 20 times with nothing forced.");
  });

  it("no line where it was told not to shrink", async () => {
    const { replay, shrunk } = await loopOn(sleeps, { shrink: false });
    assert.deepEqual([replay?.unproven, shrunk?.doubts], [true, [{ kind: "not-shrunk" }]]);
  });
});

describe("the loop's cause is deadline", () => {
  const limited = ledger((t, isApplied, limitAt) => t.until(isApplied, 25, limitAt));

  it("where a longer limit would pass, with the limit's line", async () => {
    const { replay } = await loopOn(limited);
    assert.deepEqual([causeOfReplay(replay!), replay?.limit?.line], ["deadline", 9]);
  });

  it("not for a timer that always runs out, which is a sleep", async () => {
    const { replay } = await loopOn(ledger((t, _, limitAt) => t.until(() => false, 25, limitAt)));
    assert.equal(causeOfReplay(replay!), "schedule");
  });

  it("not for a wake-up that is lost, however long the test waits", async () => {
    const { replay } = await loopOn(function* (t) {
      let [listening, woken] = [false, false];
      t.go(function* () {
        yield* t.at("mailbox.go:30");
        listening = true;
      });
      yield* t.sleep(1);
      woken = listening;
      if (!(yield* t.until(() => woken, 50, "flaky_test.go:9 limit"))) t.fail("never woke");
    });
    assert.equal(causeOfReplay(replay!), "schedule");
  });
});

describe("among several failures, the loop puts first", () => {
  it("the one that needs the shortest delay", async () => {
    for (const seed of SEEDS) {
      const { messages } = await loopOn(
        function* (t) {
          const done = new Set<string>();
          for (const place of ["slow.go:1", "quick.go:1"]) {
            t.go(function* () {
              yield* t.at(place);
              done.add(place);
            });
          }
          yield* t.sleep(2);
          if (!done.has("quick.go:1")) return t.fail("the cache is cold", { line: 20 });
          yield* t.sleep(28);
          if (!done.has("slow.go:1")) t.fail("an index went missing", { line: 30 });
        },
        { seed },
      );
      assert.deepEqual(messages, ["the cache is cold", "an index went missing"]);
    }
  });

  it("any flake before a deadline, though the deadline needs less", async () => {
    const { messages, ranked } = await loopOn(function* (t) {
      let [answered, flushed] = [false, false];
      t.go(function* () {
        yield* t.at("probe.go:1");
        answered = true;
      });
      t.go(function* () {
        yield* t.at("flush.go:1");
        flushed = true;
      });
      if (!(yield* t.until(() => answered, 2, "flaky_test.go:9 limit")))
        return t.fail("the probe was slow", { line: 10 });
      yield* t.sleep(60);
      if (!flushed) t.fail("nothing got flushed", { line: 20 });
    });
    assert.deepEqual(messages, ["nothing got flushed", "the probe was slow"]);
    assert.equal(ranked[1]?.shrunk?.limit?.line, 9);
  });

  it("the test's own failure before a check in TestMain", async () => {
    const { messages } = await loopOn(
      function* (t) {
        let carried = false;
        t.process.globals.onDuty = true;
        t.go(function* () {
          yield* t.at("porter.go:19");
          carried = true;
          yield* t.sleep(29);
          yield* t.at("porter.go:17");
          t.process.globals.onDuty = false;
        });
        yield* t.sleep(30);
        if (!carried) t.fail("the bag was not carried");
      },
      { package: { afterTests: ({ onDuty }) => (onDuty ? "a porter is still on duty" : undefined) } },
    );
    assert.deepEqual(messages, ["the bag was not carried", "a porter is still on duty"]);
  });

  it("the hunted one, and lists what it went past", async () => {
    const test = ledger(function* (t) {
      if (t.chance() < 0.2) t.fail("a common fault", { line: 7 });
      yield* t.sleep(40);
    });
    const hunted = (await loopOn(sleeps)).shrunk?.failure;
    const { ranked, replay } = await loopOn(test, { hunted });
    assert.deepEqual(
      ranked.map(({ sighting }) => [sighting.failure.message, sighting.wanted]),
      [
        ["not applied", true],
        ["a common fault", false],
      ],
    );
    assert.deepEqual(
      replay?.otherSignatures.map(({ message }) => message),
      ["a common fault"],
    );
  });
});

describe("the loop passes", () => {
  it("a correct test, within its time, and with nothing left untried", async () => {
    const { ranked, executor, untriedChoices, ledger } = await loopOn(waits, { maxMillis: 3000 });
    assert.deepEqual([ranked.length, untriedChoices], [0, 0]);
    assert.ok(ledger.counts.runs > 300 && executor.clock.now() < 3300);
  });

  it("after exactly as many runs as it was allowed", async () => {
    assert.equal((await loopOn(waits, { maxRuns: 137 })).ledger.counts.runs, 137);
  });

  const interfering: { kind: string; behaviour: string; fails(t: SimulatedRun): boolean }[] = [
    {
      kind: "second-run",
      behaviour: "at its second run in a process",
      fails: (t) => runsInProcess(t) > 1,
    },
    {
      kind: "second-run",
      behaviour: "at its 26th run in a process",
      fails: (t) => runsInProcess(t) > 25,
    },
    { kind: "own-copy", behaviour: "beside its own copy", fails: (t) => t.process.copies() > 0 },
    {
      kind: "own-copy",
      behaviour: "now and then beside its own copy",
      fails: (t) => t.process.copies() > 0 && t.chance() < 0.05,
    },
  ];
  for (const { kind, behaviour, fails } of interfering) {
    it(`a test that fails ${behaviour}, and says so`, async () => {
      const test = ledger(function* (t, isApplied) {
        if (fails(t)) t.fail("it is taken");
        yield* t.until(isApplied);
      });
      const { ranked, ledger: seen } = await loopOn(test, { maxMillis: 4000 });
      assert.deepEqual([ranked.length, seen.interference.map((each) => each.kind), seen.counts.failed], [0, [kind], 0]);
    });
  }

  it("a run that outlasts the loop's own limit, but ends", async () => {
    const slowWhenLate = ledger(function* (t, isApplied) {
      yield* t.sleep(1);
      if (!isApplied()) yield* t.sleep(8000);
    });
    const { ranked, ledger: seen } = await loopOn(slowWhenLate, { maxMillis: 30_000 });
    assert.deepEqual([ranked.length, seen.doubts.map((doubt) => "why" in doubt && doubt.why)], [0, ["slow"]]);
  });
});

describe("a test that now and then retries past the loop's own limit", () => {
  it("is reported with its own message, never as a timeout", async () => {
    const retries = ledger(function* (t, isApplied) {
      yield* t.until(isApplied);
      if (t.chance() > 0.2) return;
      yield* t.sleep(7000);
      t.fail("the score never fell");
    });
    for (const seed of [1, 2, 3, 4, 5, 6]) {
      const { messages } = await loopOn(retries, { seed, maxMillis: 120_000, shrink: false });
      assert.deepEqual(messages, ["the score never fell"], `seed ${seed}`);
    }
  });
});

describe("the package's other tests", () => {
  const others: Record<string, SimulatedTest> = {
    *TestHarmless() {},
    *TestMovesRegion(t) {
      yield* t.at("other_test.go:1");
      t.process.globals.region = "us";
    },
    *TestAlwaysFails(t) {
      yield* t.at("other_test.go:2");
      t.fail("there is no database");
    },
  };
  const readsRegion = ledger(function* (t, isApplied) {
    if (t.process.globals.region) t.fail("the region is us");
    yield* t.until(isApplied);
  });

  it("do not run unless they are asked for", async () => {
    const { executor, ranked } = await loopOn(readsRegion, { others, maxMillis: 5000 });
    assert.deepEqual([[...executor.ran.keys()], ranked], [["TestFlaky"], []]);
  });

  it("shrink to the one that spoils the test, and their own failures are not its", async () => {
    const { replay, messages } = await loopOn(readsRegion, { others, neighbours: true });
    assert.deepEqual(
      [causeOfReplay(replay!), replay?.neighbours, messages],
      ["neighbour", ["TestMovesRegion"], ["the region is us"]],
    );
  });
});

describe("among the tests that were asked for", () => {
  it("the one that fails is shrunk alone, and the replay remembers both", async () => {
    const others: Record<string, SimulatedTest> = {
      *TestSlow(t) {
        yield* t.sleep(300);
      },
    };
    const { replay, lines } = await loopOn(sleeps, { others, request: { run: "Test" } });
    assert.deepEqual([replay?.run, replay?.only, lines], ["Test", "^TestFlaky$", ["ledger.go:15"]]);
    assert.ok(replay!.plainMillis < 50);
  });
});

describe("the loop's limits", () => {
  it("end a first run that only sleeps, as an error", async () => {
    const executor = new SimulatedExecutor();
    const binary = executor.build({ TestFlaky: ledger((t) => t.sleep(60_000)) });
    await assert.rejects(
      requireBaseline(executor.request(binary, undefined, { maxMillis: 5000 })),
      /No run finished in 6/,
    );
  });

  it("report a deadlock that a delay brings about, with its line", async () => {
    const { lines, replay } = await loopOn(
      ledger(function* (t, isApplied) {
        yield* t.sleep(2);
        if (!isApplied()) yield* t.until(() => false);
      }),
    );
    assert.deepEqual([lines, replay?.failure?.kind], [["ledger.go:15"], "timeout"]);
  });

  it("end the confirming of a failure that is slow to repeat, and keep it", async () => {
    const slowToFail = ledger(function* (t, isApplied) {
      yield* t.until(isApplied);
      if (t.process.copies() === 0) return;
      yield* t.sleep(1500);
      t.fail("it is taken");
    });
    const { ranked, executor } = await loopOn(slowToFail, { maxMillis: 1000, shrink: false });
    assert.deepEqual(ranked[0]?.sighting.doubts, [{ kind: "unconfirmed" }]);
    assert.ok(executor.clock.now() < 3500, `${executor.clock.now()} ms`);
  });

  it("end a hunt in which every run dies before the hunted line", async () => {
    const hunted = (await loopOn(sleeps)).shrunk?.failure;
    const { ledger: seen, executor } = await loopOn(
      function* (t) {
        yield* t.at("flaky_test.go:3");
        t.fail("there is no database", { line: 4 });
      },
      { hunted, maxMillis: Infinity },
    );
    assert.deepEqual([seen.found, seen.passed], [undefined, 0]);
    assert.ok(executor.clock.now() < 2000);
  });

  it("keep the failure when it is stopped while it shrinks", async () => {
    const stopper = new AbortController();
    const { shrunk, replay } = await loopOn(sleeps, {
      request: { signal: stopper.signal },
      onStep: ({ type }) => type === "shrinking" && stopper.abort(),
    });
    assert.deepEqual(
      [shrunk?.doubts, replay?.failure?.message, replay?.unproven],
      [[{ kind: "shrinking-stopped" }], "not applied", true],
    );
  });
});
