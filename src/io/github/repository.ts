/** github.com, or an installation of GitHub Enterprise. */
export interface GitHubHost {
  /** In lower case, with its port where that is not the default. */
  name: string;
  webUrl: string;
  apiUrl: string;
}

export interface Repository {
  host: GitHubHost;
  owner: string;
  name: string;
}

export const GITHUB_COM: GitHubHost = {
  name: "github.com",
  webUrl: "https://github.com",
  apiUrl: "https://api.github.com",
};

const SEGMENT = /^(?!\.{1,2}$)[\w.-]+$/;
const SCP_LIKE = /^(?:[^@/\s]+@)?([^:/\s]{2,}):(?!\/\/)\/?(.+)$/;
/** `github.com-work` is the usual SSH alias for a second account. */
const GITHUB_COM_ALIAS = /^(?:(?:www|ssh|api)\.)?github\.com(?:[-_][\w-]+)?$/;
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

/** The host that serves `url`. Only a loopback host is spoken to without TLS. */
export function hostOf(url: URL): GitHubHost {
  if (GITHUB_COM_ALIAS.test(url.hostname.toLowerCase())) return GITHUB_COM;
  // The port of an SSH remote is not the web server's.
  const name = (/^https?:$/.test(url.protocol) ? url.host : url.hostname).toLowerCase();
  const webUrl = `${url.protocol === "http:" && LOOPBACK.test(url.hostname) ? "http" : "https"}://${name}`;
  return { name, webUrl, apiUrl: name.endsWith(".ghe.com") ? `https://api.${name}` : `${webUrl}/api/v3` };
}

/** Reads `owner/name`, `host/owner/name`, a git remote, or the URL of any page of a repository. */
export function parseRepository(text: string): Repository | undefined {
  const address = asUrl(text.trim());
  if (!URL.canParse(address)) return undefined;
  const url = new URL(address);
  const [owner = "", name = ""] = url.pathname.split("/").filter(Boolean);
  const bareName = name.replace(/\.git$/, "");
  if (!url.hostname || !SEGMENT.test(owner) || !SEGMENT.test(bareName)) return undefined;
  return { host: hostOf(url), owner, name: bareName };
}

export function fullName({ owner, name }: Repository): string {
  return `${owner}/${name}`;
}

export function repositoryUrl(repository: Repository): string {
  return `${repository.host.webUrl}/${fullName(repository)}`;
}

export function distinctRepositories(repositories: Repository[]): Repository[] {
  return [...new Map(repositories.map((one) => [repositoryUrl(one).toLowerCase(), one])).values()];
}

function asUrl(text: string): string {
  if (text.includes("://")) return text;
  const scp = SCP_LIKE.exec(text);
  if (scp) return `ssh://${scp[1]}/${scp[2]}`;
  if (/^[\w-]+\/[\w.-]+$/.test(text)) return `${GITHUB_COM.webUrl}/${text}`;
  return /^[\w-]+\.[\w.-]+\//.test(text) ? `https://${text}` : "";
}
