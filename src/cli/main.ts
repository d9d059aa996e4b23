import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { describeError } from "../core/userError";
import { addExplainCommand } from "./explain/command";
import { withGoTestFlagsMarked } from "./goTestFlags";
import { addLoopCommands } from "./loop/commands";
import { addMcpCommand } from "./mcp/command";
import { addSweepCommands } from "./sweep/command";
import { addSyncCommand } from "./sync/command";

const COULD_NOT_RUN = 2;

async function main(): Promise<void> {
  const program = new Command("flakelens")
    .description("Explain, reproduce and prove the fix of flaky Go tests.")
    .version(version)
    .enablePositionalOptions()
    .showHelpAfterError("Add --help to see the options.")
    .exitOverride();
  for (const add of [addExplainCommand, addLoopCommands, addSweepCommands, addSyncCommand, addMcpCommand]) add(program);
  // Desktop VS Code forks this under Electron, where commander would take the script for the first argument.
  await program.parseAsync(withGoTestFlagsMarked(process.argv, program), { from: "node" });
}

// A reader that stops early, such as `head`, is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

main().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : COULD_NOT_RUN;
    return;
  }
  console.error(`flakelens: ${describeError(error)}`);
  if (process.env.FLAKELENS_DEBUG) console.error(error);
  process.exitCode = COULD_NOT_RUN;
});
