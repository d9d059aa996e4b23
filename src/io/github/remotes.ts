// Reads git's configuration files instead of running git, so that it is safe in an untrusted workspace.
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { distinctRepositories, type GitHubHost, parseRepository, type Repository } from "./repository";
import { hostsOfEnvironment } from "./token";

interface Entry {
  section: string;
  subsection: string;
  key: string;
  value: string;
}

const PREFERRED = ["upstream", "origin"];

/**
 * The GitHub repositories among the remotes of the checkout that holds `directory`: `upstream`, `origin`, then the rest.
 * A host counts as GitHub by its name, by `GH_HOST`, or by being among `enterpriseHosts`.
 */
export async function repositoriesOf(directory: string, enterpriseHosts: string[] = []): Promise<Repository[]> {
  const checkout = await findCheckout(directory);
  if (!checkout) return [];
  const files = [join(homedir(), ".gitconfig"), join(checkout.gitDirectory, "config")];
  const entries = (await Promise.all(files.map(readOrEmpty))).flatMap(parseConfig);
  const known = [...enterpriseHosts, ...hostsOfEnvironment()];
  const repositories = entries
    .filter(({ section, key }) => section === "remote" && key === "url")
    .sort((a, b) => rank(a.subsection) - rank(b.subsection))
    .flatMap(({ value }) =>
      [value, rewritten(value, entries)]
        .flatMap((url) => (url.includes(":") && parseRepository(url)) || [])
        .filter(({ host }) => isGitHub(host, known))
        .slice(0, 1),
    );
  return distinctRepositories(repositories);
}

/** The checkout that holds `directory`. A worktree or a submodule keeps its configuration elsewhere. */
export async function findCheckout(directory: string): Promise<{ root: string; gitDirectory: string } | undefined> {
  const root = resolve(directory);
  const pointer = /^gitdir: (.+)/.exec(await readOrEmpty(join(root, ".git")))?.[1];
  const own = resolve(root, pointer?.trim() ?? ".git");
  if (await readOrEmpty(join(own, "HEAD"))) {
    return { root, gitDirectory: resolve(own, (await readOrEmpty(join(own, "commondir"))).trim()) };
  }
  return dirname(root) === root ? undefined : findCheckout(dirname(root));
}

function isGitHub({ name }: GitHubHost, known: string[]): boolean {
  return /(?:^|\.)github\.|\.ghe\.com$/.test(name) || known.includes(name);
}

function rank(remote: string): number {
  return PREFERRED.includes(remote) ? PREFERRED.indexOf(remote) : PREFERRED.length;
}

/** Applies the longest `url.BASE.insteadOf` that fits, as git does. */
function rewritten(url: string, entries: Entry[]): string {
  const [rule] = entries
    .filter(({ section, key, value }) => section === "url" && key === "insteadof" && url.startsWith(value))
    .sort((a, b) => b.value.length - a.value.length);
  return rule ? rule.subsection + url.slice(rule.value.length) : url;
}

function parseConfig(text: string): Entry[] {
  const entries: Entry[] = [];
  let header = { section: "", subsection: "" };
  for (const line of text.split("\n").map((raw) => raw.trim())) {
    const [, section, subsection = ""] = /^\[([\w.-]+)(?:\s+"(.*)")?\]/.exec(line) ?? [];
    if (section) header = { section: section.toLowerCase(), subsection };
    const [, key, value = ""] = /^(\w+)\s*=\s*"?([^\s";#]+)/.exec(line) ?? [];
    if (key) entries.push({ ...header, key: key.toLowerCase(), value });
  }
  return entries;
}

function readOrEmpty(path: string): Promise<string> {
  return readFile(path, "utf8").catch(() => "");
}
