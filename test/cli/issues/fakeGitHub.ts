// GitHub Enterprise's REST API on loopback, as far as a sync uses it, by GitHub's documentation.
import { createHash } from "node:crypto";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

export interface FakeIssue {
  number: number;
  title: string;
  body: string | null;
  labels: string[];
  comments: string[];
  state: "open" | "closed";
  isPull: boolean;
  /** Of the issue's author, and of each comment's. */
  association?: string;
  commenters?: string[];
  updatedAt: string;
}

export interface Served {
  url: URL;
  authorization?: string;
  status: number;
}

/** Answers a request in GitHub's place, or returns false to let it through. */
export type Fault = (url: URL, response: ServerResponse) => unknown;

const SEARCH_LIMIT = 1000;
const REPOSITORY_ID = 4242;

export function answer(response: ServerResponse, status: number, json: unknown, headers: Record<string, string> = {}) {
  response.writeHead(status, { "content-type": "application/json; charset=utf-8", ...headers });
  response.end(JSON.stringify(json));
}

export class FakeGitHub {
  fullName = "acme/fleet";
  formerName: string | undefined;
  forkName: string | undefined;
  /** Makes the repository private. */
  token: string | undefined;
  issues: FakeIssue[] = [];
  readonly requests: Served[] = [];
  fault: Fault | undefined;
  /** Cursors of another epoch are refused. */
  cursorEpoch = 1;
  private clock = Date.UTC(2025, 0, 1);
  private readonly server = createServer((request, response) => this.serve(request, response));

  static async start() {
    const github = new FakeGitHub();
    await new Promise<void>((resolve) => github.server.listen(0, "127.0.0.1", resolve));
    return github;
  }

  get host() {
    return `127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  url(name = this.fullName) {
    return `http://${this.host}/${name}`;
  }

  close() {
    this.server.closeAllConnections();
    return new Promise((resolve) => this.server.close(resolve));
  }

  add(fields: Partial<FakeIssue> = {}) {
    const number = fields.number ?? (this.issues.at(-1)?.number ?? 0) + 1;
    const defaults = { title: `Report ${number}`, body: null, labels: ["kind/flake"], comments: [], isPull: false };
    this.issues.push({ number, state: "open", ...defaults, updatedAt: this.tick(), ...fields });
    return number;
  }

  update(number: number, fields: Partial<FakeIssue>) {
    Object.assign(this.issues.find((issue) => issue.number === number)!, { updatedAt: this.tick() }, fields);
  }

  /** Applies `fault` to the next `times` requests whose path and query match. */
  failNext(where: RegExp, fault: (response: ServerResponse) => unknown, times = 1) {
    let left = times;
    this.fault = (url, response) => where.test(url.pathname + url.search) && left-- > 0 && (fault(response) ?? true);
  }

  private tick() {
    this.clock += 1000;
    return new Date(this.clock).toISOString().replace(".000", "");
  }

  private serve(request: IncomingMessage, response: ServerResponse) {
    const url = new URL(request.url!, `http://${this.host}`);
    const served = { url, authorization: request.headers.authorization, status: 0 };
    this.requests.push(served);
    if (!this.fault?.(url, response)) this.route(url, request, response);
    served.status = response.statusCode;
  }

  private route(url: URL, request: IncomingMessage, response: ServerResponse) {
    const notFound = () => answer(response, 404, { message: "Not Found" });
    const sent = request.headers.authorization?.replace(/^(?:Bearer|token) /, "");
    if (this.token && sent && sent !== this.token) return answer(response, 401, { message: "Bad credentials" });
    if (this.token && !sent) return notFound();
    if (url.pathname === "/api/v3/search/issues") return this.search(url, request, response);

    const [, name, rest = ""] = /^\/api\/v3\/(?:repos\/([^/]+\/[^/]+)|repositories\/\d+)(.*)$/.exec(url.pathname) ?? [
      "",
      "",
    ];
    const about = { id: REPOSITORY_ID, full_name: this.fullName, has_issues: true };
    if (name && name === this.formerName) {
      const location = `${url.origin}/api/v3/repositories/${REPOSITORY_ID}${rest}${url.search}`;
      return answer(response, 301, { message: "Moved Permanently" }, { location });
    }
    if (name && name === this.forkName) {
      if (rest) return answer(response, 410, { message: "Issues are disabled for this repo" });
      return answer(response, 200, { full_name: name, has_issues: false, fork: true, parent: about });
    }
    if (name !== undefined && name !== this.fullName) return notFound();
    if (rest === "") return answer(response, 200, about);

    const page = (items: unknown[]) => this.page(url, request, response, items);
    if (rest === "/labels")
      return page([...new Set(this.issues.flatMap(({ labels }) => labels))].map((name) => ({ name })));
    if (rest === "/issues") return page(this.list(url.searchParams).map((issue) => this.json(issue)));
    const issue = this.issues.find(({ number }) => rest === `/issues/${number}/comments`);
    return issue
      ? page(issue.comments.map((body, id) => ({ id, body, author_association: issue.commenters?.[id] ?? "NONE" })))
      : notFound();
  }

