// What the loop does about a failure that is no flake, and how it says so.
import { availableParallelism } from "node:os";
import type { Failure } from "../../../core/model";
import type { Conditions } from "../../run/conditions";
import type { Verdict } from "./check";

const MAX_NAMED_MODULES = 6;

/** Narrows the conditions so that the failure does not come again, and gives the note for it. */
export function remedy(
  cause: Exclude<Verdict["cause"], "flake">,
  failure: Failure | undefined,
  conditions: Conditions,
): string {
  const said = `"${gistOf(failure)}"`;
  switch (cause) {
    case "reuse":
      conditions.reuse = false;
      return `The test fails when one process runs it again (${said}), and passes in a fresh one. The loop went on with a process for each run.`;
    case "collision":
      conditions.mayCrowd = false;
      conditions.workers = 1;
      return `Copies of the test collide when they run at once (${said}), and one alone passes. The loop went on with one worker.`;
    case "crowding":
      conditions.mayCrowd = false;
      conditions.workers = conditions.workers > availableParallelism() ? availableParallelism() : 1;
      return `The test is too slow under the loop's own load (${said}), and passes alone. The loop went on with fewer workers.`;
    case "overload":
      return `A slow run failed while the machine was overloaded (${said}), and its schedule passes otherwise. It was not counted.`;
    case "slow":
      return "A run reached the loop's time limit, and passed when it was given longer. It was not counted.";
  }
}

export function gistOf(failure: Failure | undefined): string {
  const text = (failure?.message ?? "").trim().replace(/\s+/g, " ");
  return text.length > 120 ? `${text.slice(0, 120)}…` : text;
}

export function notInstrumentedNote(modules: string[]): string {
  if (modules.length === 0) return "Not instrumented: the standard library.";
  const more = modules.length > MAX_NAMED_MODULES ? ` and ${modules.length - MAX_NAMED_MODULES} more modules` : "";
  const named = modules.slice(0, MAX_NAMED_MODULES).join(", ") + more;
  return `Not instrumented: the standard library, ${named}. Add a dependency with --instrument ${modules[0]}/...`;
}
