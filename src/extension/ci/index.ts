import type * as vscode from "vscode";
import type { App } from "../app";
import { CiLogs } from "./ciLogs";
import { ManyLogs } from "./manyLogs";

export function activate(app: App): void {
  const many = new ManyLogs(app);
  const ci = new CiLogs(many);
  app.context.subscriptions.push(many);
  app.command("openCiLog", (address?: unknown) => ci.openAddress(typeof address === "string" ? address : undefined));
  app.command("openFailedChecks", () => ci.openFailedChecks());
  app.command("openManyLogs", (target?: unknown, selection?: vscode.Uri[]) => many.open(target, selection));
  app.command("closeManyLogs", () => many.close());
  app.command("loopFlake", many.loop.bind(many));
  app.command("openOccurrence", many.openOccurrence.bind(many));
}
