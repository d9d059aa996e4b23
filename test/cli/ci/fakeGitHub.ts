// GitHub Enterprise Server on loopback, as the REST API's docs describe it. Its logs are on a second host.
import { answer, type Handler, json, type Loopback, redirect, text } from "./loopback";

export const TOKEN = "token-for-this-host";
export const COMMIT = "9fceb02d0ae598e95dc970b74767f19372d61af8";

export interface JobOptions {
  id: number;
  name?: string;
  run?: number;
  attempt?: number;
  /** `null` while it runs. */
  conclusion?: string | null;
  startedAt?: string;
  commit?: string;
  /** The log, or how the API answers in its place. */
  log?: string | Handler;
  annotations?: string[];
}

const PAGE_SIZE = 2;

export class FakeGitHub {
  readonly web: string;
  /** What gives the CLI, or the editor, a token for this host. */
  readonly env: Record<string, string>;
  private readonly jobs: any[] = [];

  constructor(
    readonly server: Loopback,
    readonly storage: Loopback,
    readonly repository = "acme/fleet",
  ) {
    this.web = `${server.origin}/${repository}`;
    this.env = { GH_HOST: server.host, GH_ENTERPRISE_TOKEN: TOKEN };
    server.fallback = json({ message: "Not Found" }, 404);
    this.api("actions/runs", (response, url, request) => {
      const latest = new Map(this.jobs.map((job) => [job.run_id, job]));
      const runs = [...latest.values()]
        .filter((job) => job.head_sha === url.searchParams.get("head_sha"))
        .map(({ run_id: id, run_attempt, conclusion }) => ({ id, run_attempt, conclusion }));
      paged(runs, "workflow_runs")(response, url, request);
    });
    this.checks(COMMIT);
  }

  api(path: string, handler: Handler) {
    return this.server.on(`/api/v3/repos/${this.repository}/${path}`, handler);
  }

  /** Returns the job's page. A run takes the attempt and the conclusion of the job that was added last. */
  job({
    id,
    name = "unit",
    run = 7,
    attempt = 1,
    conclusion = "failure",
    startedAt,
    commit = COMMIT,
    log,
    annotations = [],
  }: JobOptions) {
    const job = {
      id,
      name,
      run_id: run,
      run_attempt: attempt,
      url: `${this.server.origin}/api/v3/repos/${this.repository}/actions/jobs/${id}`,
      workflow_name: "CI",
      head_sha: commit,
      status: conclusion ? "completed" : "in_progress",
      conclusion,
      started_at: startedAt ?? `2026-03-0${attempt}T08:00:00Z`,
    };
    this.jobs.push(job);
    const ofRun = () => this.jobs.filter((each) => each.run_id === run);
    const ofAttempt = (wanted: number) => ofRun().filter((each) => each.run_attempt === wanted);
    this.api(`actions/jobs/${id}`, json(job));
    this.api(`check-runs/${id}/annotations`, paged(annotations.map((message) => ({ message }))));
    this.api(`actions/runs/${run}/attempts/${attempt}/jobs`, paged(ofAttempt(attempt), "jobs"));
    this.api(`actions/runs/${run}/jobs`, (response, url, request) =>
      paged(url.searchParams.get("filter") === "all" ? ofRun() : ofAttempt(attempt), "jobs")(response, url, request),
    );
    const served = typeof log === "string" ? this.signed(id, text(log)) : (log ?? this.server.fallback);
    const refused = json({ message: "Must have admin rights to Repository." }, 403);
    this.api(`actions/jobs/${id}/logs`, (...args) => (hasToken(args[2]) ? served : refused)(...args));
    return `${this.web}/actions/runs/${run}/job/${id}`;
  }

  /** A redirect to the storage, which takes only the signature. */
  signed(id: number, handler: Handler): Handler {
    const address = this.storage.on(`/job-logs/${id}.txt`, (response, url, request) =>
      (url.searchParams.get("sig") === "s1gn" ? handler : answer(403))(response, url, request),
    );
    return redirect(`${address}?sig=s1gn`);
  }

  checks(commit: string, statuses: object[] = [], checkRuns: object[] = []) {
    this.api(`commits/${commit}/statuses`, paged(statuses));
    this.api(`commits/${commit}/check-runs`, paged(checkRuns, "check_runs"));
  }
}

export function hasToken(request: { headers: { authorization?: string } }) {
  return request.headers.authorization === `Bearer ${TOKEN}`;
}

/** Pages that only the Link header leads to. */
export function paged(items: unknown[], key?: string): Handler {
  return (response, url, request) => {
    const from = Number(url.searchParams.get("after") ?? 0);
    const page = items.slice(from, from + PAGE_SIZE);
    const next = new URL(url);
    next.searchParams.set("after", String(from + PAGE_SIZE));
    const headers: Record<string, string> = from + PAGE_SIZE < items.length ? { link: `<${next}>; rel="next"` } : {};
    json(key ? { total_count: items.length, [key]: page } : page, 200, headers)(response, url, request);
  };
}
