import { Scratch } from "../exec/scratch";
import { buildTest } from "../run/build";
import { Conditions } from "../run/conditions";
import { type FirstRun, makeFirstRun } from "../run/firstRun";
import { GO_TEST_TIMEOUT_MILLIS, Runner } from "../run/runner";
import type { HarnessOptions, Site, Target } from "./model";

/** A built test, and what is known of it. */
export interface Subject {
  runner: Runner;
  conditions: Conditions;
  sites: Site[];
  first: FirstRun;
  /** The package's top-level tests that the pattern does not run. */
  neighbours: string[];
  buildSeconds: number;
  dispose(): Promise<void>;
}

export async function openSubject(target: Target, options: HarnessOptions): Promise<Subject> {
  const scratch = new Scratch();
  let runner: Runner | undefined;
  const dispose = async (): Promise<void> => {
    await runner?.dispose();
    scratch.remove();
  };
  try {
    const began = performance.now();
    const binary = await buildTest(target, scratch.path, options);
    const buildSeconds = (performance.now() - began) / 1000;

    const pattern = target.run || binary.flags.run;
    runner = new Runner(binary, pattern, scratch, options);
    const limitMillis = options.runTimeout ?? binary.flags.timeoutMillis ?? GO_TEST_TIMEOUT_MILLIS;
    const first = await makeFirstRun(runner, pattern, limitMillis);
    const { sites = [], tests = [] } = binary.overlay ?? {};
    const neighbours = pattern && first.tests.length > 0 ? tests.filter((name) => !first.tests.includes(name)) : [];
    const conditions = new Conditions(binary, options, first);
    // Examples run once however high the count.
    conditions.reuse &&= first.tests.some((name) => tests.includes(name));
    return { runner, conditions, sites, first, neighbours, buildSeconds, dispose };
  } catch (error) {
    await dispose();
    throw error;
  }
}
