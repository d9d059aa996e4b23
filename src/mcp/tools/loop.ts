import * as z from "zod";
import type { LoopEvent } from "../../loop/events";
import type { LoopResult } from "../../loop/results";
import { explanationAnswer, failuresAnswer, notesAnswer, replayAnswer } from "../answers";
import { runCommand } from "../command";
import { PACKAGE, RUN_INPUT, searchSeconds } from "../inputs";
import { defineTool } from "../tool";

export const loop = defineTool({
  name: "loop",
  title: "Make a flaky test fail",
  description:
    "Runs one Go test under changing schedules, map orders, random draws and clocks until it fails, and names the line that decides it. Returns a replay file for why and verify. Call it before you edit the code.",
  runsTests: true,
  input: {
    hunt: z
      .string()
      .regex(/^(?!-(?::\d+)?$)./, "Name a file.")
      .optional()
      .describe(
        "LOG:LINE from explain, where LOG is a file. Looks for that very failure, and supplies package and run.",
      ),
    package: PACKAGE.optional().describe("An import path, or a directory such as ./pkg/pool."),
    run: z.string().optional().describe("Which tests, as for go test -run."),
    leaks: z.boolean().default(false).describe("Also fail on goroutines that stay blocked for ever."),
    neighbours: z.boolean().default(false).describe("Also run the package's other tests, which may be the cause."),
    searchSeconds: searchSeconds(60),
    ...RUN_INPUT,
  },
  async answer(input, call) {
    const args = [
      ...["loop", ...(input.package ? [input.package] : []), `--max-time=${input.searchSeconds}s`],
      ...(input.hunt ? [`--hunt=${input.hunt}`] : []),
      ...(input.run ? [`--run=${input.run}`] : []),
      ...(input.neighbours ? ["--neighbours"] : []),
      ...(input.leaks ? ["--leaks"] : []),
    ];
    const { result } = await runCommand<LoopEvent & { type: "loopResult" }>(args, input, call);
    const others = result.findings.slice(result.outcome === "failed" ? 1 : 0).map(({ failure }) => failure);
    return {
      outcome: result.outcome,
      package: result.package,
      runs: result.runs,
      failures: failuresAnswer(result.failures, call),
      log: result.log,
      replay: result.replay && replayAnswer(result.replay, call),
      why: result.why?.order && explanationAnswer(result.why, call),
      otherFailures: others.length > 0 ? failuresAnswer(others, call) : undefined,
      notes: notesAnswer(result.notes),
      next: nextAfter(result),
    };
  },
});

function nextAfter({ outcome, replay, why }: LoopResult): string {
  if (outcome === "passed")
    return "It did not fail, which proves nothing. Search for longer, with `neighbours`, or with the flags that CI uses.";
  if (!replay) return "Read the log of the failing run.";
  if (why?.order)
    return "Edit the code so that why.order always holds, and not by a sleep. Then call verify with replay.file.";
  return "Call why with replay.file to see what overtakes what. Edit the code, then call verify with the same file.";
}