  private list(query: URLSearchParams) {
    const state = query.get("state") ?? "open";
    const labels = query.get("labels")?.split(",") ?? [];
    const found = this.issues.filter(
      (issue) =>
        (state === "all" || issue.state === state) &&
        issue.updatedAt >= (query.get("since") ?? "") &&
        labels.every((label) => issue.labels.includes(label)),
    );
    if (query.get("sort") === "updated") found.sort((a, b) => a.updatedAt.localeCompare(b.updatedAt));
    return query.get("direction") === "asc" ? found : found.reverse();
  }

  private search(url: URL, request: IncomingMessage, response: ServerResponse) {
    const terms = url.searchParams.get("q")!.split(" ");
    const qualifier = (name: string) => terms.find((term) => term.startsWith(name))?.slice(name.length);
    if (qualifier("repo:") !== this.fullName || terms.filter((term) => term === "OR").length > 5) {
      return answer(response, 422, { message: "Validation Failed" });
    }
    const words = terms.filter((term) => term !== "OR" && !term.includes(":"));
    const found = this.list(new URLSearchParams("state=all&sort=updated")).filter((issue) => {
      const text = (qualifier("in:") === "title" ? issue.title : (issue.body ?? "")).toLowerCase().split(/\W+/);
      const inTime = issue.updatedAt <= (qualifier("updated:<=") ?? "9");
      return !(issue.isPull && qualifier("is:")) && inTime && words.some((word) => text.includes(word));
    });
    const items = found.slice(0, SEARCH_LIMIT).map((issue) => this.json(issue));
    this.page(url, request, response, items, (items) => ({
      total_count: found.length,
      incomplete_results: false,
      items,
    }));
  }

  private page(
    url: URL,
    request: IncomingMessage,
    response: ServerResponse,
    all: unknown[],
    wrap = (items: unknown[]): unknown => items,
  ) {
    const [epoch, start = 0] = atob(url.searchParams.get("after") ?? "")
      .split(":")
      .filter(Boolean)
      .map(Number);
    if (url.searchParams.has("page") ? epoch !== this.cursorEpoch : epoch !== undefined) {
      return answer(response, 422, {
        message: "Pagination with the page parameter is not supported for large datasets",
      });
    }
    const size = Math.min(100, Number(url.searchParams.get("per_page") ?? 30));
    const json = wrap(all.slice(start, start + size));
    const etag = `W/"${createHash("sha1")
      .update(url.href + JSON.stringify(json))
      .digest("hex")}"`;
    if (request.headers["if-none-match"] === etag) return response.writeHead(304, { etag }).end();
    const next = new URL(url);
    next.searchParams.set("after", btoa(`${this.cursorEpoch}:${start + size}`));
    next.searchParams.set("page", String(start / size + 2));
    answer(response, 200, json, { etag, ...(start + size < all.length && { link: `<${next}>; rel="next"` }) });
  }

  private json({ number, title, body, labels, comments, state, isPull, updatedAt, association }: FakeIssue) {
    return {
      url: `http://${this.host}/api/v3/repos/${this.fullName}/issues/${number}`,
      html_url: `${this.url()}/issues/${number}`,
      ...{ number, title, body, state, labels: labels.map((name) => ({ name })), comments: comments.length },
      ...{ updated_at: updatedAt, closed_at: state === "closed" ? updatedAt : null },
      author_association: association ?? "NONE",
      ...(isPull && { pull_request: {} }),
    };
  }
}
