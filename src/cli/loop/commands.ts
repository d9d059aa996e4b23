// The flags of `loop`, `replay`, `verify`, `repeat` and `merge`.
import { type Command, Option } from "commander";
import { addSweepOutputOptions } from "../sweep/command";
import { addWhyCommand } from "../why/command";
import { loopAction, mergeAction, repeatAction, replayAction, verifyAction } from "./actions";
import { addBuildOptions, addRunOptions, delayLength, duration, guess, repeated, shard, whole } from "./options";

const GO_TEST_FLAGS = "[-- GO TEST FLAGS]";
const NEIGHBOURS = "also run the package's other tests, in the test's process";
const LEAKS = "make a goroutine that can never go on a failure";

export function addLoopCommands(program: Command): void {
  const loop = program
    .command("loop")
    .summary("make a flaky Go test fail, and find the line that causes it")
    .description(
      "Runs a test under changing schedules, map orders, random draws and clocks until it fails, then shrinks the failure to a replay.",
    )
    .usage(`[PACKAGE] [options] ${GO_TEST_FLAGS}`)
    .argument("[PACKAGE...]", "an import path or a directory (default: the hunted failure's package, or .)")
    .option("--run <REGEXP>", "which tests to run, as for go test")
    .option("--hunt <LOG[:LINE]>", "look for this failure of a log, and go past any other")
    .addOption(new Option("--hunt-from-parent").hideHelp().conflicts("hunt"))
    .option(
      "--max-time <DURATION>",
      "how long to search, the first run included; building and shrinking come on top",
      duration,
    )
    .option("--max-runs <N>", "how many runs to search for", whole(1))
    .option("--rate", "run on after failures, and give the rate of each")
    .option("--plain", "force nothing")
    .option("--delay-budget <DURATION>", "the most delay that one run gets (default: 100ms)", delayLength)
    .addOption(
      new Option("--delay <FILE:LINE=DURATION>", "make this statement late, in place of a search; may be repeated")
        .argParser(repeated(guess))
        .conflicts(["plain", "rate", "shard"]),
    )
    .option("--seed <N>", "the seed of the search (default: random, or 1 with --shard)", whole(0))
    .option("--shard <I/N>", "search part I of N of the seed's schedules, for `flakelens merge`", shard)
    .option("--neighbours", NEIGHBOURS)
    .option("--leaks", LEAKS)
    .option("--no-shrink", "keep what was forced as it was found, and name no line")
    .option("--save <FILE>", "write the replay here");
  addBuildOptions(loop).action(loopAction);

  const replay = program
    .command("replay")
    .summary("make a recorded flake happen again, or print it as a patch")
    .description("Runs a replay against the code as it is now.")
    .usage(`FILE [options] ${GO_TEST_FLAGS}`)
    .argument("<FILE...>", "a replay that `flakelens loop` wrote")
    .option("--count <N>", "how many runs to make", whole(1), 20)
    .option("--leaks", LEAKS)
    .option("--patch", "run nothing: print what it forces as a patch for git apply")
    .addOption(
      new Option("--debug", "start Delve on it, stopped where the flake happens").conflicts(["patch", "count"]),
    );
  addBuildOptions(replay).action(replayAction);

  addWhyCommand(program);

  const verify = program
    .command("verify")
    .summary("tell whether a change fixed a recorded flake, or only made it rarer")
    .description("Replays a flake, measures whether the test waits or only sleeps, and searches afresh.")
    .usage(`FILE [options] ${GO_TEST_FLAGS}`)
    .argument("<FILE...>", "a replay that `flakelens loop` wrote")
    .option("--max-time <DURATION>", "how long to search afresh (default: 6s); also bounds each other step", duration)
    .option("--delay-budget <DURATION>", "the delay that the test must bear (default: 250ms)", delayLength)
    .option("--neighbours", NEIGHBOURS)
    .option("--leaks", LEAKS)
    .option("--markdown", "print only the before-and-after Markdown");
  addBuildOptions(verify).action(verifyAction);

  const repeat = program
    .command("repeat")
    .summary("run any command until it fails, and explain the run that did")
    .description("Runs a command until it fails. It is not given to a shell: for that, write sh -c '…'.")
    .usage("[options] -- COMMAND...")
    .argument("<COMMAND...>")
    .passThroughOptions()
    .option("--max-time <DURATION>", "how long to go on", duration)
    .option("--max-runs <N>", "how many runs to make", whole(1));
  addRunOptions(repeat, "1").action(repeatAction);

  const merge = program
    .command("merge")
    .summary("join the results of loops or sweeps on many machines")
    .description(
      "Joins what `flakelens loop --shard I/N --json` printed into one rate and the best replay, or a sweep's shards into one result.",
    )
    .argument("<RESULT...>", "files, folders of them, or - for standard input")
    .option("--save <PATH>", "write the best replay to this file, or a sweep's results to this folder")
    .option("--json", "print one JSON document");
  addSweepOutputOptions(merge).action(mergeAction);
}
