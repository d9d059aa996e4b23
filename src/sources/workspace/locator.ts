// Finds the file that a log means. Paths of the log are compared with the workspace's; none is opened as it stands.
import { dirname, join, resolve, sep } from "node:path";
import type { SourceLocation } from "../../core/model";
import { type Clue, clueFor, type FailureContext, fullestPath, splitFunc } from "../../core/source/clue";
import { fitLine } from "../../core/source/fit";
import { parseGo } from "../../core/source/goFile";
import { type FileIndex, indexFiles } from "./fileIndex";
import { isFile, readSource, stepsBelow } from "./files";
import { defaultLibraries, type Libraries } from "./libraries";
import { foldersOfPackage, type Module, Modules } from "./modules";
import { Packages } from "./packages";
import { type PrintedPath, readPrintedPath, sharedEnd } from "./printedPath";

export interface Lookup {
  /** The absolute path, where one file is clearly the one. */
  file?: string;
  /** `file` alone, the files that tie, or none. */
  candidates: string[];
}

/** How well a file's text bears out the log. Its own words outweigh being in the test's package. */
const TEXT = { certain: 7, moved: 6, possible: 2, none: 0 };
const PLACE = { testsPackage: 4, imported: 3, notVendored: 0.5 };
const MOST_FILES_READ = 400;

/** Remembers the workspace's layout: make a new one when files come or go. */
export class SourceLocator {
  private readonly roots: string[];
  private readonly modules = new Modules();
  private readonly packages = new Packages();
  private nearModules: Promise<Module[]> | undefined;
  private index: Promise<FileIndex> | undefined;

  constructor(
    roots: string[],
    private readonly libraries: Libraries = defaultLibraries(),
  ) {
    this.roots = roots.map((root) => resolve(root));
  }

  /** Pass the whole failure as `context` where there is one: its messages and stacks settle most ties. */
  async locate(location: SourceLocation & { func?: string }, context: FailureContext = {}): Promise<Lookup> {
    const printed = readPrintedPath(fullestPath(location, context));
    if (!printed) return lookup([]);
    const clue = clueFor(location, context);
    if (printed.folders.length === 0 && !printed.absolute)
      return lookup(await this.byName(printed.name, clue, context));
    return lookup(await this.byPath(printed, clue, context));
  }

  /** The folders that may be the package of a failure's test: one, unless the workspace leaves it open. */
  async packageFolders(context: FailureContext): Promise<string[]> {
    const test = goTestOf(context);
    const declaring = (folders: string[]): Promise<string[]> =>
      keep(folders, async (folder) => {
        const { tests } = await this.packages.at(folder);
        return test ? tests.has(test) : tests.size > 0;
      });

    const named = await declaring(await this.foldersNamed(context.package));
    if (named.length > 0) return named;
    const places = [
      context.location,
      ...(context.stack ?? []),
      ...(context.accesses ?? []).flatMap((each) => each.stack),
    ];
    for (const place of places) {
      if (!place?.file.endsWith("_test.go")) continue;
      const found = await declaring((await this.locate(place, context)).candidates.map((file) => dirname(file)));
      if (found.length > 0) return found;
    }
    if (!test) return [];
    const testFiles = [...(await this.files()).folders].filter(([name]) => name.endsWith("_test.go"));
    const folders = [...new Set(testFiles.flatMap(([, holders]) => holders))];
    return declaring(likeliestFirst(folders, context.package).slice(0, 10 * MOST_FILES_READ));
  }

