import { rename, rm } from "node:fs/promises";
import { count, grouped } from "../../core/text/count";
import { UserError } from "../../core/userError";
import { isRecord } from "../files";
import { type ClientOptions, githubClient } from "../github/client";
import { explainGitHubError } from "../github/errors";
import { fullName, parseRepository, type Repository } from "../github/repository";
import { cacheFileOf, emptyCache, type IssueCache, isOutdated, readCache, readCacheOf, writeCache } from "./cache";
import { textOf } from "./issueJson";
import { withLock } from "./lock";
import { Pages } from "./pages";
import { isWanted, sameLabels } from "./selection";
import { SyncRun } from "./syncRun";

export interface SyncOptions
  extends Pick<ClientOptions, "token" | "env" | "signal" | "maxWaitSeconds" | "timeoutSeconds"> {
  /** The labels of flake reports. Empty for the usual ones and titles; absent for those of the last sync. */
  labels?: string[];
  /** Fetch everything anew. What was synced before stays in use until that is done. */
  fresh?: boolean;
  onProgress?(message: string): void;
}

export interface SyncResult {
  /** `owner/name` of the repository that holds the issues. */
  repository: string;
  issues: number;
  updated: number;
  notes: string[];
}

/** A large cache is not saved after every request: it waits one request for each this many characters of its size. */
const LENGTH_PER_UNSAVED_STEP = 500_000;

/** Brings a repository's cached issues up to date. What it fetched is kept even if it then fails or is cancelled. */
export async function syncIssues(repository: Repository, options: SyncOptions = {}): Promise<SyncResult> {
  const { token, signal, onProgress } = options;
  const { host } = repository;
  const onWait = (seconds: number): void => onProgress?.(`waiting ${seconds} s for the rate limit of ${host.name}`);
  const pages = new Pages(githubClient(host, { ...options, onWait }), host);
  const path = cacheFileOf(repository);
  try {
    return await withLock(path, { signal, onWait: () => onProgress?.("waiting for another sync to end") }, async () => {
      const notes: string[] = [];
      const { cache, isRebuild } = await startingPoint(repository, pages, options, notes);
      const updated = await runAndSave(cache, isRebuild ? rebuildFileOf(path) : path, pages, options);
      if (isRebuild) await rename(rebuildFileOf(path), path);
      else await rm(rebuildFileOf(path), { force: true });
      if (cache.issues.length === 0) notes.push(`No issue of ${cache.fullName} has ${describeLabels(cache.labels)}.`);
      return { repository: cache.fullName, issues: cache.issues.length, updated, notes };
    });
  } catch (error) {
    signal?.throwIfAborted();
    throw explainGitHubError(error, {
      host,
      subject: `the issues of ${fullName(repository)}`,
      hasToken: Boolean(token),
    });
  }
}

export function describeSync({ repository, issues, updated, notes }: SyncResult): string {
  const changed = updated > 0 ? `${grouped(updated)} new or changed` : "none changed";
  return [`${repository}: ${count(issues, "issue")}, ${changed}.`, ...notes].join(" ");
}

/** Where a fresh sync keeps its work until it is done. */
function rebuildFileOf(cacheFile: string): string {
  return `${cacheFile}.fresh`;
}

async function startingPoint(
  repository: Repository,
  pages: Pages,
  options: SyncOptions,
  notes: string[],
): Promise<{ cache: IssueCache; isRebuild?: boolean }> {
  const path = cacheFileOf(repository);
  const begun = await readCache(rebuildFileOf(path));
  if (typeof begun !== "string" && sameLabels(options.labels ?? begun.labels, begun.labels)) {
    return { cache: begun, isRebuild: true };
  }
  const stored = await readCacheOf(repository);
  if (stored === "damaged") notes.push("The cache was damaged, and has been rebuilt.");
  const known = typeof stored === "string" ? undefined : stored;
  const labels = options.labels ?? known?.labels ?? [];
  if (!known || options.fresh || isOutdated(known)) {
    return { cache: emptyCache(await trackerName(repository, pages, notes), labels), isRebuild: Boolean(known) };
  }
  if (sameLabels(labels, known.labels)) return { cache: known };
  const issues = known.issues.filter((issue) => isWanted(issue, labels));
  return { cache: { ...emptyCache(known.fullName, labels), issues } };
}

/** A search does not follow a renamed repository, and a fork usually has no issues of its own. */
async function trackerName(repository: Repository, pages: Pages, notes: string[]): Promise<string> {
  const asked = fullName(repository);
  const about = await pages.object(`/repos/${asked}`);
  const holder = about.has_issues === false ? about.parent : about;
  const found = isRecord(holder) ? parseRepository(textOf(holder.full_name)) : undefined;
  if (!found) {
    throw new UserError(`${asked} has no issues on ${repository.host.name}.`, {
      hint: "Name the repository that tracks its flakes.",
    });
  }
  const name = fullName(found);
  if (name.toLowerCase() !== asked.toLowerCase()) {
    notes.push(
      holder === about ? `${asked} is now called ${name}.` : `${asked} is a fork, so the issues are those of ${name}.`,
    );
  }
  return name;
}

async function runAndSave(
  cache: IssueCache,
  path: string,
  pages: Pages,
  { signal, onProgress }: SyncOptions,
): Promise<number> {
  let unsaved = 0;
  let length = 0;
  const save = async (): Promise<void> => {
    unsaved = 0;
    length = await writeCache(path, cache);
  };
  const run = new SyncRun(cache, pages, async (progress) => {
    if (++unsaved * LENGTH_PER_UNSAVED_STEP > length) await save();
    onProgress?.(progress);
    signal?.throwIfAborted();
  });
  try {
    await run.run();
    return run.updated;
  } finally {
    if (unsaved > 0) await save();
  }
}

function describeLabels(labels: string[]): string {
  return labels.length > 0 ? `the label ${labels.join(" or ")}` : "a flake label, a flake's title or a test log";
}
