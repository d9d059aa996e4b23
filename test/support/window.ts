// Opens a window of a clean editor in which the packaged extension is installed.
import { join } from "node:path";
import { _electron, type Page } from "playwright-core";
import { launchBrowser } from "../../scripts/editor/browser";
import { startCodeServer } from "../../scripts/editor/codeServer";
import { installExtension, type Profile, profileArguments, writeSettings } from "../../scripts/editor/profile";
import { type EditorProgram, provideEditor } from "../../scripts/editor/provision";
import { packVsix } from "../../scripts/editor/vsix";
import { OFFLINE_ENV } from "./cli";
import { scratch } from "./files";

export interface WindowOptions {
  /** A folder, or a `.code-workspace` file. */
  folder?: string;
  /** An absolute path to open at the start. */
  file?: string;
  /** User settings. */
  settings?: Record<string, unknown>;
  /** Added to the extension host's environment. */
  env?: Record<string, string | undefined>;
  /** `false` opens the folder in Restricted Mode. */
  trusted?: boolean;
  viewport?: { width: number; height: number };
}

export interface EditorWindow {
  page: Page;
  profile: Profile;
  close(): Promise<void>;
}

let installed: { vsix: string; extensions: string } | undefined;

/** Packs and installs once a process. */
function installPackage(editor: EditorProgram) {
  if (!installed) {
    const [vsix, extensions] = [packVsix(join(scratch(), "flakelens.vsix")), scratch()];
    installExtension(editor, { userData: scratch(), extensions }, vsix);
    installed = { vsix, extensions };
  }
  return installed;
}

export async function openWindow(options: WindowOptions): Promise<EditorWindow> {
  const { folder, file, trusted = true, viewport = { width: 1440, height: 900 } } = options;
  const editor = await provideEditor();
  const profile = { userData: scratch(), extensions: installPackage(editor).extensions };
  writeSettings(profile, options.settings);
  const flags = trusted ? ["--disable-workspace-trust"] : [];
  const env = { ...OFFLINE_ENV, FLAKELENS_CACHE: scratch(), ...options.env };

  if (editor.kind === "desktop") {
    const paths = [folder, file].filter((path) => path !== undefined);
    const app = await _electron.launch({
      executablePath: editor.executable,
      args: ["--no-sandbox", "--skip-welcome", ...flags, ...profileArguments(profile), ...paths],
      env: JSON.parse(JSON.stringify({ ...process.env, ...env })),
    });
    const page = await app.firstWindow();
    await page.setViewportSize(viewport);
    return { page, profile, close: () => app.close() };
  }

  const server = await startCodeServer(editor.prefix, profile, ["--auth=none", ...flags], env);
  const browser = await launchBrowser();
  const close = () => browser.close().finally(server.stop);
  try {
    const page = await browser.newPage({ viewport, permissions: ["clipboard-read", "clipboard-write"] });
    await page.goto(server.urlOf(folder, { openFile: file }), { timeout: 120_000 });
    return { page, profile, close };
  } catch (error) {
    await close();
    throw error;
  }
}