  private async byName(name: string, clue: Clue, context: FailureContext): Promise<string[]> {
    const homes = await this.foldersNamed(context.package);
    const atHome = await keep(
      homes.map((folder) => join(folder, name)),
      isFile,
    );
    // No package can import another's test files, and the compiler names only the package's own.
    const mustBeHome = name.endsWith("_test.go") || context.kind === "build";
    const [only] = atHome;
    if (only && atHome.length === 1 && (mustBeHome || (await textScore(only, clue)) === TEXT.certain)) return atHome;

    const holders = likeliestFirst((await this.files()).folders.get(name) ?? [], context.package);
    const imports = new Set(
      (await Promise.all(homes.map((home) => this.packages.at(home)))).flatMap((each) => [...each.imports]),
    );
    const imported = await keep(holders, async (folder) =>
      imports.has((await this.modules.importPathOf(folder)) ?? ""),
    );
    const folders = mustBeHome && atHome.length > 0 ? homes : [...homes, ...imported, ...holders];
    const files = [...new Set(folders)].slice(0, MOST_FILES_READ).map((folder) => join(folder, name));

    const test = goTestOf(context);
    const isForeign = context.package !== undefined && homes.length === 0;
    return best(await keep(files, isFile), async (file) => {
      const folder = dirname(file);
      const isHome = homes.includes(folder) || (await this.declares(folder, test, homes));
      const text = await textScore(file, clue);
      const isElsewhere = isForeign || (mustBeHome && (test !== undefined || homes.length > 0));
      if (!isHome && isElsewhere && text < TEXT.moved) return undefined;
      const place = isHome ? PLACE.testsPackage : imported.includes(folder) ? PLACE.imported : 0;
      return (
        text + place + sharedPackageEnd(folder, context.package) / 100 + (isVendored(file) ? 0 : PLACE.notVendored)
      );
    });
  }

  private async declares(folder: string, test: string | undefined, homes: string[]): Promise<boolean> {
    return homes.length === 0 && test !== undefined && (await this.packages.at(folder)).tests.has(test);
  }

  private async byPath(printed: PrintedPath, clue: Clue, context: FailureContext): Promise<string[]> {
    const { name, folders, inModuleCache, inGoroot, dependency } = printed;
    const modules = await this.modulesNearRoots();
    const existing = (files: string[]): Promise<string[]> => keep([...new Set(files)], isFile);

    if (inGoroot) {
      const { goroot } = this.libraries;
      const own = modules.filter(({ path }) => path === "std").map(({ directory }) => directory);
      const sources = [
        ...own,
        ...this.roots.map((root) => join(root, "src")),
        ...(goroot ? [join(goroot, "src")] : []),
      ];
      return (await existing(sources.map((source) => join(source, ...inGoroot)))).slice(0, 1);
    }

    const asPrinted = printed.absolute ? this.roots.flatMap((root) => below(root, printed)) : [];
    const funcPackage = clue.func && splitFunc(clue.func).package.replace(/_test$/, "");
    const claimed = dependency ?? (funcPackage || folders.join("/"));
    const inPackage = foldersOfPackage(modules, claimed).map((folder) => join(folder, name));
    const vendored = dependency ? modules.map(({ directory }) => join(directory, "vendor", dependency, name)) : [];
    const { moduleCache } = this.libraries;
    const cached = inModuleCache && moduleCache ? [join(moduleCache, ...inModuleCache)] : [];
    for (const guesses of [asPrinted, inPackage, vendored, cached]) {
      const found = await existing(guesses);
      if (found.length > 0) return this.byText(found, clue, context);
    }

    const holders = (await this.files()).folders.get(name) ?? [];
    const alike = await best(holders, (folder) => this.pathScore(folder, printed, funcPackage));
    return this.byText(
      alike.map((folder) => join(folder, name)),
      clue,
      context,
    );
  }

  /** How many folders agree, if the printed path can be this folder's at all. */
  private async pathScore(
    folder: string,
    printed: PrintedPath,
    funcPackage: string | undefined,
  ): Promise<number | undefined> {
    const importPath = await this.modules.importPathOf(folder);
    if (printed.dependency) return importPath === printed.dependency ? 1 : undefined;
    if (importPath !== undefined && importPath === funcPackage)
      return 1000 + sharedEnd(folder.split(sep), printed.folders);

    const imported = importPath?.split("/") ?? [];
    const shared = sharedEnd(folder.split(sep), printed.folders);
    if (imported.length > 0 && sharedEnd(imported, printed.folders) === imported.length)
      return Math.max(shared, imported.length);
    // A checkout may have any name, but the folders inside it are the same everywhere.
    const base = (await this.modules.of(folder))?.directory ?? this.roots.find((root) => stepsBelow(root, folder));
    const inside = stepsBelow(base ?? folder, folder) ?? [];
    const isTail = !printed.absolute && shared === printed.folders.length;
    if (shared < inside.length && !isTail) return undefined;
    // A frame's function names its package. A fork may have renamed the module, so the folders must speak for it.
    const isOtherPackage =
      importPath !== undefined && funcPackage && !/^(?:main|command-line-arguments)$/.test(funcPackage);
    if (isOtherPackage && (shared === 0 || !funcPackage.includes("/"))) return undefined;
    return shared;
  }

