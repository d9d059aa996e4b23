import assert from "node:assert/strict";
import { delayAt } from "../../../src/loop/choices/kinds/delay";
import { compare, experiment, measure } from "../../../src/loop/experiment";
import { testGuess } from "../../../src/loop/guess";
import { PLAIN } from "../../../src/loop/scenario";
import { requireBaseline } from "../../../src/loop/search/baseline";
import { Ledger } from "../../../src/loop/search/ledger";
import { Search } from "../../../src/loop/search/search";
import { shrink } from "../../../src/loop/shrink/shrink";
import { SimulatedExecutor, type SimulatedTest } from "../../support/simulated";
import { ledger } from "../../support/simulatedFlakes";

async function open(test: SimulatedTest, executor = new SimulatedExecutor()) {
  const binary = executor.build({ TestFlaky: test });
  const baseline = await requireBaseline(executor.request(binary));
  const late = (place: string, micros = 20_000) =>
    delayAt({ site: binary.sites.find(({ statement }) => statement === place)!, pass: 1 }, micros);
  return { executor, baseline, harness: baseline.harness, late };
}

const sleeps = ledger((t) => t.sleep(5));
const waits = ledger((t, isApplied) => t.until(isApplied));
const byChance = (rate: number) =>
  ledger(function* (t, isApplied) {
    yield* t.until(isApplied);
    if (t.chance() < rate) t.fail("two ids collide");
  });

describe("an experiment", () => {
  it("gives each arm exactly its runs, though a failure ends a shared process", async () => {
    const { harness, late } = await open(sleeps);
    const scenarios = [PLAIN, { choices: [late("ledger.go:15")] }];
    const arms = await experiment(harness, { scenarios, runs: 9, shareProcesses: true });
    assert.deepEqual(
      arms.map(({ hits, tries }) => `${hits}/${tries}`),
      ["0/9", "9/9"],
    );
  });

  it("ends at its time limit, and does not count the run that it cut short", async () => {
    const { harness, late, executor } = await open(waits);
    const arm = await measure(harness, { choices: [late("ledger.go:15", 4e6)] }, { runs: Infinity, maxMillis: 500 });
    assert.equal(arm.tries, 0);
    assert.ok(executor.clock.now() < 2000);
  });

  it("calls at most one idle scenario in a hundred worse than its control", async () => {
    const { harness, late } = await open(byChance(0.5));
    const idle = { choices: [late("ledger.go:16", 0)] };
    let wrong = 0;
    for (let trial = 0; trial < 100; trial++)
      wrong += Number((await compare(harness, [idle, PLAIN], { runs: 6 })).clear);
    assert.ok(wrong <= 1, `${wrong} of 100`);
  });
});

describe("a search in slices", () => {
  it("goes on where it stopped, beside another on the same workers, until nothing is untried", async () => {
    const executor = new SimulatedExecutor();
    const searches = [];
    for (const test of [waits, ledger((t) => t.sleep(60))])
      searches.push(new Search((await open(test, executor)).baseline, { seed: 1 }));
    assert.deepEqual(searches[0]!.coverage(), { met: 5, untried: 5, drawsRandom: false, isSuspect: false });
    for (let slice = 0; slice < 20; slice++)
      await Promise.all(searches.map((each) => each.advance({ maxMillis: 300, workers: 1 })));
    assert.deepEqual(
      searches.map(({ ledger }) => ledger.found !== undefined),
      [false, true],
    );
    assert.equal(searches[0]!.coverage().untried, 0);
  });
});

describe("shrinking", () => {
  it("drops a choice that one lucky pass had kept", async () => {
    let runsWithOnlyOne = 0;
    const { baseline, harness, late } = await open(
      ledger(function* (t, isApplied) {
        yield* t.sleep(5);
        const forced = t.observed.effects.length;
        if (forced === 1 && !isApplied() && runsWithOnlyOne++ < 1) yield* t.until(isApplied);
      }),
    );
    const scenario = { choices: [late("ledger.go:15", 15_000), late("flaky_test.go:5 go", 1000)] };
    const seen = new Ledger();
    seen.countFailure((await measure(harness, scenario, { runs: 1 })).samples.hits[0]!, baseline);
    const shrunk = await shrink(seen.found!.sighting, { baseline, plainRuns: 10 });
    assert.deepEqual(
      shrunk.scenario.choices.map(({ site }) => site.statement),
      ["ledger.go:15"],
    );
  });
});

describe("a hold that misses once it is measured", () => {
  it("gives way to the delay that it was to replace", async () => {
    let holds = 0;
    const { baseline, harness, late } = await open(function* (t) {
      let applied = false;
      t.go(function* () {
        yield* t.at("ledger.go:15");
        applied = true;
      });
      yield* t.sleep(5);
      const isHeld = t.plan.choices.some(({ kind }) => kind === "hold");
      const isLucky = isHeld && ++holds > 30 && holds % 4 === 0;
      if (!applied && !isLucky) t.fail("not applied");
      yield* t.at("flaky_test.go:14");
    });
    const seen = new Ledger();
    seen.countFailure(
      (await measure(harness, { choices: [late("ledger.go:15")] }, { runs: 1 })).samples.hits[0]!,
      baseline,
    );
    const { scenario, hits, tries } = await shrink(seen.found!.sighting, { baseline, plainRuns: 10 });
    assert.ok(holds > 35, `${holds} holds`);
    assert.deepEqual([scenario.choices[0]?.kind, hits, tries], ["delay", 20, 20]);
  });
});

describe("a person's guess", () => {
  const guess = async (test: SimulatedTest, place: string) => {
    const { baseline, late } = await open(test);
    const { shrunk, doubts } = await testGuess(baseline, { choices: [late(place)] }, { runs: 20 });
    return {
      failed: shrunk !== undefined,
      blamed: shrunk?.control !== undefined,
      doubts: doubts.map(({ kind }) => kind),
    };
  };

  it("is blamed where it fails a test that passes without it", async () =>
    assert.deepEqual(await guess(sleeps, "ledger.go:15"), { failed: true, blamed: true, doubts: [] }));

  for (const rate of [1, 0.4]) {
    it(`is not blamed where ${rate * 100}% of plain runs fail too`, async () =>
      assert.deepEqual(await guess(byChance(rate), "ledger.go:15"), {
        failed: true,
        blamed: false,
        doubts: ["guess-not-to-blame"],
      }));
  }

  it("passes where it changes nothing", async () => assert.equal((await guess(waits, "ledger.go:15")).failed, false));
});
