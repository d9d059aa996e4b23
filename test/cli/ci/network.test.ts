import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer as createProxy } from "node:http";
import { createServer } from "node:https";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";
import { flakelens } from "../../support/cli";
import { scratch } from "../../support/files";
import { recorded } from "./support";

describe("a server with a private certificate, behind a proxy", () => {
  const tunnels: string[] = [];
  let folder: string;
  let host: string;
  let proxyHost: string;
  let server: ReturnType<typeof createServer>;
  const proxy = createProxy().on("connect", (request, client) => {
    tunnels.push(request.url!);
    const upstream = connect((server.address() as AddressInfo).port, "127.0.0.1", () => {
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      client.pipe(upstream).pipe(client);
    });
    for (const socket of [client, upstream]) socket.on("error", () => {});
  });
  const listen = async (listener: typeof proxy | typeof server) => {
    await once(listener.listen(0, "127.0.0.1"), "listening");
    return `127.0.0.1:${(listener.address() as AddressInfo).port}`;
  };

  before(async () => {
    folder = scratch();
    const generator = join(execFileSync("go", ["env", "GOROOT"]).toString().trim(), "src/crypto/tls/generate_cert.go");
    const flags = ["--host=127.0.0.1", "--ca", "--ecdsa-curve=P256"];
    execFileSync("go", ["run", generator, ...flags], { cwd: folder, stdio: "pipe" });
    const [key, cert] = ["key.pem", "cert.pem"].map((name) => readFileSync(join(folder, name)));
    server = createServer({ key, cert }, ({ url }, response) => {
      if (url === "/unit.log") return response.end(recorded("ready"));
      response.setHeader("content-type", "application/json");
      response.end(url!.endsWith("/fleet") ? '{"full_name":"acme/fleet"}' : "[]");
    });
    [host, proxyHost] = [await listen(server), await listen(proxy)];
  });
  after(() => [server, proxy].map((listener) => listener.close()));

  const commands = {
    explain: { args: () => ["explain", `https://${host}/unit.log`], code: 1 },
    sync: { args: () => ["sync", "--repo", `https://${host}/acme/fleet`], code: 0 },
  };
  for (const [name, { args, code }] of Object.entries(commands)) {
    const run = (env: Record<string, string | undefined>) => {
      tunnels.length = 0;
      const own = { NODE_EXTRA_CA_CERTS: join(folder, "cert.pem"), FLAKELENS_CACHE: scratch() };
      return flakelens(args(), { cwd: folder, env: { ...own, no_proxy: "", https_proxy: "", NO_PROXY: "", ...env } });
    };

    it(`is reached by ${name} through HTTPS_PROXY`, async () => {
      const finished = await run({ HTTPS_PROXY: proxyHost });
      assert.deepEqual([finished.code, [...new Set(tunnels)]], [code, [host]], finished.stderr);
    });

    it(`is reached by ${name} directly where NO_PROXY names it`, async () => {
      const finished = await run({ HTTPS_PROXY: `http://${proxyHost}`, NO_PROXY: "example.test,127.0.0.1" });
      assert.deepEqual([finished.code, tunnels], [code, []], finished.stderr);
    });

    it(`gets a hint from ${name} where its certificate is not known`, async () => {
      const finished = await run({ NODE_EXTRA_CA_CERTS: undefined, NO_PROXY: "*" });
      assert.equal(finished.code, 2);
      assert.match(finished.stderr, /self.signed certificate\. Name your .* in NODE_EXTRA_CA_CERTS/);
    });
  }
});
