import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const projectRoot = resolve(__dirname, "..", "..");

export const fixturePath = (...parts: string[]) => join(projectRoot, "test", "fixtures", ...parts);

let scratchRoot: string | undefined;

/** A new folder holding `files`, removed when the process ends. */
export function scratch(files: Record<string, string | Buffer> = {}): string {
  if (!scratchRoot) {
    const root = realpathSync(mkdtempSync(join(tmpdir(), "flakelens-test-")));
    process.on("exit", () => rmSync(root, { recursive: true, force: true }));
    scratchRoot = root;
  }
  const directory = mkdtempSync(join(scratchRoot, "d"));
  writeFiles(directory, files);
  return directory;
}

export function writeFiles(directory: string, files: Record<string, string | Buffer>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
}
