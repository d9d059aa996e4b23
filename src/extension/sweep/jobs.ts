// From what the user chose in the editor to the sweeps that cover it.
import { existsSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import * as vscode from "vscode";
import { quoteRegExp, runPatternOf } from "../../core/reproduce";
import { fullNameOf } from "../loop/subjects";
import { childrenOf, NOT_BUILT, type Scope, type TestTree } from "./testTree";

/** One `flakelens sweep`. */
export interface SweepJob {
  cwd: string;
  /** Packages, files and options. */
  args: string[];
  goTestFlags?: string[];
}

/** The items that are wanted whole: one that holds an excluded item gives way to its other children. */
export function wantedItems(
  items: readonly vscode.TestItem[],
  excluded: readonly vscode.TestItem[],
): vscode.TestItem[] {
  const holdsExcluded = (item: vscode.TestItem): boolean =>
    childrenOf(item).some((child) => excluded.includes(child) || holdsExcluded(child));
  return items
    .filter((item) => !excluded.includes(item))
    .flatMap((item) => (holdsExcluded(item) ? wantedItems(childrenOf(item), excluded) : [item]));
}

/** Packages and files of one module share a sweep, and so do the tests of one package. */
export async function jobsForItems(tree: TestTree, items: vscode.TestItem[]): Promise<SweepJob[]> {
  const [paths, runs, focuses] = [new Lists(), new Lists(), new Lists()];
  const jobs: SweepJob[] = [];
  const addName = (file: string, name: string): void => {
    const pattern = runPatternOf(name);
    if (pattern) runs.add(dirname(file), pattern);
    else focuses.add(file, `-ginkgo.focus=${quoteRegExp(name)}`);
  };
  for (const scope of items.flatMap((item): Scope | [] => tree.scopeOf(item) ?? [])) {
    if (scope.kind === "folder") jobs.push(...(await jobsBelow(vscode.Uri.file(scope.path), ["./..."])));
    else if (scope.kind === "result") addName(scope.path, scope.name);
    else if (scope.kind === "test") {
      const name = await fullNameOf({ ...scope.test, file: scope.path });
      if (name) addName(scope.path, name);
    } else {
      const root = moduleRootOf(scope.path);
      paths.add(root, `./${relative(root, scope.path).replaceAll(sep, "/")}`);
    }
  }
  return [
    ...jobs,
    ...[...paths].map(([cwd, args]) => ({ cwd, args })),
    ...[...runs].map(([cwd, patterns]) => ({ cwd, args: [".", `--run=${patterns.join("|")}`] })),
    ...[...focuses].map(([file, goTestFlags]) => ({ cwd: dirname(file), args: [file], goTestFlags })),
  ];
}

/** One job for a folder in a `go.work`, and else one for each module that the folder holds or lies in. */
export async function jobsBelow(folder: vscode.Uri, args: string[]): Promise<SweepJob[]> {
  const isAround = (name: string): boolean => rootWith(name, folder.fsPath) !== undefined;
  if (isAround("go.work")) return [{ cwd: folder.fsPath, args }];
  const found = await vscode.workspace.findFiles(new vscode.RelativePattern(folder, "*/**/go.mod"));
  const inner = found
    .filter(({ path }) => !NOT_BUILT.test(path.slice(folder.path.length)))
    .map(({ fsPath }) => dirname(fsPath));
  return [...(isAround("go.mod") || inner.length === 0 ? [folder.fsPath] : []), ...inner.sort()].map((cwd) => ({
    cwd,
    args,
  }));
}

function moduleRootOf(path: string): string {
  return rootWith("go.mod", path) ?? (path.endsWith(".go") ? dirname(path) : path);
}

function rootWith(name: string, path: string): string | undefined {
  if (existsSync(join(path, name))) return path;
  return dirname(path) === path ? undefined : rootWith(name, dirname(path));
}

class Lists extends Map<string, string[]> {
  add(key: string, value: string): void {
    this.set(key, [...(this.get(key) ?? []), value]);
  }
}
