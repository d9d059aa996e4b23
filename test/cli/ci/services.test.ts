import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { COMMIT } from "./fakeGitHub";
import { answer, type Handler, json, type Loopback, loopbacks, redirect, text, webPage } from "./loopback";
import { explainJson, recorded, zipOf } from "./support";

const tests = ({ failures }) => failures.map(({ test }) => test);

describe("explain, given a Prow job", () => {
  const serve = loopbacks();
  const FOLDER = "pr-logs/pull/acme_fleet/5/pull-unit/1801";
  const JOB = `/ci-bucket/${FOLDER}`;
  let deck: Loopback;
  let storage: Loopback;
  const read = (urls = [`${deck.origin}/view/gs${JOB}`], env = {}) =>
    explainJson(urls, { env: { FLAKELENS_GCS_URL: storage.origin, ...env } });
  const start = () => storage.on(`${JOB}/started.json`, json({ timestamp: 1772352000, "repo-commit": "b".repeat(40) }));
  const finish = () => storage.on(`${JOB}/finished.json`, json({ passed: false, revision: COMMIT }));
  beforeEach(async () => {
    [deck, storage] = [await serve(), await serve()];
  });

  it("reads its gzip-encoded build-log.txt from the storage, with its commit and time", async () => {
    start();
    finish();
    storage.on(`${JOB}/build-log.txt`, text(gzipSync(recorded("ready")), { "content-encoding": "gzip" }));
    const result = await read();
    assert.deepEqual([tests(result), result.logs[0].commit, result.logs[0].complete], [["TestScaleUp"], COMMIT, true]);
    assert.deepEqual(deck.requests, []);
  });

  it("knows it by each of its addresses", async () => {
    storage.on(`${JOB}/build-log.txt`, text(recorded("ready")));
    const urls = [
      `${deck.origin}/view/gcs${JOB}/#1:build-log.txt%3A40`,
      `${deck.origin}/gcs${JOB}/`,
      `gs:/${JOB}`,
      `gs:/${JOB}/build-log.txt`,
      `${storage.origin}${JOB}/build-log.txt`,
    ];
    assert.deepEqual(
      (await read(urls)).failures.map(({ log }) => log),
      urls,
    );
  });

  it("follows a link into pr-logs/directory to the pull request's folder", async () => {
    const entry = "/ci-bucket/pr-logs/directory/pull-unit/1801";
    storage.on(`${entry}.txt`, text(`gs:/${JOB}\n`));
    storage.on(`${JOB}/build-log.txt`, text(recorded("ready")));
    const urls = [`${deck.origin}/view/gs${entry}`, `gs:/${entry}.txt`, `gs:/${entry}/build-log.txt`];
    assert.deepEqual(tests(await read(urls)), Array(3).fill("TestScaleUp"));
  });

  it("reads the log of each container", async () => {
    const files = ["pool-build-log.txt", "prowjob.json", "store-build-log.txt"];
    storage.on("/storage/v1/b/ci-bucket/o", (response, url, request) =>
      json({ items: files.map((file) => ({ name: url.searchParams.get("prefix") + file })) })(response, url, request),
    );
    storage.on(`${JOB}/pool-build-log.txt`, text(recorded("ready")));
    storage.on(`${JOB}/store-build-log.txt`, text(recorded("schema")));
    const found = (await read()).failures.map(({ log, test }) => [log, test]);
    assert.deepEqual(found, [
      ["pull-unit 1801 pool", "TestScaleUp"],
      ["pull-unit 1801 store", "TestNew"],
    ]);
  });

  it("reads a running job's log so far from Deck, which gets no token", async () => {
    start();
    deck.on("/log", text(recorded("ready")));
    const result = await read(undefined, { FLAKELENS_GCS_TOKEN: "storage-token" });
    assert.deepEqual([tests(result), result.logs[0].complete], [["TestScaleUp"], false]);
    assert.match(result.logs[0].notes.join(), /still running/);
    assert.equal(String(deck.requests[0]!.query), "job=pull-unit&id=1801");
    assert.deepEqual([storage.saw("authorization"), deck.saw("authorization")], [["Bearer storage-token"], []]);
  });

  const refusals: [string, () => unknown, RegExp][] = [
    ["is still running", start, /still running, and has no log yet/],
    ["has expired", () => {}, /has expired/],
    ["ended without a log", () => [start(), finish()], /has no build-log\.txt/],
    ["is private", () => Object.assign(storage, { fallback: answer(403) }), /private.*FLAKELENS_GCS_TOKEN/],
  ];
  for (const [what, arrange, message] of refusals) {
    it(`says so where it ${what}`, async () => {
      arrange();
      const { code, stderr } = await read();
      assert.equal(code, 2);
      assert.match(stderr, message);
    });
  }
});

