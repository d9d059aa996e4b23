import { homedir } from "node:os";
import { delimiter, join } from "node:path";

/** Where Go keeps code that is not the user's. */
export interface Libraries {
  moduleCache?: string;
  goroot?: string;
}

/** By the environment and Go's defaults, without running `go`. */
export function defaultLibraries(env: NodeJS.ProcessEnv = process.env): Libraries {
  const gopath = env.GOPATH?.split(delimiter)[0] || join(homedir(), "go");
  const installed =
    process.platform === "win32" ? join(env.ProgramFiles ?? "C:\\Program Files", "Go") : "/usr/local/go";
  return { moduleCache: env.GOMODCACHE || join(gopath, "pkg", "mod"), goroot: env.GOROOT || installed };
}
