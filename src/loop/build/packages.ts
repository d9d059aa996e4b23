// Which packages a test is built from, and which of them get sites.
import { UserError } from "../../core/userError";
import type { TestPackage } from "./model";
import type { Toolchain } from "./toolchain";

export interface GoModule {
  Path: string;
  Version?: string;
  Dir?: string;
  Main?: boolean;
  Replace?: GoModule;
}

export interface GoPackage {
  ImportPath: string;
  Dir: string;
  Module?: GoModule;
  Standard?: boolean;
  DepOnly?: boolean;
  ForTest?: string;
  Imports?: string[];
  GoFiles?: string[];
  CgoFiles?: string[];
  TestGoFiles?: string[];
  XTestGoFiles?: string[];
}

export interface PackageGraph {
  tested: GoPackage;
  module: { path: string; root: string };
  /** What the test imports from outside the standard library, each after its own imports. */
  imports: GoPackage[];
}

const FIELDS = "ImportPath,Dir,Module,Standard,DepOnly,ForTest,Imports,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles";

export async function listTestPackages(
  toolchain: Toolchain,
  patterns: string[],
  flags: string[],
): Promise<TestPackage[]> {
  const fields = "-json=ImportPath,Dir,TestGoFiles,XTestGoFiles,Error";
  const all = await goList<GoPackage & { Error?: { Err: string } }>(toolchain, ["-e", fields, ...flags], patterns);
  const unknown = all.find((each) => each.Error && !each.Dir);
  if (unknown) throw new UserError(`${unknown.ImportPath} is not a package: ${unknown.Error?.Err}`);
  return all
    .filter((each) => testFilesOf(each).length > 0)
    .map(({ ImportPath, Dir }) => ({ importPath: ImportPath, directory: Dir }));
}

async function goList<Listed>(toolchain: Toolchain, flags: string[], patterns: string[]): Promise<Listed[]> {
  const misfit = patterns.find((pattern) => pattern.startsWith("-") || pattern.endsWith(".go"));
  if (misfit) throw new UserError(`${misfit} is not a package.`, { hint: "Give its directory, such as ./pkg/pool." });
  const { GOMOD, GOWORK } = toolchain.variables;
  if (["", "/dev/null", "NUL"].includes(GOMOD) && ["", "off"].includes(GOWORK)) {
    throw new UserError("This directory is not in a Go module.", {
      hint: "Run the loop from a directory at or below the go.mod of the test.",
    });
  }
  const listed = await toolchain.go(["list", ...flags, "--", ...patterns]);
  if (listed.code !== 0) throw new UserError(`${patterns.join(" ")} does not build:\n${listed.stderr.trim()}`);
  return JSON.parse(`[${listed.stdout.replace(/^\}\r?\n\{/gm, "},{")}]`);
}

export async function listPackages(toolchain: Toolchain, pattern: string, flags: string[]): Promise<PackageGraph> {
  const all = await goList<GoPackage>(toolchain, ["-deps", "-test", `-json=${FIELDS}`, ...flags], [pattern]);
  const isTestMain = (each: GoPackage): boolean =>
    each.ImportPath.endsWith(".test") && all.some((other) => `${other.ImportPath}.test` === each.ImportPath);
  const tested = onlyTested(
    all.filter((each) => !each.DepOnly && !each.ForTest && !isTestMain(each)),
    pattern,
  );
  const { Module } = tested;
  if (!Module?.Dir || !isLocal(tested)) {
    throw new UserError(`${tested.ImportPath} is not part of this module or workspace.`, {
      hint: "Run the loop in a checkout of its own module.",
    });
  }

  // A package that imports the tested one is listed again, as `name [tested.test]`.
  const byDirectory = new Map<string, GoPackage>();
  for (const each of all) {
    if (each.Standard || each.Dir === tested.Dir || byDirectory.has(each.Dir)) continue;
    byDirectory.set(each.Dir, { ...each, ImportPath: each.ImportPath.replace(/ \[.*\]$/, "") });
  }
  return { tested, module: { path: Module.Path, root: Module.Dir }, imports: [...byDirectory.values()] };
}

function onlyTested(matched: GoPackage[], pattern: string): GoPackage {
  const withTests = matched.filter((each) => testFilesOf(each).length > 0);
  const [tested] = withTests;
  if (!tested) {
    throw new UserError(`${pattern} has no test files, so nothing ran.`, {
      hint: "If its tests need a build tag, pass it: -- -tags NAME",
    });
  }
  if (withTests.length > 1) {
    throw new UserError(`${pattern} names ${withTests.length} packages with tests, and the loop runs one.`, {
      hint: `Choose one, such as ${tested.ImportPath}.`,
    });
  }
  return tested;
}

export function testFilesOf(each: GoPackage): string[] {
  return [...(each.TestGoFiles ?? []), ...(each.XTestGoFiles ?? [])];
}

/** Whether the package is of the main module, of the workspace, or replaced by a directory. */
export function isLocal({ Module }: GoPackage): boolean {
  return Module?.Main === true || (Module?.Replace !== undefined && !Module.Replace.Version);
}

/** As in `go help packages`: `...` is any text, and `net/...` matches `net` too. */
export function matchesPattern(importPath: string, pattern: string): boolean {
  const quoted = pattern.split("...").map((part) => part.replace(/[^\w/]/g, "\\$&"));
  return new RegExp(`^${quoted.join(".*").replace(/\/\.\*$/, "(/.*)?")}$`).test(importPath);
}

/** The packages' modules. Those with the most concurrent code come first, since a window is likeliest there. */
export function modulesOf(packages: GoPackage[]): string[] {
  const scores = new Map<string, number>();
  for (const { Module, ImportPath, Imports = [] } of packages) {
    const path = Module?.Path ?? ImportPath;
    // `sync` alone mostly guards a cache.
    const concurrent = Imports.includes("sync") && (Imports.includes("context") || Imports.includes("time"));
    scores.set(path, (scores.get(path) ?? 0) + Number(concurrent));
  }
  return [...scores].sort(([a, aScore], [b, bScore]) => bScore - aScore || a.localeCompare(b)).map(([path]) => path);
}
