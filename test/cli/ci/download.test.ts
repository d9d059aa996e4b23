import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { answer, type Handler, inTurn, type Loopback, loopbacks, redirect, text, webPage } from "./loopback";
import { explain, explainJson, recorded, zipOf } from "./support";

const tests = ({ failures }) => failures.map(({ test }) => test);

describe("explain, given a plain URL", () => {
  const serve = loopbacks();
  let server: Loopback;
  const read = (handler: Handler, ...args: string[]) => explainJson([server.on("/unit.log", handler), ...args]);
  beforeEach(async () => {
    server = await serve();
  });

  it("reads it, and no address that the log holds", async () => {
    const other = await serve();
    const result = await read(text(`Full log: ${other.origin}/full.log\n${recorded("ready")}`));
    assert.deepEqual(
      [result.code, tests(result), result.failures[0].log],
      [1, ["TestScaleUp"], `${server.origin}/unit.log`],
    );
    assert.deepEqual(other.requests, []);
  });

  it("reads one that only resembles a service's", async () => {
    const urls = ["/api/v1/runs/12", "/job/unit/12/log"].map((path) => server.on(path, text(recorded("ready"))));
    assert.deepEqual(tests(await explainJson(urls)), ["TestScaleUp", "TestScaleUp"]);
  });

  it("reads a zip", async () => {
    const url = server.on("/logs.zip", text(await zipOf({ "a.log": recorded("ready"), "b.log": recorded("pass") })));
    assert.deepEqual(
      (await explainJson([url])).flakes.map(({ strip }) => strip),
      ["FP"],
    );
  });

  it("sends a password in the address only to that server, and shows it nowhere", async () => {
    const other = await serve();
    server.on("/unit.log", redirect(other.on("/moved.log", text(recorded("ready")))));
    const { stdout, stderr, failures } = await explainJson([`http://ci:hunter2@${server.host}/unit.log`]);
    assert.deepEqual([server.saw("authorization"), other.saw("authorization")], [[`Basic ${btoa("ci:hunter2")}`], []]);
    assert.equal(failures.length, 1);
    assert.doesNotMatch(stdout + stderr, /hunter2/);
  });

  it("tries again after a passing fault", async () => {
    const handler = inTurn(answer(503), answer(429, "", { "retry-after": "0" }), text(recorded("ready")));
    assert.deepEqual(tests(await read(handler)), ["TestScaleUp"]);
  });

  const sendsPart =
    (log: string, then: (response: Parameters<Handler>[0]) => void): Handler =>
    (response) =>
      response.writeHead(200, { "content-length": "9999999" }).write(recorded(log), () => then(response));
  const drop = (response: Parameters<Handler>[0]) => response.socket!.end();
  const endless: Handler = (response) => {
    const more = () => response.write("=== RUN   TestNew\n--- PASS: TestNew (0.00s)\n".repeat(2000));
    response.on("drain", more).write(recorded("ready"));
    more();
  };
  const cuts: [string, Handler, string[], RegExp][] = [
    ["the connection drops", sendsPart("ready", drop), [], /connection to \S+ dropped after \d+ bytes/],
    ["the server falls silent", sendsPart("ready", () => {}), ["--timeout", "2"], /sent nothing for 2 seconds after/],
    ["the log is over the size limit", endless, ["--max-size", "0.5"], /over the size limit, 0\.5 MB/],
  ];
  for (const [what, handler, args, note] of cuts) {
    it(`keeps what it read where ${what}`, async () => {
      const result = await read(handler, ...args);
      assert.deepEqual([result.code, tests(result), result.logs[0].complete], [1, ["TestScaleUp"], false]);
      assert.match(result.logs[0].notes.join(), note);
    });
  }

  it("does not call half a green log green", async () => {
    assert.equal((await read(sendsPart("pass", drop))).code, 2);
  });

  it("does not call half a gzip response whole, though its length is as announced", async () => {
    const half = gzipSync(recorded("pass") + "=== RUN   TestMore\n".repeat(50_000)).subarray(0, -30);
    const { code, stdout } = await explain([server.on("/unit.log", text(half, { "content-encoding": "gzip" }))]);
    assert.equal(code, 2);
    assert.match(stdout, /gzip data is damaged/);
  });

  const refusals: [string, Handler, RegExp][] = [
    ["401", answer(401), /private.*\(401\)/],
    ["403", answer(403), /private.*\(403\)/],
    ["404", answer(404), /has nothing there/],
    ["410", answer(410), /has expired/],
    ["a long rate limit", answer(429, "", { "retry-after": "600" }), /rate limit\. Try again in 10 minutes/],
    ["500", answer(500), /answered 500\. Try again later/],
    ["a web page", webPage, /a web page, not a log/],
    ["a binary file", text(Buffer.from("89504e470d0a1a0a", "hex")), /an image/],
    ["a loop of redirects", redirect("/unit.log"), /redirected in a circle/],
    ["a redirect to a file", redirect("file:///unit.log"), /not safe to follow/],
  ];
  for (const [what, handler, message] of refusals) {
    it(`explains ${what}`, async () => {
      const { code, stderr, logs } = await read(handler);
      assert.deepEqual([code, logs[0].complete], [2, false]);
      assert.match(stderr, message);
      assert.ok(stderr.includes(`${server.origin}/unit.log`), stderr);
    });
  }

  it("gives up on a server that never answers", async () => {
    assert.match((await read(() => {}, "--timeout", "0.2")).stderr, /sent nothing for 0\.2 seconds/);
  });

  it("explains a server that hangs up", async () => {
    assert.match((await read(drop)).stderr, /Could not reach \S+ it closed the connection/);
  });

  it("refuses what is no URL", async () => {
    assert.match((await explain(["https://"])).stderr, /https:\/\/ is not a URL/);
  });
});
