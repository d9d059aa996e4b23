import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { describeError } from "../core/userError";
import { withGoTestFlagsMarked } from "./goTestFlags";

const COULD_NOT_RUN = 2;

/** The loop's commands bring the whole engine with them, which would double the time that `explain` takes to start. */
const COMMAND_GROUPS: { names: string[]; load(): Promise<(program: Command) => void> }[] = [
  { names: ["explain"], load: async () => (await import("./explain/command")).addExplainCommand },
  {
    names: ["loop", "replay", "why", "verify", "repeat", "merge"],
    load: async () => (await import("./loop/commands")).addLoopCommands,
  },
  { names: ["sweep"], load: async () => (await import("./sweep/command")).addSweepCommands },
  { names: ["sync"], load: async () => (await import("./sync/command")).addSyncCommand },
  { names: ["mcp"], load: async () => (await import("./mcp/command")).addMcpCommand },
];

async function main(): Promise<void> {
  const program = new Command("flakelens")
    .description("Explain, reproduce and prove the fix of flaky Go tests.")
    .version(version)
    .enablePositionalOptions()
    .showHelpAfterError("Add --help to see the options.")
    .exitOverride();
  const asked = COMMAND_GROUPS.filter(({ names }) => names.includes(process.argv[2] ?? ""));
  for (const group of asked.length > 0 ? asked : COMMAND_GROUPS) (await group.load())(program);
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
