// The requests of one sync. After each, the cache records what is left to do, so an interrupted sync can resume.
import { count } from "../../core/text/count";
import { statusOf } from "../github/errors";
import { awaitingComments, type CachedIssue, type IssueCache, type Page } from "./cache";
import { commentsFromJson, fieldOfEach, issueFromJson, repositoryOfJson, textOf } from "./issueJson";
import type { Listing, Pages } from "./pages";
import { DEFAULT_SEARCHES, isWanted, isWantedLabel } from "./selection";

/** Up to here, listing everything takes no more requests than asking by label, and finds the unlabelled reports. */
const SMALL_REPOSITORY = 2000;
const SEARCH_LIMIT = 1000;
const GONE = [404, 410];

export class SyncRun {
  /** How many issues are new or changed. */
  updated = 0;
  private restarted = false;
  private readonly issues: Map<string, CachedIssue>;

  constructor(
    private readonly cache: IssueCache,
    private readonly pages: Pages,
    private readonly afterStep: (progress: string) => Promise<void>,
  ) {
    this.issues = new Map(cache.issues.map((issue) => [issue.id, issue]));
  }

  async run(): Promise<void> {
    await this.readPending();
    // A long list gets a second round, for issues that changed while it was read. Later changes wait for the next sync.
    for (let round = 0; round < 2; round++) {
      await this.readUpdates();
      if (this.cache.pending.length === 0) break;
      await this.readPending();
    }
    const due = awaitingComments(this.cache);
    for (const [done, issue] of due.entries()) {
      await this.readComments(issue);
      await this.afterStep(`comments of ${done + 1} of ${due.length} issues`);
    }
  }

  /** Latest first: an issue that is updated meanwhile moves to a page already read, and pushes no other out of sight. */
  private issuesUrl(query: Record<string, string | undefined>): string {
    return this.pages.url(`/repos/${this.cache.fullName}/issues`, {
      state: "all",
      sort: "updated",
      direction: "desc",
      ...query,
    });
  }

  private searchUrl(q: string): string {
    return this.pages.url("/search/issues", { q, sort: "updated", order: "desc" });
  }

  private async readUpdates(): Promise<void> {
    const { cache } = this;
    const url = this.issuesUrl({ since: cache.since });
    const listing = await this.pages.listIfChanged(url, cache.etag?.url === url ? cache.etag.value : undefined);
    if (!listing) return;
    const isLarge = !cache.since && listing.items.some(({ number }) => Number(number) > SMALL_REPOSITORY);
    if (listing.next && !reachesPastSince(url, listing))
      cache.pending.push(...(isLarge ? this.selectivePages() : [{ kind: "issues", url: listing.next } as const]));
    // The time comes from GitHub, not from our clock. While nothing changes, the URL stays the same, and its ETag
    // holds.
    cache.since = textOf(listing.items[0]?.updated_at) || cache.since;
    cache.etag = listing.etag ? { url, value: listing.etag } : undefined;
    this.keep(listing);
    await this.afterStep(count(this.issues.size, "issue"));
  }

  private selectivePages(): Page[] {
    const { fullName, labels } = this.cache;
    const searches = labels.length > 0 ? [] : DEFAULT_SEARCHES.map((words) => `repo:${fullName} is:issue ${words}`);
    return [
      { kind: "labels", url: this.pages.url(`/repos/${fullName}/labels`) },
      ...searches.map((q): Page => ({ kind: "search", url: this.searchUrl(q) })),
    ];
  }

  private async readPending(): Promise<void> {
    const { pending } = this.cache;
    for (let page = pending[0]; page; page = pending[0]) {
      const listing = await this.listOrRestart(page);
      if (page.kind === "issues") this.keep(listing);
      if (page.kind === "search") this.keep({ items: listing.items.filter((item) => this.isOwn(item)) });
      pending.splice(0, 1, ...this.pagesAfter(page, listing));
      await this.afterStep(count(this.issues.size, "issue"));
    }
  }

