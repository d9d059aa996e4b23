import { resolve } from "node:path";
import type { LoopEvent } from "../../loop/events";
import { explanationAnswer, notesAnswer } from "../answers";
import { runCommand } from "../command";
import { REPLAY, RUN_INPUT, searchSeconds } from "../inputs";
import { defineTool } from "../tool";

export const why = defineTool({
  name: "why",
  title: "Say why a flaky test fails",
  description:
    "Finds the two operations whose order decides a replay's failure, and confirms it by forcing each order. For a map's order, a random draw or the clock, gives the values that pass and fail.",
  runsTests: true,
  input: { replay: REPLAY, searchSeconds: searchSeconds(60), ...RUN_INPUT },
  async answer(input, call) {
    const args = ["why", resolve(call.root, input.replay), `--max-time=${input.searchSeconds}s`];
    const { result } = await runCommand<LoopEvent & { type: "whyResult" }>(args, input, call);
    return {
      ...explanationAnswer(result, call),
      notes: notesAnswer(result.notes),
      next: result.order
        ? "Make `first` happen before `second` in every run, by waiting for the event or by reordering, and not by a sleep. Then call verify."
        : "Make the test independent of what the replay forces, then call verify.",
    };
  },
});
