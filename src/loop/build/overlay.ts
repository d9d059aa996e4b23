// The instrumented files and the hook, as an overlay: the user's files stay as they are.
import { existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import {
  type Depth,
  HOOK_PACKAGE,
  type Instrumented,
  type InstrumentRequest,
  type InstrumentResponse,
  type PackageRequest,
  readInstrumented,
} from "../choices/instrumenter";
import type { Choice } from "../choices/model";
import { type PatchedFile, patchRequest } from "../choices/patch";
import type { Environment } from "../exec/platform";
import { goSources } from "../goSources";
import type { TestFlags } from "./flags";
import { isShippedGoFile, runGoTool } from "./goTool";
import type { BuildOptions } from "./model";
import { type ModuleCopy, redirectToCopies } from "./moduleCopies";
import { type GoPackage, isLocal, matchesPattern, type PackageGraph } from "./packages";
import type { Toolchain } from "./toolchain";

/** Go 1.26 has the leak detector, and offers it only under a GOEXPERIMENT that recompiles every package. */
export const GO_WITH_HIDDEN_LEAK_DETECTOR = 26;

export interface Instrumenting {
  toolchain: Toolchain;
  flags: TestFlags;
  /** The user's, and `-race` where it is used. */
  buildFlags: string[];
  graph: PackageGraph;
  options: BuildOptions;
  /** Import paths that get no sites, since their instrumented code did not compile. */
  spared: Set<string>;
  /** For what later builds can use again. */
  store: string;
}

export interface Overlay {
  path: string;
  env: Environment;
  moduleCopies: ModuleCopy[];
}

/** `chosen` are the imports that got sites. */
export async function instrument(input: Instrumenting): Promise<Instrumented & { chosen: GoPackage[] }> {
  const request = requestOf(input);
  const response = await callInstrumenter<InstrumentResponse>(input, request);
  const chosen = input.graph.imports.filter((_, index) => request.packages[index]?.depth);
  return { ...readInstrumented(response), chosen };
}

export function patchedFiles(input: Instrumenting, choices: Choice[]): Promise<PatchedFile[]> {
  return callInstrumenter(input, { ...requestOf(input), patch: patchRequest(choices, input.graph.module.root) });
}

function callInstrumenter<Response>(
  { toolchain, store }: Instrumenting,
  request: InstrumentRequest,
): Promise<Response> {
  return runGoTool(toolchain, "instrument", request, { store: join(store, "tools") });
}

function requestOf({ toolchain, flags, buildFlags, graph, options, spared, store }: Instrumenting): InstrumentRequest {
  const requestFor = (each: GoPackage, usual: Depth | undefined): PackageRequest => {
    const { ImportPath, Dir, GoFiles, CgoFiles, Imports, Module } = each;
    const lines = extraLinesIn(Dir, options);
    const wanted = options.everyStatement?.includes(ImportPath) ? "statements" : (usual ?? (lines && "none"));
    const depth = spared.has(ImportPath) ? undefined : wanted;
    return { ImportPath, Dir, GoFiles, CgoFiles, Imports, Module, lines, depth, debug: options.debug };
  };
  const isWanted = (each: GoPackage): boolean =>
    !options.plain &&
    (isLocal(each) || (options.instrument ?? []).some((name) => matchesPattern(each.ImportPath, name)));
  const imports = graph.imports.map((each) => requestFor(each, isWanted(each) ? "sync" : undefined));
  const { TestGoFiles, XTestGoFiles } = graph.tested;
  return {
    // At the module's root, since vendored code could not import it from under internal/.
    hook: `${graph.module.path}/${HOOK_PACKAGE}`,
    cache: join(store, "instrumented"),
    go: { path: toolchain.program, directory: toolchain.cwd, buildFlags },
    overlay: usersOverlay(flags.overlay, toolchain.cwd),
    packages: [
      ...imports,
      { ...requestFor(graph.tested, options.plain ? "none" : "calls"), TestGoFiles, XTestGoFiles },
    ],
  };
}

export async function writeOverlay(
  { toolchain, flags, graph, store }: Instrumenting,
  { copies, chosen }: Awaited<ReturnType<typeof instrument>>,
  directory: string,
): Promise<Overlay> {
  const modfile = flags.modfile && resolve(toolchain.cwd, flags.modfile);
  const redirection = await redirectToCopies(toolchain, chosen, directory, modfile, join(store, "modules"));
  const replace = { ...usersOverlay(flags.overlay, toolchain.cwd), ...redirection.overlay };
  for (const [file, instrumented] of Object.entries(copies)) {
    const moved = redirection.copies.find(({ original }) => file.startsWith(original + sep));
    replace[moved ? moved.copy + file.slice(moved.original.length) : file] = instrumented;
  }
  // The files of the second folder take the place of those with their names.
  const hook = ["hook", ...(toolchain.minor === GO_WITH_HIDDEN_LEAK_DETECTOR ? [join("hook", "go126")] : [])];
  for (const folder of hook) {
    for (const name of readdirSync(join(goSources, folder)).filter(isShippedGoFile)) {
      replace[join(graph.module.root, HOOK_PACKAGE, name)] = join(goSources, folder, name);
    }
  }
  const path = join(directory, "overlay.json");
  writeFileSync(path, JSON.stringify({ Replace: replace }));
  return { path, env: redirection.env, moduleCopies: redirection.copies };
}

export function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : path;
}

function extraLinesIn(directory: string, { extraSites = [] }: BuildOptions): PackageRequest["lines"] {
  let lines: PackageRequest["lines"];
  for (const { file, line } of extraSites) {
    if (realPath(dirname(file)) !== realPath(directory)) continue;
    lines = { ...lines, [basename(file)]: [...(lines?.[basename(file)] ?? []), line] };
  }
  return lines;
}

function usersOverlay(path: string | undefined, cwd: string): Record<string, string> {
  if (!path) return {};
  const { Replace = {} }: { Replace?: Record<string, string> } = JSON.parse(readFileSync(resolve(cwd, path), "utf8"));
  // An empty replacement deletes the file.
  return Object.fromEntries(
    Object.entries(Replace).map(([file, other]) => [resolve(cwd, file), other && resolve(cwd, other)]),
  );
}
