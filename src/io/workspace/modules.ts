// Which folder holds which package, from go.mod and go.work alone: no `go` is run.
import { dirname, join, resolve } from "node:path";
import { readSource, stepsBelow } from "./files";

export interface Module {
  directory: string;
  path: string;
}

export class Modules {
  private readonly owners = new Map<string, Promise<Module | undefined>>();

  /** The module whose go.mod is in this folder, or nearest above it. */
  of(directory: string): Promise<Module | undefined> {
    let owner = this.owners.get(directory);
    if (!owner) {
      owner = readSource(join(directory, "go.mod")).then((text) => {
        const path = directives(text ?? "", "module")[0]?.[0];
        if (path) return { directory, path };
        return dirname(directory) === directory ? undefined : this.of(dirname(directory));
      });
      this.owners.set(directory, owner);
    }
    return owner;
  }

  /** The modules of these folders, with those that their go.work uses and that they replace by a local folder. */
  async around(directories: string[]): Promise<Module[]> {
    const found = new Map<string, Module>();
    for (const directory of directories) {
      const own = await this.of(directory);
      const linked = [
        ...(await usedByWorkspace(directory)),
        ...(own ? await localFolders(own.directory, "go.mod") : []),
      ];
      for (const module of [own, ...(await Promise.all(linked.map((each) => this.of(each))))]) {
        if (module) found.set(module.directory, module);
      }
    }
    return [...found.values()];
  }

  async importPathOf(directory: string): Promise<string | undefined> {
    const module = await this.of(directory);
    const steps = module ? (stepsBelow(module.directory, directory) ?? []) : directory.split(/[\\/]/);
    const vendor = steps.lastIndexOf("vendor");
    if (vendor >= 0) return steps.slice(vendor + 1).join("/");
    // The standard library's module is named `std`, which is no part of its import paths.
    if (module) return [...(module.path === "std" ? [] : [module.path]), ...steps].join("/");
    const gopath = steps.findLastIndex((step, at) => step === "src" && steps[at + 1]?.includes("."));
    return gopath >= 0 ? steps.slice(gopath + 1).join("/") : undefined;
  }
}

/** Where these modules would keep a package, as their own. */
export function foldersOfPackage(modules: Module[], importPath: string): string[] {
  const steps = importPath.split("/");
  if (steps.some((step) => step === ".." || /[\\:\0]/.test(step))) return [];
  return modules
    .filter(({ path }) => importPath === path || importPath.startsWith(`${path}/`))
    .sort((a, b) => b.path.length - a.path.length)
    .map(({ directory, path }) => join(directory, ...steps.slice(path.split("/").length)));
}

async function usedByWorkspace(directory: string): Promise<string[]> {
  const used = await localFolders(directory, "go.work");
  return used.length > 0 || dirname(directory) === directory ? used : usedByWorkspace(dirname(directory));
}

async function localFolders(directory: string, name: string): Promise<string[]> {
  const text = (await readSource(join(directory, name))) ?? "";
  const replacements = directives(text, "replace").map((words) => words[words.indexOf("=>") + 1] ?? "");
  return [
    ...directives(text, "use").map((words) => words[0] ?? ""),
    ...replacements.filter((to) => /^[./]|^\w:/.test(to)),
  ]
    .filter((folder) => !/^[\\/]{2}/.test(folder))
    .map((folder) => resolve(directory, folder));
}

/** The words of each `verb …` line, and of each line in a `verb ( … )` block. */
function directives(text: string, verb: string): string[][] {
  const found: string[][] = [];
  let block: string | undefined;
  for (const line of text.split("\n")) {
    const tokens = line.match(/\/\/.*|"[^"]*"|`[^`]*`|[()]|[^\s()]+/g) ?? [];
    const words = tokens.filter((token) => !token.startsWith("//")).map((token) => token.replace(/^["`]|["`]$/g, ""));
    if (words[0] === ")") block = undefined;
    else if (words[1] === "(") block = words[0];
    else if (block === verb && words.length > 0) found.push(words);
    else if (block === undefined && words[0] === verb) found.push(words.slice(1));
  }
  return found;
}
