import type { Connection } from "vscode-languageserver";
import { URI } from "vscode-uri";

/** The folders that are open in the editor now. */
export async function workspaceRoots(connection: Connection): Promise<string[]> {
  const folders = (await connection.workspace.getWorkspaceFolders()) ?? [];
  return folders.map(({ uri }) => URI.parse(uri)).flatMap(({ scheme, fsPath }) => (scheme === "file" ? [fsPath] : []));
}
