// An editor's folders of settings and extensions, apart from the user's own.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { resolveCliArgsFromVSCodeExecutablePath } from "@vscode/test-electron";
import { codeServerEntry, type EditorProgram } from "./provision";

export interface Profile {
  userData: string;
  extensions: string;
}

const QUIET_SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "telemetry.telemetryLevel": "off",
  "extensions.ignoreRecommendations": true,
  "git.openRepositoryInParentFolders": "never",
};

export function writeSettings(profile: Profile, settings: Record<string, unknown> = {}): void {
  // code-server is a remote, which takes settings of the `machine` scope only from its own file.
  for (const scope of ["User", "Machine"]) {
    const content = scope === "User" ? { ...QUIET_SETTINGS, ...settings } : machineSettings(settings);
    mkdirSync(join(profile.userData, scope), { recursive: true });
    writeFileSync(join(profile.userData, scope, "settings.json"), JSON.stringify(content));
  }
}

function machineSettings(settings: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(settings).filter(([name]) => name.startsWith("flakelens.ci.")));
}

export function profileArguments({ userData, extensions }: Profile): string[] {
  return [`--user-data-dir=${userData}`, `--extensions-dir=${extensions}`];
}

export const codeServerConfig = (profile: Profile): string => join(profile.userData, "code-server.yaml");

/** The program and arguments that run code-server. Its own wrapper script mangles arguments. */
export function codeServerCommand(prefix: string, profile: Profile): [string, ...string[]] {
  const config = `--config=${codeServerConfig(profile)}`;
  return [join(prefix, "bin", "node"), codeServerEntry(prefix), config, ...profileArguments(profile)];
}

// An empty gallery keeps code-server from calling a marketplace. It would take the other variables for a window to
// hand over to, or for a password.
export const CODE_SERVER_ENV = {
  EXTENSIONS_GALLERY: "{}",
  VSCODE_IPC_HOOK_CLI: undefined,
  PASSWORD: undefined,
  HASHED_PASSWORD: undefined,
  PORT: undefined,
};

export function installExtension(editor: EditorProgram, profile: Profile, vsix: string): void {
  const [program = "", ...args] =
    editor.kind === "code-server"
      ? codeServerCommand(editor.prefix, profile)
      : [
          ...resolveCliArgsFromVSCodeExecutablePath(editor.executable, { reuseMachineInstall: true }),
          ...profileArguments(profile),
        ];
  execFileSync(program, [...args, "--install-extension", vsix, "--force"], {
    env: { ...process.env, ...CODE_SERVER_ENV },
    shell: program.endsWith(".cmd"),
  });
}