  private async byText(files: string[], clue: Clue, context: FailureContext): Promise<string[]> {
    if (files.length < 2) return files;
    const homes = await this.foldersNamed(context.package);
    return best(files.slice(0, MOST_FILES_READ), async (file) => {
      const isHome = homes.includes(dirname(file)) || (await this.declares(dirname(file), goTestOf(context), homes));
      return (
        (await textScore(file, clue)) + (isHome ? PLACE.testsPackage : 0) + (isVendored(file) ? 0 : PLACE.notVendored)
      );
    });
  }

  /** The folders of a package as a log names it: by import path, or as gotestsum and Bazel do, from the module's root. */
  private async foldersNamed(printed: string | undefined): Promise<string[]> {
    if (!printed) return [];
    const name = printed.replace(/ \[.*/, "").replace(/^\/\/([^:]*).*/, "$1");
    const within = (modules: Module[]): Promise<string[]> => {
      const paths = [name, name.replace(/_test$/, ""), ...modules.map(({ path }) => `${path}/${name}`)];
      const folders = new Set(paths.flatMap((path) => foldersOfPackage(modules, path)));
      return keep([...folders], async (folder) => (await this.packages.at(folder)).tests.size > 0);
    };
    const near = await within(await this.modulesNearRoots());
    if (near.length > 0) return near;
    const all = await Promise.all(
      ((await this.files()).folders.get("go.mod") ?? []).map((each) => this.modules.of(each)),
    );
    return within(all.filter((module) => module !== undefined));
  }

  private modulesNearRoots(): Promise<Module[]> {
    this.nearModules ??= this.modules.around(this.roots);
    return this.nearModules;
  }

  private files(): Promise<FileIndex> {
    this.index ??= this.modulesNearRoots().then((modules) => {
      const outside = modules
        .map(({ directory }) => directory)
        .filter((each) => !this.roots.some((root) => stepsBelow(root, each)));
      return indexFiles([...this.roots, ...outside]);
    });
    return this.index;
  }
}

function lookup(candidates: string[]): Lookup {
  return { file: candidates.length === 1 ? candidates[0] : undefined, candidates: candidates.toSorted() };
}

/** The printed path itself, where it lies in this root. */
function below(root: string, { folders, name }: PrintedPath): string[] {
  const steps = root.split(sep).slice(1).filter(Boolean);
  return steps.every((step, at) => step === folders[at]) ? [join(root, ...folders.slice(steps.length), name)] : [];
}

function goTestOf({ framework, hostTest, test }: FailureContext): string | undefined {
  return framework ? hostTest : test?.split("/", 1)[0];
}

async function textScore(file: string, clue: Clue): Promise<number> {
  const text = await readSource(file);
  if (text === undefined) return TEXT.none;
  const fit = fitLine(parseGo(text), clue);
  if (fit.verdict === "fits") return fit.certain ? TEXT.certain : TEXT.possible;
  return fit.verdict === "moved" ? TEXT.moved : TEXT.none;
}

function isVendored(file: string): boolean {
  return file.includes(`${sep}vendor${sep}`);
}

function sharedPackageEnd(folder: string, importPath: string | undefined): number {
  return importPath ? sharedEnd(folder.split(sep), importPath.split("/")) : 0;
}

function likeliestFirst(folders: string[], importPath: string | undefined): string[] {
  return folders
    .map((folder) => ({ folder, rank: 2 * sharedPackageEnd(folder, importPath) - Number(isVendored(folder + sep)) }))
    .sort((a, b) => b.rank - a.rank)
    .map(({ folder }) => folder);
}

/** Those with the highest score. An undefined score rules one out. */
async function best<T>(items: T[], score: (item: T) => Promise<number | undefined>): Promise<T[]> {
  const scores = await inBatches(items, score);
  const top = scores.reduce<number>((most, each) => Math.max(most, each ?? most), Number.NEGATIVE_INFINITY);
  return items.filter((_, at) => scores[at] === top);
}

async function keep<T>(items: T[], test: (item: T) => Promise<boolean>): Promise<T[]> {
  const kept = await inBatches(items, test);
  return items.filter((_, at) => kept[at]);
}

/** A few at a time, to stay below the limit on open files. */
async function inBatches<T, R>(items: T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (let at = 0; at < items.length; at += 16)
    results.push(...(await Promise.all(items.slice(at, at + 16).map(work))));
  return results;
}
