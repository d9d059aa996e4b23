// An overlay cannot replace files in the module cache, so the build is pointed at copies of those modules.
import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { copyFile, mkdir, readdir, rename, utimes, writeFile } from "node:fs/promises";
import { dirname, join, resolve, sep } from "node:path";
import { removeTree } from "../exec/scratch";
import type { GoModule, GoPackage } from "./packages";
import type { Toolchain } from "./toolchain";

export interface ModuleCopy {
  original: string;
  copy: string;
}

export interface Redirection {
  copies: ModuleCopy[];
  overlay: Record<string, string>;
  env: NodeJS.ProcessEnv;
}

interface Replacement {
  Old: { Path: string; Version?: string };
  New: { Path: string; Version?: string };
}

/**
 * Copies the cached modules of `packages` into `store`, whose lasting paths let Go reuse what it compiled of them.
 * Vendored and local ones need no copy. `directory` is for this build's own files.
 */
export async function redirectToCopies(
  toolchain: Toolchain,
  packages: GoPackage[],
  directory: string,
  modfile = toolchain.variables.GOMOD,
  store = directory,
): Promise<Redirection> {
  const cached = new Map<string, GoModule>();
  for (const { Module, Dir } of packages) {
    if (Module?.Dir && (Module.Replace ?? Module).Version && (Dir + sep).startsWith(Module.Dir + sep)) {
      cached.set(Module.Dir, Module);
    }
  }
  const copies: ModuleCopy[] = [];
  const edits: string[] = [];
  for (const [original, module] of cached) {
    const copy = await copyOf(module, original, store);
    copies.push({ original, copy });
    edits.push(`-replace=${module.Path}@${module.Version}=${copy}`);
  }
  if (copies.length === 0) return { copies, overlay: {}, env: {} };

  const { GOWORK } = toolchain.variables;
  if (GOWORK && GOWORK !== "off") {
    return { copies, overlay: {}, env: { GOWORK: await editedWorkspace(toolchain, edits, directory) } };
  }
  const edited = join(directory, "edited.mod");
  await writeFile(edited, await output(toolchain, ["mod", "edit", "-print", ...edits, modfile]));
  return { copies, overlay: { [modfile]: edited }, env: {} };
}

async function copyOf(module: GoModule, original: string, store: string): Promise<string> {
  const copy = join(store, createHash("sha256").update(original).digest("hex").slice(0, 16));
  if (!existsSync(copy)) {
    const unfinished = `${copy}.${randomUUID()}`;
    await copyTree(original, unfinished);
    if (!existsSync(join(unfinished, "go.mod"))) await writeFile(join(unfinished, "go.mod"), `module ${module.Path}\n`);
    // Another build may have got there first.
    await rename(unfinished, copy).catch(() => removeTree(unfinished));
  }
  await utimes(copy, new Date(), new Date());
  return copy;
}

/** Older toolchains ignore an overlay of go.work, so this is a real file elsewhere, with absolute paths. */
async function editedWorkspace(toolchain: Toolchain, edits: string[], directory: string): Promise<string> {
  const { GOWORK } = toolchain.variables;
  const absolute = (path: string): string => resolve(dirname(GOWORK), path);
  const work: { Use?: { DiskPath: string }[]; Replace?: Replacement[] } = JSON.parse(
    await output(toolchain, ["work", "edit", "-json"]),
  );
  const moves = (work.Use ?? []).flatMap(({ DiskPath }) => [`-dropuse=${DiskPath}`, `-use=${absolute(DiskPath)}`]);
  for (const { Old, New } of work.Replace ?? []) {
    const old = [Old.Path, Old.Version].filter(Boolean).join("@");
    if (!New.Version) moves.push(`-replace=${old}=${absolute(New.Path)}`);
  }
  const edited = join(directory, "go.work");
  await copyFile(GOWORK, edited);
  if (existsSync(`${GOWORK}.sum`)) await copyFile(`${GOWORK}.sum`, `${edited}.sum`);
  await output(toolchain, ["work", "edit", ...moves, ...edits, edited]);
  return edited;
}

async function output(toolchain: Toolchain, args: string[]): Promise<string> {
  const { code, stdout, stderr } = await toolchain.go(args);
  if (code !== 0) throw new Error(stderr.trim());
  return stdout;
}

/** Unlike `fs.cp`, it does not carry over the cache's read-only directories, which could not be removed. */
async function copyTree(from: string, to: string): Promise<void> {
  await mkdir(to, { recursive: true });
  for (const entry of await readdir(from, { withFileTypes: true })) {
    const copy = entry.isDirectory() ? copyTree : copyFile;
    await copy(join(from, entry.name), join(to, entry.name));
  }
}
