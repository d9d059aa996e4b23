// Runs mocha inside a real extension host, on a copy of examples/.
import { cpSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { runTests } from "@vscode/test-electron";
import { buildSync } from "esbuild";
import { profileArguments, writeSettings } from "../editor/profile";
import { provideEditor } from "../editor/provision";
import { projectRoot } from "../project";
import { readHostEvents } from "./hostEvents";
import type { Outcome } from "./jobs";

export async function runHostTests(files: string[], print: (text: string) => void): Promise<Outcome> {
  const editor = await provideEditor();
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "flakelens-host-")));
  const profile = { userData: join(scratch, "user"), extensions: join(scratch, "extensions") };
  const [workspace, eventsFile] = [join(scratch, "examples"), join(scratch, "events")];
  cpSync(join(projectRoot, "examples"), workspace, { recursive: true });
  writeSettings(profile, { "files.autoSave": "off" });

  await runTests({
    vscodeExecutablePath: editor.kind === "desktop" ? editor.executable : join(__dirname, "launcher.cjs"),
    extensionDevelopmentPath: projectRoot,
    extensionTestsPath: bundle(files),
    extensionTestsEnv: { FLAKELENS_HOST_EVENTS: eventsFile, FLAKELENS_CACHE: join(scratch, "cache") },
    launchArgs: [workspace, ...profileArguments(profile)],
  }).catch((error: Error) => console.error(error.message));

  const events = readHostEvents(eventsFile);
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  if (events.at(-1)?.type !== "end")
    events.push({ type: "fail", title: "the extension host", error: "It ended early." });
  for (const event of events) {
    if (event.type === "pass") print(`  ✔ ${event.title}\n`);
    if (event.type === "fail") print(`  ✘ ${event.title}\n${event.error}\n\n`);
  }
  return {
    passed: events.filter(({ type }) => type === "pass").length,
    failed: events.filter((event) => event.type === "fail"),
  };
}

function bundle(files: string[]): string {
  // As deep as test/support, whose helpers find the project's root from their own place.
  const outfile = join(projectRoot, ".vscode-test", "host", "suite.js");
  const loads = files.map((file) => `require(${JSON.stringify(resolve(file))});`).join("");
  const contents = `exports.run = () => require("./hostSuite").runSuite(() => {${loads}});`;
  buildSync({
    stdin: { contents, resolveDir: __dirname },
    outfile,
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    external: ["vscode", "mocha"],
  });
  return outfile;
}
