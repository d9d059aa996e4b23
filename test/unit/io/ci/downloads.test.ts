import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { download } from "../../../../src/io/ci/downloads";
import { DEFAULT_LIMITS } from "../../../../src/io/ci/model";
import { plainLog } from "../../../../src/io/ci/plain";
import { checkRedirect } from "../../../../src/io/http/get";
import { type Handler, loopbacks, text } from "../../../cli/ci/loopback";
import { scratch } from "../../../support/files";

describe("a download", () => {
  const serve = loopbacks();
  const earlier = process.env.FLAKELENS_CACHE ?? "";
  let cache: string;
  beforeEach(() => {
    cache = scratch();
    process.env.FLAKELENS_CACHE = cache;
  });
  after(() => {
    process.env.FLAKELENS_CACHE = earlier;
  });
  const files = () => readdirSync(cache, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());

  async function logAt(handler: Handler, signal?: AbortSignal) {
    const url = new URL((await serve()).on("/unit.log", handler));
    return plainLog(url, { limits: DEFAULT_LIMITS, env: {}, signal, githubToken: async () => undefined });
  }

  it("keeps the part that came before the connection dropped, and says so", async () => {
    let drop: () => void;
    const log = await logAt((response) => {
      response.write("first half");
      drop = () => response.destroy();
    });
    const { path, cutShort } = await download(log, () => drop());
    assert.equal(readFileSync(path, "utf8"), "first half");
    assert.match(cutShort!, /dropped after 10 bytes/);
  });

  it("leaves nothing when cancelled", async () => {
    const controller = new AbortController();
    const log = await logAt((response) => response.write("first half"), controller.signal);
    await assert.rejects(
      download(log, () => setImmediate(() => controller.abort())),
      { name: "AbortError" },
    );
    assert.deepEqual(files(), []);
  });

  it("stays in the cache whatever the server calls it", async () => {
    const { path } = await download({ ...(await logAt(text("log"))), name: "../../CI: unit (linux)" });
    assert.deepEqual([dirname(dirname(path)), basename(path)], [join(cache, "downloads"), "CI-unit-linux.log"]);
  });

  it("prunes old downloads and keeps recent ones", async () => {
    const [old, recent] = [await download(await logAt(text("old"))), await download(await logAt(text("recent")))];
    const lastMonth = new Date(Date.now() - 30 * 86_400_000);
    utimesSync(dirname(old.path), lastMonth, lastMonth);
    await download(await logAt(text("new")));
    assert.deepEqual([existsSync(old.path), existsSync(recent.path)], [false, true]);
  });

  it("may be redirected to TLS, and never away from it", () => {
    assert.doesNotThrow(() => checkRedirect(new URL("http://ci.example/a"), new URL("https://ci.example/b")));
    assert.throws(() => checkRedirect(new URL("https://ci.example/a"), new URL("http://ci.example/b")), /not safe/);
  });
});
