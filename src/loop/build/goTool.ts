// Builds and calls the Go programs that ship as source: each reads JSON on its standard input and answers with JSON.
import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { cachePath } from "../../io/cacheDirectory";
import { pruneFolder } from "../../io/files";
import { executableName, withVariables } from "../exec/platform";
import { capture } from "../exec/process";
import { goSources } from "../goSources";
import type { Toolchain } from "./toolchain";

/** By the program's path, so that builds which overlap make it once. */
const building = new Map<string, Promise<void>>();

/** `name` is the program's folder in go/. `store` holds the built programs. */
export async function runGoTool<Response>(
  toolchain: Toolchain,
  name: string,
  request: unknown,
  { args = [], store = cachePath("tools") }: { args?: string[]; store?: string } = {},
): Promise<Response> {
  const path = join(store, executableName(`${name}-${versionOf(toolchain)}`));
  const call = async (): Promise<Response> => {
    const { cwd, env, signal } = toolchain;
    const { code, stdout, stderr } = await capture(path, args, { cwd, env, signal, input: JSON.stringify(request) });
    if (code !== 0) throw new Error(stderr.trim() || `${name} ended without an answer.`);
    return JSON.parse(stdout);
  };
  if (existsSync(path)) {
    try {
      return await call();
    } catch {
      // A full disk or a crash may have damaged the file. If it is whole, the second call fails in the same words.
      toolchain.signal?.throwIfAborted();
    }
  }
  if (!building.has(path))
    building.set(
      path,
      buildTool(toolchain, name, path).finally(() => building.delete(path)),
    );
  await building.get(path);
  return call();
}

async function buildTool(toolchain: Toolchain, name: string, path: string): Promise<void> {
  const { GOROOT } = toolchain.variables;
  mkdirSync(dirname(path), { recursive: true });
  await pruneFolder(dirname(path));
  const unfinished = `${path}.${randomUUID()}`;
  try {
    // The module may have chosen a newer toolchain than the `go` on the PATH, and its syntax must parse.
    const go = join(GOROOT, "bin", executableName("go"));
    const own = { GOWORK: "off", GOOS: "", GOARCH: "", GO111MODULE: "on", GOTOOLCHAIN: "local", GOROOT };
    const built = await capture(
      go,
      ["build", "-buildvcs=false", "-trimpath", "-ldflags=-w", "-o", unfinished, `./${name}`],
      {
        cwd: goSources,
        env: withVariables(toolchain.env, { ...own, PWD: goSources }),
        signal: toolchain.signal,
      },
    );
    if (built.code !== 0) throw new Error(built.stderr.trim());
    try {
      renameSync(unfinished, path);
    } catch (error) {
      // Windows cannot replace a program that another loop is running.
      if (!existsSync(path)) throw error;
    }
  } finally {
    rmSync(unfinished, { force: true });
  }
}

let sourcesHash: string | undefined;

function versionOf({ variables }: Toolchain): string {
  sourcesHash ??= shippedGoFiles(goSources)
    .reduce((hash, file) => hash.update(readFileSync(file)), createHash("sha256"))
    .digest("hex");
  const key = `${sourcesHash} ${variables.GOVERSION} ${process.platform} ${process.arch}`;
  return createHash("sha256").update(key).digest("hex").slice(0, 16);
}

function shippedGoFiles(directory: string): string[] {
  return readdirSync(directory, { withFileTypes: true })
    .flatMap((entry) => {
      const path = join(directory, entry.name);
      if (entry.isDirectory()) return entry.name === "testdata" ? [] : shippedGoFiles(path);
      return isShippedGoFile(entry.name) ? [path] : [];
    })
    .sort();
}

export function isShippedGoFile(name: string): boolean {
  return name.endsWith(".go") && !name.endsWith("_test.go");
}
