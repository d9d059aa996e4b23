import * as vscode from "vscode";
import { GITHUB_COM, type GitHubHost } from "../../io/github/repository";
import { tokenFor } from "../../io/github/token";
import { mayGoTo } from "./enterprise";
import { enterpriseInstances } from "./settings";

/** GitHub has no narrower scope that reads a private repository. */
const SCOPES = ["repo"];
/** Where no provider is installed, VS Code waits several seconds for one before it gives up. */
const SILENT_LIMIT_MS = 3000;

/** The user's token for `host`: from the environment or `gh`, or VS Code's sign-in. Only `ask` may prompt. */
export async function editorTokenFor(host: GitHubHost, { ask }: { ask: boolean }): Promise<string | undefined> {
  const own = await tokenFor(host, { mayRun: vscode.workspace.isTrusted });
  return own ?? sessionToken(host, ask);
}

export function canSignIn(host: GitHubHost): boolean {
  return providerOf(host) !== undefined;
}

/** A token of VS Code's own sign-in. Undefined where the user declines. */
export async function sessionToken(host: GitHubHost, ask: boolean): Promise<string | undefined> {
  const provider = providerOf(host);
  if (!provider) return undefined;
  const session = vscode.authentication.getSession(provider, SCOPES, ask ? { createIfNone: true } : { silent: true });
  const token = Promise.resolve(session).then(
    (found) => (found && mayGoTo(host, found) ? found.accessToken : undefined),
    () => undefined,
  );
  const limit = (): Promise<undefined> =>
    new Promise((resolve) => setTimeout(() => resolve(undefined), SILENT_LIMIT_MS));
  return ask ? token : Promise.race([token, limit()]);
}

function providerOf({ name }: GitHubHost): string | undefined {
  if (name === GITHUB_COM.name) return "github";
  return name === enterpriseInstances().signedIn ? "github-enterprise" : undefined;
}
