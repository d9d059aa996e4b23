import { UserError } from "../../core/userError";
import { repositoriesOf } from "../github/remotes";
import { distinctRepositories, fullName, parseRepository, type Repository } from "../github/repository";

export { distinctRepositories };

/** Where a project's issues are. With neither `path` nor `repositories`, the git remotes of `directory` decide. */
export interface TrackerOptions {
  /** A folder of issues or an export. A relative path starts at `directory`. */
  path?: string;
  /** `owner/name`, or URLs. */
  repositories?: string[];
  /** The labels that the cache must have been synced with. */
  labels?: string[];
  /** Hosts that are GitHub Enterprise although their names do not say so. */
  enterpriseHosts?: string[];
  /** Absent in a window with no folder. */
  directory?: string;
}

export async function repositoriesFor({
  path,
  repositories = [],
  directory,
  enterpriseHosts,
}: TrackerOptions): Promise<Repository[]> {
  if (repositories.length > 0) return distinctRepositories(repositories.map(namedRepository));
  return path || !directory ? [] : (await repositoriesOf(directory, enterpriseHosts)).slice(0, 1);
}

/** `owner/name` of each repository that is the project's: named, a remote, or the workflow's. */
export async function ownRepositories(options: TrackerOptions): Promise<string[]> {
  const { repositories = [], directory, enterpriseHosts } = options;
  const remotes = directory ? await repositoriesOf(directory, enterpriseHosts) : [];
  const workflows = process.env.GITHUB_REPOSITORY ? [process.env.GITHUB_REPOSITORY] : [];
  return [...[...repositories.map(namedRepository), ...remotes].map(fullName), ...workflows];
}

function namedRepository(text: string): Repository {
  const repository = parseRepository(text);
  if (repository) return repository;
  throw new UserError(`"${text.replace(/\/\/[^/]*@/, "//")}" does not name a GitHub repository.`, {
    hint: "Write owner/name, or its URL.",
  });
}
