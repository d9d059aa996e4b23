import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

export type Handler = (response: ServerResponse, url: URL, request: IncomingMessage) => unknown;

/** A server on loopback that answers by path, 404 otherwise, and remembers what it was asked. */
export class Loopback {
  readonly requests: { path: string; query: URLSearchParams; headers: IncomingHttpHeaders }[] = [];
  origin = "";
  fallback: Handler = answer(404, "Not Found");
  private readonly routes = new Map<string, Handler>();
  private readonly server = createServer((request, response) => {
    const url = new URL(request.url!, this.origin);
    this.requests.push({ path: url.pathname, query: url.searchParams, headers: request.headers });
    (this.routes.get(url.pathname) ?? this.fallback)(response, url, request);
  });

  get host() {
    return new URL(this.origin).host;
  }

  async start() {
    await new Promise<void>((resolve) => this.server.listen(0, "127.0.0.1", resolve));
    this.origin = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    return this;
  }

  /** Returns the path's URL. */
  on(path: string, handler: Handler) {
    this.routes.set(path, handler);
    return this.origin + path;
  }

  /** The values that a header had in all requests. */
  saw(header: string) {
    return [...new Set(this.requests.flatMap(({ headers }) => headers[header] ?? []))];
  }

  close() {
    this.server.closeAllConnections();
    return new Promise((resolve) => this.server.close(resolve));
  }
}

/** Gives each test of the enclosing `describe` servers of its own. */
export function loopbacks(): () => Promise<Loopback> {
  const started: Loopback[] = [];
  afterEach(() => Promise.all(started.splice(0).map((server) => server.close())));
  return async () => {
    const server = await new Loopback().start();
    started.push(server);
    return server;
  };
}

export function answer(status: number, body: string | Buffer = "", headers: Record<string, string> = {}): Handler {
  return (response) => response.writeHead(status, { "content-type": "text/plain", ...headers }).end(body);
}

export const text = (body: string | Buffer, headers?: Record<string, string>) => answer(200, body, headers);

export const json = (value: unknown, status = 200, headers: Record<string, string> = {}) =>
  answer(status, JSON.stringify(value), { "content-type": "application/json; charset=utf-8", ...headers });

export const redirect = (location: string, status = 302) => answer(status, "", { location });

export const webPage = text("<!DOCTYPE html>\n<html><body>Sign in</body></html>", { "content-type": "text/html" });

/** Answers with each handler once, and with the last from then on. */
export function inTurn(...handlers: Handler[]): Handler {
  return (...args) => (handlers.length > 1 ? handlers.shift()! : handlers[0]!)(...args);
}
