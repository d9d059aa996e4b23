import type { Command } from "commander";
import { readReplay } from "../../loop/replay/file";
import { DEFAULT_WHY_MILLIS, type WhyResult, why } from "../../loop/why/command";
import { screenOf } from "../explain/screen";
import { theReplay } from "../loop/operands";
import { addBuildOptions, type CommonFlags, duration, settingsOf, splitWords } from "../loop/options";
import { inSession } from "../loop/session";
import { describeWhy } from "./terminal";

export function addWhyCommand(program: Command): void {
  const command = program
    .command("why")
    .summary("name the two operations whose order decides a recorded flake")
    .description("Traces a replay, finds the pair of operations whose order decides it, and confirms both orders.")
    .usage("FILE [options] [-- GO TEST FLAGS]")
    .argument("<FILE...>", "a replay that `flakelens loop` wrote")
    .option("--max-time <DURATION>", "how long to look for the pair; building comes on top (default: 1m)", duration);
  addBuildOptions(command).action(whyAction);
}

function whyAction(words: string[], flags: CommonFlags & { maxTime?: number }): Promise<void> {
  const { operands, goTestFlags, json } = splitWords(words, flags);
  return inSession({ json, errorJson: (error) => ({ error, passing: [], failing: [] }) }, async (session) => {
    const replay = await readReplay(theReplay(operands));
    const context = { ...session, ...settingsOf(flags, goTestFlags) };
    const result = await why(replay, flags.maxTime ?? DEFAULT_WHY_MILLIS, context);
    return {
      exitCode: result.order ? 0 : 2,
      event: { type: "whyResult", result },
      json: () => whyJson(result),
      text: () => describeWhy(result, screenOf()),
    };
  });
}

function whyJson({
  test,
  failure,
  order,
  noOrder,
  race,
  choices,
  cycle,
  passing,
  failing,
  doubts,
  notes,
}: WhyResult): object {
  return { test, failure, order, noOrder, race, choices, cycle, passing, failing, doubts, notes };
}
