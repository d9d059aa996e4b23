// Flakelens's own settings as options of the command line.
import * as vscode from "vscode";
import { isAllowedVariable } from "../../loop/replay/allowed";
import type { LoopedTest } from "./state";

type Located = Pick<LoopedTest, "directory">;

function settingsFor({ directory }: Located): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("flakelens.loop", vscode.Uri.file(directory));
}

export function workerOptions(subject: Located): string[] {
  const workers = settingsFor(subject).get("workers", 0);
  return workers > 0 ? [`--workers=${workers}`] : [];
}

/** Only a budget that the user set: each command has a default of its own. */
export function budgetOptions(subject: Located): string[] {
  const settings = settingsFor(subject);
  const budget = settings.get<string>("delayBudget");
  return budget && budget !== settings.inspect("delayBudget")?.defaultValue ? [`--delay-budget=${budget}`] : [];
}

export function instrumentOptions(subject: Located): string[] {
  return settingsFor(subject)
    .get<string[]>("instrument", [])
    .map((pattern) => `--instrument=${pattern}`);
}

/** The variables that a replay can hold. The rest may be secrets, and stay off the command line. */
export function recordedEnvOptions(env: Record<string, string>): string[] {
  return Object.entries(env)
    .filter(([name, value]) => isAllowedVariable(name, value))
    .map(([name, value]) => `--env=${name}=${value}`);
}
