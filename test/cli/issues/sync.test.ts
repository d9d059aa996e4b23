import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { basename, dirname } from "node:path";
import { describeError } from "../../../src/core/userError";
import { SignInWouldHelp } from "../../../src/io/github/errors";
import { parseRepository } from "../../../src/io/github/repository";
import { cacheFileOf } from "../../../src/io/issues/cache";
import { loadIssues } from "../../../src/io/issues/load";
import { type SyncOptions, syncIssues } from "../../../src/io/issues/sync";
import { fixturePath, scratch, writeFiles } from "../../support/files";
import { answer, FakeGitHub } from "./fakeGitHub";

describe("syncing issues from GitHub", () => {
  let github: FakeGitHub;
  const cacheBefore = process.env.FLAKELENS_CACHE;
  beforeEach(async () => {
    github = await FakeGitHub.start();
    process.env.FLAKELENS_CACHE = scratch();
  });
  afterEach(async () => {
    await github.close();
    if (cacheBefore === undefined) delete process.env.FLAKELENS_CACHE;
    else process.env.FLAKELENS_CACHE = cacheBefore;
  });

  const repository = (name?: string) => parseRepository(github.url(name))!;
  const sync = (options?: SyncOptions, name?: string) => syncIssues(repository(name), options);
  const cached = async (name?: string, labels?: string[]) =>
    (await loadIssues({ repositories: [github.url(name)], labels }))[0]!;
  const ids = async (name?: string) => (await cached(name)).issues.map(({ id }) => Number(id)).sort((a, b) => a - b);
  const addMany = (count: number, fields = {}) => Array.from({ length: count }, () => github.add(fields));
  const fails = (work: Promise<unknown>, message: RegExp) =>
    assert.rejects(work, (error) => message.test(describeError(error)));
  const requestsOf = async (work: () => Promise<unknown>) => {
    github.requests.length = 0;
    await work();
    return github.requests;
  };

  it("keeps flake reports, by label, title or log, and no pull request", async () => {
    const wanted = [
      github.add({ labels: ["type/Flaky-Test"] }),
      github.add({ labels: ["C-test-failure"], state: "closed" }),
      github.add({ labels: [], title: "pool: TestDrain hangs" }),
      github.add({ labels: ["bug"], body: "--- FAIL: TestDrain (0.01s)" }),
    ];
    github.add({ labels: ["enhancement"], title: "Support snowmobiles" });
    github.add({ isPull: true, title: "Fix flaky TestDrain" });
    assert.equal((await sync()).issues, 4);
    assert.deepEqual(await ids(), wanted);
    const { issues, complete } = await cached();
    const closed = issues.find(({ id }) => id === "2")!;
    assert.deepEqual(
      [complete, closed.state, closed.closedAt, closed.body, closed.url],
      [true, "closed", "2025-01-01T00:00:02Z", "", `${github.url()}/issues/2`],
    );
  });

  it("records whether a maintainer wrote each issue and comment, and says what it holds", async () => {
    github.add({
      association: "MEMBER",
      comments: ["a", "b", "c"],
      commenters: ["NONE", "COLLABORATOR", "CONTRIBUTOR"],
    });
    github.add();
    await sync({ labels: ["kind/flake"] });
    const { issues, scope } = await cached();
    assert.deepEqual(
      issues.map(({ id, byMaintainer, maintainerComments }) => [id, byMaintainer, maintainerComments]).sort(),
      [
        ["1", true, [1]],
        ["2", undefined, []],
      ],
    );
    assert.equal(scope, "only the issues of acme/fleet that have the label kind/flake (2)");
  });

  it("keeps no issue of another repository that a search finds", async () => {
    const own = [github.add({ number: 50_000 }), ...addMany(100)];
    const found = { number: 3, title: "Flaky", html_url: `${github.url("else/where")}/issues/3`, comments: 0 };
    github.failNext(/search/, (response) => answer(response, 200, { total_count: 1, items: [found] }));
    await sync();
    assert.deepEqual(await ids(), own);
  });

  it("uses a version 1 cache, which has no authors, until a whole sync has replaced it", async () => {
    const old = cacheFileOf(repository(), 1);
    writeFiles(dirname(old), { [basename(old)]: readFileSync(fixturePath("stored", "issue-cache-v1.json")) });
    const standing = async () =>
      (await cached()).issues.map(({ id, foreign, byMaintainer }) => [id, foreign, byMaintainer]);
    github.add({ number: 7, association: "OWNER", comments: ["x"], updatedAt: "2020-01-01T00:00:00Z" });
    github.failNext(/comments/, (response) => answer(response, 401, { message: "Bad credentials" }));
    await assert.rejects(sync());
    assert.deepEqual(await standing(), [
      ["7", true, undefined],
      ["9", true, undefined],
    ]);
    await sync();
    assert.deepEqual(await standing(), [["7", undefined, true]]);
  });

  it("follows the pages of issues and of comments", async () => {
    const comments = Array.from({ length: 230 }, (_, n) => `comment ${n}`);
    const numbers = [github.add({ comments }), ...addMany(250)];
    await sync();
    assert.deepEqual(await ids(), numbers);
    assert.deepEqual((await cached()).issues.find(({ id }) => id === "1")!.comments, comments);
  });

  it("asks a large repository by label and by title, past the 1,000 results of a search", async () => {
    const labelled = [github.add({ number: 50_000 }), github.add({ labels: ["kind/failing-test"] })];
    const ruled = github.add({ labels: [], body: "```\n#!watchflakes\npost <- `x`\n```" });
    const titled = addMany(1050, { labels: [], title: "A flaky thing" });
    addMany(1500, { labels: ["feature"] });
    const requests = await requestsOf(sync);
    assert.deepEqual(await ids(), [...labelled, ruled, ...titled]);
    assert.equal(requests.filter(({ url }) => url.pathname.endsWith("fleet/issues")).length, 4);
  }).timeout(180_000);

  it("takes chosen labels at their word, and syncs anew when they change", async () => {
    github.add({ number: 9000, labels: ["wobbly"] });
    github.add({ labels: ["shaky"] });
    addMany(120);
    await sync({ labels: ["Wobbly", "shaky"] });
    assert.deepEqual(await ids(), [9000, 9001]);
    assert.equal((await cached(undefined, ["kind/flake"])).complete, false);
    await sync({ labels: ["shaky"] });
    assert.deepEqual(await ids(), [9001]);
    await sync();
    assert.deepEqual(await ids(), [9001]);
  });

  it("asks only for what changed, and settles on one conditional request", async () => {
    addMany(150, { comments: ["first"] });
    await sync();
    github.update(3, { comments: ["first", "second"], state: "closed" });
    github.update(4, { labels: [] });
    github.add();
    assert.equal((await requestsOf(sync)).length, 2);
    const { issues } = await cached();
    assert.deepEqual(issues.find(({ id }) => id === "3")!.comments, ["first", "second"]);
    assert.deepEqual([issues.length, issues.some(({ id }) => id === "4")], [150, false]);
    await sync();
    assert.deepEqual(
      (await requestsOf(sync)).map(({ status }) => status),
      [304],
    );
  });

  it("sees a comment that came in the second of the last sync", async () => {
    github.add({ comments: ["first"] });
    await sync();
    github.issues[0]!.comments.push("second");
    await sync();
    assert.deepEqual((await cached()).issues[0]!.comments, ["first", "second"]);
  });

  it("misses no issue that is updated between two pages", async () => {
    const numbers = addMany(250);
    github.failNext(/after=/, () => {
      github.update(5, { title: "Moved to the front" });
      return false;
    });
    await sync();
    assert.deepEqual(await ids(), numbers);
  });

  it("ends where more than a page of issues changed in one second", async () => {
    const numbers = addMany(130, { updatedAt: "2025-01-01T00:00:00Z" });
    assert.equal((await requestsOf(sync)).length, 5);
    assert.deepEqual([await ids(), (await cached()).complete], [numbers, true]);
  });

  it("ends where the server ignores since", async () => {
    const numbers = addMany(250);
    github.fault = (url) => url.searchParams.delete("since");
    assert.equal((await requestsOf(sync)).length, 5);
    assert.deepEqual([await ids(), (await cached()).complete], [numbers, true]);
  });

  it("ends on a next link that repeats, and is incomplete", async () => {
    addMany(250);
    github.fault = (url) => void ["after", "page"].map((name) => url.searchParams.delete(name));
    await fails(sync(), /same page of a list twice/);
    assert.equal((await cached()).complete, false);
  });

  it("keeps the old cache until a fresh sync has finished, and goes on with that one", async () => {
    const numbers = addMany(250);
    await sync();
    github.issues.shift();
    github.failNext(/page=3/, (response) => answer(response, 404, { message: "Not Found" }));
    await fails(sync({ fresh: true }), /did not find/);
    assert.deepEqual([await ids(), (await cached()).complete], [numbers, true]);
    assert.equal((await requestsOf(sync))[0]!.url.searchParams.get("page"), "3");
    assert.deepEqual(await ids(), numbers.slice(1));
  });

  it("follows a renamed repository, and a fork to its parent", async () => {
    Object.assign(github, { formerName: "acme/old", forkName: "me/fleet" });
    github.add({ comments: ["here"] });
    assert.deepEqual((await sync({}, "acme/old")).notes, ["acme/old is now called acme/fleet."]);
    assert.match((await sync({}, "me/fleet")).notes.join(), /is a fork/);
    for (const name of ["acme/old", "me/fleet"])
      assert.equal((await cached(name)).issues[0]!.url, `${github.url()}/issues/1`);
  });

  it("goes on, with its token, after the repository is renamed", async () => {
    github.token = "secret";
    await sync({ token: "secret" });
    Object.assign(github, { formerName: "acme/fleet", fullName: "acme/armada" });
    github.add({ comments: ["here"] });
    await sync({ token: "secret" }, "acme/fleet");
    assert.deepEqual((await cached("acme/fleet")).issues[0]!.comments, ["here"]);
  });

  it("drops an issue that was deleted before its comments were read", async () => {
    addMany(2, { comments: ["x"] });
    github.failNext(/issues\/1\/comments/, (response) => answer(response, 410, { message: "This issue was deleted" }));
    await sync();
    assert.deepEqual([await ids(), (await cached()).complete], [[2], true]);
  });

  const reset = (seconds: number) => ({
    "x-ratelimit-remaining": "0",
    "x-ratelimit-reset": String(Math.floor(Date.now() / 1000) + seconds),
  });
  const limits = {
    primary: (seconds: number) => [{ message: "API rate limit exceeded" }, reset(seconds)] as const,
    secondary: (seconds: number) =>
      [{ message: "You have exceeded a secondary rate limit." }, { "retry-after": `${seconds}` }] as const,
  };
  for (const [kind, limit] of Object.entries(limits)) {
    for (const status of [403, 429]) {
      it(`waits out a short ${kind} rate limit that answers ${status}`, async () => {
        github.add();
        github.failNext(/issues/, (response) => answer(response, status, ...limit(1)));
        const progress: string[] = [];
        assert.equal((await sync({ onProgress: (message) => progress.push(message) })).issues, 1);
        assert.match(progress[0]!, /^waiting \d s for the rate limit/);
      });
    }

    it(`stops at a long ${kind} rate limit, says when to go on, and then does`, async () => {
      const numbers = addMany(250);
      github.failNext(/page=3/, (response) => answer(response, 403, ...limit(1790)));
      await fails(sync(), /rate limit\. Try again in 30 minutes\. A token raises it/);
      const { issues, complete } = await cached();
      assert.deepEqual([issues.length, complete], [200, false]);
      const [first] = await requestsOf(sync);
      assert.equal(first!.url.searchParams.get("page"), "3");
      assert.deepEqual([await ids(), (await cached()).complete], [numbers, true]);
    });
  }

  it("can be cancelled while it waits for a rate limit", async () => {
    github.failNext(/issues/, (response) => answer(response, 403, ...limits.secondary(3000)));
    const controller = new AbortController();
    const options = { signal: controller.signal, maxWaitSeconds: 4000, onProgress: () => controller.abort() };
    await assert.rejects(sync(options), { name: "AbortError" });
  });

  it("can be cancelled during a request, and starts a list again whose cursor has expired", async () => {
    const numbers = addMany(250);
    const controller = new AbortController();
    github.failNext(/page=2/, () => controller.abort());
    await assert.rejects(sync({ signal: controller.signal }), { name: "AbortError" });
    assert.equal((await ids()).length, 100);
    github.cursorEpoch++;
    await sync();
    assert.deepEqual(await ids(), numbers);
  });

  const passing: Record<string, (response: ServerResponse) => unknown> = {
    "a 502": (response) => response.writeHead(502).end("<html>Bad Gateway</html>"),
    "a dropped connection": (response) => response.destroy(),
    "a body that breaks off": (response) =>
      response.writeHead(200, { "content-type": "application/json" }).write("[", () => response.destroy()),
    silence: () => {},
  };
  for (const [name, fault] of Object.entries(passing)) {
    it(`tries again after ${name}`, async () => {
      github.add();
      github.failNext(/issues/, fault);
      assert.equal((await sync({ timeoutSeconds: 3 })).issues, 1);
    });
  }

  it("takes no cut-off answer for an empty page", async () => {
    addMany(150);
    github.failNext(/page=2/, (response) =>
      response.writeHead(200, { "content-type": "application/json" }).end('[{"num'),
    );
    await fails(sync(), /cut off/);
    assert.equal((await cached()).complete, false);
  });

  it("keeps a complete cache complete when the host is gone", async () => {
    github.add();
    await sync();
    github.fault = (_, response) => response.destroy();
    await fails(sync(), /Could not reach 127\.0\.0\.1/);
    assert.deepEqual([await ids(), (await cached()).complete], [[1], true]);
  });

  it("says that a sign-in may help with a private repository or a bad token", async () => {
    github.token = "secret";
    await assert.rejects(sync(), SignInWouldHelp);
    await fails(sync(), /did not find the issues of acme\/fleet\. If it is private/);
    await fails(sync({ token: "stale" }), /refused the token/);
  });

  it("sends its token to no other host, by a link or a redirect, and writes it nowhere", async () => {
    const other = await FakeGitHub.start();
    try {
      const elsewhere = `http://${other.host}/api/v3/repos/acme/fleet/issues`;
      github.failNext(/issues/, (response) => answer(response, 302, {}, { location: elsewhere }));
      await sync({ token: "s3cret" });
      github.failNext(/issues/, (response) => answer(response, 200, [{}], { link: `<${elsewhere}>; rel="next"` }));
      await fails(sync({ token: "s3cret" }), /another host/);
      assert.deepEqual(
        other.requests.map(({ authorization }) => authorization),
        [undefined],
      );
      assert.equal(github.requests[0]!.authorization, "Bearer s3cret");
      assert.doesNotMatch(readFileSync(cacheFileOf(repository()), "utf8"), /s3cret/);
      await sync();
    } finally {
      await other.close();
    }
  });

  for (const damage of [
    '{"version":1,"fullName":"acme/fl',
    '{"version":1,"fullName":"a/b","labels":[],"pending":[],"issues":[7]}',
    "",
  ]) {
    it(`rebuilds a damaged cache: ${damage.slice(-12) || "empty"}`, async () => {
      github.add();
      await sync();
      writeFileSync(cacheFileOf(repository()), damage);
      assert.match((await cached()).notes.join(), /damaged/);
      assert.deepEqual((await sync()).notes, ["The cache was damaged, and has been rebuilt."]);
      assert.deepEqual(await ids(), [1]);
    });
  }

  it("lets two syncs at once share the work, and leaves one private file", async () => {
    const numbers = addMany(30, { comments: ["x"] });
    await Promise.all([sync(), sync()]);
    assert.deepEqual(await ids(), numbers);
    assert.equal(github.requests.filter(({ url }) => url.pathname.endsWith("comments")).length, 30);
    const path = cacheFileOf(repository());
    assert.deepEqual(readdirSync(dirname(path)), ["acme+fleet.json"]);
    assert.equal(statSync(path).mode & 0o077, process.platform === "win32" ? 0o066 : 0);
  });
});
