// Which instance of GitHub Enterprise issued the token of VS Code's sign-in. One provider serves them all.
import { type GitHubHost, hostOf } from "../../io/github/repository";

/** A setting's value in each place, as `inspect` gives it. */
interface Inspected {
  defaultValue?: unknown;
  globalValue?: unknown;
  workspaceValue?: unknown;
  workspaceFolderValue?: unknown;
}

export interface EnterpriseInstances {
  hosts: string[];
  /** Set only where the sign-in can be for no other host. */
  signedIn?: string;
}

/** From VS Code 1.141 `uris` replaces `uri`, even when it is empty. Before, it has no default and no effect. */
export function instancesIn(uri: Inspected, uris: Inspected): EnterpriseInstances {
  const isSet = [uris.globalValue, uris.workspaceValue, uris.workspaceFolderValue].some((value) => value !== undefined);
  const { globalValue, workspaceValue, workspaceFolderValue } = isSet && uris.defaultValue !== undefined ? uris : uri;
  const hosts = hostsIn(globalValue);
  const isUsers = [workspaceValue, workspaceFolderValue].every(
    (value) => value === undefined || JSON.stringify(value) === JSON.stringify(globalValue),
  );
  return { hosts, signedIn: isUsers && hosts.length === 1 ? hosts[0] : undefined };
}

/** Newer releases name a session's issuer, which then has the last word. */
export function mayGoTo(host: GitHubHost, session: object): boolean {
  const issuer = "authorizationServer" in session ? session.authorizationServer : undefined;
  return !issuer || hostsIn(String(issuer))[0] === host.name;
}

function hostsIn(value: unknown): string[] {
  const urls = [value].flat().filter((text): text is string => typeof text === "string" && URL.canParse(text));
  return [...new Set(urls.map((text) => hostOf(new URL(text)).name))];
}
