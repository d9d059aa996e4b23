import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { UserError } from "../../core/userError";
import { decodeText } from "../../io/files";
import { type ShardResult, shardResultsIn } from "./document";

const LARGEST_FILE = 256 << 20;

/** Each path is a file, a folder of them, or `-`. `notes` names the files that hold no result. */
export async function readShards(paths: string[]): Promise<{ results: ShardResult[]; notes: string[] }> {
  const results: ShardResult[] = [];
  const notes: string[] = [];
  for (const path of paths) {
    try {
      for (const file of await filesAt(path)) {
        const found = shardResultsIn(decodeText(await (file === "-" ? buffer(process.stdin) : readFile(file))), file);
        if (found.length === 0 && !file.endsWith(".flakelens.json")) notes.push(`${file} holds no result of a loop.`);
        results.push(...found);
      }
    } catch (cause) {
      if (cause instanceof UserError) throw cause;
      const { code, message } = cause as NodeJS.ErrnoException;
      throw new UserError(`Could not read ${path}: ${code === "ENOENT" ? "there is no such file" : message}.`, {
        cause,
      });
    }
  }
  if (results.length > 0) return { results, notes };
  throw new UserError(`There is no result of a loop in ${paths.join(", ")}.`, {
    hint: "Give it what `flakelens loop --json` printed.",
  });
}

async function filesAt(path: string): Promise<string[]> {
  if (path === "-") return [path];
  const facts = await stat(path);
  if (facts.size > LARGEST_FILE) throw new Error("it is far too large to be a result");
  if (!facts.isDirectory()) return [path];
  const names = (await readdir(path, { withFileTypes: true })).filter((entry) => entry.isFile() || entry.isDirectory());
  const nested = await Promise.all(names.map(({ name }) => filesAt(join(path, name))));
  return nested.flat().sort();
}
