// The instrumented files and the hook, as an overlay: the user's files stay as they are.
import { existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import type { TestFlags } from "../build/flags";
import { type ModuleCopy, redirectToCopies } from "../build/moduleCopies";
import { type GoPackage, isLocal, matchesPattern, modulesOf, type PackageGraph, testFilesOf } from "../build/packages";
import type { Toolchain } from "../build/toolchain";
import { goSources } from "../goSources";
import type { HarnessOptions, Target } from "../old/model";
import { type Instrumented, instrument, type PackageRequest } from "./instrumenter";

// At the module's root, since vendored code could not import it from under internal/.
const HOOK_DIRECTORY = "flakelenshook";

export interface Overlay extends Pick<Instrumented, "sites" | "extra" | "tests"> {
  path: string;
  env: NodeJS.ProcessEnv;
  moduleCopies: ModuleCopy[];
  /** Modules with packages in the build that have no sites, likeliest to matter first. */
  uninstrumented: string[];
  notes: string[];
}

export interface OverlayInput {
  toolchain: Toolchain;
  target: Target;
  flags: TestFlags;
  graph: PackageGraph;
  directory: string;
  options: Pick<HarnessOptions, "plain" | "extraSites">;
}

export async function writeOverlay({
  toolchain,
  target,
  flags,
  graph,
  directory,
  options,
}: OverlayInput): Promise<Overlay> {
  const theirs = usersOverlay(flags.overlay, target.cwd);
  const extraLines = new Map<string, number[]>();
  for (const { file, line } of options.extraSites ?? []) {
    extraLines.set(realPath(file), [...(extraLines.get(realPath(file)) ?? []), line]);
  }
  const requestFor = (each: GoPackage, depth: PackageRequest["depth"], tests: string[] = []): PackageRequest => ({
    importPath: each.ImportPath,
    depth: options.plain ? "none" : depth,
    files: [...(each.GoFiles ?? []), ...(each.CgoFiles ?? []), ...tests]
      .map((name) => ({ path: join(each.Dir, name), test: tests.includes(name) }))
      .filter(({ path }) => !(path in theirs))
      .map((file) => ({ ...file, lines: extraLines.size > 0 ? extraLines.get(realPath(file.path)) : undefined })),
  });

  const isNamed = (each: GoPackage): boolean =>
    target.instrument.some((pattern) => matchesPattern(each.ImportPath, pattern));
  const hasExtraSite = (each: GoPackage): boolean =>
    extraLines.size > 0 && requestFor(each, "none").files.some(({ lines }) => lines);
  const chosen = new Set(
    graph.imports.filter((each) => (!options.plain && (isLocal(each) || isNamed(each))) || hasExtraSite(each)),
  );
  // The tested package comes last, so that an edit of it leaves the others' ids, and their cached builds, alone.
  const packages = [
    ...[...chosen].map((each) => requestFor(each, "sync")),
    requestFor(graph.tested, "calls", testFilesOf(graph.tested)),
  ];
  const hook = `${graph.module.path}/${HOOK_DIRECTORY}`;
  const { sites, extra, tests, copies, problems } = await instrument(toolchain, { packages, hook, out: directory });
  const modfile = flags.modfile && resolve(realPath(target.cwd), flags.modfile);
  const redirection = await redirectToCopies(toolchain, [...chosen], directory, modfile);

  const replace = { ...theirs, ...redirection.overlay };
  for (const [file, instrumented] of Object.entries(copies)) {
    const moved = redirection.copies.find(({ original }) => file.startsWith(original + sep));
    replace[moved ? moved.copy + file.slice(moved.original.length) : file] = instrumented;
  }
  for (const name of readdirSync(join(goSources, "hook"))) {
    replace[join(graph.module.root, HOOK_DIRECTORY, name)] = join(goSources, "hook", name);
  }
  const path = join(directory, "overlay.json");
  writeFileSync(path, JSON.stringify({ Replace: replace }));

  const unmatched = target.instrument.filter(
    (pattern) => ![graph.tested, ...graph.imports].some((each) => matchesPattern(each.ImportPath, pattern)),
  );
  return {
    path,
    sites,
    tests,
    extra: extra.map((each) => ({ ...each, file: realPath(each.file) })),
    env: redirection.env,
    moduleCopies: redirection.copies,
    uninstrumented: modulesOf(graph.imports.filter((each) => !chosen.has(each))),
    notes: [
      ...unmatched.map(
        (each) => `--instrument ${each} matches nothing that the test imports, the standard library aside.`,
      ),
      ...problems.map((problem) => `A file was not instrumented: ${problem}`),
    ],
  };
}

export function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : path;
}

function usersOverlay(path: string | undefined, cwd: string): Record<string, string> {
  if (!path) return {};
  const { Replace = {} }: { Replace?: Record<string, string> } = JSON.parse(readFileSync(resolve(cwd, path), "utf8"));
  return Object.fromEntries(Object.entries(Replace).map(([file, other]) => [resolve(realPath(cwd), file), other]));
}
