// One file for each repository: its flake reports as they were written, and how far the sync has come.
import { readFile } from "node:fs/promises";
import type { Issue } from "../../core/issues/model";
import { cachePath } from "../cacheDirectory";
import { codeOf, fileError, isRecord, isStrings, OWNER_ONLY, parseJson, writeAtomically } from "../files";
import type { Repository } from "../github/repository";

const VERSION = 1;
/** Each issue's comments take a request, and those of long-closed issues seldom matter. */
const CLOSED_WITH_COMMENTS = 1000;
const PAGE_KINDS = ["labels", "issues", "search"] as const;

export interface CachedIssue extends Omit<Issue, "url" | "file"> {
  updatedAt: string;
  /** Set while `comments` is older than the issue. */
  commentsDue?: true;
}

export interface Page {
  kind: (typeof PAGE_KINDS)[number];
  url: string;
}

export interface IssueCache {
  version: typeof VERSION;
  /** `owner/name`, as GitHub called it at the first sync. */
  fullName: string;
  /** The labels that were asked for; empty for the defaults. */
  labels: string[];
  /** Whatever was updated before this is in `issues`, or on one of the `pending` pages. */
  since?: string;
  /** Of the first page of updates at `url`. */
  etag?: { url: string; value: string };
  pending: Page[];
  issues: CachedIssue[];
}

export function emptyCache(fullName: string, labels: string[]): IssueCache {
  return { version: VERSION, fullName, labels, pending: [], issues: [] };
}

/** The version is in the path too, so that two releases on one machine leave each other's cache alone. */
export function cacheFileOf({ host, owner, name }: Repository): string {
  return cachePath("issues", `v${VERSION}`, host.name.replace(/[^\w.-]/g, "_"), `${owner}+${name}.json`.toLowerCase());
}

export async function readCache(path: string): Promise<IssueCache | "absent" | "damaged"> {
  try {
    const json = parseJson(await readFile(path, "utf8"));
    return isCache(json) ? json : "damaged";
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

function isCache(json: unknown): json is IssueCache {
  if (!isRecord(json) || json.version !== VERSION || typeof json.fullName !== "string") return false;
  const { labels, pending, issues } = json;
  return (
    isStrings(labels) &&
    Array.isArray(pending) &&
    pending.every(isPage) &&
    Array.isArray(issues) &&
    issues.every(isIssue)
  );
}

function isPage(json: unknown): boolean {
  return isRecord(json) && PAGE_KINDS.some((kind) => kind === json.kind) && typeof json.url === "string";
}

function isIssue(json: unknown): boolean {
  if (!isRecord(json) || !isStrings([json.id, json.title, json.body, json.state, json.updatedAt])) return false;
  return isStrings(json.comments) && isStrings(json.labels);
}
