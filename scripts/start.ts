// `npm start`: builds Flakelens and opens an editor with it on a failing log of examples/.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startCodeServer } from "./editor/codeServer";
import { codeServerConfig, installExtension, type Profile, writeSettings } from "./editor/profile";
import { provideEditor } from "./editor/provision";
import { packVsix } from "./editor/vsix";
import { mustRun, onPath, projectRoot, runScript } from "./project";

const folder = join(projectRoot, "examples");
const log = join(folder, "logs", "unit-tests.log");

runScript(async () => {
  mustRun(process.execPath, ["scripts/build.mjs"]);
  const desktopArguments = [`--extensionDevelopmentPath=${projectRoot}`, folder, log];
  const installed = hasDisplay() && !process.env.FLAKELENS_EDITOR && onPath("code", "codium");
  if (installed) {
    const shell = installed.endsWith(".cmd");
    const quote = (word: string): string => (shell ? `"${word}"` : word);
    return mustRun(quote(installed), desktopArguments.map(quote), { shell });
  }
  const editor = await provideEditor();
  if (editor.kind === "desktop") return mustRun(editor.executable, desktopArguments);

  const state = join(projectRoot, ".vscode-test", "start");
  const profile: Profile = { userData: join(state, "user"), extensions: join(state, "extensions") };
  if (!existsSync(profile.userData)) writeSettings(profile);
  // The editor gives a shell to whoever reaches its port.
  const password = randomBytes(12).toString("base64url");
  writeFileSync(codeServerConfig(profile), `auth: password\npassword: "${password}"\n`, { mode: 0o600 });
  rmSync(profile.extensions, { recursive: true, force: true });
  installExtension(editor, profile, packVsix(join(state, "flakelens.vsix")));

  const server = await startCodeServer(editor.prefix, profile, ["--disable-workspace-trust"]);
  const url = server.urlOf(folder, { openFile: log });
  console.log(`\nOpen:     ${url}\nPassword: ${password}\n\nCtrl-C stops the editor.`);
  const opener = hasDisplay() && onPath(process.platform === "darwin" ? "open" : "xdg-open");
  if (opener) spawn(opener, [url], { stdio: "ignore", detached: true }).unref();
});

function hasDisplay(): boolean {
  return process.platform !== "linux" || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}
