// Prow keeps a job's files in a Google Cloud Storage bucket; Deck and gcsweb only show them.
import { UserError } from "../../core/userError";
import { type Credential, get, optionalJson, textOf } from "../http/get";
import { isZip } from "../many/names";
import { asCommit, asTime, bearerCredential, configuredServer, decoded, serverOf } from "./address";
import { expired, logBody } from "./logBody";
import type { RemoteLog, RemoteLogs, Session } from "./model";

interface Link {
  bucket: string;
  /** Decoded. */
  path: string[];
  isFolder: boolean;
  /** Set where the link is Deck's, which has the log of a running job. */
  deck?: URL;
}

interface Storage {
  server: URL;
  credential?: Credential;
  session: Session;
}

interface Metadata {
  timestamp: number;
  revision: string;
  "repo-commit": string;
  metadata: { "repo-commit"?: string };
}

const GOOGLE_STORAGE = "https://storage.googleapis.com/";
const BUILD_LOG = "build-log.txt";
const DIRECTORY_ENTRY = /^((?:.*\/)?pr-logs\/directory\/[^/]+\/\d+)(?:\.txt|(\/.+))?$/;
const SIGN_IN = "Set FLAKELENS_GCS_TOKEN to what `gcloud auth print-access-token` prints.";

/** Undefined where `url` is neither Prow's nor the storage's. */
export function prowLogs(url: URL, session: Session): Promise<RemoteLogs> | undefined {
  const { FLAKELENS_GCS_URL: setting, FLAKELENS_GCS_TOKEN: token } = session.env;
  const link = readLink(url, setting);
  if (!link) return undefined;
  const server = configuredServer(setting || GOOGLE_STORAGE, "FLAKELENS_GCS_URL");
  const storage = { server, credential: bearerCredential(server.origin, token), session };
  return followDirectory(link, storage).then((job) => logsOf(job, url, storage));
}

/** `pr-logs/directory/JOB/ID` is only an alias. The file `ID.txt` holds the address of the job's real folder. */
async function followDirectory(link: Link, { server, credential, session }: Storage): Promise<Link> {
  const [, entry, file] = DIRECTORY_ENTRY.exec(link.path.join("/")) ?? [];
  if (!entry) return link;
  const pointer = new URL([link.bucket, ...`${entry}.txt`.split("/")].map(encodeURIComponent).join("/"), server);
  const notFound = (): UserError => expired(`The bucket ${link.bucket} does not list that job. Or the link is wrong.`);
  const text = await textOf(logBody(await get(pointer, session, credential), { signIn: SIGN_IN, notFound }));
  const address = `${text.trim()}${file ?? "/"}`;
  const target = address.startsWith("gs://") && URL.canParse(address) ? readLink(new URL(address)) : undefined;
  if (!target) throw new UserError(`${entry}.txt in the bucket ${link.bucket} does not lead to a job.`);
  return { ...target, deck: link.deck };
}

/** A mistake in the `mirror` setting must not keep another service's address from being read. */
function readLink(url: URL, mirror = ""): Link | undefined {
  const viewed = /^\/view\/gc?s\/(.+)/.exec(url.pathname)?.[1];
  const object = viewed ?? objectOf(url, serverOf(mirror));
  const [bucket, ...path] = object?.split("/").filter(Boolean).map(decoded) ?? [];
  if (!bucket || path.length === 0) return undefined;
  const isFolder = Boolean(viewed) || url.pathname.endsWith("/") || /^\d+$/.test(path.at(-1) ?? "");
  return { bucket, path, isFolder, deck: viewed ? url : undefined };
}

/** `BUCKET/PATH` */
function objectOf({ protocol, host, pathname, search, origin }: URL, mirror?: URL): string | undefined {
  if (protocol === "gs:") return host + pathname;
  if (host === "storage.cloud.google.com") return pathname;
  if (host === "console.cloud.google.com") return /^\/storage\/browser\/(?:_details\/)?([^;]+)/.exec(pathname)?.[1];
  // A signed link works only as it stands.
  if (search) return undefined;
  if (`${origin}/` === GOOGLE_STORAGE) return pathname;
  if (pathname.startsWith("/gcs/") && (host.includes("gcsweb") || /\/(?:pr-)?logs\//.test(pathname))) {
    return pathname.slice("/gcs/".length);
  }
  return origin === mirror?.origin && pathname.startsWith(mirror.pathname)
    ? pathname.slice(mirror.pathname.length)
    : undefined;
}

async function logsOf(link: Link, page: URL, storage: Storage): Promise<RemoteLogs> {
  const { server, credential, session } = storage;
  const folder = link.isFolder ? link.path : link.path.slice(0, -1);
  const given = link.isFolder ? undefined : link.path.at(-1);
  const isJob = !given || given.endsWith(BUILD_LOG);
  const address = (file: string): URL =>
    new URL([link.bucket, ...folder, file].map(encodeURIComponent).join("/"), server);
  const [started, finished, files] = await Promise.all([
    isJob ? optionalJson<Metadata>(address("started.json"), session, credential) : undefined,
    isJob ? optionalJson<Metadata>(address("finished.json"), session, credential) : undefined,
    given ? [given] : buildLogsIn(link.bucket, folder, storage),
  ]);
  const running = Boolean(started && !finished);
  const [job = "", id = ""] = folder.slice(-2);
  const notFound = (): UserError => {
    if (finished || !isJob) return new UserError(`The bucket ${link.bucket} has no ${given ?? BUILD_LOG} there.`);
    return expired(`The bucket ${link.bucket} has nothing of that job: old ones are deleted. Or the link is wrong.`);
  };

  const logs = files.map(
    (file): RemoteLog => ({
      name: isJob ? `${job} ${id} ${file.slice(0, -BUILD_LOG.length).replace(/-$/, "")}`.trim() : file,
      url: files.length > 1 ? address(file).href : page.href,
      // A presubmit's repo-commit is a merge that only the job ever had; its revision is the pull request's head.
      commit: [finished?.revision, started?.["repo-commit"], finished?.metadata?.["repo-commit"]].find(asCommit),
      time: asTime(Number(started?.timestamp) * 1000),
      zipped: isZip(file),
      async *bytes(): AsyncGenerator<Uint8Array> {
        const stored = await get(address(file), session, credential);
        // A log is uploaded when its job ends.
        const live = stored.status === 404 && running && link.deck;
        const answer = live ? await get(new URL(`/log?${new URLSearchParams({ job, id })}`, live), session) : stored;
        yield* logBody(answer, { signIn: SIGN_IN, notFound, running });
      },
    }),
  );
  return { logs, notes: [] };
}

/** A job with several containers has `NAME-build-log.txt` for each. Not every bucket may be listed. */
async function buildLogsIn(
  bucket: string,
  folder: string[],
  { server, credential, session }: Storage,
): Promise<string[]> {
  const prefix = `${folder.join("/")}/`;
  const query = new URLSearchParams({ prefix, delimiter: "/", fields: "items(name)" });
  const address = new URL(`storage/v1/b/${encodeURIComponent(bucket)}/o?${query}`, server);
  const listing = await optionalJson<{ items: { name?: unknown }[] }>(address, session, credential);
  const names = Array.isArray(listing?.items)
    ? listing.items.map((item) => String(item?.name).slice(prefix.length))
    : [];
  const logs = names.filter((name) => name.endsWith(BUILD_LOG));
  return logs.length > 0 ? logs : [BUILD_LOG];
}
