import type { GitHubHost } from "../github/repository";
import type { Limits, RequestOptions } from "../http/get";

export const DEFAULT_LIMITS: Limits = { megabytes: 1000, silentSeconds: 30 };

/** What a download needs from the terminal or the editor: its limits, and a way to get a token. */
export interface Session extends RequestOptions {
  /** `needed` says that nothing can be read without one, so that it is worth asking the user to sign in. */
  githubToken(host: GitHubHost, needed: boolean): Promise<string | undefined>;
}

export interface RemoteLog {
  name: string;
  /** The page of its job. */
  url: string;
  commit?: string;
  time?: string;
  /** Set for a later attempt that passed, which shows that the earlier one flaked. */
  passed?: boolean;
  /** Set for an archive of logs. */
  zipped?: boolean;
  /** Throws a UserError where there is no log to be had, and LogCutShort after the part of it that there is. */
  bytes(): AsyncIterable<Uint8Array>;
}

export interface RemoteLogs {
  logs: RemoteLog[];
  /** What was left out, and why. */
  notes: string[];
  /** Set where jobs that are still running were left out. */
  unfinished?: boolean;
  /** Set where a check failed that links to no log. `notes` names it. */
  unlinked?: boolean;
  /**
   * Failed checks whose logs another service has. The user did not give these addresses, so they are listed, not
   * fetched.
   */
  elsewhere?: { name: string; url: string }[];
}