  /** A cursor that was kept from an earlier sync may no longer be accepted. */
  private async listOrRestart({ url }: Page): Promise<Listing> {
    try {
      return await this.pages.list(url);
    } catch (error) {
      const start = new URL(url);
      if (statusOf(error) !== 422 || !start.searchParams.has("after") || this.restarted) throw error;
      this.restarted = true;
      for (const name of ["after", "page"]) start.searchParams.delete(name);
      return this.pages.list(start.href);
    }
  }

  private pagesAfter({ kind, url }: Page, listing: Listing): Page[] {
    const { items, next, total = 0 } = listing;
    const following: Page[] = next && !reachesPastSince(url, listing) ? [{ kind, url: next }] : [];
    if (kind === "labels") {
      // One request for each label, since GitHub would list only the issues that have all the labels of a request.
      const wanted = fieldOfEach(items, "name").filter((name) => isWantedLabel(name, this.cache.labels));
      return [...wanted.map((labels): Page => ({ kind: "issues", url: this.issuesUrl({ labels }) })), ...following];
    }
    if (next || total <= SEARCH_LIMIT) return following;
    const query = new URL(url).searchParams.get("q") ?? "";
    const older = `${query.replace(/ updated:\S+$/, "")} updated:<=${textOf(items.at(-1)?.updated_at)}`;
    return items.length > 0 && older !== query ? [{ kind, url: this.searchUrl(older) }] : [];
  }

  /** An `OR` in a search can reach past its `repo:`, and find an issue of any repository. */
  private isOwn(item: unknown): boolean {
    return repositoryOfJson(item) === this.cache.fullName.toLowerCase();
  }

  private keep({ items }: Listing): void {
    for (const item of items) {
      const issue = issueFromJson(item);
      if (!issue) continue;
      const known = this.issues.get(issue.id);
      const { comments = [], maintainerComments } = item.comments === 0 || !known ? issue : known;
      const fresh = { ...issue, url: undefined, comments, maintainerComments, updatedAt: textOf(item.updated_at) };
      if (known && isUnchanged(known, fresh, Number(item.comments))) continue;
      if (!isWanted(issue, this.cache.labels)) {
        this.issues.delete(issue.id);
        continue;
      }
      this.issues.set(issue.id, item.comments === 0 ? fresh : { ...fresh, commentsDue: true });
      this.updated++;
    }
    this.cache.issues = [...this.issues.values()];
  }

  private async readComments(issue: CachedIssue): Promise<void> {
    const comments: unknown[] = [];
    try {
      let url: string | undefined = this.pages.url(`/repos/${this.cache.fullName}/issues/${issue.id}/comments`);
      while (url) {
        const { items, next }: Listing = await this.pages.list(url);
        comments.push(...items);
        url = next;
      }
      Object.assign(issue, commentsFromJson(comments));
      delete issue.commentsDue;
    } catch (error) {
      if (!GONE.includes(statusOf(error) ?? 0)) throw error;
      // Deleted, or transferred out of sight.
      this.cache.issues = this.cache.issues.filter((other) => other !== issue);
    }
  }
}

/** A server or a cache in between may ignore `since`. The latest come first, so the rest of its list is known. */
function reachesPastSince(url: string, { items }: Listing): boolean {
  return Date.parse(textOf(items.at(-1)?.updated_at)) < Date.parse(new URL(url).searchParams.get("since") ?? "");
}

/** Times are in whole seconds, so a change within the second of the last sync shows only in the content. */
function isUnchanged(known: CachedIssue, fresh: CachedIssue, commentCount: number): boolean {
  if (known.updatedAt !== fresh.updatedAt) return known.updatedAt > fresh.updatedAt;
  const content = ({ title, body, state, labels }: CachedIssue): string => JSON.stringify([title, body, state, labels]);
  return content(known) === content(fresh) && (known.commentsDue || known.comments.length === commentCount);
}
