// Where Delve is. The editor and the terminal look in the same places.
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { UserError } from "../../core/userError";
import { isFile } from "../../io/workspace/files";
import { type Environment, executableName, variableOf } from "../exec/platform";

export const INSTALL_DELVE = "go install github.com/go-delve/delve/cmd/dlv@latest";

/** On PATH, or where `go install` puts it, which often is not. */
export async function findDelve(env: Environment): Promise<string | undefined> {
  const list = (name: string): string[] => (variableOf(env, name) ?? "").split(delimiter).filter(Boolean);
  const goPaths = list("GOPATH").length > 0 ? list("GOPATH") : [join(homedir(), "go")];
  // A relative entry would run whatever the workspace calls `dlv`.
  const folders = [...list("PATH"), ...list("GOBIN"), ...goPaths.map((path) => join(path, "bin"))].filter(isAbsolute);
  for (const path of folders.map((folder) => join(folder, executableName("dlv")))) if (await isFile(path)) return path;
  return undefined;
}

export function noDelve(): UserError {
  return new UserError("Debugging a replay needs Delve, and dlv was not found.", {
    hint: `Install it with: ${INSTALL_DELVE}`,
  });
}
