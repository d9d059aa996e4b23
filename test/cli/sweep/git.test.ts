import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { Repository } from "../../../src/loop/sweep/git";
import { scratch, writeFiles } from "../../support/files";
import { git, repository } from "./support";

const commit = (root: string, files: Record<string, string>) => {
  writeFiles(root, files);
  git(root, "add", ".");
  git(root, "commit", "--quiet", "--message=more");
  return git(root, "rev-parse", "HEAD").trim();
};

describe("what a branch has changed", () => {
  it("is what it committed, edited, added and removed since it left main, and nothing of main's own", async () => {
    const root = repository({ "a.go": "a", "gone.go": "gone", "sub/é b.go": "b", ".gitignore": "*.out" });
    git(root, "branch", "work");
    commit(root, { "later.go": "on main" });
    git(root, "switch", "--quiet", "work");
    commit(root, { "a.go": "committed" });
    writeFiles(root, { "sub/é b.go": "edited", "sub/new.go": "new", "ignored.out": "" });
    rmSync(join(root, "gone.go"));
    const index = readFileSync(join(root, ".git", "index"));

    const repo = (await Repository.around(join(root, "sub")))!;
    const base = await repo.baseOf(undefined, {});
    const changes = (await repo.changesSince(base)).map(({ path, before }) => [
      relative(root, path).replaceAll("\\", "/"),
      before,
    ]);
    assert.deepEqual(changes, [
      ["a.go", "a"],
      ["gone.go", "gone"],
      ["sub/new.go", ""],
      ["sub/é b.go", "b"],
    ]);
    assert.equal(readFileSync(join(await repo.checkOut(base, scratch()), "gone.go"), "utf8"), "gone");
    assert.deepEqual(readFileSync(join(root, ".git", "index")), index);
  });

  it("is counted from the upstream where the fork is behind, and from the target of a pull request", async () => {
    const root = repository({ "a.go": "a" });
    git(root, "update-ref", "refs/remotes/origin/main", "HEAD");
    const newer = commit(root, { "a.go": "b" });
    git(root, "update-ref", "refs/remotes/upstream/master", "HEAD");
    commit(root, { "a.go": "c" });
    const repo = (await Repository.around(root))!;
    assert.deepEqual(await repo.baseOf(undefined, {}), { ref: "upstream/master", commit: newer });
    assert.equal((await repo.baseOf(undefined, { GITHUB_BASE_REF: "main" })).ref, "origin/main");
  });

  it("is refused with the cause where there is no such base", async () => {
    const root = repository({ "a.go": "a" });
    await assert.rejects((await Repository.around(root))!.baseOf("--all", {}), /--all is no commit/);
    git(root, "switch", "--quiet", "--create", "work");
    commit(root, { "a.go": "b" });
    const clone = scratch();
    git(clone, "clone", "--quiet", "--depth=1", pathToFileURL(root).href, ".");
    await assert.rejects((await Repository.around(clone))!.baseOf("origin/main", {}), /shallow clone/);
  });
});
