import { type GitHubClient, githubClient } from "../../github/client";
import { explainGitHubError, statusOf } from "../../github/errors";
import { PageTrail } from "../../github/pageTrail";
import { fullName, type Repository } from "../../github/repository";
import type { Session } from "../model";

type Query = Record<string, string | number>;

/** The statuses that a token may cure. GitHub hides a private repository behind 404. */
const TOKEN_MAY_HELP = [401, 403, 404, 429];
const LONGEST_WAIT_SECONDS = 30;

/** One repository's REST API. The user is asked to sign in only once something cannot be read without. */
export class RepositoryApi {
  private token: Promise<string | undefined>;
  private asked = false;
  private connected: { token?: string; client: GitHubClient } | undefined;

  constructor(
    readonly repository: Repository,
    readonly session: Session,
  ) {
    this.token = session.githubToken(repository.host, false);
  }

  /** `path` follows `/repos/OWNER/NAME/`; `subject` names it in an error. */
  get<Data>(subject: string, path: string): Promise<Data> {
    return this.call(subject, async (client) => (await client.request(this.route(path))).data);
  }

  /** Undefined where there is no such thing. */
  async find<Data>(subject: string, path: string): Promise<Data | undefined> {
    return this.call(subject, (client) =>
      client.request(this.route(path)).then(
        ({ data }) => data,
        (error: unknown) => (statusOf(error) === 404 ? undefined : Promise.reject(error)),
      ),
    );
  }

  /** Every page. */
  list<Item>(subject: string, path: string, query: Query = {}): Promise<Item[]> {
    return this.call(subject, async (client) => {
      const items: Item[] = [];
      const trail = new PageTrail(this.repository.host);
      for await (const page of client.paginate.iterator<Item>(this.route(path), { ...query, per_page: 100 })) {
        if (page.data.length === 0) break;
        trail.add(page.url, page.data);
        items.push(...page.data);
      }
      return items;
    });
  }

  async neededToken(): Promise<string | undefined> {
    if (!(await this.token) && !this.asked) {
      this.asked = true;
      this.token = this.session.githubToken(this.repository.host, true);
    }
    return this.token;
  }

  private route(path: string): string {
    return `GET /repos/${fullName(this.repository)}/${path}`;
  }

  private async call<Data>(subject: string, request: (client: GitHubClient) => Promise<Data>): Promise<Data> {
    const { host } = this.repository;
    const token = await this.token;
    try {
      return await request(this.clientWith(token));
    } catch (error) {
      this.session.signal?.throwIfAborted();
      const curable = !token && TOKEN_MAY_HELP.includes(statusOf(error) ?? 0);
      if (curable && (await this.neededToken())) return this.call(subject, request);
      const context = { host, subject: `${subject} of ${fullName(this.repository)}`, hasToken: Boolean(token) };
      throw explainGitHubError(error, context);
    }
  }

  private clientWith(token: string | undefined): GitHubClient {
    if (!this.connected || this.connected.token !== token) {
      const { signal, onWait, limits, env } = this.session;
      const options = {
        token,
        env,
        signal,
        onWait,
        maxWaitSeconds: LONGEST_WAIT_SECONDS,
        timeoutSeconds: limits.silentSeconds,
      };
      this.connected = { token, client: githubClient(this.repository.host, options) };
    }
    return this.connected.client;
  }
}
