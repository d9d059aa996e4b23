import { UserError } from "../core/userError";
import type { Harness, HarnessOptions, Target } from "./model";

/** Builds the test and runs it once. A build error, a pattern that matches nothing and a skipped test are errors. */
export async function openHarness(_target: Target, _options: HarnessOptions = {}): Promise<Harness> {
  throw new UserError("The loop cannot build tests yet.");
}
