import { readdir, readFile, stat } from "node:fs/promises";
import { isAbsolute, join, relative, sep } from "node:path";

const LARGEST_SOURCE = 4 * 2 ** 20;

/** Undefined for what is missing, is no regular file, or is too large to be written by hand. */
export async function readSource(path: string): Promise<string | undefined> {
  try {
    const stats = await stat(path);
    return stats.isFile() && stats.size <= LARGEST_SOURCE ? await readFile(path, "utf8") : undefined;
  } catch {
    return undefined;
  }
}

export async function isFile(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isFile() ?? false;
}

/** The paths of a folder's files whose names end so. */
export async function filesIn(directory: string, ending: string): Promise<string[]> {
  const names = await readdir(directory).catch(() => []);
  return names.filter((name) => name.endsWith(ending)).map((name) => join(directory, name));
}

/** The steps from `outer` down to `path`; undefined where it lies outside. */
export function stepsBelow(outer: string, path: string): string[] | undefined {
  const way = relative(outer, path);
  const steps = way === "" ? [] : way.split(sep);
  return steps[0] === ".." || isAbsolute(way) ? undefined : steps;
}
