// Gathers a project's issues from disk. Nothing here uses the network or runs a program.
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Decision } from "../../core/issues/decisions";
import { grouped } from "../../core/text/count";
import { describeError } from "../../core/userError";
import { fullName, type Repository } from "../github/repository";
import { isComplete, isOutdated, readCacheOf } from "./cache";
import { decisionsFileOf, readDecisions } from "./decisionsFile";
import type { LoadedIssues } from "./loaded";
import { readLocalIssues } from "./local";
import { ownRepositories, repositoriesFor, type TrackerOptions } from "./scope";
import { sameLabels } from "./selection";

export function localPathOf({ path, directory = "" }: TrackerOptions): string | undefined {
  return path ? resolve(directory, path.replace(/^~(?=[\\/])/, homedir)) : undefined;
}

/** Throws a `UserError` where the options name what does not exist. */
export async function loadIssues(options: TrackerOptions, repositoriesInUse?: number): Promise<LoadedIssues[]> {
  const path = localPathOf(options);
  const repositories = await repositoriesFor(options);
  const qualified = (repositoriesInUse ?? repositories.length) + Number(Boolean(path)) > 1;
  return Promise.all([
    ...(path ? [readLocalIssues(path, await ownRepositories(options))] : []),
    ...repositories.map((repository) => readSynced(repository, options.labels ?? [], qualified)),
  ]);
}

/** A damaged file must not keep a log from being read. */
export async function loadDecisions({
  directory,
}: TrackerOptions): Promise<{ decisions: Decision[]; notes: string[] }> {
  try {
    return { decisions: directory ? await readDecisions(await decisionsFileOf(directory)) : [], notes: [] };
  } catch (error) {
    return { decisions: [], notes: [describeError(error)] };
  }
}

async function readSynced(repository: Repository, labels: string[], qualified: boolean): Promise<LoadedIssues> {
  const name = fullName(repository);
  const cache = await readCacheOf(repository);
  const toDo = (state: string): string[] => [`The issues of ${name} ${state}. Run Sync Issues, or: flakelens sync`];
  if (cache === "absent") return { issues: [], complete: false, notes: toDo("have not been synced") };
  if (cache === "damaged") return { issues: [], complete: false, notes: toDo("are in a damaged cache") };

  const issues = cache.issues.map(({ updatedAt: _updatedAt, commentsDue: _commentsDue, ...issue }) => ({
    ...issue,
    id: qualified ? `${cache.fullName}#${issue.id}` : issue.id,
    url: `${repository.host.webUrl}/${cache.fullName}/issues/${issue.id}`,
    ...(isOutdated(cache) && { foreign: true as const }),
  }));
  if (!isComplete(cache)) return { issues, complete: false, notes: toDo("are only partly synced") };
  if (labels.length > 0 && !sameLabels(labels, cache.labels)) {
    return { issues, complete: false, notes: toDo("were synced with other labels") };
  }
  const chosen = cache.labels.length > 0 ? `have the label ${cache.labels.join(" or ")}` : "look like flake reports";
  const scope = `only the issues of ${name} that ${chosen} (${grouped(issues.length)})`;
  return { issues, complete: true, scope, notes: issues.length > 0 ? [] : [`${name} has no flake reports to check.`] };
}
