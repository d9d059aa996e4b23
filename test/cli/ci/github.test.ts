import assert from "node:assert/strict";
import { scratch } from "../../support/files";
import { COMMIT, FakeGitHub, hasToken, paged, TOKEN } from "./fakeGitHub";
import { answer, type Handler, inTurn, json, loopbacks, redirect } from "./loopback";
import { commitAll, explain, explainJson, recorded, stamped } from "./support";

const names = ({ logs }) => logs.map(({ log }) => log);
const tests = ({ failures }) => failures.map(({ test }) => test);

describe("explain, given a page of GitHub", () => {
  const serve = loopbacks();
  let github: FakeGitHub;
  const read = (url: string, ...args: string[]) => explainJson([url, ...args], { env: github.env });
  beforeEach(async () => {
    github = new FakeGitHub(await serve(), await serve());
  });

  it("reads a job through its signed link, and keeps the token from the storage", async () => {
    const url = github.job({ id: 1, log: `\ufeff${stamped(recorded("ready"), "2026-03-01T08:00:00")}` });
    const result = await read(url);
    assert.deepEqual([result.code, tests(result), result.failures[0].log], [1, ["TestScaleUp"], url]);
    assert.deepEqual(result.logs, [{ log: url, complete: true, notes: [], url, commit: COMMIT }]);
    assert.deepEqual(github.server.saw("authorization"), [`Bearer ${TOKEN}`]);
    assert.deepEqual([github.storage.requests.length, github.storage.saw("authorization")], [1, []]);
  });

  it("knows a job by each of its addresses", async () => {
    github.job({ id: 31, log: recorded("ready") });
    const pages = [
      "actions/runs/7/job/31?pr=5#step:4:12",
      "runs/31?check_suite_focus=true",
      "pull/5/checks?check_run_id=31",
    ];
    const result = await read(...(pages.map((page) => `${github.web}/${page}`) as [string]));
    assert.deepEqual(tests(result), ["TestScaleUp", "TestScaleUp", "TestScaleUp"]);
  });

  function retriedRun() {
    github.job({ id: 1, name: "lint", conclusion: "success", log: "" });
    github.job({ id: 2, name: "store", log: recorded("schema") });
    github.job({ id: 3, name: "pool", log: recorded("ready") });
    github.job({ id: 4, name: "e2e", conclusion: "cancelled" });
    // Only pool was run again: store's entry is a copy.
    github.job({ id: 5, name: "store", attempt: 2, startedAt: "2026-03-01T08:00:00Z", log: recorded("schema") });
    github.job({ id: 6, name: "pool", attempt: 2, conclusion: "success", log: recorded("pass") });
  }

  it("reads each attempt of a run's failed jobs, over several pages, and each job once", async () => {
    retriedRun();
    const result = await read(`${github.web}/actions/runs/7`);
    assert.deepEqual(names(result), ["CI / store, attempt 1", "CI / pool, attempt 1", "CI / pool, attempt 2"]);
    assert.match(result.notes[0], /^1 job cancelled/);
    assert.equal(result.flakes.find((flake) => flake.tests[0] === "TestScaleUp").strip, "PFP");
  });

  it("reads one attempt", async () => {
    retriedRun();
    assert.deepEqual(tests(await read(`${github.web}/actions/runs/7/attempts/1`)), ["TestNew", "TestScaleUp"]);
  });

  it("reads a pull request's runs, also one that a retry made green", async () => {
    github.api("pulls/5", json({ head: { sha: COMMIT } }));
    github.job({ id: 1, log: recorded("ready") });
    github.job({ id: 2, attempt: 2, conclusion: "success", log: recorded("pass") });
    github.job({ id: 3, run: 8, name: "lint", conclusion: "success" });
    github.job({ id: 4, run: 9, name: "old", commit: "a".repeat(40), log: recorded("schema") });
    assert.deepEqual(names(await read(`${github.web}/pull/5/files`)), ["CI / unit, attempt 1", "CI / unit, attempt 2"]);
  });

  it("names a check that failed in another service, and does not fetch it", async () => {
    const other = await serve();
    const [prow, ci] = [`${other.origin}/view/gs/bucket/logs/unit/1`, `${other.origin}/build/2`];
    github.api("pulls/5", json({ head: { sha: COMMIT } }));
    github.checks(
      COMMIT,
      [
        { context: "pull-unit", state: "failure", target_url: prow },
        { context: "pull-lint", state: "success", target_url: `${other.origin}/lint` },
      ],
      [{ name: "other-ci", conclusion: "failure", details_url: ci, app: { slug: "other" } }],
    );
    const { code, stderr } = await read(`${github.web}/pull/5`);
    assert.equal(code, 2);
    assert.deepEqual(stderr.match(/(?<=flakelens explain )\S+/g), [prow, ci]);
    assert.deepEqual(other.requests, []);
  });

  it("does not call a commit green whose failed check has no link", async () => {
    github.checks(COMMIT, [{ context: "pull-unit", state: "failure", target_url: null }]);
    const { code, stderr } = await read(`${github.web}/commit/${COMMIT}`);
    assert.equal(code, 2);
    assert.match(stderr, /pull-unit failed, and links to no log/);
  });

  it("says that no job failed in a green run", async () => {
    github.job({ id: 1, conclusion: "success" });
    const { code, stdout } = await explain([`${github.web}/actions/runs/7`], { env: github.env });
    assert.equal(code, 0);
    assert.match(stdout, /^No job failed\./);
  });

  const HUNG = "=== RUN   TestDrain\n##[error]The operation was canceled.\n";

  it("does not call a run green whose only job was cancelled", async () => {
    github.job({ id: 1, conclusion: "cancelled", log: HUNG });
    const { code, stdout } = await explain([`${github.web}/actions/runs/7`], { env: github.env });
    assert.notEqual(code, 0);
    assert.match(stdout, /cancelled, or hit its time limit/);
    assert.match(stdout, /TestDrain/);
  });

  it("reads a job that hit its time limit beside one that failed, and not one that was cancelled for it", async () => {
    const annotations = ["The job has exceeded the maximum execution time of 10m0s"];
    github.job({ id: 1, name: "hung", conclusion: "cancelled", log: HUNG, annotations });
    github.job({ id: 2, name: "sibling", conclusion: "cancelled", log: HUNG });
    github.job({ id: 3, name: "unit", log: recorded("ready") });
    assert.deepEqual(names(await read(`${github.web}/actions/runs/7`)), ["CI / hung", "CI / unit"]);
  });

  it("ends on a list whose next link repeats", async () => {
    const jobs = github.api("actions/runs/7/jobs", (...args) =>
      json({ total_count: 2, jobs: [{ id: 1 }] }, 200, { link: `<${jobs}>; rel="next"` })(...args),
    );
    const { code, stderr } = await read(`${github.web}/actions/runs/7`);
    assert.equal(code, 2);
    assert.match(stderr, /same page of a list twice/);
  });

  it("does not call a run green while it is running", async () => {
    github.job({ id: 1, conclusion: null });
    const { code, stderr } = await read(`${github.web}/actions/runs/7`);
    assert.equal(code, 2);
    assert.match(stderr, /still running/);
  });

  it("reads the other jobs where one log has expired", async () => {
    github.job({ id: 1, name: "old", log: json({ message: "Server Error" }, 410) });
    github.job({ id: 2, log: recorded("ready") });
    const result = await read(`${github.web}/actions/runs/7`);
    assert.deepEqual([result.code, tests(result)], [1, ["TestScaleUp"]]);
    assert.match(result.stderr, /CI \/ old: The log has expired/);
  });

  it("reads the logs pasted in an issue and its comments, and no link in them", async () => {
    const linked = await serve();
    const post = (log: string) => ({ body: `See ${linked.origin}/x.log\r\n\r\n\`\`\`\n${recorded(log)}\`\`\`` });
    github.api("issues/9", json(post("ready")));
    github.api("issues/9/comments", paged([{ body: "Me too." }, { body: null }, post("schema")]));
    github.api("issues/comments/44", json(post("schema")));
    assert.deepEqual(tests(await explainJson([`${github.web}/issues/9`])), ["TestScaleUp", "TestNew"]);
    assert.deepEqual(tests(await explainJson([`${github.web}/issues/9#issuecomment-44`])), ["TestNew"]);
    assert.deepEqual(linked.requests, []);
  });

  it("follows a repository that was renamed", async () => {
    github.job({ id: 1, log: recorded("ready") });
    for (const path of ["actions/jobs/1", "actions/jobs/1/logs"]) {
      github.server.on(`/api/v3/repos/acme/old/${path}`, redirect(`/api/v3/repos/acme/fleet/${path}`, 301));
    }
    assert.deepEqual(tests(await read(`${github.server.origin}/acme/old/actions/runs/7/job/1`)), ["TestScaleUp"]);
  });

  it("says that logs need a token, and never offers another host's", async () => {
    const url = github.job({ id: 1, log: recorded("ready") });
    const { code, stderr } = await explain([url], { env: { GH_TOKEN: TOKEN, GH_ENTERPRISE_TOKEN: TOKEN } });
    assert.deepEqual([code, github.server.saw("authorization")], [2, []]);
    assert.match(stderr, /only with a token, even in a public repository.*GH_ENTERPRISE_TOKEN/);
  });

  it("says that a repository may be private", async () => {
    const url = github.job({ id: 1 });
    github.api("actions/jobs/1", (...args) => json({ message: "Not Found" }, hasToken(args[2]) ? 500 : 404)(...args));
    assert.match((await explain([url])).stderr, /did not find job 1 of acme\/fleet\. If it is private/);
  });

  it("waits out a short rate limit", async () => {
    const limited = json({ message: "You have exceeded a secondary rate limit." }, 403, { "retry-after": "1" });
    const log = inTurn(limited, github.signed(1, answer(200, recorded("ready"))));
    const result = await read(github.job({ id: 1, log }));
    assert.deepEqual(tests(result), ["TestScaleUp"]);
    assert.match(result.stderr, /waiting 1 s/);
  });

  const exhausted: Handler = (...args) => {
    const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(Math.floor(Date.now() / 1000) + 1790) };
    return json({ message: "API rate limit exceeded" }, 403, headers)(...args);
  };
  const refusals: [string, () => Partial<Parameters<FakeGitHub["job"]>[0]>, RegExp][] = [
    ["has expired (410)", () => ({ log: json({ message: "Server Error" }, 410) }), /The log has expired/],
    ["was deleted (404)", () => ({}), /The log has expired.*90 days/],
    ["is not there yet", () => ({ conclusion: null }), /still running, and has no log yet/],
    ["is closed to the token", () => ({ log: json({}, 403) }), /private.*allowed to read Actions/],
    ["is behind an exhausted quota", () => ({ log: exhausted }), /rate limit\. Try again in 30 minutes/],
    ["has a signed link that is refused", () => ({ log: github.signed(1, answer(403)) }), /refused the signed link/],
  ];
  for (const [what, options, message] of refusals) {
    it(`says so where a log ${what}`, async () => {
      const { code, stdout, stderr } = await explain([github.job({ id: 1, ...options() })], { env: github.env });
      assert.deepEqual([code, stdout], [2, ""]);
      assert.match(stderr, message);
      assert.doesNotMatch(stderr, new RegExp(`${TOKEN}|s1gn`));
    });
  }

  it("says so where the token is refused", async () => {
    const url = github.job({ id: 1 });
    github.api("actions/jobs/1", json({ message: "Bad credentials" }, 401));
    assert.match((await read(url)).stderr, /refused the token/);
  });

  it("gives up on an API that says nothing", async () => {
    const url = github.job({ id: 1 });
    github.api("actions/jobs/1", () => {});
    const { code, stderr } = await read(url, "--timeout", "0.2");
    assert.equal(code, 2);
    assert.match(stderr, /Could not reach/);
  });

  describe("--failed-checks", () => {
    function checkout(remotes: Record<string, string>, ...config: [string, string][]) {
      const cwd = scratch();
      const adding = Object.entries(remotes).map((remote) => ["remote", "add", ...remote]);
      commitAll(cwd, [...adding, ...config.map((pair) => ["config", ...pair])]);
      return () => explainJson(["--failed-checks"], { cwd, env: github.env });
    }
    const pulls =
      (head: string): Handler =>
      (response, url, request) =>
        paged(url.searchParams.get("head") === head ? [{ head: { sha: COMMIT } }] : [])(response, url, request);
    beforeEach(() => {
      github.job({ id: 1, log: recorded("ready") });
      github.api("pulls", paged([]));
    });

    it("finds a fork's pull request in upstream", async () => {
      github.api("pulls", pulls("fork:fix/pool"));
      const run = checkout({ origin: `${github.server.origin}/fork/fleet.git`, upstream: `${github.web}.git` });
      assert.deepEqual(tests(await run()), ["TestScaleUp"]);
    });

    it("finds a pull request that gh checked out", async () => {
      github.api("pulls/5", json({ head: { sha: COMMIT } }));
      const run = checkout({ origin: github.web }, ["branch.fix/pool.merge", "refs/pull/5/head"]);
      assert.deepEqual(tests(await run()), ["TestScaleUp"]);
    });

    it("takes the last pushed commit of a branch with no pull request", async () => {
      github.api("branches/fix%2Fpool", json({ commit: { sha: COMMIT } }));
      assert.deepEqual(tests(await checkout({ origin: github.web })()), ["TestScaleUp"]);
    });

    it("says that a branch was never pushed", async () => {
      const { code, stderr } = await checkout({ origin: github.web })();
      assert.equal(code, 2);
      assert.match(stderr, /No checks have run for the branch fix\/pool/);
    });

    it("says that no remote is on GitHub", async () => {
      assert.match((await checkout({})()).stderr, /No remote of this checkout is on GitHub/);
    });
  });
});
