import { UserError } from "../../core/userError";
import { asCommit, asTime, configuredServer, decoded } from "./address";
import { get, optionalJson } from "./http";
import { expired, logBody } from "./logBody";
import type { RemoteLog, RemoteLogs, Session } from "./model";

interface Job {
  name: string;
  status: string;
  started_at: string | null;
  erased_at: string | null;
  commit: { id?: string };
}

const JOB_PAGE = /^(\/.+)\/-\/jobs\/(\d+)(?:\/raw|\/viewer)?\/?$/;
const UNFINISHED = ["created", "waiting_for_resource", "preparing", "pending", "running", "canceling"];

/** Undefined where `url` is no GitLab job. */
export function gitlabLogs(url: URL, session: Session): Promise<RemoteLogs> | undefined {
  const [, path, id] = JOB_PAGE.exec(url.pathname) ?? [];
  return path && id ? logOf(url, path, id, session).then((log) => ({ logs: [log], notes: [] })) : undefined;
}

async function logOf(url: URL, path: string, id: string, session: Session): Promise<RemoteLog> {
  const { GITLAB_HOST: setting, GITLAB_TOKEN: token } = session.env;
  const own = configuredServer(setting || "gitlab.com", "GITLAB_HOST");
  const isOwn = url.href.startsWith(own.href);
  const root = isOwn ? own : new URL("/", url);
  const credential = isOwn && token ? { origin: own.origin, headers: { "private-token": token.trim() } } : undefined;
  const project = decoded(path.slice(root.pathname.length));
  const api = new URL(`api/v4/projects/${encodeURIComponent(project)}/jobs/${id}`, root);
  const job = await optionalJson<Job>(api, session, credential);
  const signIn = `Set GITLAB_HOST=${root.origin} and GITLAB_TOKEN, with the read_api scope.`;
  const notFound = (): UserError =>
    job?.status
      ? expired("GitLab has the job, but no longer its log.")
      : new UserError(`${url.host} did not find the job: it is private, or its log has expired.`, { hint: signIn });

  return {
    name: job?.name ? `${job.name} ${id}` : `${project} job ${id}`,
    url: url.href,
    commit: asCommit(job?.commit?.id),
    time: asTime(job?.started_at),
    async *bytes(): AsyncGenerator<Uint8Array> {
      if (job?.erased_at) throw expired("It was erased in GitLab.");
      // The API gives no log without a token, and the web page takes none.
      const address = credential ? new URL(`${api}/trace`) : new URL(`${url.origin}${path}/-/jobs/${id}/raw`);
      const running = UNFINISHED.includes(job?.status ?? "");
      yield* logBody(await get(address, session, credential), { signIn, notFound, running });
    },
  };
}
