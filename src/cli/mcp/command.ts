import type { Command } from "commander";

export function addMcpCommand(program: Command): void {
  program
    .command("mcp")
    .summary("serve explain, loop, sweep, why and verify to a coding agent")
    .description("Serves the Model Context Protocol on standard input and output. Tests run only below this directory.")
    .option("--go <PATH>", "the go program (default: go)")
    .action(async ({ go }: { go?: string }) => {
      const { serve } = await import("../../mcp/server");
      await serve({ root: process.cwd(), cliPath: process.argv[1] ?? "", go });
    });
}
