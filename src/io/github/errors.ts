import { UserError } from "../../core/userError";
import { unreachable } from "../http/network";
import { isRateLimit, tryAgainHint } from "../http/rateLimit";
import { GITHUB_COM, type GitHubHost } from "./repository";

interface RequestFault extends Error {
  status: number;
  response?: { headers: Record<string, string | undefined> };
}

export interface RequestContext {
  host: GitHubHost;
  /** What was asked for: `the issues of owner/name`. */
  subject: string;
  hasToken: boolean;
}

/** A refusal that a token, or another token, may lift. */
export class SignInWouldHelp extends UserError {}

/** The HTTP status of a request that failed. Octokit gives 500 where there was no answer. */
export function statusOf(error: unknown): number | undefined {
  return isRequestFault(error) ? error.status : undefined;
}

/** A failed request as a `UserError`. Any other error is returned as it is. */
export function explainGitHubError(error: unknown, { host, subject, hasToken }: RequestContext): unknown {
  if (!isRequestFault(error)) return error;
  const { status, response } = error;
  const signIn = signInHint(host);
  const fault = (message: string, hint: string): UserError =>
    new (hint.endsWith(signIn) ? SignInWouldHelp : UserError)(message, { hint });
  if (!response) return unreachable(host.name, error);

  const header = (name: string): string | undefined => response.headers[name];
  if (isRateLimit(status, header) || (status === 403 && /rate limit/i.test(error.message))) {
    const later = tryAgainHint(header);
    return fault(
      `${host.name} has reached its rate limit.`,
      hasToken ? later : `${later} A token raises it. ${signIn}`,
    );
  }
  if (status === 401) return fault(`${host.name} ${hasToken ? "refused the token" : "needs a token"}.`, signIn);
  if (status === 404) {
    const hint = hasToken ? "Check the name, and that the token may read it." : `If it is private: ${signIn}`;
    return fault(`${host.name} did not find ${subject}.`, hint);
  }
  const said = error.message.replace(/[\s\p{Cc}]+/gu, " ").slice(0, 200);
  const hint = status >= 500 ? "Try again later." : "Check the repository, and what the token may read.";
  return fault(`${host.name} answered ${status} when asked for ${subject}: ${said}.`, hint);
}

export function signInHint({ name }: GitHubHost): string {
  return name === GITHUB_COM.name
    ? "Sign in to GitHub, set GH_TOKEN, or run: gh auth login"
    : `Set GH_HOST=${name} and GH_ENTERPRISE_TOKEN, or run: gh auth login --hostname ${name}`;
}

function isRequestFault(error: unknown): error is RequestFault {
  return error instanceof Error && error.name === "HttpError";
}
