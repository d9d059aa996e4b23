// Builds and calls the Go program in ../go/instrument.
import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { cachePath } from "../../io/cacheDirectory";
import { openToolchain, type Toolchain } from "../build/toolchain";
import { capture } from "../exec/process";
import { goSources } from "../goSources";
import type { Site, Target } from "../old/model";

export interface PackageRequest {
  importPath: string;
  /** Which statements get sites: none, those that synchronise, also those that call anything, or all. */
  depth: "none" | "sync" | "calls" | "statements";
  files: { path: string; test?: boolean; lines?: number[] }[];
}

export interface Instrumented {
  sites: Site[];
  extra: { file: string; line: number; id: number }[];
  /** By the real file's path. */
  copies: Record<string, string>;
  tests: string[];
  /** Files that do not parse. */
  problems: string[];
}

/** `hook` is an import path. Without `out`, no copies are written. */
export async function instrument(
  toolchain: Toolchain,
  request: { packages: PackageRequest[]; hook?: string; out?: string },
): Promise<Instrumented> {
  const { code, stdout, stderr } = await capture(await instrumenterPath(toolchain), [], {
    cwd: goSources,
    env: process.env,
    signal: toolchain.signal,
    input: JSON.stringify(request),
  });
  if (code !== 0) throw new Error(stderr.trim());
  return JSON.parse(stdout);
}

/** The sites of one package's files, without a build: all that a harness gives, and one before every statement. */
export async function sitesOfFiles(
  target: Pick<Target, "go" | "cwd" | "env">,
  importPath: string,
  files: string[],
  signal?: AbortSignal,
): Promise<Site[]> {
  const packages: PackageRequest[] = [{ importPath, depth: "statements", files: files.map((path) => ({ path })) }];
  return (await instrument(await openToolchain(target, signal), { packages })).sites;
}

async function instrumenterPath(toolchain: Toolchain): Promise<string> {
  const { GOVERSION, GOROOT } = toolchain.variables;
  const source = join(goSources, "instrument");
  const hash = createHash("sha256").update(`${GOVERSION} ${process.platform} ${process.arch}`);
  for (const name of readdirSync(source).sort()) hash.update(readFileSync(join(source, name)));
  const suffix = process.platform === "win32" ? ".exe" : "";
  const path = cachePath("instrumenter", hash.digest("hex").slice(0, 16) + suffix);
  if (existsSync(path)) return path;

  mkdirSync(dirname(path), { recursive: true });
  const unfinished = `${path}.${randomUUID()}`;
  try {
    // The module may have chosen a newer toolchain than the `go` on the PATH, and its syntax must parse.
    const go = join(GOROOT, "bin", `go${suffix}`);
    const own = { GOFLAGS: " ", GOWORK: "off", GOOS: "", GOARCH: "", GO111MODULE: "on", GOTOOLCHAIN: "local", GOROOT };
    const built = await capture(go, ["build", "-buildvcs=false", "-o", unfinished, "."], {
      cwd: source,
      env: { ...toolchain.testEnv, ...own, PWD: source },
      signal: toolchain.signal,
    });
    if (built.code !== 0) throw new Error(built.stderr.trim());
    // Another loop may have got there first, and Windows cannot replace a program that is running.
    if (!existsSync(path)) renameSync(unfinished, path);
  } finally {
    rmSync(unfinished, { force: true });
  }
  return path;
}
