// What differs between operating systems. The platform is a parameter, so that every branch is tested on any of them.
import { posix, win32 } from "node:path";

export type Platform = NodeJS.Platform;
export type Environment = NodeJS.ProcessEnv;

export function executableName(name: string, platform: Platform = process.platform): string {
  return platform === "win32" ? `${name}.exe` : name;
}

/** Windows ignores the case of a variable's name, and a copy of `process.env` does not. */
export function variableOf(env: Environment, name: string, platform: Platform = process.platform): string | undefined {
  return env[spellingIn(env, name, platform)];
}

/** A copy of `env` with these variables set, or removed where their value is undefined. */
export function withVariables(
  env: Environment,
  variables: Environment,
  platform: Platform = process.platform,
): Environment {
  const result = { ...env };
  for (const [name, value] of Object.entries(variables)) {
    // Of two spellings Node would pass on the first in sorted order, whichever was meant.
    const spelling = spellingIn(result, name, platform);
    if (value === undefined) delete result[spelling];
    else result[spelling] = value;
  }
  return result;
}

/** The user's own environment, with `variables` laid over it. */
export function usersEnvironment(
  variables: Environment,
  inherited: Environment = process.env,
  platform: Platform = process.platform,
): Environment {
  // The editor sets this to run the loop. A test that starts an Electron program would get a bare Node instead.
  return withVariables(inherited, { ELECTRON_RUN_AS_NODE: undefined, ...variables }, platform);
}

export function withFirstOnPath(
  env: Environment,
  directory: string,
  platform: Platform = process.platform,
): Environment {
  const { delimiter } = platform === "win32" ? win32 : posix;
  const PATH = [directory, variableOf(env, "PATH", platform)].filter(Boolean).join(delimiter);
  return withVariables(env, { PATH }, platform);
}

/** What Go's `os.TempDir` would give in `env`, if `env` says. */
export function temporaryDirectoryOf(env: Environment, platform: Platform = process.platform): string | undefined {
  if (platform !== "win32") return env.TMPDIR || "/tmp";
  return variableOf(env, "TMP", platform) || variableOf(env, "TEMP", platform);
}

export function temporaryVariables(directory: string, platform: Platform = process.platform): Environment {
  return platform === "win32" ? { TMP: directory, TEMP: directory } : { TMPDIR: directory };
}

function spellingIn(env: Environment, name: string, platform: Platform): string {
  if (platform !== "win32") return name;
  return Object.keys(env).find((each) => each.toUpperCase() === name.toUpperCase()) ?? name;
}
