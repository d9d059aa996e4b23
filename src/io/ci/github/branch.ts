// From the branch that is checked out to its checks. Runs git, so it needs trust.
import { UserError } from "../../../core/userError";
import { findCheckout, repositoriesOf } from "../../github/remotes";
import { parseRepository, repositoryUrl } from "../../github/repository";
import { git } from "../git";
import type { RemoteLogs, Session } from "../model";
import { RepositoryApi } from "./api";
import { type Checks, commitLogs, pullRequestLogs } from "./checks";

interface Head {
  commit: string;
  /** Its name on GitHub. Absent where no branch is checked out. */
  branch?: string;
  /** What `gh pr checkout` leaves behind: the pull request, or the fork that the branch is in. */
  pullRequest?: string;
  forkOwner?: string;
}

/** The failed checks of the branch's open pull request, else of the last commit that was pushed to the branch. */
export async function branchLogs(directory: string, session: Session): Promise<RemoteLogs> {
  if (!(await findCheckout(directory))) throw new UserError(`${directory} is not in a git checkout.`);
  const apis = (await repositoriesOf(directory)).map((repository) => new RepositoryApi(repository, session));
  if (apis.length === 0) {
    throw new UserError("No remote of this checkout is on GitHub.", { hint: "For GitHub Enterprise, set GH_HOST." });
  }
  const head = await headOf(directory);
  const checks = (await ofPullRequest(head, apis)) ?? (await ofBranch(head, apis));
  if (checks?.any) return checks;
  const what = head.branch ? `the branch ${head.branch}` : `the commit ${head.commit.slice(0, 12)}`;
  const where = apis.map(({ repository }) => repositoryUrl(repository)).join(" or ");
  throw new UserError(`No checks have run for ${what} on ${where}.`, { hint: "Push it, or give a job's URL." });
}

async function ofPullRequest(
  { branch, pullRequest, forkOwner }: Head,
  apis: RepositoryApi[],
): Promise<Checks | undefined> {
  if (pullRequest && apis[0]) return pullRequestLogs(apis[0], pullRequest);
  const owners = new Set(forkOwner ? [forkOwner] : apis.map(({ repository }) => repository.owner).reverse());
  for (const api of branch ? apis : []) {
    for (const owner of owners) {
      const query = { head: `${owner}:${branch}`, state: "open" };
      const [pull] = await api.list<{ head: { sha: string } }>("the pull requests", "pulls", query);
      if (pull) return commitLogs(api, pull.head.sha);
    }
  }
  return undefined;
}

async function ofBranch({ branch, commit }: Head, apis: RepositoryApi[]): Promise<Checks | undefined> {
  for (const api of apis) {
    const path = branch ? `branches/${encodeURIComponent(branch)}` : `git/commits/${commit}`;
    const found = await api.find<{ sha?: string; commit?: { sha: string } }>(branch ?? commit, path);
    const checks = found && (await commitLogs(api, found.commit?.sha ?? commit));
    if (checks?.any) return checks;
  }
  return undefined;
}

async function headOf(directory: string): Promise<Head> {
  const ask = (...args: string[]): Promise<string> =>
    git(directory, ...args).then(
      (text) => text.trim(),
      () => "",
    );
  const commit = await git(directory, "rev-parse", "--verify", "HEAD").catch((cause: NodeJS.ErrnoException) => {
    const reason = cause.code === "ENOENT" ? "git is not on the PATH" : cause.message.trim().split("\n").at(-1);
    throw new UserError(`Cannot tell which commit is checked out: ${reason}`, { cause });
  });
  const local = (await ask("symbolic-ref", "--quiet", "HEAD")).replace(/^refs\/heads\//, "");
  if (!local) return { commit: commit.trim() };
  const merge = await ask("config", `branch.${local}.merge`);
  const remote = await ask("config", `branch.${local}.remote`);
  const forkOwner = remote.includes(":") ? parseRepository(remote)?.owner : undefined;
  return {
    commit: commit.trim(),
    // The upstream branch is used only for a fork. Otherwise it is often just the branch that this one began from.
    branch: forkOwner ? merge.replace(/^refs\/heads\//, "") : local,
    pullRequest: /^refs\/pull\/(\d+)\/head$/.exec(merge)?.[1],
    forkOwner,
  };
}
