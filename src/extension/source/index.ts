import type { SourceLocation } from "../../core/model";
import type { App } from "../app";

export function activate(app: App): void {
  app.command("goToSource", async (argument?: unknown, location?: SourceLocation) =>
    (await import("./goToSource")).goToSource(app, argument, location),
  );

  const firstLog = app.logs.onDidChange(async () => {
    firstLog.dispose();
    const { FailureMarks } = await import("./failureMarks");
    app.context.subscriptions.push(new FailureMarks(app));
  });
  app.context.subscriptions.push(firstLog);
}
