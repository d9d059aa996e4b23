import { resolve } from "node:path";
import type { LoopEvent } from "../../loop/events";
import type { Verdict } from "../../loop/results";
import { failuresAnswer, notesAnswer, sitesAnswer } from "../answers";
import { runCommand } from "../command";
import { REPLAY, RUN_INPUT } from "../inputs";
import { defineTool } from "../tool";

const NEXT: Record<Verdict, string> = {
  fixed: "Done. Put `markdown` in the pull request.",
  narrowed:
    "Not fixed: the change only makes the failure rarer, as a sleep or a longer time-out does. Undo it. Wait for the event itself, or change the order of the operations, then call verify again.",
  "still-fails": "Not fixed. Call why with the same replay, change the code, then call verify again.",
  inconclusive: "Not shown to be fixed: `notes` says why. Remove that reason, then call verify again.",
};

export const verify = defineTool({
  name: "verify",
  title: "Check a fix of a flaky test",
  description:
    "Judges the code as it is now against a replay: fixed, narrowed (only rarer, as after a sleep), still-fails or inconclusive. Only fixed means done.",
  runsTests: true,
  input: { replay: REPLAY, ...RUN_INPUT },
  async answer(input, call) {
    const args = ["verify", resolve(call.root, input.replay)];
    const { result } = await runCommand<LoopEvent & { type: "verifyResult" }>(args, input, call);
    const { verdict, summary, failures, sites, beside } = result;
    return {
      verdict,
      summary,
      failures: failures.length > 0 ? failuresAnswer(failures, call) : undefined,
      sites: sites.length > 0 ? sitesAnswer(sites, call) : undefined,
      log: result.log,
      otherFailures:
        beside.length > 0
          ? failuresAnswer(
              beside.map(({ failure }) => failure),
              call,
            )
          : undefined,
      markdown: verdict === "fixed" ? result.markdown : undefined,
      notes: notesAnswer(result.notes),
      next: NEXT[verdict],
    };
  },
});
