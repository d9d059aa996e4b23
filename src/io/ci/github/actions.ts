// GitHub Actions: the logs of jobs, runs and commits.

import { count } from "../../../core/text/count";
import { UserError } from "../../../core/userError";
import { signInHint } from "../../github/errors";
import { fullName, repositoryUrl } from "../../github/repository";
import { get } from "../../http/get";
import { LogCutShort } from "../../logs/cutShort";
import { asCommit, asTime, bearerCredential } from "../address";
import { expired, logBody } from "../logBody";
import type { RemoteLog, RemoteLogs } from "../model";
import type { RepositoryApi } from "./api";

interface Job {
  id: number;
  run_id: number;
  run_attempt?: number;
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
const TIME_LIMIT = /exceeded the maximum execution time/;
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
    // A run that passed on a retry is read too, since that is a flake. GitHub asks for one request at a time.
    if (attempt > 1 || !NOTHING_FAILED.includes(conclusion)) jobs.push(await jobsOf(api, String(id)));
  }
  return failedAmong(api, jobs);
}

function jobsOf(api: RepositoryApi, run: string): Promise<Job[]> {
  return api.list<Job>(`run ${run}`, `actions/runs/${run}/jobs`, { filter: "all" });
}

async function failedAmong(api: RepositoryApi, runs: Job[][]): Promise<RemoteLogs> {
  const logs: RemoteLog[] = [];
  let running = 0;
  let cancelled = 0;
  for (const jobs of runs.map(withoutCopies)) {
    const failed: Job[] = [];
    for (const job of jobs) {
      if (job.status !== "completed") running++;
      else if (await mayHaveFailed(api, job, jobs)) failed.push(job);
      else if (job.conclusion === "cancelled") cancelled++;
    }
    const isRetry = (job: Job): boolean => job.conclusion === "success" && failed.some(({ name }) => name === job.name);
    const retried = jobs.some(({ run_attempt: attempt = 1 }) => attempt > 1);
    logs.push(...jobs.filter((job) => failed.includes(job) || isRetry(job)).map((job) => logOf(api, job, retried)));
  }
  const notes = [
    running > 0 && `${count(running, "job")} still running, and not read.`,
    cancelled > 0 && `${count(cancelled, "job")} cancelled, and not read: open a job by its own URL to read it.`,
  ];
  return { logs, notes: notes.filter((note) => note !== false), unfinished: running > 0 };
}

/** A job that hits `timeout-minutes` ends as `cancelled`, just as one does whose sibling failed. */
async function mayHaveFailed(api: RepositoryApi, job: Job, jobsOfRun: Job[]): Promise<boolean> {
  if (job.conclusion !== "cancelled") return FAILED.includes(job.conclusion);
  const isExplained = jobsOfRun.some(({ name, conclusion, run_attempt: attempt }) =>
    attempt === job.run_attempt ? FAILED.includes(conclusion) : name === job.name && conclusion === "success",
  );
  if (!isExplained) return true;
  // Only an annotation tells the two apart. If the token may not read annotations, the job's log is read anyway.
  return api.list<{ message?: string }>(`the annotations of job ${job.id}`, `check-runs/${job.id}/annotations`).then(
    (annotations) => annotations.some(({ message }) => TIME_LIMIT.test(message ?? "")),
    () => true,
  );
}

/** Drops duplicates: a retry also lists the jobs that it did not run again, with new ids but their old start times. */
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
  const address = new URL(`${host.apiUrl}/repos/${fullName(repository)}/actions/jobs/${job.id}/logs`);
  const cancelled = job.conclusion === "cancelled";
  return {
    name: `${job.workflow_name ? `${job.workflow_name} / ` : ""}${job.name}${namesAttempt ? `, attempt ${job.run_attempt}` : ""}`,
    url: `${repositoryUrl(repository)}/actions/runs/${job.run_id}/job/${job.id}`,
    commit: asCommit(job.head_sha),
    time: asTime(job.started_at),
    passed: job.conclusion === "success",
    async *bytes(): AsyncGenerator<Uint8Array> {
      const token = await api.neededToken();
      const credential = bearerCredential(new URL(host.apiUrl).origin, token);
      const answer = await get(address, session, credential);
      const refused = answer.status === 401 || answer.status === 403;
      // GitHub's own refusal asks for admin rights, which is not what is missing.
      if (refused && !token) {
        throw new UserError("GitHub gives a job's log only with a token, even in a public repository.", {
          hint: signInHint(host),
        });
      }
      if (refused && answer.url.origin !== address.origin) {
        throw new UserError(`${answer.url.host} refused the signed link that GitHub gave.`, { hint: "Try again." });
      }
      yield* logBody(answer, {
        signIn: "The token must be allowed to read Actions in that repository.",
        running: job.status !== "completed",
        notFound: () =>
          cancelled
            ? new UserError("The job was cancelled, and has no log.")
            : expired("GitHub has the job, but not its log. Logs are kept for 90 days by default."),
      });
      if (cancelled) throw new LogCutShort("The job was cancelled, or hit its time limit, before it ended.");
    },
  };
}
