import type { Site } from "../model";
import type { Conditions } from "../run/conditions";
import type { FirstRun } from "../run/firstRun";
import type { Runner } from "../run/runner";

/** A built test, and what is known of it. */
export interface Subject {
  runner: Runner;
  conditions: Conditions;
  sites: Site[];
  first: FirstRun;
  /** The package's top-level tests that the pattern does not run. */
  neighbours: string[];
}
