import { type Command, InvalidArgumentError, Option } from "commander";
import { DEFAULT_LIMITS } from "../../io/ci/model";
import type { ExplainOptions } from "./model";

const EXAMPLES = `
Examples:
  flakelens explain build-log.txt
  go test -race ./... 2>&1 | flakelens explain -
  flakelens explain https://github.com/OWNER/NAME/actions/runs/RUN
  flakelens explain nightly-logs/ --issues issues.json
  flakelens explain test.log --format github --fail-on new

Exit status: 0 nothing failed, 1 something failed, 2 a log could not be read and nothing else failed.`;

export function addExplainCommand(program: Command): void {
  program
    .command("explain")
    .summary("say what failed in logs, and rank their flakes")
    .description("Say what failed in Go test logs, where, which field differs, and which known issue it is.")
    .argument("[log...]", "a file, folder, glob, zip or URL, or - for standard input")
    .option("--failed-checks", "also read the failed GitHub checks of the current branch")
    .option("--issues <path>", "a folder of issues, or the JSON that `gh issue list` exports")
    .option("--repo <owner/name>", "a synced repository whose issues to check; may be repeated", appended)
    .addOption(
      new Option("--format <format>", "github adds annotations and a job summary to the text")
        .choices(["text", "json", "github", "markdown"])
        .default("text"),
    )
    .addOption(new Option("--json", "print one JSON document").conflicts("format"))
    .addOption(
      new Option("--fail-on <failures>", "new exits 0 where every failure is an open, known issue")
        .choices(["any", "new"])
        .default("any"),
    )
    .option("--exit-status <status>", "for --fail-on new: that of go test, which shows that the run ended", status)
    .option("--trust-label <name>", "for --fail-on new: a label that only maintainers give; may be repeated", appended)
    .option("--all", "show every flake in full, however many there are")
    .option("--max-size <megabytes>", "the most to download of one log", positive, DEFAULT_LIMITS.megabytes)
    .option("--timeout <seconds>", "how long a server may be silent", positive, DEFAULT_LIMITS.silentSeconds)
    .addHelpText("after", EXAMPLES)
    .action(async (logs: string[], options: ExplainOptions) => {
      const { explain } = await import("./explain");
      process.exitCode = await explain(logs, options);
    });
}

function appended(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function status(text: string): number {
  if (/^-?\d{1,10}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number, such as the shell's $?.");
}

function positive(text: string): number {
  const value = Number(text);
  if (value > 0 && value <= 1e6) return value;
  throw new InvalidArgumentError("It must be a number above 0, and a million at most.");
}
