// What a build takes and gives. A Binary is plain data, so a simulated executor can make one up.
import type { DebugSites } from "../choices/instrumenter";
import type { Choice, Site } from "../choices/model";
import type { PatchedFile } from "../choices/patch";
import type { Toolchain } from "./toolchain";

/** Where and how `go` is run. */
export interface GoSetup {
  /** Any directory inside the module or workspace. */
  cwd: string;
  /** The `go` program. */
  go: string;
  /** Laid over this process's environment. */
  env: Record<string, string>;
  /** Flags of `go test`, as a user would pass them. */
  goTestFlags: string[];
}

export interface BuildOptions {
  /** For our own checkout of an earlier commit, which lies outside the folder that `flakelens mcp` keeps to. */
  isCopy?: true;
  signal?: AbortSignal;
  /** Package patterns to instrument beyond the module's own, such as those of `dependenciesMet`. */
  instrument?: string[];
  /** Builds without sites. The hook still tells runs apart, times them and looks for leaks. */
  plain?: boolean;
  /** Statements that get a site whatever they do. `file` is absolute; `line` is any line of the statement. */
  extraSites?: { file: string; line: number }[];
  /** Packages, by import path, in which every statement gets a site: where an edit may have moved a replay's. */
  everyStatement?: string[];
  /** For a debugger: unoptimised, with DWARF and true paths. */
  debug?: DebugSites;
}

/** One package's tests, built. It serves any of them. */
export interface Binary {
  importPath: string;
  /** The package's directory, in which its tests run. */
  directory: string;
  module: { path: string; root: string };
  /** Of the package, and of what it imports from the module, the workspace and local replacements. */
  sourceDirectories: string[];
  /** `sites[id]` is the site with that id. */
  sites: Site[];
  /** The site of each of `BuildOptions.extraSites` that names a statement. `file` has its links resolved. */
  extraSites: { file: string; line: number; id: number }[];
  /** The top-level tests. */
  tests: string[];
  /** These run once in a process, however high the count. */
  examples: string[];
  /** Set where instrumenting failed, with the reason. The binary then has no hook, and makes one plain run a process. */
  instrumentingError?: string;
  race: boolean;
  /** Ginkgo refuses to run a suite twice in one process. */
  ginkgo: boolean;
  /** Whether the runtime can prove a leak or a deadlock, as it can from Go 1.26. */
  provesLeaks: boolean;
  /** What the test imports from outside the standard library and has no sites. */
  dependencies: Dependency[];
  /** What the user's `go test` flags ask of each run. */
  asked: { run?: string; timeoutMillis?: number; gomaxprocs: number[] };
  notices: BuildNotice[];
  buildMillis: number;
  launch: Launch;
}

export interface Dependency {
  importPath: string;
  module: string;
  directory: string;
}

/** What only the code that starts processes needs. */
export interface Launch {
  path: string;
  /** What `go test` would give the binary. */
  env: NodeJS.ProcessEnv;
  /** The user's flags for the binary. */
  flags: string[];
  /** Instrumented dependencies are built from copies, whose paths the output shows. */
  moduleCopies: { original: string; copy: string }[];
}

export type BuildNotice =
  | { kind: "no-race-detector"; reason: string }
  | { kind: "flags-left-out"; flags: string[] }
  | { kind: "pattern-unmatched"; pattern: string }
  | { kind: "package-not-instrumented"; importPath: string; reason: string }
  | { kind: "file-not-instrumented"; reason: string };

/** A package that has tests. */
export interface TestPackage {
  importPath: string;
  directory: string;
}

/** Builds any number of packages with one toolchain. `openBuilder` in builder.ts makes one. */
export interface Builder {
  readonly toolchain: Toolchain;
  /** The packages with tests that the patterns name. One that does not compile is listed too, and fails in `build`. */
  list(patterns: string[], signal?: AbortSignal): Promise<TestPackage[]>;
  /** `pattern` names one package. Throws a UserError with the compiler's words. Calls may overlap. Runs no test. */
  build(pattern: string, options?: BuildOptions): Promise<Binary>;
  /** The sites that `build` would give, without linking. */
  sites(
    pattern: string,
    options?: BuildOptions,
  ): Promise<Pick<Binary, "importPath" | "directory" | "module" | "sites">>;
  /** The files as they must be for Go alone to force the choices, whose sites are of a build with these options. */
  patch(pattern: string, choices: Choice[], options?: BuildOptions): Promise<PatchedFile[]>;
  /** Removes one binary's files. */
  release(binary: Binary): void;
  /** Removes every binary's files. */
  dispose(): void;
}
