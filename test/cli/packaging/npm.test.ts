import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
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

const origins = {
  "npm pack": async () => {
    const folder = scratch();
    await must("npm", ["pack", "--ignore-scripts", "--pack-destination", folder], projectRoot);
    return join(folder, readdirSync(folder)[0]!);
  },
  "a git URL": async () => `git+${pathToFileURL(await repositoryOfProject())}`,
};

describe("the command line, installed outside the checkout", function () {
  this.timeout(900_000);
  for (const [origin, provide] of Object.entries(origins)) {
    it(`explains and loops when installed from ${origin}`, async () => {
      const home = scratch({ "package.json": "{}" });
      await must("npm", ["install", "--prefer-offline", await provide()], home);
      const flakelens = join(home, "node_modules", ".bin", "flakelens");
      const cwd = copyOfExamples("naïve folder");

      const explained = await run(flakelens, ["explain", "logs/unit-tests.log", "--issues", "issues"], { cwd });
      assert.equal(explained.code, 1, explained.stderr);
      assert.match(explained.stdout, /Status\.ReadyReplicas: 3 → 2/);

      const looped = await run(flakelens, ["loop", "./scheduler", "--run", "^TestBoundPodHasEvent$", "--json"], {
        cwd,
      });
      assert.equal(looped.code, 1, looped.stderr);
      assert.match(JSON.parse(looped.stdout).replay.sites[0].file, /scheduler\.go$/);
    });
  }
});
