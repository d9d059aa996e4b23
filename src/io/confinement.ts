// `flakelens mcp` runs tests only inside one folder. A package may be named by an import path, a link, a workspace, a
// log or a replay, so the check is made where `go` has said which directory is meant.
import { realpathSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import { UserError } from "../core/userError";

/** The variable that holds that folder, with its links resolved. */
export const ONLY_IN = "FLAKELENS_ONLY_IN";

export function isInside(root: string, path: string): boolean {
  const below = relative(root, path);
  return !isAbsolute(below) && below.split(sep)[0] !== "..";
}

export function requireConfined(importPath: string, directory: string): void {
  const root = process.env[ONLY_IN];
  if (root && !isInside(root, realpathSync.native(directory))) {
    throw new UserError(`${importPath} is outside ${root}, the only folder whose tests may run.`);
  }
}
