import * as z from "zod";
import { clip } from "../../core/text/plainText";
import { type SweepEvent, TEST_OUTCOMES } from "../../loop/sweep/result";
import { failuresAnswer, notesAnswer, placeIn, replayAnswer } from "../answers";
import { runCommand } from "../command";
import { PACKAGE, RUN_INPUT, searchSeconds } from "../inputs";
import { defineTool } from "../tool";

const MOST = { tests: 10, buildErrors: 3, errorLength: 1000 };

export const sweep = defineTool({
  name: "sweep",
  title: "Find flaky tests",
  description:
    "Searches many Go tests for flakes within a time limit, and returns a replay for each that fails. With `changed`, only the tests that the branch changed or reaches: call it before you open a pull request.",
  runsTests: true,
  input: {
    packages: z.array(PACKAGE).min(1).default(["./..."]).describe("Package patterns."),
    changed: z.boolean().default(false).describe("Only the tests that changed since `base`, or reach a change."),
    base: z
      .string()
      .regex(/^[\w@][\w@./~^{}-]*$/, "Give a branch, a tag or a commit.")
      .optional()
      .describe("Default: the default branch."),
    run: z.string().optional().describe("Which tests, as for go test -run."),
    searchSeconds: searchSeconds(60),
    ...RUN_INPUT,
  },
  async answer(input, call) {
    const args = [
      ...["sweep", ...input.packages, `--max-time=${input.searchSeconds}s`],
      ...(input.base ? [`--changed=${input.base}`] : input.changed ? ["--changed"] : []),
      ...(input.run ? [`--run=${input.run}`] : []),
    ];
    const { result } = await runCommand<SweepEvent & { type: "sweepResult" }>(args, input, call);
    const counts = TEST_OUTCOMES.map((outcome) => [
      outcome,
      result.tests.filter((test) => test.outcome === outcome).length,
    ]);
    const wrong = result.tests.filter(({ outcome }) => ["failed", "broken", "error"].includes(outcome));
    const { buildErrors } = result;
    const isPartial =
      wrong.length > 0 || buildErrors.length > 0 || result.tests.some(({ outcome }) => outcome === "not-reached");
    return {
      counts: Object.fromEntries(counts.filter(([, tests]) => tests)),
      tests: wrong.slice(0, MOST.tests).map((test) => ({
        package: test.package,
        test: test.test,
        at: placeIn(call, test),
        outcome: test.outcome,
        reason: test.reason,
        alsoOnBase: test.alsoOnBase,
        failures: failuresAnswer(test.failures, call, 1),
        replay: test.replay && replayAnswer(test.replay, call),
      })),
      buildErrors: buildErrors
        .slice(0, MOST.buildErrors)
        .map(({ error, ...rest }) => ({ ...rest, error: clip(call.secrets.hide(error), MOST.errorLength) })),
      notes: notesAnswer(result.notes),
      next: wrong.some(({ outcome }) => outcome !== "error")
        ? "For each failed test, call why with replay.file, edit the code, then call verify. A broken test fails every time."
        : isPartial
          ? "No flake was found, but not every test was run. Mend the build, or search for longer."
          : "No flake was found in the time given.",
    };
  },
});
