import { UserError } from "../../core/userError";
import { isRecord } from "../files";
import type { GitHubClient } from "../github/client";
import { statusOf } from "../github/errors";
import { PageTrail } from "../github/pageTrail";
import type { GitHubHost } from "../github/repository";

export interface Listing {
  items: Record<string, unknown>[];
  next?: string;
  etag?: string;
  /** For a search: how many there are in all. */
  total?: number;
}

const NEXT = /<([^<>]+)>;\s*rel="next"/;

/** Reads GitHub's lists a page at a time, so that the next page's address can be kept. */
export class Pages {
  /** For the next page of each list that is being read, the pages that led to it. */
  private readonly trails = new Map<string, PageTrail>();

  constructor(
    private readonly client: GitHubClient,
    private readonly host: GitHubHost,
  ) {}

  url(path: string, query: Record<string, string | undefined> = {}): string {
    const given = Object.entries({ ...query, per_page: "100" }).filter(([, value]) => value !== undefined);
    return `${this.host.apiUrl}${path}?${new URLSearchParams(given)}`;
  }

  async object(path: string): Promise<Record<string, unknown>> {
    const { data } = await this.client.request({ method: "GET", url: path });
    if (!isRecord(data)) throw this.garbled();
    return data;
  }

  async list(url: string, etag?: string): Promise<Listing> {
    const { data, headers } = await this.client.request({
      method: "GET",
      url,
      headers: etag ? { "if-none-match": etag } : {},
    });
    // Octokit hands over JSON that it cannot parse as text, which must not pass for an empty page.
    const items: unknown = isRecord(data) ? data.items : data;
    if (!Array.isArray(items) || !items.every(isRecord)) throw this.garbled();
    if (data.incomplete_results) {
      throw new UserError(`A search on ${this.host.name} ran out of time.`, {
        hint: "Sync again to go on from there.",
      });
    }
    const trail = this.trails.get(url) ?? new PageTrail(this.host);
    this.trails.delete(url);
    trail.add(url, items);
    const next = items.length > 0 ? NEXT.exec(headers.link ?? "")?.[1] : undefined;
    if (next && !next.startsWith(`${new URL(this.host.apiUrl).origin}/`)) {
      throw new UserError(`${this.host.name} pointed to another host for its next page, which was not followed.`);
    }
    if (next) this.trails.set(next, trail);
    return { items, next, etag: headers.etag, total: data.total_count };
  }

  /** Undefined where the page is as it was when it had that ETag. */
  listIfChanged(url: string, etag: string | undefined): Promise<Listing | undefined> {
    return this.list(url, etag).catch((error) => (statusOf(error) === 304 ? undefined : Promise.reject(error)));
  }

  private garbled(): UserError {
    return new UserError(`${this.host.name} sent an answer that was cut off, or is not GitHub's.`, {
      hint: "Sync again to go on from there.",
    });
  }
}
