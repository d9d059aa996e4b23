// The one way out to the network, and what to tell the user when it fails.
import { type Dispatcher, EnvHttpProxyAgent } from "undici";
import { count } from "../../core/text/count";
import { UserError } from "../../core/userError";

const FAULTS: Record<string, string> = {
  ENOTFOUND: "there is no such host",
  EAI_AGAIN: "its name could not be looked up",
  ECONNREFUSED: "it refused the connection",
  ECONNRESET: "it closed the connection",
  UND_ERR_SOCKET: "it closed the connection",
  UND_ERR_CONNECT_TIMEOUT: "the connection timed out",
};
const SILENCES = ["UND_ERR_HEADERS_TIMEOUT", "UND_ERR_BODY_TIMEOUT"];
const UNTRUSTED_CERTIFICATE = /SELF_SIGNED|UNABLE_TO_(?:VERIFY|GET_ISSUER)|CERT_UNTRUSTED/;

/** Honours `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` of `env`, and gives up on a server that falls silent. */
export function dispatcherFor(env: NodeJS.ProcessEnv, silentSeconds: number): Dispatcher {
  const timeout = Math.ceil(silentSeconds * 1000);
  return new EnvHttpProxyAgent({
    httpProxy: proxyIn(env, "HTTP_PROXY"),
    httpsProxy: proxyIn(env, "HTTPS_PROXY"),
    noProxy: env.no_proxy || env.NO_PROXY || "",
    headersTimeout: timeout,
    bodyTimeout: timeout,
  });
}

/** Go and curl take `proxy.example:3128` for an HTTP proxy, so people write it that way. */
function proxyIn(env: NodeJS.ProcessEnv, name: string): string {
  const value = (env[name.toLowerCase()] || env[name] || "").trim();
  const address = value && !value.includes("://") ? `http://${value}` : value;
  // The value is not quoted, since it may hold a password.
  if (address && !URL.canParse(address)) throw new UserError(`${name} is not a URL.`);
  return address;
}

export function isSilence(error: unknown): boolean {
  return SILENCES.includes(rootCause(error).code ?? "");
}

export function describeSilence(host: string, seconds: number): string {
  return `${host} sent nothing for ${count(seconds, "second")}`;
}

/** Why a request got no answer. */
export function unreachable(host: string, error: unknown): UserError {
  const cause = rootCause(error);
  const code = cause.code ?? "";
  const hint = UNTRUSTED_CERTIFICATE.test(code)
    ? "Name your organisation's certificate in NODE_EXTRA_CA_CERTS."
    : "Check the address, the network and HTTPS_PROXY.";
  const reason = isSilence(cause) ? "it did not answer in time" : (FAULTS[code] ?? cause.message);
  return new UserError(`Could not reach ${host}: ${reason}.`, { hint, cause });
}

function rootCause(error: unknown): NodeJS.ErrnoException {
  const fault = error as NodeJS.ErrnoException;
  return fault.cause instanceof Error ? rootCause(fault.cause) : fault;
}
