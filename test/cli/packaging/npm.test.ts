import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { run } from "../../support/cli";
import { copyOfExamples } from "../../support/editor";
import { projectRoot, scratch } from "../../support/files";

async function must(program: string, args: string[], cwd: string): Promise<string> {
  const { code, stdout, stderr } = await run(program, args, { cwd });
  assert.equal(code, 0, stderr);
  return stdout;
}

/** The working tree's files as a repository of their own, so that uncommitted work is tested too. */
async function repositoryOfProject(): Promise<string> {
  const repository = scratch();
  const listed = await must("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], projectRoot);
  const deleted = (await must("git", ["ls-files", "-z", "--deleted"], projectRoot)).split("\0");
  for (const file of listed.split("\0").filter((name) => name && !deleted.includes(name))) {
    cpSync(join(projectRoot, file), join(repository, file));
  }
  await must("git", ["init", "-q"], repository);
  await must("git", ["add", "-A"], repository);
  await must("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "all"], repository);
  return repository;
}

// npm clones, builds, packs and unpacks, so this covers `npm pack` too.
describe("the command line, installed globally from git", function () {
  this.timeout(900_000);
  it("explains a log, finds the line and verifies the fix", async () => {
    const prefix = scratch();
    const origin = `git+${pathToFileURL(await repositoryOfProject())}`;
    await must("npm", ["install", "--global", "--prefer-offline", "--prefix", prefix, origin], prefix);
    const flakelens = join(prefix, "bin", "flakelens");
    const cwd = copyOfExamples("naïve folder");

    const explained = await run(flakelens, ["explain", "logs/unit-tests.log", "--issues", "issues"], { cwd });
    assert.equal(explained.code, 1, explained.stderr);
    assert.match(explained.stdout, /Status\.ReadyReplicas: 3 → 2/);

    // The parser of Go is a WebAssembly file beside the bundle.
    const { failures } = JSON.parse(
      (await run(flakelens, ["explain", "logs/unit-tests.log", "--json"], { cwd })).stdout,
    );
    assert.ok(failures.some(({ messages }) => messages.some(({ known }) => known === "source")));

    const replay = join(prefix, "flake.flakelens.json");
    const loop = ["loop", "./scheduler", "--run", "^TestBoundPodHasEvent$", "--save", replay, "--json"];
    const looped = await run(flakelens, loop, { cwd });
    assert.equal(looped.code, 1, looped.stderr);
    assert.match(JSON.parse(looped.stdout).replay.sites[0].file, /scheduler\.go$/);

    const source = join(cwd, "scheduler", "scheduler.go");
    writeFileSync(source, readFileSync(source, "utf8").replace(/(\t+s\.bind\(.*\n)(\t+s\.record\(.*\n)/, "$2$1"));
    const verified = await run(flakelens, ["verify", replay, "--max-time=1s", "--json"], { cwd });
    assert.equal(JSON.parse(verified.stdout).verdict, "fixed", verified.stderr);
  });
});
