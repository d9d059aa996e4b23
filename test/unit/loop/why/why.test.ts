import assert from "node:assert/strict";
import { describeNoOrder } from "../../../../src/core/timeline/sentences";
import { delayAt } from "../../../../src/loop/choices/kinds/delay";
import { holdAt } from "../../../../src/loop/choices/kinds/hold";
import type { Choice, Point } from "../../../../src/loop/choices/model";
import { requireBaseline } from "../../../../src/loop/search/baseline";
import { explain } from "../../../../src/loop/why/explain";
import { gatherEvidence } from "../../../../src/loop/why/why";
import { SimulatedExecutor, type SimulatedRun, type SimulatedTest } from "../../../support/simulated";

type Forcing = (at: (place: string, pass?: number) => Point) => Choice[];

async function why(test: SimulatedTest, forcing: Forcing, { seed = 1, maxMillis = 60_000 } = {}) {
  const executor = new SimulatedExecutor({ seed });
  const binary = executor.build({ TestFlaky: test });
  const { harness } = await requireBaseline(executor.request(binary, "^TestFlaky$"));
  const at = (place: string, pass = 1) => ({ site: binary.sites.find((site) => site.statement === place)!, pass });
  const scenario = { choices: forcing(at) };
  const request = { test: "TestFlaky", scenario, maxMillis, isFlake: ({ message }: any) => message === "the flake" };
  const { explanation, timeline } = explain(await gatherEvidence(harness, request), request, binary);
  const { order, noOrder } = explanation;
  const answer = order ? `${order.first.text} before ${order.second.text}` : noOrder;
  return { answer, order, timeline, processes: executor.processes };
}

const late =
  (place: string, millis = 20): Forcing =>
  (at) => [delayAt(at(place), millis * 1000)];

const checkTooSoon: SimulatedTest = function* (t) {
  let recorded = false;
  t.go(function* () {
    yield* t.at("worker.go:10");
    yield* t.at("worker.go:11");
    yield* t.at("worker.go:12");
    recorded = true;
    yield* t.at("worker.go:13");
  });
  yield* t.sleep(2);
  yield* t.at("flaky_test.go:20");
  yield* t.at("flaky_test.go:21");
  const seen = recorded;
  yield* t.at("flaky_test.go:22");
  yield* t.at("flaky_test.go:23");
  if (!seen) t.fail("the flake");
};

/** The test needs a consumer to have started within `millis`. If none has, it closes the server and fails. */
function lateConsumer({
  millis = (_: SimulatedRun): number => 2,
  message = (_: SimulatedRun, _closingMillis: number): string => "the flake",
}): SimulatedTest {
  return function* (t) {
    let consuming = false;
    t.go(function* () {
      yield* t.at("server.go:6");
      consuming = true;
      yield* t.at("server.go:7");
    });
    yield* t.sleep(millis(t));
    yield* t.at("flaky_test.go:20");
    if (consuming) return yield* t.at("flaky_test.go:21");
    const began = t.now;
    for (const place of ["close.go:1", "close.go:2", "close.go:3"]) yield* t.at(place);
    t.fail(message(t, t.now - began));
  };
}

