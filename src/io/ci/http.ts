// GET, with the rules that every service shares: redirects, tokens, time-outs, retries and the size limit.
import { setTimeout as sleep } from "node:timers/promises";
import { count, grouped } from "../../core/text/count";
import { UserError } from "../../core/userError";
import { retryAfter } from "../github/rateLimit";
import { LogCutShort } from "../logs/decode";
import type { Session } from "./model";

export interface Credential {
  /** The only origin that may see the headers. */
  origin: string;
  headers: Record<string, string>;
}

export interface Answer {
  status: number;
  headers: Headers;
  /** Where the redirects ended. */
  url: URL;
  redirected: boolean;
  /** Empty unless the status is a success. Throws LogCutShort where it ends early. */
  body: AsyncIterable<Uint8Array> | Uint8Array[];
}

const MOST_REDIRECTS = 10;
const MOST_RETRIES = 2;
const LONGEST_WAIT_SECONDS = 30;
const REDIRECTS = [301, 302, 303, 307, 308];
const PASSING_FAULTS = [502, 503, 504];
const MOST_JSON_MEGABYTES = 10;

const NETWORK_FAULTS: Record<string, string> = {
  ENOTFOUND: "there is no such host",
  EAI_AGAIN: "its name could not be looked up",
  ECONNREFUSED: "it refused the connection",
  ECONNRESET: "it closed the connection",
  UND_ERR_SOCKET: "it closed the connection",
  UND_ERR_CONNECT_TIMEOUT: "the connection timed out",
};

/** Retries from the first address, since a signed one lasts only a minute. */
export async function get(url: URL, session: Session, credential?: Credential): Promise<Answer> {
  for (let retries = 0; ; retries++) {
    const answer = await follow(url, session, credential);
    const asked = answer.status >= 400 ? retryAfter((name) => answer.headers.get(name)) : undefined;
    const seconds = asked ?? (PASSING_FAULTS.includes(answer.status) ? retries + 1 : undefined);
    if (seconds === undefined || seconds > LONGEST_WAIT_SECONDS || retries === MOST_RETRIES) return answer;
    session.onWait?.(seconds);
    await sleep(seconds * 1000, undefined, { signal: session.signal });
  }
}

/** A small JSON document that a log can do without: undefined where it is missing, refused or broken. */
export async function optionalJson<Shape>(
  url: URL,
  session: Session,
  credential?: Credential,
): Promise<Partial<Shape> | undefined> {
  try {
    const limits = { ...session.limits, megabytes: MOST_JSON_MEGABYTES };
    const chunks: Uint8Array[] = [];
    for await (const chunk of (await follow(url, { ...session, limits }, credential)).body) chunks.push(chunk);
    const value: unknown = JSON.parse(Buffer.concat(chunks).toString());
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    session.signal?.throwIfAborted();
    return undefined;
  }
}

export function redirectTarget(from: URL, location: string): URL {
  const to = URL.canParse(location, from.href) ? new URL(location, from) : undefined;
  if (!to || to.username || to.password || (to.protocol !== "https:" && to.protocol !== from.protocol)) {
    throw new UserError(`${from.host} redirected to an address that is not safe to follow.`);
  }
  return to;
}

async function follow(first: URL, session: Session, credential: Credential | undefined): Promise<Answer> {
  let url = first;
  for (let hop = 0; hop <= MOST_REDIRECTS; hop++) {
    // fetch would carry a header such as GitLab's PRIVATE-TOKEN to any host, so redirects are followed here.
    const secret = hop === 0 && credential?.origin === url.origin ? credential.headers : {};
    const exchange = new Exchange(url, session);
    const { status, headers, body, ok } = await exchange.send(secret);
    const answer = { status, headers, url, redirected: hop > 0 };
    if (ok && body) return { ...answer, body: exchange.read(body) };
    exchange.end();
    const location = headers.get("location");
    if (!location || !REDIRECTS.includes(status)) return { ...answer, body: [] };
    url = redirectTarget(url, location);
  }
  throw new UserError(`${first.host} redirected more than ${MOST_REDIRECTS} times.`);
}

/** One request and its body. Its clock runs only while the server is waited for. */
class Exchange {
  private readonly controller = new AbortController();
  private silent = false;
  readonly end = (): void => this.controller.abort();

  constructor(
    private readonly url: URL,
    private readonly session: Session,
  ) {}

  async send(secret: Record<string, string>): Promise<Response> {
    // The error for an invalid header would quote the token.
    if (Object.values(secret).some((value) => /[^\x20-\x7e]/.test(value))) {
      throw new UserError(`The token for ${this.url.host} holds characters that no token has.`);
    }
    const headers = { "user-agent": "flakelens", ...secret };
    try {
      return await this.waitFor(() => fetch(this.url, { headers, redirect: "manual", signal: this.controller.signal }));
    } catch (error) {
      this.session.signal?.throwIfAborted();
      if (this.silent) throw new UserError(`${this.silence()}.`, { hint: "Try again later." });
      const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      const hint = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(cause.code ?? "")
        ? "Name your organisation's certificate in NODE_EXTRA_CA_CERTS."
        : "Check the address and the network.";
      const reason = NETWORK_FAULTS[cause.code ?? ""] ?? cause.message;
      throw new UserError(`Could not reach ${this.url.host}: ${reason}.`, { hint, cause });
    }
  }

  async *read(body: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
    const { megabytes } = this.session.limits;
    const limit = Math.floor(megabytes * 1e6);
    const reader = body.getReader();
    let size = 0;
    try {
      for (let chunk = await this.next(reader, size); chunk; chunk = await this.next(reader, size)) {
        yield chunk.subarray(0, limit - size);
        size += chunk.length;
        if (size > limit)
          throw new LogCutShort(`The log is over the size limit, ${megabytes} MB; the rest was not read.`);
      }
    } finally {
      this.end();
    }
  }

  private async next(reader: ReadableStreamDefaultReader<Uint8Array>, size: number): Promise<Uint8Array | undefined> {
    try {
      return (await this.waitFor(() => reader.read())).value;
    } catch {
      this.session.signal?.throwIfAborted();
      const what = this.silent ? this.silence() : `The connection to ${this.url.host} dropped`;
      const Fault = size > 0 ? LogCutShort : UserError;
      throw new Fault(`${what} after ${grouped(size)} bytes; the rest was not read.`);
    }
  }

  private async waitFor<Result>(work: () => Promise<Result>): Promise<Result> {
    const { signal, limits } = this.session;
    signal?.throwIfAborted();
    signal?.addEventListener("abort", this.end);
    const timer = setTimeout(() => {
      this.silent = true;
      this.end();
    }, limits.silentSeconds * 1000);
    try {
      return await work();
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", this.end);
    }
  }

  private silence(): string {
    return `${this.url.host} sent nothing for ${count(this.session.limits.silentSeconds, "second")}`;
  }
}
