// Made-up tests that several of the loop's unit tests use, and the loop on one of them.
import { type InvestigationOptions, investigate } from "../../src/loop/investigate";
import { recordReplay } from "../../src/loop/replay/record";
import { requireBaseline, type TestRequest } from "../../src/loop/search/baseline";
import { SimulatedExecutor, type SimulatedPackage, type SimulatedRun, type SimulatedTest } from "./simulated";
import type { Steps } from "./simulatedRun";

/** A payment is applied in the background. `wait` is how the test waits before it looks at the balance. */
export function ledger(
  wait: (t: SimulatedRun, isApplied: () => boolean, limitAt: string) => Steps<unknown>,
  message = "not applied",
): SimulatedTest {
  return function* (t) {
    let applied = false;
    yield* t.at("flaky_test.go:5 go");
    t.go(function* () {
      yield* t.at("ledger.go:14 lock");
      yield* t.at("ledger.go:15");
      applied = true;
      yield* t.at("ledger.go:16");
    });
    yield* wait(t, () => applied, "flaky_test.go:9 limit");
    yield* t.at("flaky_test.go:12");
    if (!applied) t.fail(message, { line: 13 });
  };
}

export interface Setup extends Partial<InvestigationOptions> {
  package?: SimulatedPackage;
  request?: Partial<TestRequest>;
  others?: Record<string, SimulatedTest>;
}

/** Loops `test` as TestFlaky, for 20 virtual seconds at most. */
export async function loopOn(test: SimulatedTest, { seed = 1, maxMillis = 20_000, ...setup }: Setup = {}) {
  const executor = new SimulatedExecutor({ seed });
  const binary = executor.build({ ...setup.others, TestFlaky: test }, setup.package);
  const baseline = await requireBaseline(executor.request(binary, "^TestFlaky$", { maxMillis, ...setup.request }));
  const investigated = await investigate(baseline, { seed, maxMillis, ...setup });
  const { ledger, ranked } = investigated;
  const { shrunk } = ranked[0] ?? {};
  const failuresSeen = ledger.sightings.map(({ failure }) => failure);
  const replay = shrunk && recordReplay(shrunk, { goTestFlags: [], env: {}, instrument: [], failuresSeen });
  const lines = shrunk?.control ? shrunk.scenario.choices.map(({ site }) => site.statement) : [];
  return {
    ...investigated,
    executor,
    shrunk,
    replay,
    lines,
    messages: ranked.map(({ sighting }) => sighting.failure.message),
  };
}
