// Finds or installs an editor, and a browser to show it in.
import { existsSync, realpathSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { downloadAndUnzipVSCode } from "@vscode/test-electron";
import { chromium } from "playwright-core";
import { UserError } from "../../src/core/userError";
import { onPath, projectRoot, succeeds } from "../project";

/** The VS Code releases that the tests run on, each with the code-server release that holds it. */
const RELEASES = {
  newest: { desktop: "1.114.0", codeServer: "4.114.0" },
  oldest: { desktop: "1.99.3", codeServer: "4.99.4" },
} as const;

export type EditorProgram = { kind: "code-server"; prefix: string } | { kind: "desktop"; executable: string };

export const toolsDirectory = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "flakelens-tools");

export const codeServerEntry = (prefix: string): string => join(prefix, "share/code-server/out/node/entry.js");

/** An editor that is already here, else conda-forge's code-server, else the desktop download. */
export async function provideEditor(): Promise<EditorProgram> {
  const named = process.env.FLAKELENS_EDITOR;
  if (named) {
    if (!existsSync(named)) throw new UserError(`FLAKELENS_EDITOR names ${named}, which does not exist.`);
    return existsSync(codeServerEntry(named))
      ? { kind: "code-server", prefix: named }
      : { kind: "desktop", executable: named };
  }

  const release = RELEASES[process.env.FLAKELENS_EDITOR_RELEASE === "oldest" ? "oldest" : "newest"];
  const prefix = join(toolsDirectory, `code-server-${release.codeServer}`);
  if (existsSync(codeServerEntry(prefix)) || installCodeServer(prefix, release.codeServer)) {
    return { kind: "code-server", prefix: realpathSync(prefix) };
  }
  try {
    const executable = await downloadAndUnzipVSCode({ version: release.desktop, cachePath: toolsDirectory });
    return { kind: "desktop", executable };
  } catch (cause) {
    throw new UserError("No editor is installed, and VS Code could not be downloaded.", {
      hint: `Install one with: micromamba create -y -p ${prefix} -c conda-forge code-server=${release.codeServer}`,
      cause,
    });
  }
}

function installCodeServer(prefix: string, version: string): boolean {
  const micromamba = onPath("micromamba");
  if (!micromamba) return false;
  console.error(`Installing code-server ${version} in ${dirname(prefix)}`);
  rmSync(prefix, { recursive: true, force: true });
  return succeeds(micromamba, ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", `code-server=${version}`]);
}

/** A Chromium that is already here, else Debian's, else Playwright's download. */
export function provideBrowser(): string {
  const found = findBrowser() ?? (installBrowser() ? findBrowser() : undefined);
  if (found) return found;
  throw new UserError("The tests drive the editor in Chromium, which is not installed.", {
    hint: "Install it with: sudo apt-get install -y chromium fonts-dejavu-core (or set FLAKELENS_BROWSER to its path)",
  });
}

function findBrowser(): string | undefined {
  return [
    process.env.FLAKELENS_BROWSER,
    onPath("google-chrome", "chromium", "chromium-browser"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    chromium.executablePath(),
  ].find((path) => path && existsSync(path));
}

function installBrowser(): boolean {
  const apt = process.getuid?.() === 0 && onPath("apt-get");
  if (!apt)
    return succeeds(process.execPath, [
      join(projectRoot, "node_modules/playwright-core/cli.js"),
      "install",
      "chromium",
    ]);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  const install = ["install", "-y", "-qq", "--no-install-recommends", "chromium", "fonts-dejavu-core"];
  return succeeds(apt, ["update", "-qq"], { env }) && succeeds(apt, install, { env });
}