describe("explain, given a GitLab job", () => {
  const serve = loopbacks();
  const PAGE = "/acme/infra/fleet/-/jobs/88";
  const API = "/api/v4/projects/acme%2Finfra%2Ffleet/jobs/88";
  let gitlab: Loopback;
  const read = (env = {}) => explainJson([gitlab.origin + PAGE], { env });
  beforeEach(async () => {
    gitlab = await serve();
  });

  it("reads a public one, and keeps gitlab.com's token from it", async () => {
    gitlab.on(API, json({ message: "401 Unauthorized" }, 401));
    gitlab.on(`${PAGE}/raw`, text(recorded("ready")));
    assert.deepEqual(tests(await read({ GITLAB_TOKEN: "for-gitlab-com" })), ["TestScaleUp"]);
    assert.deepEqual(gitlab.saw("authorization"), []);
  });

  it("reads a private one, and drops the token on the redirect", async () => {
    const storage = await serve();
    gitlab.on(API, json({ name: "unit", status: "failed", commit: { id: COMMIT } }));
    gitlab.on(`${API}/trace`, redirect(storage.on("/job.log", text(recorded("ready")))));
    const result = await read({ GITLAB_HOST: gitlab.origin, GITLAB_TOKEN: "own" });
    assert.deepEqual([tests(result), result.logs[0].commit], [["TestScaleUp"], COMMIT]);
    assert.deepEqual([gitlab.saw("authorization"), storage.saw("authorization")], [["Bearer own"], []]);
  });

  it("reads a private artifact through the API, by each of its addresses", async () => {
    const api = gitlab.on(`${API}/artifacts/out/unit.log`, text(recorded("ready")));
    gitlab.on(`${API}/artifacts`, text(await zipOf({ "unit.log": recorded("ready") })));
    const pages = ["raw/out/unit.log", "file/out/unit.log", "download"].map(
      (tail) => `${gitlab.origin}${PAGE}/artifacts/${tail}`,
    );
    const result = await explainJson([...pages, api], { env: { GITLAB_HOST: gitlab.origin, GITLAB_TOKEN: "own" } });
    assert.deepEqual(tests(result), Array(4).fill("TestScaleUp"));
    assert.deepEqual(
      gitlab.requests.map(({ headers }) => headers.authorization),
      Array(4).fill("Bearer own"),
    );
  });

  it("finds the API of a GitLab that lives under a path", async () => {
    gitlab.on("/acme/api/v4/projects/infra%2Ffleet/jobs/88/trace", text(recorded("ready")));
    assert.deepEqual(tests(await read({ GITLAB_HOST: `${gitlab.origin}/acme`, GITLAB_TOKEN: "own" })), ["TestScaleUp"]);
  });

  const refusals: [string, object | undefined, Handler, RegExp][] = [
    ["asks for a sign-in", undefined, redirect("/users/sign_in"), /private.*GITLAB_TOKEN/],
    ["is hidden", undefined, answer(404), /private, or its log has expired/],
    ["was erased", { status: "failed", erased_at: "2026-03-01T08:00:00Z" }, text(""), /expired.*erased/],
    ["has not begun", { status: "pending" }, text(""), /still running, and has no log yet/],
  ];
  for (const [what, job, raw, message] of refusals) {
    it(`says so where it ${what}`, async () => {
      if (job) gitlab.on(API, json(job));
      gitlab.on(`${PAGE}/raw`, raw);
      gitlab.on("/users/sign_in", webPage);
      const { code, stderr } = await read();
      assert.equal(code, 2);
      assert.match(stderr, message);
    });
  }
});

describe("explain, given a Jenkins build", () => {
  const serve = loopbacks();
  const BUILD = "/ci/job/acme/job/fleet/job/fix%252Fpool/12";
  let jenkins: Loopback;
  beforeEach(async () => {
    jenkins = await serve();
    jenkins.on(`${BUILD}/consoleText`, text(recorded("ready")));
  });

  it("knows it by each of its addresses, with its commit", async () => {
    jenkins.on(
      `${BUILD}/api/json`,
      json({ building: false, actions: [{}, null, { lastBuiltRevision: { SHA1: COMMIT } }] }),
    );
    const blueOcean = "/ci/blue/organizations/jenkins/acme%2Ffleet/detail/fix%2Fpool/12/pipeline/40";
    const paths = [BUILD, `${BUILD}/console`, `${BUILD}/display/redirect`, blueOcean];
    const result = await explainJson(paths.map((path) => jenkins.origin + path));
    assert.deepEqual(
      tests(result),
      paths.map(() => "TestScaleUp"),
    );
    assert.deepEqual(
      result.logs.map(({ commit }) => commit),
      paths.map(() => COMMIT),
    );
  });

  it("reads an artifact, not the console", async () => {
    const url = jenkins.on(`${BUILD}/artifact/out/unit.log`, text(recorded("schema")));
    assert.deepEqual(tests(await explainJson([url])), ["TestNew"]);
  });

  it("says that a running build's log is not whole", async () => {
    jenkins.on(`${BUILD}/api/json`, json({ building: true }));
    const { logs, failures } = await explainJson([jenkins.origin + BUILD]);
    assert.deepEqual([failures.length, logs[0].complete], [1, false]);
    assert.match(logs[0].notes.join(), /still running/);
  });

  it("gives the API token only to JENKINS_URL", async () => {
    const other = await serve();
    const env = { JENKINS_URL: `${jenkins.origin}/ci/`, JENKINS_USER_ID: "ci", JENKINS_API_TOKEN: "own" };
    await explainJson([jenkins.origin + BUILD, other.origin + BUILD], { env });
    assert.deepEqual([jenkins.saw("authorization"), other.saw("authorization")], [[`Basic ${btoa("ci:own")}`], []]);
  });

  for (const [status, message] of [
    [403, /private.*JENKINS_API_TOKEN/],
    [404, /expired.*discards old builds/],
  ] as const) {
    it(`explains ${status}`, async () => {
      jenkins.on(`${BUILD}/consoleText`, answer(status));
      assert.match((await explainJson([jenkins.origin + BUILD])).stderr, message);
    });
  }
});
