// Turns desktop VS Code's arguments for extension tests into a code-server window, and exits with their status.
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { UserError } from "../../src/core/userError";
import { launchBrowser } from "../editor/browser";
import { startCodeServer } from "../editor/codeServer";
import { provideEditor } from "../editor/provision";
import { runScript } from "../project";
import { readHostEvents } from "./hostEvents";

const SILENCE_LIMIT_MS = 300_000;

runScript(async () => {
  const { values, positionals } = parseArgs({ strict: false });
  const flag = (name: string): string => String(values[name]);
  const editor = await provideEditor();
  if (editor.kind !== "code-server") throw new UserError("This launcher only stands in for desktop VS Code.");

  const profile = { userData: flag("user-data-dir"), extensions: flag("extensions-dir") };
  const server = await startCodeServer(editor.prefix, profile, ["--auth=none", "--disable-workspace-trust"]);
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"] });
    const payload = {
      extensionDevelopmentPath: flag("extensionDevelopmentPath"),
      extensionTestsPath: flag("extensionTestsPath"),
    };
    await page.goto(server.urlOf(positionals[0], payload), { timeout: SILENCE_LIMIT_MS });
    process.exitCode = (await suitePasses()) ? 0 : 1;
  } finally {
    await browser.close();
    await server.stop();
  }
});

async function suitePasses(): Promise<boolean> {
  for (let seen = 0, heardAt = Date.now(); Date.now() - heardAt < SILENCE_LIMIT_MS; await setTimeout(200)) {
    const events = readHostEvents(process.env.FLAKELENS_HOST_EVENTS ?? "");
    if (events.at(-1)?.type === "end") return !events.some((event) => event.type === "fail");
    if (events.length > seen) [seen, heardAt] = [events.length, Date.now()];
  }
  throw new UserError("The extension host stopped reporting before its tests ended.");
}