const cases: { behaviour: string; test: SimulatedTest; forcing: Forcing; answer: string }[] = [
  {
    behaviour: "names the write and the read, though the goroutine is late two steps earlier",
    test: checkTooSoon,
    forcing: late("worker.go:10"),
    answer: "worker.go:12 before flaky_test.go:21",
  },
  {
    behaviour: "looks past the end of a hold",
    test: checkTooSoon,
    forcing: (at) => [holdAt(at("worker.go:10"), at("flaky_test.go:20"), 50_000)],
    answer: "worker.go:12 before flaky_test.go:21",
  },
  {
    behaviour: "takes two stalls of one goroutine for one",
    test: checkTooSoon,
    forcing: (at) => [delayAt(at("worker.go:10"), 100_000), delayAt(at("worker.go:11"), 100_000)],
    answer: "worker.go:12 before flaky_test.go:21",
  },
  {
    behaviour: "keeps the failure where tracing makes the test thirty times slower",
    test: lateConsumer({ millis: (t) => (t.plan.trace ? 300 : 10) }),
    forcing: late("server.go:6", 15),
    answer: "server.go:6 before flaky_test.go:20",
  },
  {
    behaviour: "takes a catching up that ends in another failure for too late",
    test: lateConsumer({ message: (_, closing) => (closing > 2 ? "it was slow to close" : "the flake") }),
    forcing: late("server.go:6"),
    answer: "server.go:6 before flaky_test.go:20",
  },
  {
    behaviour: "sees the flake in a run that goes on to hang, which prints it only under -v",
    test: lateConsumer({ message: (t) => (t.process.settings.verbose ? "the flake" : "test timed out") }),
    forcing: late("server.go:6"),
    answer: "server.go:6 before flaky_test.go:20",
  },
  {
    behaviour: "does not wait for goroutines that only the late one can wake",
    *test(t) {
      let [closed, stopped] = [false, false];
      t.go(function* () {
        yield* t.sleep(2);
        yield* t.at("export.go:8");
        closed = true;
      });
      for (const place of ["cleanup.go:1", "cleanup.go:2"]) {
        t.go(function* () {
          yield* t.until(() => stopped);
          yield* t.at(place);
        });
      }
      yield* t.at("flaky_test.go:20");
      if (closed) t.fail("the flake");
      yield* t.at("flaky_test.go:21");
      stopped = true;
      yield* t.sleep(30);
    },
    forcing: late("flaky_test.go:20"),
    answer: "flaky_test.go:20 before export.go:8",
  },
  {
    behaviour: "does not say that nothing else acts where holding it back does not help",
    *test(t) {
      let late = false;
      t.go(function* () {
        yield* t.at("lease.go:6");
        late = t.now > 5;
      });
      yield* t.sleep(10);
      yield* t.at("flaky_test.go:10");
      yield* t.sleep(200);
      if (late) t.fail("the flake");
    },
    forcing: late("lease.go:6"),
    answer: "unconfirmed",
  },
  {
    behaviour: "follows the late goroutine into the one that it hands its work to",
    *test(t) {
      let [queued, stored] = [false, false];
      t.go(function* () {
        yield* t.at("queue.go:5");
        queued = true;
      });
      t.go(function* () {
        yield* t.until(() => queued);
        yield* t.at("store.go:8");
        yield* t.at("store.go:9");
        stored = true;
        yield* t.at("store.go:10");
      });
      yield* t.sleep(3);
      yield* t.at("flaky_test.go:30");
      const seen = stored;
      yield* t.at("flaky_test.go:31");
      if (!seen) t.fail("the flake");
    },
    forcing: late("queue.go:5"),
    answer: "store.go:9 before flaky_test.go:30",
  },
  {
    behaviour: "does not blame a bystander that is sometimes slower than the late goroutine",
    *test(t) {
      let [picked, released] = [false, false];
      t.go(function* () {
        yield* t.at("pick.go:3");
        released = true;
        yield* t.sleep(3 * t.chance());
        yield* t.at("pick.go:4");
        picked = true;
        yield* t.at("pick.go:5");
      });
      t.go(function* () {
        yield* t.until(() => released);
        yield* t.sleep(3 * t.chance());
        yield* t.at("other.go:8");
        yield* t.at("other.go:9");
      });
      yield* t.sleep(8);
      yield* t.at("flaky_test.go:20");
      const seen = picked;
      yield* t.at("flaky_test.go:21");
      if (!seen) t.fail("the flake");
    },
    forcing: late("pick.go:3"),
    answer: "pick.go:4 before flaky_test.go:20",
  },
  {
    behaviour: "is not misled by an earlier critical section, in which a cut blocks the late goroutine",
    *test(t) {
      let [locked, recorded] = [false, false];
      t.go(function* () {
        yield* t.at("bind.go:26");
        yield* t.until(() => !locked);
        yield* t.sleep(0.5);
        recorded = true;
        yield* t.at("bind.go:27");
      });
      yield* t.sleep(2);
      yield* t.at("flaky_test.go:14");
      yield* t.at("node.go:5 lock");
      locked = true;
      yield* t.at("node.go:6");
      yield* t.at("node.go:7");
      yield* t.at("node.go:8 unlock");
      locked = false;
      yield* t.at("flaky_test.go:16");
      const seen = recorded;
      yield* t.at("flaky_test.go:17");
      if (!seen) t.fail("the flake");
    },
    forcing: late("bind.go:26"),
    answer: "bind.go:26 before flaky_test.go:16",
  },
  {
    behaviour: "picks the overtaker among busy goroutines, after a varying number of polls",
    *test(t) {
      let [bound, recorded, over] = [false, false, false];
      t.go(function* () {
        while (!over) {
          yield* t.at("metrics.go:3");
          yield* t.sleep(0.3);
        }
      });
      t.go(function* () {
        yield* t.sleep(2 + 6 * t.chance());
        bound = true;
        yield* t.at("bind.go:26");
        recorded = true;
        yield* t.at("bind.go:27");
      });
      for (let seen = false; !seen; yield* t.sleep(1)) {
        yield* t.at("flaky_test.go:15");
        seen = bound;
      }
      yield* t.at("flaky_test.go:16");
      const seen = recorded;
      yield* t.at("flaky_test.go:17");
      over = true;
      if (!seen) t.fail("the flake");
    },
    forcing: late("bind.go:26"),
    answer: "bind.go:26 before flaky_test.go:16",
  },
  {
    behaviour: "names a wait that began before the goroutine was late, and timed out",
    *test(t) {
      let done = false;
      t.go(function* () {
        yield* t.sleep(1);
        yield* t.at("job.go:4");
        done = true;
        yield* t.at("job.go:5");
      });
      yield* t.at("flaky_test.go:8");
      const came = yield* t.until(() => done, 5);
      yield* t.at("flaky_test.go:9");
      if (!came) t.fail("the flake");
    },
    forcing: late("job.go:4"),
    answer: "job.go:4 before flaky_test.go:8",
  },
  {
    behaviour: "finds the last of many steps, where the wrong order fails only half of the time",
    *test(t) {
      let [cancelled, left, ended] = [false, 6, false];
      t.go(function* () {
        yield* t.at("drain.go:7");
        for (; left > 0; left--) {
          if (left > 1) yield* t.at("drain.go:8");
          else yield* t.at("drain.go:9");
          if (cancelled && t.chance() < 0.5) break;
        }
        yield* t.at("drain.go:12");
        ended = true;
      });
      yield* t.sleep(3);
      yield* t.at("flaky_test.go:20");
      cancelled = true;
      yield* t.at("flaky_test.go:21");
      yield* t.until(() => ended);
      if (left > 0) t.fail("the flake");
    },
    forcing: late("drain.go:7"),
    answer: "drain.go:9 before flaky_test.go:20",
  },
  {
    behaviour: "blames no pair where only the clock overtakes, however busy the others are",
    *test(t) {
      let took = -1;
      t.go(function* () {
        const began = t.now;
        yield* t.at("lease.go:6");
        took = t.now - began;
      });
      while (took < 0) {
        yield* t.at("flaky_test.go:10");
        yield* t.sleep(1);
      }
      if (took > 8) t.fail("the flake");
    },
    forcing: late("lease.go:6"),
    answer: "unconfirmed",
  },
  {
    behaviour: "says so where no other goroutine acts",
    *test(t) {
      yield* t.at("flaky_test.go:4");
      if (t.now > 5) t.fail("the flake");
    },
    forcing: late("flaky_test.go:4"),
    answer: "nothing-overtakes",
  },
  {
    behaviour: "says so where the test fails before the replay takes effect",
    *test(t) {
      yield* t.at("flaky_test.go:4");
      if (t.now >= 0) return t.fail("the flake");
      yield* t.at("flaky_test.go:6");
    },
    forcing: late("flaky_test.go:6"),
    answer: "fails-unforced",
  },
  {
    behaviour: "says so where the replay no longer fails",
    test: checkTooSoon,
    forcing: late("worker.go:13"),
    answer: "not-reproduced",
  },
  {
    behaviour: "says so where the replay forces nothing",
    *test(t) {
      yield* t.at("flaky_test.go:4");
      if (t.chance() < 0.2) t.fail("the flake");
    },
    forcing: () => [],
    answer: "nothing-forced",
  },
];

