import { type Credential, get, optionalJson } from "../http/get";
import { asCommit, asTime, basicCredential, configuredServer, decoded } from "./address";
import { expired, logBody } from "./logBody";
import type { RemoteLog, RemoteLogs, Session } from "./model";
import { plainLog } from "./plain";

interface Build {
  fullDisplayName: string;
  building: boolean;
  timestamp: number;
  actions: ({ lastBuiltRevision?: { SHA1?: string } } | null)[];
}

// /job/FOLDER/job/NAME/12/console, and /job/NAME/os=linux/12/ for one cell of a matrix.
const BUILD_PAGE = /^((?:\/[^/]+)*?(?:\/job\/[^/]+)+(?:\/[^/=]+=[^/]+)?\/(?:\d+|last[A-Za-z]*Build))(\/.*)?$/;
// /blue/organizations/jenkins/FOLDER%2FNAME/detail/BRANCH/12/pipeline, where BRANCH is NAME again in a plain job.
const BLUE_OCEAN = /^(.*)\/blue\/organizations\/[^/]+\/([^/]+)\/detail\/([^/]+)\/(\d+)(?:\/|$)/;
const ABOUT_THE_BUILD = /^\/?$|^\/(?:console|display|pipeline-|stages|testReport|changes|flowGraphTable|parameters)/;
const LONGEST_PATH = 2000;
const FIELDS = "fullDisplayName,building,timestamp,actions[lastBuiltRevision[SHA1]]";

/** Undefined where `url` is no Jenkins build. */
export function jenkinsLogs(url: URL, session: Session, given?: Credential): Promise<RemoteLogs> | undefined {
  if (url.pathname.length > LONGEST_PATH) return undefined;
  const [, build, tail = ""] = BUILD_PAGE.exec(classicPath(url.pathname)) ?? [];
  if (!build) return undefined;
  const credential = given ?? credentialOf(session.env);
  // An artifact, or anything else that is no page about the build, is itself the log.
  const log = ABOUT_THE_BUILD.test(tail)
    ? consoleLog(url, new URL(`${url.origin}${build}/`), session, credential)
    : Promise.resolve(plainLog(url, session, credential));
  return log.then((one) => ({ logs: [one], notes: [] }));
}

function classicPath(path: string): string {
  const [, root, pipeline, detail, number] = BLUE_OCEAN.exec(path) ?? [];
  if (!pipeline || !detail) return path;
  const names = decoded(pipeline).split("/");
  // A branch's job is named with its slashes escaped, so they are escaped twice in its address.
  if (decoded(detail) !== names.at(-1)) names.push(decoded(detail).replaceAll("/", "%2F"));
  return `${root}${names.map((name) => `/job/${encodeURIComponent(name)}`).join("")}/${number}/`;
}

function credentialOf({ JENKINS_URL, JENKINS_USER_ID, JENKINS_API_TOKEN }: NodeJS.ProcessEnv): Credential | undefined {
  if (!JENKINS_URL || !JENKINS_USER_ID || !JENKINS_API_TOKEN) return undefined;
  return basicCredential(configuredServer(JENKINS_URL, "JENKINS_URL").origin, JENKINS_USER_ID, JENKINS_API_TOKEN);
}

async function consoleLog(page: URL, build: URL, session: Session, credential?: Credential): Promise<RemoteLog> {
  const facts = await optionalJson<Build>(
    new URL(`api/json?tree=${encodeURIComponent(FIELDS)}`, build),
    session,
    credential,
  );
  const actions = Array.isArray(facts?.actions) ? facts.actions : [];
  const commits = new Set(actions.flatMap((action) => asCommit(action?.lastBuiltRevision?.SHA1) ?? []));
  const signIn = "Set JENKINS_URL, JENKINS_USER_ID and JENKINS_API_TOKEN.";
  return {
    name: String(facts?.fullDisplayName ?? decoded(build.pathname).split("/").slice(-3).join(" ").trim()),
    url: page.href,
    // A pipeline that also checks out a shared library does not say which commit is whose.
    commit: commits.size === 1 ? [...commits][0] : undefined,
    time: asTime(facts?.timestamp),
    async *bytes(): AsyncGenerator<Uint8Array> {
      yield* logBody(await get(new URL("consoleText", build), session, credential), {
        signIn,
        running: facts?.building === true,
        notFound: () => expired(`Jenkins discards old builds. It also hides private jobs; if this is one: ${signIn}`),
      });
    },
  };
}
