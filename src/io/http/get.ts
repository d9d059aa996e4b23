// GET, with the rules that every CI service shares: where a token may go, retries and the size limit.
import { setTimeout as sleep } from "node:timers/promises";
import { type Dispatcher, errors, interceptors, request } from "undici";
import { grouped } from "../../core/text/count";
import { UserError } from "../../core/userError";
import { LogCutShort } from "../logs/cutShort";
import { gunzip } from "../logs/gunzip";
import { describeSilence, dispatcherFor, isSilence, unreachable } from "./network";
import { retryAfter } from "./rateLimit";

export interface Limits {
  /** The most to download of one log. */
  megabytes: number;
  /** How long a server may send nothing. */
  silentSeconds: number;
}

export interface RequestOptions {
  limits: Limits;
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  /** Called before a rate limit is waited out. */
  onWait?(seconds: number): void;
}

export interface Credential {
  /** The only origin that may see it. undici drops the header at a redirect to another. */
  origin: string;
  authorization: string;
}

export interface Answer {
  status: number;
  header(name: string): string | undefined;
  /** Where the redirects ended. */
  url: URL;
  redirected: boolean;
  /** Empty unless the status is a success. Throws LogCutShort where it ends early. */
  body: AsyncIterable<Uint8Array> | Uint8Array[];
}

const MOST_REDIRECTS = 10;
const MOST_RETRIES = 2;
const LONGEST_WAIT_SECONDS = 30;
const PASSING_FAULTS = [502, 503, 504];
const MOST_DOCUMENT_MEGABYTES = 10;

/** Retries from the first address, since a signed one lasts only a minute. */
export async function get(url: URL, options: RequestOptions, credential?: Credential): Promise<Answer> {
  for (let retries = 0; ; retries++) {
    const answer = await getOnce(url, options, credential);
    const asked = answer.status >= 400 ? retryAfter(answer.header) : undefined;
    const seconds = asked ?? (PASSING_FAULTS.includes(answer.status) ? retries + 1 : undefined);
    if (seconds === undefined || seconds > LONGEST_WAIT_SECONDS || retries === MOST_RETRIES) return answer;
    options.onWait?.(seconds);
    await sleep(seconds * 1000, undefined, { signal: options.signal });
  }
}

/** A small JSON document that a log can do without: undefined where it is missing, refused or broken. */
export async function optionalJson<Shape>(
  url: URL,
  options: RequestOptions,
  credential?: Credential,
): Promise<Partial<Shape> | undefined> {
  try {
    const limits = { ...options.limits, megabytes: MOST_DOCUMENT_MEGABYTES };
    const value: unknown = JSON.parse(await textOf((await getOnce(url, { ...options, limits }, credential)).body));
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    options.signal?.throwIfAborted();
    return undefined;
  }
}

export async function textOf(body: Answer["body"]): Promise<string> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of body) chunks.push(chunk);
  return Buffer.concat(chunks).toString();
}

export function checkRedirect(from: URL, to: URL): void {
  if (to.protocol !== "https:" && to.protocol !== from.protocol) throw unsafeRedirect(from);
}

function unsafeRedirect(from: URL): UserError {
  return new UserError(`${from.host} redirected in a circle, or to an address that is not safe to follow.`);
}

async function getOnce(first: URL, options: RequestOptions, credential: Credential | undefined): Promise<Answer> {
  const { env, limits, signal } = options;
  let url = first;
  const watchRedirects: Dispatcher.DispatcherComposeInterceptor = (dispatch) => (hop, handler) => {
    const next = new URL(`${hop.origin}${hop.path}`);
    checkRedirect(url, next);
    url = next;
    return dispatch(hop, handler);
  };
  const redirects = interceptors.redirect({ maxRedirections: MOST_REDIRECTS });
  const dispatcher = dispatcherFor(env, limits.silentSeconds).compose(watchRedirects, redirects);
  const authorization = credential?.origin === first.origin ? credential.authorization : undefined;
  if (/[^\x20-\x7e]/.test(authorization ?? "")) {
    throw new UserError(`The token for ${first.host} holds characters that no token has.`);
  }
  try {
    const sent = { "user-agent": "flakelens", "accept-encoding": "gzip", authorization };
    const { statusCode: status, headers, body } = await request(first, { dispatcher, headers: sent, signal });
    const header = (name: string): string | undefined => headers[name]?.toString();
    const answer = { status, header, url, redirected: url.origin + url.pathname !== first.origin + first.pathname };
    if (status >= 300) {
      await body.dump();
      return { ...answer, body: [] };
    }
    const bytes = untilCut(body, url, options);
    // fetch would unzip this itself, and take half an archive for a whole one.
    return { ...answer, body: withinLimit(header("content-encoding") === "gzip" ? gunzip(bytes) : bytes, limits) };
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof UserError) throw error;
    // undici refuses a redirect to another scheme, or back to where it has been.
    if (error instanceof errors.InvalidArgumentError) throw unsafeRedirect(url);
    if (!isSilence(error)) throw unreachable(url.host, error);
    throw new UserError(`${describeSilence(url.host, limits.silentSeconds)}.`, { hint: "Try again later." });
  }
}

async function* untilCut(
  body: AsyncIterable<Uint8Array>,
  { host }: URL,
  { limits, signal }: RequestOptions,
): AsyncGenerator<Uint8Array> {
  let size = 0;
  try {
    for await (const chunk of body) {
      size += chunk.length;
      yield chunk;
    }
  } catch (error) {
    signal?.throwIfAborted();
    const what = isSilence(error) ? describeSilence(host, limits.silentSeconds) : `The connection to ${host} dropped`;
    const Fault = size > 0 ? LogCutShort : UserError;
    throw new Fault(`${what} after ${grouped(size)} bytes; the rest was not read.`);
  }
}

async function* withinLimit(body: AsyncIterable<Uint8Array>, { megabytes }: Limits): AsyncGenerator<Uint8Array> {
  let room = Math.floor(megabytes * 1e6);
  for await (const chunk of body) {
    yield chunk.subarray(0, room);
    room -= chunk.length;
    if (room < 0) throw new LogCutShort(`The log is over the size limit, ${megabytes} MB; the rest was not read.`);
  }
}
