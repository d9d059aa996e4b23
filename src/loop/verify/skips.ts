// Notices a test that is now skipped, or a subtest that is gone. Neither counts as a fix.
import type { Doubt } from "../doubts";
import type { RunRecord } from "../exec/model";

/** `test` is the one that had the flake. Only a verbose run tells of subtests. */
export function whyNotRun(run: RunRecord, test: string | undefined): Doubt | undefined {
  if (run.outcome === "skipped") return { kind: "skipped", test: run.test ?? test ?? "The test" };
  const wanted = withoutLongNumbers(test ?? "");
  const lineage = (run.tests ?? []).filter(({ name }) => `${wanted}/`.startsWith(`${withoutLongNumbers(name)}/`));
  // A Ginkgo or gocheck name is not among the run's Go tests, so nothing can be said of it.
  if (!test || lineage.length === 0) return undefined;
  const skipped = lineage.find(({ result }) => result === "skipped");
  if (skipped) return { kind: "skipped", test: skipped.name };
  const ran = lineage.some(({ name }) => withoutLongNumbers(name) === wanted);
  return !ran && run.outcome === "passed" ? { kind: "not-run", test } : undefined;
}

/** Whether two names are of one test, or of a test and its subtest. */
export function areRelated(a: string, b: string): boolean {
  const [ours, theirs] = [`${withoutLongNumbers(a)}/`, `${withoutLongNumbers(b)}/`];
  return ours.startsWith(theirs) || theirs.startsWith(ours);
}

/** A long number in a subtest's name may be a port or a seed. */
function withoutLongNumbers(name: string): string {
  return name.replace(/0x[\da-f]+|\d{4,}/g, "#");
}
