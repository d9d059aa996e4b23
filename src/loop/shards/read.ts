import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { UserError } from "../../core/userError";
import { decodeText } from "../../io/files";
import { documentsIn, type ShardResult, shardResultOf } from "./document";

const LARGEST_FILE = 256 << 20;

export interface Shards {
  results: ShardResult[];
  /** The documents of a sweep, unchecked. They never come with `results`. */
  sweeps: { name: string; value: object }[];
  notes: string[];
}

/** Each path is a file, a folder of them, or `-`. `notes` names the files that hold no result. */
export async function readShards(paths: string[]): Promise<Shards> {
  const sweeps: Shards["sweeps"] = [];
  const results: ShardResult[] = [];
  const notes: string[] = [];
  for (const path of paths) {
    try {
      for (const file of await filesAt(path)) {
        const found = documentsIn(decodeText(await (file === "-" ? buffer(process.stdin) : readFile(file))));
        if (found.length === 0 && !/(?:\.flakelens\.json|junit\.xml)$/.test(file))
          notes.push(`${file} holds no result of a loop.`);
        for (const value of found) {
          if ("tests" in value) sweeps.push({ name: file, value });
          else results.push(shardResultOf(value, file));
        }
      }
    } catch (cause) {
      if (cause instanceof UserError) throw cause;
      const { code, message } = cause as NodeJS.ErrnoException;
      throw new UserError(`Could not read ${path}: ${code === "ENOENT" ? "there is no such file" : message}.`, {
        cause,
      });
    }
  }
  if (results.length > 0 && sweeps.length > 0) {
    throw new UserError("These are results of both a loop and a sweep.", { hint: "Merge one at a time." });
  }
  if (results.length + sweeps.length > 0) return { results, sweeps, notes };
  throw new UserError(`There is no result of a loop in ${paths.join(", ")}.`, {
    hint: "Give it what `flakelens loop --json` or `flakelens sweep --json` printed.",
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
