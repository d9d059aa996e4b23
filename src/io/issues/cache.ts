// One file for each repository: its flake reports as they were written, and how far the sync has come.
import { readFile } from "node:fs/promises";
import * as z from "zod/mini";
import type { Issue } from "../../core/issues/model";
import { cachePath } from "../cacheDirectory";
import { codeOf, fileError, OWNER_ONLY, parseJson, writeAtomically } from "../files";
import type { Repository } from "../github/repository";

const VERSION = 2;
/** Each issue's comments take a request, and those of long-closed issues seldom matter. */
const CLOSED_WITH_COMMENTS = 1000;

const issueSchema = z.object({
  id: z.string(),
  title: z.string(),
  body: z.string(),
  byMaintainer: z.optional(z.literal(true)),
  comments: z.array(z.string()),
  maintainerComments: z.optional(z.array(z.int())),
  labels: z.array(z.string()),
  state: z.enum(["open", "closed"]),
  closedAt: z.optional(z.string()),
  updatedAt: z.string(),
  /** Set while `comments` is older than the issue. */
  commentsDue: z.optional(z.literal(true)),
});

const pageSchema = z.object({ kind: z.enum(["labels", "issues", "search"]), url: z.string() });

const cacheSchema = z.object({
  /** Version 1 recorded no authors. It is matched against as it is, and the next sync replaces it. */
  version: z.literal([1, VERSION]),
  /** `owner/name`, as GitHub called it at the first sync. */
  fullName: z.string(),
  /** The labels that were asked for; empty for the defaults. */
  labels: z.array(z.string()),
  /** Whatever was updated before this is in `issues`, or on one of the `pending` pages. */
  since: z.optional(z.string()),
  /** The ETag of the first page of updates, and the URL that it belongs to. */
  etag: z.optional(z.object({ url: z.string(), value: z.string() })),
  pending: z.array(pageSchema),
  issues: z.array(issueSchema),
});

export type CachedIssue = z.infer<typeof issueSchema>;
export type Page = z.infer<typeof pageSchema>;
export type IssueCache = z.infer<typeof cacheSchema>;

export function emptyCache(fullName: string, labels: string[]): IssueCache {
  return { version: VERSION, fullName, labels, pending: [], issues: [] };
}

/** The version is in the path too, so that two releases on one machine leave each other's cache alone. */
export function cacheFileOf({ host, owner, name }: Repository, version = VERSION): string {
  return cachePath("issues", `v${version}`, host.name.replace(/[^\w.-]/g, "_"), `${owner}+${name}.json`.toLowerCase());
}

/** This release's cache of a repository, or else the one that an earlier release left. */
export async function readCacheOf(repository: Repository): Promise<IssueCache | "absent" | "damaged"> {
  const current = await readCache(cacheFileOf(repository));
  return current === "absent" ? readCache(cacheFileOf(repository, 1)) : current;
}

export function isOutdated({ version }: IssueCache): boolean {
  return version < VERSION;
}

export async function readCache(path: string): Promise<IssueCache | "absent" | "damaged"> {
  try {
    return cacheSchema.safeParse(parseJson(await readFile(path, "utf8"))).data ?? "damaged";
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes(codeOf(error))) return "absent";
    throw fileError("read", path, error);
  }
}

/** Gives the length of what it wrote. */
export async function writeCache(path: string, cache: IssueCache): Promise<number> {
  const text = JSON.stringify(cache);
  await writeAtomically(path, text, OWNER_ONLY);
  return text.length;
}

/** The issues whose comments are still to be fetched: open ones first, then the latest. */
export function awaitingComments({ issues }: IssueCache): CachedIssue[] {
  const latestFirst = issues.toSorted((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt));
  const inState = (wanted: Issue["state"]): CachedIssue[] => latestFirst.filter(({ state }) => state === wanted);
  return [...inState("open"), ...inState("closed").slice(0, CLOSED_WITH_COMMENTS)].filter((issue) => issue.commentsDue);
}

export function isComplete(cache: IssueCache): boolean {
  return cache.pending.length === 0 && awaitingComments(cache).length === 0;
}
