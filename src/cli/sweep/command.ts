import { type Command, Option } from "commander";
import { addBuildOptions, delayLength, duration, repeated, shard, whole } from "../loop/options";

const EXAMPLES = `
Examples:
  flakelens sweep --changed
  flakelens sweep ./... --max-time 30m
  flakelens sweep ./pkg/... --skip Slow -- -tags integration

Exit status: 0 nothing failed, 1 something failed, 2 nothing failed but a package or a test could not be searched.`;

export function addSweepCommands(program: Command): void {
  const sweep = program
    .command("sweep")
    .summary("find the flaky tests of a branch, or of a whole repository")
    .description("Searches many Go tests for flakes within a time limit, and names the line of each.")
    .usage("[PACKAGE...] [--changed[=BASE]] [options] [-- GO TEST FLAGS]")
    .argument("[PACKAGE...]", "package patterns or _test.go files (default: ./..., or with --changed the whole module)")
    .option(
      "--changed [BASE]",
      "only the tests that changed since BASE, or reach a change (default: the default branch)",
    )
    .option("--run <REGEXP>", "only these tests, as for go test")
    .option("--skip <REGEXP>", "not these tests, as for go test")
    .option("--list", "print the tests that would run, and run none")
    .option(
      "--max-time <DURATION>",
      "how long to search; building and shrinking come on top (default: 10m, or 1m with --changed)",
      duration,
    )
    .option("--max-runs <N>", "the most runs of one test", whole(1))
    .option("--delay-budget <DURATION>", "the most delay that one run gets (default: 100ms)", delayLength)
    .option("--leaks", "fail a run that leaves a goroutine which can never go on")
    .option("--seed <N>", "the seed of the search (default: random)", whole(0))
    .option("--shard <I/N>", "sweep part I of N of the tests, for `flakelens merge`", shard)
    .option("--issues <PATH>", "a folder of issues, or the JSON that `gh issue list` exports")
    .option("--repo <OWNER/NAME>", "a synced repository whose issues to check; may be repeated", repeated(String))
    .option("--save <FOLDER>", "also write sweep.json, junit.xml and each replay here")
    .addHelpText("after", EXAMPLES);
  addBuildOptions(addSweepOutputOptions(sweep)).action(async (words, flags) =>
    (await import("./actions")).sweepAction(words, flags),
  );

  addBuildOptions(
    program.command("subtests", { hidden: true }).argument("[FLAG...]").requiredOption("--of <TEST>"),
  ).action(async (goTestFlags, flags) => (await import("./actions")).subtestsAction(goTestFlags, flags));
}

export function addSweepOutputOptions(command: Command): Command {
  const formats = ["text", "json", "github", "markdown", "junit"];
  return command
    .addOption(
      new Option("--format <FORMAT>", "github adds annotations and a job summary to the text")
        .choices(formats)
        .conflicts("json"),
    )
    .option("--all", "list every test, however many there are");
}
