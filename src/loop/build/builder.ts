// From a package to a Binary: instrumented and with the race detector, as far as that works.
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { describeError, UserError } from "../../core/userError";
import { cachePath } from "../../io/cacheDirectory";
import { requireConfined } from "../../io/confinement";
import { pruneFolder } from "../../io/files";
import type { Choice } from "../choices/model";
import type { PatchedFile } from "../choices/patch";
import { executableName } from "../exec/platform";
import { removeTree, Scratch } from "../exec/scratch";
import { compileFlags, sortFlags, type TestFlags } from "./flags";
import type { Binary, Builder, BuildNotice, BuildOptions, GoSetup, TestPackage } from "./model";
import {
  GO_WITH_HIDDEN_LEAK_DETECTOR,
  type Instrumenting,
  instrument,
  type Overlay,
  patchedFiles,
  realPath,
  writeOverlay,
} from "./overlay";
import { type GoPackage, isLocal, listPackages, listTestPackages, matchesPattern } from "./packages";
import { withRecentBinary } from "./recentBinaries";
import { openToolchain, type Toolchain } from "./toolchain";

const NO_RACE =
  /-race (?:is not supported|is only supported|requires cgo)|C compiler .* not found|^# runtime\/(?:cgo|race)/m;
const CACHED_SOURCES = ["instrumented", "modules"];
const GINKGO = /^github\.com\/onsi\/ginkgo(\/v\d+)?$/;

export async function openBuilder(setup: GoSetup, signal?: AbortSignal): Promise<Builder> {
  const toolchain = await openToolchain(setup, signal);
  const { GOOS, GOHOSTOS, GOFLAGS } = toolchain.variables;
  if (GOOS !== GOHOSTOS) throw new UserError(`GOOS is ${GOOS}, so the test could not run here.`, { hint: "Unset it." });
  return new GoBuilder(toolchain, sortFlags(setup.goTestFlags, GOFLAGS));
}

class GoBuilder implements Builder {
  private readonly scratch = new Scratch();
  /** Why there is no race detector, once a build has shown it. */
  private noRace: string | undefined;
  private pruned = false;

  constructor(
    readonly toolchain: Toolchain,
    private readonly flags: TestFlags,
  ) {}

  list(patterns: string[], signal?: AbortSignal): Promise<TestPackage[]> {
    return this.withRaceIfPossible((race) =>
      listTestPackages(this.toolchain.until(signal), patterns, this.listFlags(race)),
    );
  }

  async build(pattern: string, options: BuildOptions = {}): Promise<Binary> {
    const began = performance.now();
    const directory = this.scratch.newPath();
    mkdirSync(directory);
    try {
      const binary = await this.withRaceIfPossible(async (race) =>
        buildIn(directory, await this.prepare(pattern, options, race), race),
      );
      if (this.noRace) binary.notices.push({ kind: "no-race-detector", reason: this.noRace });
      this.pruneOnce();
      return { ...binary, buildMillis: performance.now() - began };
    } catch (error) {
      removeTree(directory);
      throw error;
    }
  }

  sites(pattern: string, options: BuildOptions = {}): ReturnType<Builder["sites"]> {
    return this.withRaceIfPossible(async (race) => {
      const input = await this.prepare(pattern, options, race);
      const { tested, module } = input.graph;
      return { importPath: tested.ImportPath, directory: tested.Dir, module, sites: (await instrument(input)).sites };
    });
  }

  patch(pattern: string, choices: Choice[], options: BuildOptions = {}): Promise<PatchedFile[]> {
    return this.withRaceIfPossible(async (race) => patchedFiles(await this.prepare(pattern, options, race), choices));
  }

  release({ launch }: Binary): void {
    removeTree(dirname(launch.path));
  }

  dispose(): void {
    this.scratch.remove();
  }

  private async prepare(pattern: string, options: BuildOptions, race: boolean): Promise<Instrumenting> {
    const { flags } = this;
    const toolchain = this.toolchain.until(options.signal);
    const graph = await listPackages(toolchain, pattern, this.listFlags(race));
    if (!options.isCopy) requireConfined(graph.tested.ImportPath, graph.tested.Dir);
    const buildFlags = [...flags.build, ...(race ? ["-race"] : [])];
    return { toolchain, flags, buildFlags, graph, options, spared: new Set(), store: cachePath() };
  }

  private listFlags(race: boolean): string[] {
    return [...this.flags.build, ...(race ? ["-race"] : []), ...overlayFlag(this.flags.overlay)];
  }

  private async withRaceIfPossible<T>(work: (race: boolean) => Promise<T>): Promise<T> {
    const otherSanitizer = this.flags.build.some((flag) => /^-[am]san$/.test(flag));
    if (this.flags.race === false || otherSanitizer || this.noRace) return work(false);
    try {
      return await work(true);
    } catch (error) {
      if (this.flags.race || !(error instanceof UserError && NO_RACE.test(error.message))) throw error;
      this.noRace = error.message.split("\n").slice(1, 3).join(" ");
      return work(false);
    }
  }

  private pruneOnce(): void {
    if (this.pruned) return;
    this.pruned = true;
    for (const folder of CACHED_SOURCES) void pruneFolder(cachePath(folder));
  }
}

