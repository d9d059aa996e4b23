// A token goes only to the host that it was made for. A remote or a workspace setting can name any host.
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";
import { GITHUB_COM, type GitHubHost } from "./repository";

export interface TokenOptions {
  /** Whether `gh` may be run. Pass false in an untrusted workspace. */
  mayRun?: boolean;
  env?: NodeJS.ProcessEnv;
}

const CLOUD_VARIABLES = ["GH_TOKEN", "GITHUB_TOKEN"];
const ENTERPRISE_VARIABLES = ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];
const GH_TIMEOUT_MS = 10_000;

/** The user's token for `host`, from the environment or from `gh`. */
export async function tokenFor(host: GitHubHost, options: TokenOptions = {}): Promise<string | undefined> {
  const { mayRun = true, env = process.env } = options;
  const fromEnvironment = variablesFor(host, env)
    .map((name) => env[name]?.trim())
    .find(Boolean);
  return fromEnvironment ?? (mayRun ? tokenOfGh(host, env) : undefined);
}

/** The hosts that the user's own environment calls GitHub. */
export function hostsOfEnvironment(env: NodeJS.ProcessEnv = process.env): string[] {
  return [hostName(env.GH_HOST), hostName(env.GITHUB_SERVER_URL)].filter(Boolean);
}

function variablesFor({ name }: GitHubHost, env: NodeJS.ProcessEnv): string[] {
  const chosen = hostName(env.GH_HOST);
  // A workflow's token belongs to the server that runs it. gh uses these variables for a ghe.com tenant too.
  const cloud = hostName(env.GITHUB_SERVER_URL) || (chosen.endsWith(".ghe.com") ? chosen : GITHUB_COM.name);
  return [
    ...(name === chosen && name !== GITHUB_COM.name ? ENTERPRISE_VARIABLES : []),
    ...(name === cloud ? CLOUD_VARIABLES : []),
  ];
}

function hostName(setting = ""): string {
  return setting.toLowerCase().replace(/^https?:\/\/|\/$/g, "");
}

async function tokenOfGh(host: GitHubHost, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  // gh would answer with these variables whichever host it is asked about.
  const hidden = [...CLOUD_VARIABLES, ...ENTERPRISE_VARIABLES];
  const ownEnv = Object.fromEntries(Object.entries(env).filter(([name]) => !hidden.includes(name.toUpperCase())));
  try {
    // Windows looks for a program in the current directory first, so that must not be the workspace.
    const options = { env: ownEnv, cwd: homedir(), timeout: GH_TIMEOUT_MS, windowsHide: true };
    const { stdout } = await promisify(execFile)("gh", ["auth", "token", `--hostname=${host.name}`], options);
    return stdout.trim() || undefined;
  } catch {
    // No gh, or not signed in there. Public repositories work without a token.
    return undefined;
  }
}
