import type { App } from "../app";
import type { ReplayDebugger } from "./replayDebugger";

export function activate(app: App): void {
  let loaded: Promise<ReplayDebugger> | undefined;
  app.command("debugReplay", async () => {
    loaded ??= import("./replayDebugger").then(({ ReplayDebugger }) => new ReplayDebugger(app));
    await (await loaded).start();
  });
}
