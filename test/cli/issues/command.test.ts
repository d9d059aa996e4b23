import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { cliPath, flakelens } from "../../support/cli";
import { scratch } from "../../support/files";
import { FakeGitHub } from "./fakeGitHub";

const LOG = "--- FAIL: TestDrain (0.01s)\n    pool_test.go:40: worker 3 kept its lease after the drain\nFAIL\n";

describe("flakelens sync", () => {
  let github: FakeGitHub;
  let cwd: string;
  let env: Record<string, string | undefined>;
  beforeEach(async () => {
    github = await FakeGitHub.start();
    cwd = scratch({ "ci.log": LOG });
    // With no PATH there is no gh, and so no token of the developer's.
    env = { FLAKELENS_CACHE: scratch(), GH_HOST: github.host, PATH: scratch(), GH_ENTERPRISE_TOKEN: undefined };
    const git = (...args: string[]) => execFileSync("git", args, { cwd });
    git("init", "--quiet");
    git("remote", "add", "origin", `${github.url("me/other")}.git`);
    git("remote", "add", "upstream", `${github.url()}.git`);
  });
  afterEach(() => github.close());

  const run = (args: string[], more = {}) => flakelens(args, { cwd, env: { ...env, ...more } });
  const explain = async (...args: string[]) => JSON.parse((await run(["explain", "ci.log", "--json", ...args])).stdout);

  it("finds upstream, and lets explain match offline", async () => {
    github.add({ title: "Flaky TestDrain", body: `\`\`\`\n${LOG}\`\`\`` });
    assert.equal((await explain()).issuesChecked, false);
    assert.deepEqual(await run(["sync"]), { code: 0, stdout: "acme/fleet: 1 issue, 1 new or changed.\n", stderr: "" });

    github.requests.length = 0;
    const { issuesChecked, failures } = await explain();
    const { id, url, confidence } = failures[0].knownIssues[0];
    assert.deepEqual([issuesChecked, id, url, confidence], [true, "1", `${github.url()}/issues/1`, "same"]);
    assert.deepEqual(github.requests, []);
  });

  it("syncs several repositories, and then names an issue with its repository", async () => {
    const other = await FakeGitHub.start();
    try {
      other.fullName = "acme/docs";
      other.add({ body: LOG });
      github.add();
      const repositories = ["--repo", github.url(), "--repo", other.url()];
      const { stdout } = await run(["sync", "--json", ...repositories]);
      assert.deepEqual(
        JSON.parse(stdout).repositories.map(({ repository }: any) => repository),
        ["acme/fleet", "acme/docs"],
      );
      assert.equal((await explain(...repositories)).failures[0].knownIssues[0].id, "acme/docs#1");
    } finally {
      await other.close();
    }
  });

  it("goes on past a repository that cannot be synced, and exits 2", async () => {
    github.add();
    const { code, stdout, stderr } = await run(["sync", "--repo", github.url("acme/gone"), "--repo", github.url()]);
    assert.deepEqual([code, stdout], [2, "acme/fleet: 1 issue, 1 new or changed.\n"]);
    assert.match(stderr, /acme\/gone was not synced: .* did not find/);
  });

  it("gives a host its own token, and never github.com's", async () => {
    const sent = async (more: object) => {
      github.requests.length = 0;
      await run(["sync", "--repo", github.url()], {
        GH_TOKEN: "for-github-com",
        GITHUB_TOKEN: "for-github-com",
        ...more,
      });
      return [...new Set(github.requests.map(({ authorization }) => authorization))];
    };
    assert.deepEqual(await sent({}), [undefined]);
    assert.deepEqual(await sent({ GH_ENTERPRISE_TOKEN: "own" }), ["Bearer own"]);
    assert.deepEqual(await sent({ GH_ENTERPRISE_TOKEN: "own", GH_HOST: "127.0.0.1:1" }), [undefined]);
  });

  for (const signal of ["SIGKILL", "SIGINT"] as const) {
    it(`loses nothing to a ${signal} midway, and goes on from there`, async () => {
      for (let n = 0; n < 220; n++) github.add({ comments: n < 10 ? [n === 0 ? LOG : "+1"] : [] });
      // A killed sync's lock expires after ten seconds.
      const expireLock = () => {
        const locks = globSync("**/*.syncing", { cwd: env.FLAKELENS_CACHE, onlyDirectories: true, absolute: true });
        for (const lock of locks) utimesSync(lock, 0, 0);
      };
      for (const stopAt of [/page=3/, /issues\/5\/comments/]) {
        const child = spawn(process.execPath, [cliPath, "sync"], { cwd, env: { ...process.env, ...env } });
        github.failNext(stopAt, () => child.kill(signal));
        const [code] = await once(child, "exit");
        assert.equal(code, signal === "SIGINT" && process.platform !== "win32" ? 2 : null);
        assert.equal((await explain()).issuesChecked, false);
        expireLock();
      }
      assert.match((await run(["sync"])).stdout, /220 issues/);
      const asked = github.requests.map(({ url }) => url.href);
      const repeated = asked.filter((url, at) => asked.indexOf(url) < at && !url.includes("since="));
      assert.equal(repeated.length, 2, "only the two requests that were cut off are made again");
      const { issuesChecked, failures } = await explain();
      assert.deepEqual([issuesChecked, failures[0].knownIssues[0].id], [true, "1"]);
    });
  }

  it("names the cause, and exits 2", async () => {
    const refused = async (args: string[], message: RegExp, options = {}) => {
      const { code, stderr } = await flakelens(["sync", ...args], { cwd, env, ...options });
      assert.match(stderr, message);
      assert.equal(code, 2);
    };
    await refused([], /No git remote of .* is on GitHub\. Name the repository with --repo/, { cwd: scratch() });
    await refused(["--repo", "fleet"], /"fleet" does not name a GitHub repository/);
    await refused(["--repo", github.url("acme/nothing")], /did not find the issues of acme\/nothing/);
    await refused([], /Could not write/, { env: { ...env, FLAKELENS_CACHE: join(cwd, "ci.log") } });
  });
});
