// Issues on disk: a folder with a file for each, or the JSON that `gh issue list` exports.
import { readFile, stat } from "node:fs/promises";
import { UserError } from "../../core/userError";
import { codeOf, decodeText, fileError } from "../files";
import { EXPORT_HINT, readExport } from "./export";
import { readFolder } from "./folder";
import type { LoadedIssues } from "./loaded";

/** `ownRepositories` are the project's, as `owner/name`. */
export async function readLocalIssues(path: string, ownRepositories: string[]): Promise<LoadedIssues> {
  try {
    const found = await stat(path);
    if (found.isDirectory()) return await readFolder(path);
    return readExport(path, decodeText(await readFile(path)), ownRepositories);
  } catch (error) {
    if (error instanceof UserError) throw error;
    if (codeOf(error) === "ENOENT") throw new UserError(`There are no issues at ${path}.`, { hint: EXPORT_HINT });
    throw fileError("read", path, error);
  }
}
