import { createHash } from "node:crypto";
import { UserError } from "../../core/userError";
import type { GitHubHost } from "./repository";

/** The pages of one list so far. A server whose `next` link leads back to one of them would be asked for ever. */
export class PageTrail {
  private readonly seen = new Set<string>();

  constructor(private readonly host: GitHubHost) {}

  add(url: string, items: unknown[]): void {
    const content = createHash("sha256").update(JSON.stringify(items)).digest("hex");
    if (this.seen.has(url) || this.seen.has(content)) {
      throw new UserError(`${this.host.name} sent the same page of a list twice, so the list is incomplete.`, {
        hint: "A proxy or a cache in between may be at fault.",
      });
    }
    this.seen.add(url).add(content);
  }
}
