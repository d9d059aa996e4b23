// From a server's answer to a log's bytes, or to the reason why there are none.
import { UserError } from "../../core/userError";
import type { Answer } from "../http/get";
import { isRateLimit, tryAgainHint } from "../http/rateLimit";
import { LogCutShort } from "../logs/cutShort";

/** What is known of a log, and how its service words things. */
export interface Circumstances {
  /** How to get at a private log. */
  signIn: string;
  /** What a 404 means here. */
  notFound: () => UserError;
  running?: boolean;
}

const WEB_PAGE = /^\s*<(?:!doctype html|html|head|!--)/i;
const SIGN_IN_PAGE = /log-?in|sign[_-]?in|oauth|authorize|saml|\bsso\b/i;

export function expired(detail: string): UserError {
  return new UserError("The log has expired.", { hint: detail });
}

function stillRunning(): UserError {
  return new UserError("The job is still running, and has no log yet.", { hint: "Try again when it has finished." });
}

export async function* logBody(answer: Answer, circumstances: Circumstances): AsyncGenerator<Uint8Array> {
  if (answer.status >= 300) throw refusal(answer, circumstances);
  let size = 0;
  for await (const chunk of answer.body) {
    if (size === 0 && isWebPage(answer, chunk)) throw notALog(answer, circumstances);
    size += chunk.length;
    yield chunk;
  }
  if (!circumstances.running) return;
  throw size > 0 ? new LogCutShort("The job is still running; this is its log so far.") : stillRunning();
}

function refusal(answer: Answer, { signIn, notFound, running }: Circumstances): UserError {
  const { status, header, url } = answer;
  if (isRateLimit(status, header)) {
    return new UserError(`${url.host} has reached its rate limit.`, { hint: tryAgainHint(header) });
  }
  if (status === 401 || status === 403) {
    return new UserError(`The log is private: ${url.host} refused access (${status}).`, { hint: signIn });
  }
  if (status < 400) return new UserError(`${url.host} redirected too often, or to nowhere.`);
  if (status === 404) return running ? stillRunning() : notFound();
  if (status === 410) return expired(`${url.host} no longer keeps it. Run the job again for a new one.`);
  return new UserError(`${url.host} answered ${status}.`, { hint: status >= 500 ? "Try again later." : undefined });
}

function isWebPage({ header }: Answer, head: Uint8Array): boolean {
  const saysSo = /^text\/html/i.test(header("content-type") ?? "");
  return saysSo && WEB_PAGE.test(Buffer.from(head.subarray(0, 1024)).toString());
}

function notALog({ url, redirected }: Answer, { signIn }: Circumstances): UserError {
  if (redirected && SIGN_IN_PAGE.test(url.host + url.pathname)) {
    return new UserError(`The log is private: ${url.host} asks you to sign in.`, { hint: signIn });
  }
  return new UserError("This is a web page, not a log.", { hint: "Use the address of the job, or of its raw log." });
}
