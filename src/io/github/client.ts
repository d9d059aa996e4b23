import { setTimeout as sleep } from "node:timers/promises";
import { Octokit } from "@octokit/core";
import { type PaginateInterface, paginateRest } from "@octokit/plugin-paginate-rest";
import { retry } from "@octokit/plugin-retry";
import { throttling } from "@octokit/plugin-throttling";
import { fetch, Headers } from "undici";
import { dispatcherFor } from "../http/network";
import type { GitHubHost } from "./repository";

export type GitHubClient = Octokit & { paginate: PaginateInterface };

export interface ClientOptions {
  token?: string;
  /** Where the proxy is named. This process's environment by default. */
  env?: NodeJS.ProcessEnv;
  /** Ends requests and waits. */
  signal?: AbortSignal;
  /** Called before a rate limit is waited out. */
  onWait?(seconds: number): void;
  /** A rate limit that lasts longer fails the request instead. */
  maxWaitSeconds?: number;
  /** How long the server may send nothing, in each try. */
  timeoutSeconds?: number;
}

const DEFAULT_MAX_WAIT_SECONDS = 150;
const DEFAULT_TIMEOUT_SECONDS = 30;
const MAX_WAITS = 3;
const Client = Octokit.plugin(paginateRest, retry, throttling);
const silent = (): void => {};

/** An Octokit for one host that retries server faults, waits out short rate limits, and keeps its token to that host. */
export function githubClient(host: GitHubHost, options: ClientOptions = {}): GitHubClient {
  const { signal, onWait, maxWaitSeconds = DEFAULT_MAX_WAIT_SECONDS } = options;
  const wait = async (seconds: number, waits: number): Promise<boolean> => {
    if (seconds > maxWaitSeconds || waits >= MAX_WAITS) return false;
    onWait?.(seconds);
    return sleep(seconds * 1000, true, { signal }).catch(() => false);
  };
  return new Client({
    baseUrl: host.apiUrl,
    userAgent: "flakelens",
    log: { debug: silent, info: silent, warn: silent, error: silent },
    request: { signal, fetch: guardedFetch(host, options) },
    retry: { retries: 2, doNotRetry: [400, 401, 403, 404, 410, 422, 429, 451] },
    throttle: {
      id: host.name,
      // The handlers do the waiting, because the plugin's own cannot be cancelled.
      retryAfterBaseValue: 0,
      onRateLimit: (seconds, _request, _client, waits) => wait(seconds, waits),
      onSecondaryRateLimit: (seconds, _request, _client, waits) => wait(seconds * 2 ** waits, waits),
    },
  });
}

function guardedFetch(
  host: GitHubHost,
  { token, env = process.env, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS }: ClientOptions,
): typeof fetch {
  const { origin } = new URL(host.apiUrl);
  const dispatcher = dispatcherFor(env, timeoutSeconds);
  // An invalid header's error would quote the token.
  const usable = token && /^[\x21-\x7e]+$/.test(token);
  return async (url, init) => {
    const headers = new Headers(init?.headers);
    // Octokit would send its token to any URL, such as one from a `Link` header. fetch itself drops it on a redirect.
    if (usable && new URL(String(url)).origin === origin) headers.set("authorization", `Bearer ${token}`);
    const response = await fetch(url, { ...init, headers, dispatcher });
    // Octokit would take a body that breaks off for an empty one. Read here, it fails and is tried again.
    if (response.headers.get("content-type")?.includes("json")) await response.clone().arrayBuffer();
    return response;
  };
}
