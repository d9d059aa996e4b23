// A sweep's state in words, for the terminal and the editor alike.
import { count, grouped } from "../../core/text/count";
import { type SweepEvent, type SweepProgress, type SweptTest, TEST_OUTCOMES, type TestOutcome } from "./result";

export function describeSelection({ tests, packages, base }: Extract<SweepEvent, { type: "selected" }>): string {
  const suites = tests.filter(({ isSuite }) => isSuite).length;
  const plain = tests.length - suites;
  const what = [(plain > 0 || suites === 0) && count(plain, "test"), suites > 0 && count(suites, "Ginkgo suite")];
  const why = base ? `, affected by the changes since ${base.ref} (${base.commit.slice(0, 8)})` : "";
  return `Sweeping ${what.filter(Boolean).join(" and ")} in ${count(packages, "package")}${why}`;
}

export function describeProgress(progress: SweepProgress): string {
  const { tests, reached, finished, failed, runs, searchSeconds, maxSeconds, besides } = progress;
  return [
    `${onClock(searchSeconds)} of ${onClock(Math.ceil(maxSeconds))}`,
    `${grouped(reached)} of ${count(tests, "test")} run, ${grouped(finished)} done, ${grouped(failed)} failed`,
    count(runs, "run"),
    ...besides.slice(0, 2),
  ].join(" · ");
}

function onClock(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

const INTERFERENCES = { "second-run": "fails when one process runs it again", "own-copy": "fails beside its own copy" };

/** How much was tried of a test that did not fail, or why nothing was. */
export function describeEffort(
  test: Pick<SweptTest, "outcome" | "runs" | "choices" | "reason" | "interference" | "unconfirmedLog">,
): string {
  const { outcome, runs, choices, reason = "", interference = [], unconfirmedLog } = test;
  if (outcome !== "passed") return reason;
  return [
    count(runs, "run"),
    choices?.met
      ? `${count(choices.met, "choice")}, ${choices.exhausted ? "all tried" : "more to try"}`
      : "meets no choice",
    ...interference.map((kind) => INTERFERENCES[kind]),
    ...(unconfirmedLog ? ["failed beside other tests, but not alone"] : []),
  ].join("; ");
}

/** A search that was stopped, or whose failure never came again, knows no cause. */
export function shownCauseOf({ replay }: Pick<SweptTest, "replay">): string {
  return replay && !replay.recipe.unproven ? replay.cause : "unconfirmed";
}

export function summaryOf({ outcome, replay, runs }: Pick<SweptTest, "outcome" | "replay" | "runs">): string {
  if (outcome === "broken") return `Fails in every plain run (${runs} of ${runs}) when it runs alone.`;
  return replay?.summary ?? "Failed, and the sweep was stopped before it found the cause.";
}

/** `2 failed, 1 not reached, 37 passed` */
export function describeCounts(tests: { outcome: TestOutcome }[]): string {
  return TEST_OUTCOMES.map((outcome) => [tests.filter((test) => test.outcome === outcome).length, outcome] as const)
    .filter(([amount]) => amount > 0)
    .map(([amount, outcome]) =>
      outcome === "error" ? count(amount, "error") : `${grouped(amount)} ${outcome.replace("-", " ")}`,
    )
    .join(", ");
}
