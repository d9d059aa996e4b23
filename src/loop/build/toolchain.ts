import { realpathSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../core/userError";
import { MINIMUM_GO } from "../choices/instrumenter";
import { type Environment, usersEnvironment, withFirstOnPath, withVariables } from "../exec/platform";
import { type Captured, capture } from "../exec/process";
import type { GoSetup } from "./model";

const VARIABLES = [
  "GOVERSION",
  "GOROOT",
  "GOFLAGS",
  "GOMOD",
  "GOMODCACHE",
  "GOWORK",
  "GOOS",
  "GOHOSTOS",
  "CGO_ENABLED",
] as const;

/** The user's `go`, as it behaves in one directory. */
export interface Toolchain {
  /** The `go` program. */
  program: string;
  /** With its links resolved. */
  cwd: string;
  variables: Record<(typeof VARIABLES)[number], string>;
  /** 26 for Go 1.26. */
  minor: number;
  /** What `go` itself is given. It has no GOFLAGS: callers pass on those of its flags that apply. */
  env: Environment;
  /** What `go test` would give a test binary. */
  testEnv: Environment;
  signal: AbortSignal | undefined;
  go(args: string[], options?: { cwd?: string; env?: Environment }): Promise<Captured>;
  /** The same toolchain, whose work `signal` stops too. */
  until(signal: AbortSignal | undefined): Toolchain;
}

export async function openToolchain(
  setup: Pick<GoSetup, "go" | "cwd" | "env">,
  signal?: AbortSignal,
): Promise<Toolchain> {
  const cwd = realDirectory(setup.cwd);
  const usersEnv = usersEnvironment({ ...setup.env, PWD: cwd });
  const asked = await capture(setup.go, ["env", "-json", ...VARIABLES], { cwd, env: usersEnv, signal });
  if (asked.code !== 0) throw new UserError(`go env failed in ${cwd}:\n${asked.stderr.trim()}`);
  const variables: Toolchain["variables"] = JSON.parse(asked.stdout);

  const minor = minorOf(variables.GOVERSION);
  if (minor < minorOf(`go${MINIMUM_GO}`)) {
    throw new UserError(
      `The loop needs Go ${MINIMUM_GO} or later, and ${setup.go} is ${variables.GOVERSION || "older"}.`,
      {
        hint: "A newer Go builds the same module: go.mod need not change.",
      },
    );
  }
  // An empty GOFLAGS would fall back to the one that `go env -w` stored.
  const env = withVariables(usersEnv, { GOFLAGS: " " });
  const testEnv = withFirstOnPath(usersEnv, join(variables.GOROOT, "bin"));
  const stoppedBy = (signal: AbortSignal | undefined): Toolchain => ({
    ...{ program: setup.go, cwd, variables, minor, env, testEnv, signal },
    go(args, { cwd: directory = cwd, env: more } = {}): Promise<Captured> {
      return capture(setup.go, args, { cwd: directory, env: withVariables(env, { PWD: directory, ...more }), signal });
    },
    until: (other) => stoppedBy(signal && other ? AbortSignal.any([signal, other]) : (signal ?? other)),
  });
  return stoppedBy(signal);
}

/** A toolchain built from a commit may name no release, and is then taken to be new. */
function minorOf(version: string): number {
  return version ? Number(/go1\.(\d+)/.exec(version)?.[1] ?? Number.POSITIVE_INFINITY) : 0;
}

function realDirectory(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (cause) {
    throw new UserError(`The directory ${path} does not exist.`, { cause });
  }
}
