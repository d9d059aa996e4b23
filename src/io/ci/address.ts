// Parses URLs. It imports little, so that the command line can check each argument without loading the HTTP code.
import { UserError } from "../../core/userError";
import type { Credential } from "../http/get";

export function isAddress(text: string): boolean {
  return /^(?:https?|gs):\/\//i.test(text.trim());
}

/** The address without its user and password, which go only to its origin, and are shown nowhere. */
export function readAddress(text: string): { url: URL; credential?: Credential } {
  if (!isAddress(text) || !URL.canParse(text.trim())) {
    throw new UserError(`${withoutUser(text)} is not a URL.`, {
      hint: "It must start with https://, http:// or gs://.",
    });
  }
  const url = new URL(text.trim());
  const { username, password } = url;
  if (!username && !password) return { url };
  url.username = "";
  url.password = "";
  return { url, credential: basicCredential(url.origin, decoded(username), decoded(password)) };
}

export function withoutUser(text: string): string {
  return text.replace(/^(\s*\w+:\/\/)[^/]*@/, "$1");
}

export function basicCredential(origin: string, user: string, password: string): Credential {
  return { origin, authorization: `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}` };
}

export function bearerCredential(origin: string, token: string | undefined): Credential | undefined {
  return token ? { origin, authorization: `Bearer ${token.trim()}` } : undefined;
}

/** A server that the user's settings name, with or without its scheme. Its path ends in `/`. */
export function serverOf(setting: string): URL | undefined {
  const text = `${setting.includes("://") ? "" : "https://"}${setting.trim().replace(/\/?$/, "/")}`;
  return /^https?:/i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
}

export function configuredServer(setting: string, name: string): URL {
  const server = serverOf(setting);
  if (!server) throw new UserError(`${name} is not a URL: ${withoutUser(setting)}`);
  return server;
}

export function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** A value from a server, if it is a commit's hash. */
export function asCommit(value: unknown): string | undefined {
  return typeof value === "string" && /^[0-9a-f]{7,64}$/.test(value) ? value : undefined;
}

/** A server's time, given as text or in milliseconds. */
export function asTime(value: unknown): string | undefined {
  const date = new Date(typeof value === "string" || typeof value === "number" ? value : Number.NaN);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}
