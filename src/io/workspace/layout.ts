import { basename, resolve } from "node:path";
import type { FailureContext } from "../../core/gocode/clue";
import { type FileIndex, indexFiles } from "./fileIndex";
import { stepsBelow } from "./files";
import type { Libraries } from "./libraries";
import { foldersOfPackage, type Module, Modules } from "./modules";
import { Packages } from "./packages";
import { inBatches, keep } from "./ranking";

/** What is known of a workspace. Each part is read when it is first needed; the walk of all folders comes last. */
export class Layout {
  readonly roots: string[];
  readonly modules = new Modules();
  readonly packages = new Packages();
  private near: Promise<Module[]> | undefined;
  private readonly named = new Map<string, Promise<string[]>>();
  private goFolders: Promise<Set<string>> | undefined;
  private index: Promise<FileIndex> | undefined;

  constructor(
    roots: string[],
    readonly libraries: Libraries,
  ) {
    this.roots = roots.map((root) => resolve(root));
  }

  nearModules(): Promise<Module[]> {
    this.near ??= this.modules.around(this.roots);
    return this.near;
  }

  files(): Promise<FileIndex> {
    this.index ??= this.nearModules().then((modules) => {
      const folders = modules.map(({ directory }) => directory);
      return indexFiles([
        ...this.roots,
        ...folders.filter((each) => !this.roots.some((root) => stepsBelow(root, each))),
      ]);
    });
    return this.index;
  }

  async foldersHolding(name: string): Promise<string[]> {
    return (await this.files()).get(name) ?? [];
  }

  /** The folders of a package as a log names it: by import path, or as gotestsum and Bazel do, from the module's root. */
  foldersNamed(printed: string | undefined): Promise<string[]> {
    if (!printed) return Promise.resolve([]);
    const folders = this.named.get(printed) ?? this.findFolders(plainPackage(printed));
    this.named.set(printed, folders);
    return folders;
  }

  private async findFolders(name: string): Promise<string[]> {
    const within = (modules: Module[]): string[] => {
      const asImport = [name, name.replace(/_test$/, "")].flatMap((path) => foldersOfPackage(modules, path));
      const asRelative = modules.flatMap((module) => foldersOfPackage([module], `${module.path}/${name}`));
      return [...new Set([...asImport, ...asRelative])];
    };
    const near = await keep(within(await this.nearModules()), (folder) => this.packages.exists(folder));
    if (near.length > 0) return near;
    // Another project's log names many packages, and asking the disk about each in each module would be slow.
    this.goFolders ??= this.files().then(
      (index) => new Set([...index].flatMap(([file, folders]) => (file.endsWith(".go") ? folders : []))),
    );
    const goFolders = await this.goFolders;
    const all = await inBatches(await this.foldersHolding("go.mod"), (folder) => this.modules.of(folder));
    return within(all.filter((module) => module !== undefined)).filter((folder) => goFolders.has(folder));
  }

  /**
   * Whether a folder is the test's package: one of `homes` if the log named any, or else one that declares the test.
   */
  async isHome(folder: string, homes: string[], context: FailureContext): Promise<boolean> {
    if (homes.length > 0) return homes.includes(folder);
    const test = goTestOf(context);
    if (test === undefined || !(await this.mayBeRenamed(folder, context.package))) return false;
    return (await this.packages.at(folder)).tests.has(test);
  }

  /**
   * Whether the folder may be the printed package in a fork, which keeps the folder names. A test's name is not enough.
   */
  private async mayBeRenamed(folder: string, printed = ""): Promise<boolean> {
    const steps = plainPackage(printed)
      .replace(/_test$/, "")
      .split("/");
    if (steps.length < 2 || steps.at(-1) === basename(folder)) return true;
    return ((await this.modules.of(folder))?.directory ?? folder) === folder;
  }
}

/** Without the ` [a.test]` of a failed build, and without the `//` and `:target` of a Bazel label. */
function plainPackage(printed: string): string {
  return printed.replace(/ \[.*/, "").replace(/^\/\/([^:]*).*/, "$1");
}

export function goTestOf({ framework, hostTest, test }: FailureContext): string | undefined {
  return framework ? hostTest : test?.split("/", 1)[0];
}
