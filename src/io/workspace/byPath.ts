// Finds a file from a path with folders, as stacks, the compiler, testify and Ginkgo print one.
import { dirname, join, sep } from "node:path";
import { type Clue, type FailureContext, packageOf } from "../../core/gocode/clue";
import { isFile, stepsBelow } from "./files";
import type { Layout } from "./layout";
import { foldersOfPackage, type Module } from "./modules";
import { type PrintedPath, sharedEnd } from "./printedPath";
import { best, keep, MOST_FILES_PARSED, ownCodeScore, PLACE, textScore } from "./ranking";

/** The score of the package that a frame's function names. It outweighs any count of shared folders. */
const NAMED_BY_FUNCTION = 10_000;
const DEEPEST_PACKAGE = 20;

export async function findByPath(
  layout: Layout,
  printed: PrintedPath,
  clue: Clue,
  context: FailureContext,
): Promise<string[]> {
  const funcPackage = packageOf(clue);
  for (const guesses of await guessesFor(layout, printed, funcPackage)) {
    const found = await keep([...new Set(guesses)], isFile);
    if (found.length > 0) return settleByText(layout, found, clue, context);
  }
  if (printed.inGoroot) return [];
  const alike = await best(await layout.foldersHolding(printed.name), (folder) =>
    pathScore(layout, folder, printed, funcPackage),
  );
  return settleByText(
    layout,
    alike.map((folder) => join(folder, printed.name)),
    clue,
    context,
  );
}

/** Places that need no walk of the workspace, the surest first. */
async function guessesFor(layout: Layout, printed: PrintedPath, funcPackage: string | undefined): Promise<string[][]> {
  const { name, folders, inModuleCache, inGoroot, dependency, absolute } = printed;
  const { goroot, moduleCache } = layout.libraries;
  const modules = await layout.nearModules();
  const standard = (steps: string[]): string[][] => [
    [
      ...layout.roots.map((root) => join(root, "src")),
      ...modules.filter(({ path }) => path === "std").map(({ directory }) => directory),
    ].map((source) => join(source, ...steps)),
    goroot ? [join(goroot, "src", ...steps)] : [],
  ];
  const asPrinted = absolute ? layout.roots.flatMap((root) => below(root, printed)) : [];
  if (inGoroot) return [asPrinted, ...standard(inGoroot)];

  return [
    asPrinted,
    foldersOfPackage(modules, dependency ?? (funcPackage || folders.join("/"))).map((folder) => join(folder, name)),
    dependency ? modules.map(({ directory }) => join(directory, "vendor", dependency, name)) : [],
    inModuleCache && moduleCache ? [join(moduleCache, ...inModuleCache)] : [],
    // Under -trimpath, a standard file's folder is its import path.
    ...(!absolute && funcPackage === folders.join("/") ? standard([...folders, name]) : []),
    ...(funcPackage || dependency || printed.inBazelRepository ? [] : belowCheckout(modules, printed)),
  ];
}

/**
 * Tries each tail of the printed path under each module, the longest first. A tail of one folder is too weak to try.
 */
function belowCheckout(modules: Module[], { folders, name }: PrintedPath): string[][] {
  const ends = folders.slice(-DEEPEST_PACKAGE).map((_, at, deepest) => deepest.slice(at));
  return ends.slice(0, -1).map((end) => modules.map(({ directory }) => join(directory, ...end, name)));
}

/** The printed path itself, where it lies in this root. */
function below(root: string, { folders, name }: PrintedPath): string[] {
  const steps = root.split(sep).slice(1).filter(Boolean);
  return steps.every((step, at) => step === folders[at]) ? [join(root, ...folders.slice(steps.length), name)] : [];
}

/** How many folders agree, if the printed path can be this folder's at all. */
async function pathScore(
  layout: Layout,
  folder: string,
  printed: PrintedPath,
  funcPackage: string | undefined,
): Promise<number | undefined> {
  const importPath = await layout.modules.importPathOf(folder);
  const shared = sharedEnd(folder.split(sep), printed.folders);
  if (importPath !== undefined && importPath === funcPackage) return NAMED_BY_FUNCTION + shared;
  if (printed.dependency) return importPath === printed.dependency ? 1 : undefined;
  if (printed.inBazelRepository)
    return importPath && printed.inBazelRepository === bazelName(importPath) ? 1 : undefined;

  const imported = importPath?.split("/") ?? [];
  if (imported.length > 0 && sharedEnd(imported, printed.folders) === imported.length)
    return Math.max(shared, imported.length);

  // A checkout may have any name, but the folders inside it are the same everywhere.
  const base = (await layout.modules.of(folder))?.directory ?? layout.roots.find((root) => stepsBelow(root, folder));
  const inside = stepsBelow(base ?? folder, folder) ?? [];
  const isTail = !printed.absolute && shared === printed.folders.length;
  if ((shared < inside.length && !isTail) || (shared === 0 && !printed.absolute)) return undefined;

  // The frame's function names another package. Only a fork, with the same folders, may still be meant.
  const isOther = importPath !== undefined && funcPackage && !/^(?:main|command-line-arguments)$/.test(funcPackage);
  return isOther && (shared === 0 || !funcPackage.includes("/")) ? undefined : shared;
}

/** Gazelle calls `github.com/a/b-c` `com_github_a_b_c`. */
function bazelName(importPath: string): string {
  const [host = "", ...rest] = importPath.split("/");
  return [...host.split(".").reverse(), ...rest].join("_").replace(/\W/g, "_").toLowerCase();
}

async function settleByText(layout: Layout, files: string[], clue: Clue, context: FailureContext): Promise<string[]> {
  if (files.length < 2) return files;
  const homes = await layout.foldersNamed(context.package);
  return best(files.slice(0, MOST_FILES_PARSED), async (file) => {
    const place = (await layout.isHome(dirname(file), homes, context)) ? PLACE.testsPackage : 0;
    return (await textScore(file, clue)) + place + ownCodeScore(dirname(file));
  });
}
