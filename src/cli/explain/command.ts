import type { Command } from "commander";

export function addExplainCommand(program: Command): void {
  program
    .command("explain")
    .description("Say what failed in Go test logs, where, which field differs, and which known issue it is.")
    .argument("<log...>", "a log file, or - for standard input")
    .option("--issues <path>", "a folder of issues, or the JSON that `gh issue list` exports")
    .option("--json", "print one JSON document")
    .action(async (logs: string[], options: { issues?: string }) => {
      const { explain } = await import("./explain");
      process.exitCode = await explain(logs, options);
    });
}
