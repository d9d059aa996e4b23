import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { repositoriesOf } from "../../../src/io/github/remotes";
import { GITHUB_COM, hostOf, parseRepository, repositoryUrl } from "../../../src/io/github/repository";
import { tokenFor } from "../../../src/io/github/token";
import { scratch } from "../../support/files";

describe("naming a repository", () => {
  const names: [string, string | undefined][] = [
    ["acme/fleet", "https://api.github.com"],
    ["git@github.com:acme/fleet.git", "https://api.github.com"],
    ["git@github.com-work:acme/fleet", "https://api.github.com"],
    ["ssh://git@ssh.github.com:443/acme/fleet.git", "https://api.github.com"],
    ["http://user:pw@GitHub.com/acme/fleet/issues/3", "https://api.github.com"],
    ["https://github.com.evil.example/acme/fleet", "https://github.com.evil.example/api/v3"],
    ["https://github.com@evil.example/acme/fleet", "https://evil.example/api/v3"],
    ["ssh://git@git.corp.example:2222/acme/fleet", "https://git.corp.example/api/v3"],
    ["http://git.corp.example/acme/fleet", "https://git.corp.example/api/v3"],
    ["corp.ghe.com/acme/fleet", "https://api.corp.ghe.com"],
    ["fleet", undefined],
    ["acme/..", undefined],
    ["C:\\src\\fleet", undefined],
  ];
  for (const [text, apiUrl] of names) {
    it(`${text} is at ${apiUrl}`, () => {
      const found = parseRepository(text);
      assert.deepEqual(found && [found.host.apiUrl, found.owner, found.name], apiUrl && [apiUrl, "acme", "fleet"]);
    });
  }
});

describe("a checkout's repositories", () => {
  it("are upstream, origin and the rest, on GitHub only, also from a worktree's subfolder", async () => {
    const root = scratch({ "main/pool/a.go": "" });
    const git = (...args: string[]) => execFileSync("git", args, { cwd: join(root, "main"), stdio: "pipe" });
    git("init");
    git("remote", "add", "friend", "https://git.corp.example/friend/fleet");
    git("remote", "add", "origin", "git@github.com:me/fleet.git");
    git("remote", "add", "mirror", "https://gitlab.com/acme/fleet.git");
    git("remote", "add", "backup", "backups/fleet");
    git("remote", "add", "upstream", "hub:acme/fleet");
    git("config", "url.https://github.com/.insteadOf", "hub:");
    git("add", ".");
    git(
      "-c",
      "user.name=test",
      "-c",
      "user.email=test@example.com",
      "-c",
      "commit.gpgsign=false",
      "commit",
      "-m",
      "first",
    );
    git("worktree", "add", "../tree");
    assert.deepEqual((await repositoriesOf(join(root, "tree", "pool"), ["git.corp.example"])).map(repositoryUrl), [
      "https://github.com/acme/fleet",
      "https://github.com/me/fleet",
      "https://git.corp.example/friend/fleet",
    ]);
  });
});

describe("a token", () => {
  const corp = hostOf(new URL("https://git.corp.example"));
  const tenant = hostOf(new URL("https://corp.ghe.com"));
  const owners = (env: NodeJS.ProcessEnv) =>
    Promise.all([GITHUB_COM, corp, tenant].map((host) => tokenFor(host, { env, mayRun: false })));

  it("from the environment belongs to one host", async () => {
    assert.deepEqual(await owners({ GH_TOKEN: "a", GITHUB_TOKEN: "b", GH_ENTERPRISE_TOKEN: "e" }), [
      "a",
      undefined,
      undefined,
    ]);
    assert.deepEqual(await owners({ GH_HOST: corp.name, GITHUB_TOKEN: "b", GH_ENTERPRISE_TOKEN: "e" }), [
      "b",
      "e",
      undefined,
    ]);
    assert.deepEqual(await owners({ GH_HOST: tenant.name, GH_TOKEN: "a" }), [undefined, undefined, "a"]);
    assert.deepEqual(await owners({ GITHUB_SERVER_URL: corp.webUrl, GITHUB_TOKEN: "b" }), [undefined, "b", undefined]);
  });

  it("comes from gh, which is not shown the other hosts' variables, and not run where it may not be", async () => {
    const bin = scratch({ gh: '#!/bin/sh\n: > "$0.ran"\necho "$GH_TOKEN$GH_ENTERPRISE_TOKEN$*"\n' });
    chmodSync(join(bin, "gh"), 0o755);
    const env = { PATH: bin, GH_TOKEN: "a", GH_ENTERPRISE_TOKEN: "e" };
    assert.equal(await tokenFor(corp, { env, mayRun: false }), undefined);
    assert.equal(existsSync(join(bin, "gh.ran")), false);
    assert.equal(await tokenFor(corp, { env }), "auth token --hostname=git.corp.example");
  });
});
