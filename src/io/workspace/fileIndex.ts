import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { isSourceFile } from "./printedPath";

/** For each file name, the folders that hold one. */
export type FileIndex = Map<string, string[]>;

const MOST_FOLDERS = 200_000;
const AT_ONCE = 64;
/** Go itself ignores names that start with `.` or `_`; Kubernetes keeps a copy of its tree in `_output`. */
const SKIPPED = /^(?:[._]|node_modules$)/;

/** Lists source files and `go.mod`s, shallow folders first. Links to folders, such as `bazel-out`, are not followed. */
export async function indexFiles(roots: string[], mostFolders = MOST_FOLDERS): Promise<FileIndex> {
  const folders = new Map<string, string[]>();
  const queue = [...new Set(roots)];
  const isRoot = new Set(roots);

  async function list(folder: string): Promise<void> {
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      if (entry.isDirectory()) {
        const path = join(folder, entry.name);
        if (!SKIPPED.test(entry.name) && !isRoot.has(path)) queue.push(path);
      } else if (entry.name === "go.mod" || isSourceFile(entry.name)) {
        const known = folders.get(entry.name);
        if (known) known.push(folder);
        else folders.set(entry.name, [folder]);
      }
    }
  }

  let done = 0;
  while (done < Math.min(queue.length, mostFolders)) {
    const batch = queue.slice(done, Math.min(done + AT_ONCE, mostFolders));
    await Promise.all(batch.map(list));
    done += batch.length;
  }
  return folders;
}