describe("why a replay fails", () => {
  for (const { behaviour, test, forcing, answer } of cases) {
    it(behaviour, async () => {
      for (const seed of [1, 2, 3]) assert.equal((await why(test, forcing, { seed })).answer, answer, `seed ${seed}`);
    });
  }

  it("confirms both orders on fresh runs, in few processes", async () => {
    const { order, processes } = await why(checkTooSoon, late("worker.go:10"));
    const { passing, failing } = order!.confirmed;
    assert.deepEqual([passing.failed, failing.failed], [0, failing.runs]);
    assert.ok(passing.runs >= 5 && failing.runs >= 5);
    assert.ok(processes < 35, `${processes} processes`);
  });

  it("does not blame an earlier step because the late goroutine once failed to catch up", async () => {
    for (let stumblesIn = 1; stumblesIn <= 12; stumblesIn++) {
      let runs = 0;
      const test: SimulatedTest = function* (t) {
        const stumbles = ++runs === stumblesIn;
        let recorded = false;
        t.go(function* () {
          yield* t.at("bind.go:26");
          if (stumbles) yield* t.sleep(200);
          recorded = true;
          yield* t.at("bind.go:27");
        });
        yield* t.sleep(2);
        yield* t.at("flaky_test.go:13");
        yield* t.at("flaky_test.go:14");
        yield* t.at("flaky_test.go:15");
        yield* t.at("flaky_test.go:16");
        const seen = recorded;
        yield* t.at("flaky_test.go:17");
        if (!seen) t.fail("the flake");
      };
      const { answer } = await why(test, late("bind.go:26"));
      assert.equal(answer, "bind.go:26 before flaky_test.go:16", `run ${stumblesIn}`);
    }
  });

  it("marks the pair in both runs, in opposite orders", async () => {
    const { timeline } = await why(checkTooSoon, late("worker.go:10"));
    const pairIn = (side: "passing" | "failing") =>
      timeline.runs[side].events.flatMap(({ mark }) => (mark === "first" || mark === "second" ? mark : []));
    assert.deepEqual(
      [pairIn("passing"), pairIn("failing")],
      [
        ["first", "second"],
        ["second", "first"],
      ],
    );
  });

  it("opens the passing run on the step that was late, where there is no pair", async () => {
    const { timeline } = await why(function* (t) {
      yield* t.at("lease.go:4");
      if (t.now > 5) return t.fail("the flake");
      for (let step = 0; step < 20; step++) yield* t.at("cleanup.go:9");
    }, late("lease.go:4"));
    const shown = timeline.runs.passing.events.filter(({ matters }) => matters);
    assert.deepEqual(
      shown.map(({ operation }) => timeline.operations[operation]!.line),
      [4],
    );
  });

  it("gives up when its time is over", async () => {
    assert.equal((await why(checkTooSoon, late("worker.go:10"), { maxMillis: 100 })).answer, "out-of-time");
  });
});

describe("a data race for which no pair is confirmed", () => {
  it("is the reason given, with the two accesses", () => {
    const accesses = [23, 41].map((line) => ({ frame: { func: "f", file: "/m/sweeper.go", line } }));
    const failing = { failures: [{ kind: "race", message: "the flake", accesses }], observed: {} } as any;
    const request = { test: "TestFlaky", scenario: { choices: [] }, maxMillis: 0, isFlake: () => true };
    const binary = new SimulatedExecutor().build({});
    const { explanation } = explain({ runs: { failing }, noOrder: "unconfirmed" }, request, binary);
    assert.equal(explanation.noOrder, "race");
    assert.match(describeNoOrder(explanation), /it is a data race.*Synchronise sweeper.go:23 and sweeper.go:41\.$/);
  });
});
