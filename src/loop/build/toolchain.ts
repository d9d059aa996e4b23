import { realpathSync } from "node:fs";
import { delimiter, join } from "node:path";
import { UserError } from "../../core/userError";
import { type Captured, capture } from "../exec/process";
import type { Target } from "../old/model";

const VARIABLES = ["GOVERSION", "GOROOT", "GOFLAGS", "GOMOD", "GOWORK", "GOOS", "GOHOSTOS", "CGO_ENABLED"] as const;
const OLDEST_MINOR = 19;

/** The user's `go`, as it behaves in one directory. */
export interface Toolchain {
  variables: Record<(typeof VARIABLES)[number], string>;
  /** What `go test` would give a test binary. */
  testEnv: NodeJS.ProcessEnv;
  signal: AbortSignal | undefined;
  /** Runs without GOFLAGS: callers pass on those of its flags that apply. */
  go(args: string[], options?: { cwd?: string; env?: NodeJS.ProcessEnv }): Promise<Captured>;
}

export async function openToolchain(
  target: Pick<Target, "go" | "cwd" | "env">,
  signal?: AbortSignal,
): Promise<Toolchain> {
  const cwd = realDirectory(target.cwd);
  const env: NodeJS.ProcessEnv = { ...process.env, ...target.env, PWD: cwd };
  const asked = await capture(target.go, ["env", "-json", ...VARIABLES], { cwd, env, signal });
  if (asked.code !== 0) throw new UserError(`go env failed in ${cwd}:\n${asked.stderr.trim()}`);
  const variables: Toolchain["variables"] = JSON.parse(asked.stdout);

  const minor = /go1\.(\d+)/.exec(variables.GOVERSION)?.[1];
  if (!variables.GOVERSION || Number(minor) < OLDEST_MINOR) {
    throw new UserError(`The loop needs Go 1.${OLDEST_MINOR} or later, and ${target.go} is older.`);
  }
  // Windows spells it Path.
  const path = Object.keys(env).find((name) => name.toUpperCase() === "PATH") ?? "PATH";
  return {
    variables,
    signal,
    testEnv: { ...env, [path]: [join(variables.GOROOT, "bin"), env[path]].filter(Boolean).join(delimiter) },
    go(args, options = {}): Promise<Captured> {
      const directory = options.cwd ?? cwd;
      // An empty GOFLAGS would fall back to the one that `go env -w` stored.
      return capture(target.go, args, {
        cwd: directory,
        env: { ...env, PWD: directory, GOFLAGS: " ", ...options.env },
        signal,
      });
    },
  };
}

function realDirectory(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (cause) {
    throw new UserError(`The directory ${path} does not exist.`, { cause });
  }
}
