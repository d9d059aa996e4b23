import type { Command } from "commander";
import type { SyncFlags } from "./sync";

export function addSyncCommand(program: Command): void {
  const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  program
    .command("sync")
    .description("fetch a GitHub repository's flake reports, so that explain can check them offline")
    .option("--repo <repository>", "owner/name or a URL; repeatable (default: from the git remotes)", collect)
    .option("--label <name>", "a label of flake reports; repeatable (default: the usual labels and titles)", collect)
    .option("--fresh", "fetch everything anew, and forget the labels of the last sync")
    .option("--json", "print one JSON document")
    .action(async (flags: SyncFlags) => {
      const { sync } = await import("./sync");
      await sync(flags);
    });
}
