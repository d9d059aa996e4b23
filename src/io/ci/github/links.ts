// The pages of GitHub that stand for logs. Enterprise Server has any host name, so the path decides.
import { parseRepository, repositoryUrl } from "../../github/repository";
import { hostsOfEnvironment } from "../../github/token";
import { asTime } from "../address";
import type { RemoteLogs, Session } from "../model";
import { jobLogs, runLogs } from "./actions";
import { RepositoryApi } from "./api";
import { commitLogs, pullRequestLogs } from "./checks";

interface Post {
  body: string | null;
  created_at: string;
}

type Reader = (api: RepositoryApi, first: string, second?: string) => Promise<RemoteLogs>;

/** Each is matched against what follows `/OWNER/NAME/`, with the query and the fragment. */
const PAGES: [RegExp, Reader][] = [
  [/^actions\/runs\/\d+\/(?:attempts\/\d+\/)?jobs?\/(\d+)\/?(?:[?#]|$)/, jobLogs],
  [/^actions\/runs\/(\d+)(?:\/attempts\/(\d+))?(?:\/workflow|\/usage)?\/?(?:[?#]|$)/, runLogs],
  // A job's id is also its check run's.
  [/^runs\/(\d+)\/?(?:[?#]|$)/, jobLogs],
  [/^(?:pull|commit)\/\w+\/checks\?(?:[^#]*&)?check_run_id=(\d+)/, jobLogs],
  [/^(?:issues|pull)\/(\d+)\/?(?:\?[^#]*)?#issuecomment-(\d+)$/, pastedLogs],
  [/^issues\/(\d+)\/?(?:[?#]|$)/, pastedLogs],
  [/^pull\/(\d+)(?:\/checks|\/files|\/changes|\/commits)?\/?(?:[?#]|$)/, pullRequestLogs],
  [/^(?:commit|pull\/\d+\/commits)\/([0-9a-f]{40})(?:\/checks)?\/?(?:[?#]|$)/, commitLogs],
];

/** Undefined where `url` is no such page. */
export function githubLogs(url: URL, session: Session): Promise<RemoteLogs> | undefined {
  const rest = `${url.pathname.split("/").slice(3).join("/")}${url.search}${url.hash}`;
  const repository = url.protocol === "gs:" ? undefined : parseRepository(url.href);
  // Other services have `/runs/N` paths too, so this form counts only on a host that is known to be GitHub.
  if (rest.startsWith("runs/") && !url.host.includes("github") && !hostsOfEnvironment(session.env).includes(url.host)) {
    return undefined;
  }
  for (const [pattern, read] of PAGES) {
    const [, first, second] = pattern.exec(rest) ?? [];
    if (repository && first) return read(new RepositoryApi(repository, session), first, second);
  }
  return undefined;
}

/** An issue with its comments, or one comment, as one Markdown log. Links and attachments in it are never fetched. */
async function pastedLogs(api: RepositoryApi, number: string, comment?: string): Promise<RemoteLogs> {
  const posts = comment
    ? [await api.get<Post>(`comment ${comment}`, `issues/comments/${comment}`)]
    : [
        await api.get<Post>(`issue ${number}`, `issues/${number}`),
        ...(await api.list<Post>(`the comments on issue ${number}`, `issues/${number}/comments`)),
      ];
  const log = {
    name: `${api.repository.name} issue ${number}${comment ? `, comment ${comment}` : ""}`,
    url: `${repositoryUrl(api.repository)}/issues/${number}${comment ? `#issuecomment-${comment}` : ""}`,
    time: asTime(posts[0]?.created_at),
    async *bytes(): AsyncGenerator<Uint8Array> {
      for (const { body } of posts) yield Buffer.from(`${body ?? ""}\n\n`);
    },
  };
  return { logs: [log], notes: [] };
}
