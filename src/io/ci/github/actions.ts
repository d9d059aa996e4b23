// GitHub Actions: the logs of jobs, runs and commits.

import { count } from "../../../core/text/count";
import { UserError } from "../../../core/userError";
import { signInHint } from "../../github/errors";
import { fullName, repositoryUrl } from "../../github/repository";
import { asCommit, asTime } from "../address";
import { get } from "../http";
import { expired, logBody } from "../logBody";
import type { RemoteLog, RemoteLogs } from "../model";
import type { RepositoryApi } from "./api";

interface Job {
  id: number;
  run_id: number;
  run_attempt?: number;
  url?: string;
  name: string;
  workflow_name?: string | null;
  head_sha: string;
  status: string;
  conclusion: string | null;
  started_at: string;
}

export interface Run {
  id: number;
  run_attempt?: number;
  conclusion: string | null;
}

const FAILED: unknown[] = ["failure", "timed_out"];
const NOTHING_FAILED: unknown[] = ["success", "skipped", "neutral"];

export async function jobLogs(api: RepositoryApi, id: string): Promise<RemoteLogs> {
  const job = await api.get<Job>(`job ${id}`, `actions/jobs/${id}`);
  return { logs: [logOf(api, job, (job.run_attempt ?? 1) > 1)], notes: [] };
}

/** The jobs that failed in a run, in each of their attempts or in one. */
export async function runLogs(api: RepositoryApi, id: string, attempt?: string): Promise<RemoteLogs> {
  const jobs = attempt
    ? await api.list<Job>(`attempt ${attempt} of run ${id}`, `actions/runs/${id}/attempts/${attempt}/jobs`)
    : await jobsOf(api, id);
  return failedAmong(api, [jobs]);
}

export function runsOfCommit(api: RepositoryApi, commit: string): Promise<Run[]> {
  return api.list<Run>("the workflow runs", "actions/runs", { head_sha: commit });
}

export async function logsOfRuns(api: RepositoryApi, runs: Run[]): Promise<RemoteLogs> {
  const jobs: Job[][] = [];
  for (const { id, conclusion, run_attempt: attempt = 1 } of runs) {
    // A green second attempt is what a flake looks like. One request at a time, as GitHub asks.
    if (attempt > 1 || !NOTHING_FAILED.includes(conclusion)) jobs.push(await jobsOf(api, String(id)));
  }
  return failedAmong(api, jobs);
}

function jobsOf(api: RepositoryApi, run: string): Promise<Job[]> {
  return api.list<Job>(`run ${run}`, `actions/runs/${run}/jobs`, { filter: "all" });
}

function failedAmong(api: RepositoryApi, runs: Job[][]): RemoteLogs {
  const distinct = runs.map(withoutCopies);
  const logs = distinct.flatMap((jobs) => {
    const failing = new Set(jobs.filter(({ conclusion }) => FAILED.includes(conclusion)).map(({ name }) => name));
    const attempts = jobs.filter(
      ({ name, conclusion }) => failing.has(name) && (conclusion === "success" || FAILED.includes(conclusion)),
    );
    const retried = jobs.some(({ run_attempt: attempt = 1 }) => attempt > 1);
    return attempts.map((job) => logOf(api, job, retried));
  });
  const running = distinct.flat().filter(({ status }) => status !== "completed").length;
  const cancelled = distinct.flat().filter(({ conclusion }) => conclusion === "cancelled").length;
  const notes = [
    running > 0 && `${count(running, "job")} still running, and not read.`,
    cancelled > 0 && `${count(cancelled, "job")} cancelled, and not read: open a job by its own URL to read it.`,
  ];
  return { logs, notes: notes.filter((note) => note !== false), unfinished: running > 0 };
}

/** An attempt lists the jobs that it did not run again too, under new ids and with their old times. */
function withoutCopies(jobs: Job[]): Job[] {
  const firstAttempts = new Map<string, number | undefined>();
  return jobs
    .toSorted((a, b) => (a.run_attempt ?? 1) - (b.run_attempt ?? 1))
    .filter(({ name, started_at: started, run_attempt: attempt }) => {
      const key = `${started} ${name}`;
      if (!firstAttempts.has(key)) firstAttempts.set(key, attempt);
      return firstAttempts.get(key) === attempt;
    });
}

function logOf(api: RepositoryApi, job: Job, namesAttempt: boolean): RemoteLog {
  const { repository, session } = api;
  const { host } = repository;
  // A renamed repository redirects, and no token follows a redirect; the job's own address has the new name.
  const own = job.url?.startsWith(`${host.apiUrl}/`) ? job.url : undefined;
  const jobUrl = own ?? `${host.apiUrl}/repos/${fullName(repository)}/actions/jobs/${job.id}`;
  const address = new URL(`${jobUrl}/logs`);
  return {
    name: `${job.workflow_name ? `${job.workflow_name} / ` : ""}${job.name}${namesAttempt ? `, attempt ${job.run_attempt}` : ""}`,
    url: `${repositoryUrl(repository)}/actions/runs/${job.run_id}/job/${job.id}`,
    commit: asCommit(job.head_sha),
    time: asTime(job.started_at),
    passed: job.conclusion === "success",
    async *bytes(): AsyncGenerator<Uint8Array> {
      const token = await api.neededToken();
      const credential = token
        ? { origin: new URL(host.apiUrl).origin, headers: { authorization: `Bearer ${token}` } }
        : undefined;
      const answer = await get(address, session, credential);
      const refused = answer.status === 401 || answer.status === 403;
      // GitHub's own refusal asks for admin rights, which is not what is missing.
      if (refused && !token) {
        throw new UserError("GitHub gives a job's log only with a token, even in a public repository.", {
          hint: signInHint(host),
        });
      }
      if (refused && answer.redirected) {
        throw new UserError(`${answer.url.host} refused the signed link that GitHub gave.`, { hint: "Try again." });
      }
      yield* logBody(answer, {
        signIn: "The token must be allowed to read Actions in that repository.",
        running: job.status !== "completed",
        notFound: () => expired("GitHub has the job, but not its log. Logs are kept for 90 days by default."),
      });
    },
  };
}
