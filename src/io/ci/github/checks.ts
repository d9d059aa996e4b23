// What failed on a commit, in GitHub Actions and in the services that report to GitHub.
import { describeError } from "../../../core/userError";
import type { RemoteLogs } from "../model";
import { logsOfRuns, runsOfCommit } from "./actions";
import type { RepositoryApi } from "./api";

interface Status {
  context: string;
  state: string;
  target_url: string | null;
}

interface CheckRun {
  name: string;
  conclusion: string | null;
  details_url: string | null;
  app: { slug?: string } | null;
}

export interface Checks extends RemoteLogs {
  /** Whether anything at all ran on the commit. */
  any: boolean;
}

const FAILED: unknown[] = ["failure", "error", "timed_out"];

export async function pullRequestLogs(api: RepositoryApi, number: string): Promise<Checks> {
  const { head } = await api.get<{ head: { sha: string } }>(`pull request ${number}`, `pulls/${number}`);
  return commitLogs(api, head.sha);
}

/** `commit` is a whole hash: the list of runs matches no other. */
export async function commitLogs(api: RepositoryApi, commit: string): Promise<Checks> {
  const runs = await runsOfCommit(api, commit);
  const actions = await logsOfRuns(api, runs);
  const notes = [...actions.notes];
  // A token may read Actions and nothing else.
  const optional = <Item>(subject: string, path: string): Promise<Item[]> =>
    api.list<Item>(subject, `commits/${encodeURIComponent(commit)}/${path}`).catch((error: unknown) => {
      api.session.signal?.throwIfAborted();
      notes.push(`Checks outside GitHub Actions may be missing: ${describeError(error)}`);
      return [];
    });
  const statuses = await optional<Status>("the statuses", "statuses");
  const checkRuns = await optional<CheckRun>("the check runs", "check-runs");

  // Statuses come newest first, and each earlier failure is an earlier attempt.
  const failed = [
    ...statuses
      .filter(({ state }) => FAILED.includes(state))
      .map(({ context: name, target_url: url }) => ({ name, url })),
    ...checkRuns
      .filter(({ conclusion, app }) => FAILED.includes(conclusion) && app?.slug !== "github-actions")
      .map(({ name, details_url: url }) => ({ name, url })),
  ];
  const linked = failed.flatMap(({ name, url }) => (url && /^https?:\/\//.test(url) ? [{ name, url }] : []));
  const unlinked = new Set(
    failed.filter(({ url }) => !linked.some((each) => each.url === url)).map(({ name }) => name),
  );
  notes.push(...[...unlinked].map((name) => `${name} failed, and links to no log.`));
  const elsewhere = [...new Map(linked.map((check) => [check.url, check])).values()];
  return {
    ...actions,
    notes,
    elsewhere,
    unlinked: unlinked.size > 0,
    any: runs.length + statuses.length + checkRuns.length > 0,
  };
}