async function buildIn(directory: string, input: Instrumenting, race: boolean): Promise<Binary> {
  const { toolchain, flags, graph, options } = input;
  const path = join(directory, executableName("loop.test"));
  const unmatched = (options.instrument ?? []).filter(
    (pattern) => ![graph.tested, ...graph.imports].some((each) => matchesPattern(each.ImportPath, pattern)),
  );
  const withoutHook: Binary = {
    importPath: graph.tested.ImportPath,
    directory: graph.tested.Dir,
    module: graph.module,
    sourceDirectories: [graph.tested, ...graph.imports.filter(isLocal)].map(({ Dir }) => Dir),
    ...{ sites: [], extraSites: [], tests: [], examples: [], race, provesLeaks: false, buildMillis: 0 },
    ginkgo: graph.imports.some(({ ImportPath }) => GINKGO.test(ImportPath)),
    dependencies: dependenciesAmong(graph.imports),
    asked: { run: flags.run, timeoutMillis: flags.timeoutMillis, gomaxprocs: flags.gomaxprocs },
    notices: [
      ...(flags.dropped.length > 0 ? [{ kind: "flags-left-out" as const, flags: [...new Set(flags.dropped)] }] : []),
      ...unmatched.map((pattern): BuildNotice => ({ kind: "pattern-unmatched", pattern })),
    ],
    launch: { path, env: toolchain.testEnv, flags: flags.binary, moduleCopies: [] },
  };
  /** Gives the obstacle, if there is one. */
  const attempt = (store: string): Promise<Binary | string> =>
    addHook(withoutHook, { ...input, store, spared: new Set() }).catch((error: unknown) => {
      toolchain.signal?.throwIfAborted();
      return describeError(error);
    });

  const built = await attempt(input.store);
  if (typeof built !== "string") return built;
  const plainPath = join(directory, executableName("plain.test"));
  const complaint = await compile(input, plainPath, undefined);
  if (complaint !== undefined) throw new UserError(`${graph.tested.ImportPath} does not build:\n${complaint}`);

  // The user's code is sound, so the cache may be full or damaged.
  const rebuilt = await attempt(join(directory, "store"));
  if (typeof rebuilt !== "string") {
    for (const folder of CACHED_SOURCES) removeTree(cachePath(folder));
    return rebuilt;
  }
  const instrumentingError = firstLines(rebuilt);
  return { ...withoutHook, instrumentingError, launch: { ...withoutHook.launch, path: plainPath } };
}

/** An import whose instrumented code does not compile goes without sites. Any other obstacle is thrown. */
async function addHook(binary: Binary, input: Instrumenting): Promise<Binary> {
  const { launch } = binary;
  const instrumented = await instrument(input);
  const { sites, extra, tests, examples, problems, chosen } = instrumented;
  const overlay = await writeOverlay(input, instrumented, dirname(launch.path));
  const complaint = await compile(input, launch.path, overlay);
  if (complaint !== undefined) {
    const named = Array.from(complaint.matchAll(/^# (\S+)/gm), ([, importPath]) => importPath);
    const culprits = chosen.map(({ ImportPath }) => ImportPath).filter((importPath) => named.includes(importPath));
    if (culprits.length === 0) throw new Error(complaint);
    const reason = firstLines(complaint);
    const notices = culprits.map(
      (importPath): BuildNotice => ({ kind: "package-not-instrumented", importPath, reason }),
    );
    const spared = new Set([...input.spared, ...culprits]);
    return addHook({ ...binary, notices: [...binary.notices, ...notices] }, { ...input, spared });
  }
  return {
    ...{ ...binary, sites, tests, examples },
    extraSites: extra.map((each) => ({ ...each, file: realPath(each.file) })),
    provesLeaks: input.toolchain.minor >= GO_WITH_HIDDEN_LEAK_DETECTOR,
    dependencies: dependenciesAmong(
      input.graph.imports.filter((each) => !chosen.includes(each) && !input.spared.has(each.ImportPath)),
    ),
    notices: [...binary.notices, ...problems.map((reason): BuildNotice => ({ kind: "file-not-instrumented", reason }))],
    launch: { ...launch, moduleCopies: overlay.moduleCopies },
  };
}

/** Gives the compiler's complaint, if it has one. */
async function compile(input: Instrumenting, path: string, overlay: Overlay | undefined): Promise<string | undefined> {
  const { toolchain, flags, buildFlags, graph, options } = input;
  const linkerFlags = toolchain.minor === GO_WITH_HIDDEN_LEAK_DETECTOR ? ["-checklinkname=0"] : [];
  // Vet cannot enter a package that exists only in the overlay.
  const common = ["test", "-c", "-vet=off", ...compileFlags(buildFlags, linkerFlags, options.debug !== undefined)];
  const args = [...common, "-o", path, ...overlayFlag(overlay?.path ?? flags.overlay), graph.tested.ImportPath];
  const key = [graph.tested.Dir, common, overlay && [options.plain, options.instrument]];
  let complaint: string | undefined;
  await withRecentBinary(key, path, async () => {
    const { code, stdout, stderr } = await toolchain.go(args, { env: { GOTMPDIR: dirname(path), ...overlay?.env } });
    if (code !== 0) complaint = (stderr + stdout).trim();
    return code === 0;
  });
  return complaint;
}

function overlayFlag(path: string | undefined): string[] {
  return path ? [`-overlay=${path}`] : [];
}

function dependenciesAmong(packages: GoPackage[]): Binary["dependencies"] {
  return packages.map(({ ImportPath, Module, Dir }) => ({
    importPath: ImportPath,
    module: Module?.Path ?? ImportPath,
    directory: Dir,
  }));
}

function firstLines(text: string): string {
  return text.split("\n").slice(0, 4).join("\n");
}
