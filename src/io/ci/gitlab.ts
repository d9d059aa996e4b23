import { UserError } from "../../core/userError";
import { type Credential, get, optionalJson } from "../http/get";
import { asCommit, asTime, bearerCredential, configuredServer, decoded } from "./address";
import { expired, logBody } from "./logBody";
import type { RemoteLog, RemoteLogs, Session } from "./model";
import { plainLog } from "./plain";

interface Job {
  name: string;
  status: string;
  started_at: string | null;
  erased_at: string | null;
  commit: { id?: string };
}

interface JobAccess {
  project: string;
  api: URL;
  credential?: Credential;
  signIn: string;
}

const JOB_PAGE = /^(\/.+)\/-\/jobs\/(\d+)(?:\/raw|\/viewer)?\/?$/;
// /-/jobs/88/artifacts/raw/out/junit.xml, with `file` for `raw` on the page that shows it, and /artifacts/download.
const ARTIFACT = /^(\/.+)\/-\/jobs\/(\d+)\/artifacts\/(?:(?:raw|file|external_file)(\/.+)|download)$/;
const API_ARTIFACT = /\/api\/v4\/projects\/[^/]+\/jobs\/(?:\d+\/(?:trace|artifacts)|artifacts\/)/;
const UNFINISHED = ["created", "waiting_for_resource", "preparing", "pending", "running", "canceling"];

/** Undefined where `url` is no GitLab job or artifact. */
export function gitlabLogs(url: URL, session: Session): Promise<RemoteLogs> | undefined {
  const only = async (log: RemoteLog | Promise<RemoteLog>): Promise<RemoteLogs> => ({ logs: [await log], notes: [] });
  const [, path, id, file] = JOB_PAGE.exec(url.pathname) ?? ARTIFACT.exec(url.pathname) ?? [];
  if (path && id) {
    return only(JOB_PAGE.test(url.pathname) ? logOf(url, path, id, session) : artifactOf(url, path, id, file, session));
  }
  const credential = API_ARTIFACT.test(url.pathname) ? serverOf(url, session).credential : undefined;
  if (!credential) return undefined;
  const log = plainLog(url, session, credential);
  return only({ ...log, zipped: log.zipped || /\/(?:artifacts|download)$/.test(url.pathname) });
}

/** The token is for the one GitLab that the user's environment names. */
function serverOf(url: URL, { env }: Session): { root: URL; credential?: Credential } {
  const own = configuredServer(env.GITLAB_HOST || "gitlab.com", "GITLAB_HOST");
  if (!url.href.startsWith(own.href)) return { root: new URL("/", url) };
  return { root: own, credential: bearerCredential(own.origin, env.GITLAB_TOKEN) };
}

function jobOf(url: URL, path: string, id: string, session: Session): JobAccess {
  const { root, credential } = serverOf(url, session);
  const project = decoded(path.slice(root.pathname.length));
  const api = new URL(`api/v4/projects/${encodeURIComponent(project)}/jobs/${id}`, root);
  const signIn = `Set GITLAB_HOST=${root.origin} and GITLAB_TOKEN, with the read_api scope.`;
  return { project, api, credential, signIn };
}

/** One file of a job's artifacts, or their zip. The web pages take no token, so with one the API is asked. */
function artifactOf(url: URL, path: string, id: string, file: string | undefined, session: Session): RemoteLog {
  const { api, credential, signIn } = jobOf(url, path, id, session);
  const page = `${url.origin}${path}/-/jobs/${id}/artifacts/${file ? `raw${file}` : "download"}`;
  const log = plainLog(new URL(credential ? `${api}/artifacts${file ?? ""}` : page), session, credential, signIn);
  return { ...log, url: url.href, zipped: log.zipped || !file };
}

async function logOf(url: URL, path: string, id: string, session: Session): Promise<RemoteLog> {
  const { project, api, credential, signIn } = jobOf(url, path, id, session);
  const job = await optionalJson<Job>(api, session, credential);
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
