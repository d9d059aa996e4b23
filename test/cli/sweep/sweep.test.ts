import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "yaml";
import { cliPath, flakelens, run } from "../../support/cli";
import { fixturePath, projectRoot, scratch, writeFiles } from "../../support/files";
import { cacheEnv, GO_MOD, git, repository, selector, sweep } from "./support";

const ODD_ONES = `package odd

import (
	"fmt"
	"os"
	"testing"
)

func TestExits(t *testing.T) { os.Exit(3) }

func TestSkips(t *testing.T) { t.Skip("needs a cluster") }

var slow bool

func TestInTime(t *testing.T) {
	if slow {
		t.Error("timeout")
	}
}

func TestPlain(t *testing.T) {}

func Example() {
	fmt.Println("hi")
	// Output: hi
}
`;

describe("flakelens sweep", () => {
  const files = {
    ...{ ...GO_MOD, ...selector("labels", false), "odd/odd_test.go": ODD_ONES },
    // Stands for a test that the race detector makes too slow for its own time limit.
    "odd/race_test.go": "//go:build race\n\npackage odd\n\nfunc init() { slow = true }\n",
    "unbuilt/a_test.go": 'package unbuilt\n\nimport "testing"\n\nfunc TestUnbuilt(t *testing.T) { missing() }\n',
    "tagged/a_test.go": '//go:build e2e\n\npackage tagged\n\nimport "testing"\n\nfunc TestTagged(t *testing.T) {}\n',
    "issues/7.md":
      "# TestSelector_labels is flaky\n\n```\n--- FAIL: TestSelector_labels (0.00s)\n    selector_test.go:7: the selector is tier,app, with password=hunter2hunter2\n```\n",
  };
  const module = scratch(files);

  it("gives every test of every package its outcome, from two shards that merge", async () => {
    const shards = scratch();
    for (const shard of ["1", "2"])
      await sweep(module, `--shard=${shard}/2`, "--issues=issues", `--save=${join(shards, shard)}`);
    const { code, stdout } = await flakelens(["merge", shards, "--json"], { env: cacheEnv });
    const { tests, findings, buildErrors } = JSON.parse(stdout);
    assert.deepEqual(Object.fromEntries(tests.map(({ test, outcome }: any) => [test, outcome])), {
      ...{ TestSelector_labels: "failed", TestUpper_labels: "passed", TestUnbuilt: "error" },
      ...{ TestExits: "broken", TestSkips: "skipped", TestInTime: "skipped", TestPlain: "passed", Example: "passed" },
    });
    assert.equal(code, 1);
    assert.deepEqual([findings[0].cause, findings[0].at], ["map-order", { file: "labels/selector.go", line: 10 }]);
    assert.equal(tests[0].failures[0].knownIssues[0].id, "7");
    assert.match(buildErrors[0].error, /undefined: missing/);
    assert.doesNotMatch(stdout, /hunter2/);
    const replayed = await flakelens(["replay", tests[0].replay.file, "--count=5", "--json"], {
      cwd: module,
      env: cacheEnv,
    });
    assert.equal(JSON.parse(replayed.stdout).failed, 5);
  });

  it("has status 2 where nothing failed but a package does not build", async () => {
    const { code, outcome, table } = await sweep(module, "./unbuilt", "./odd", "--run=Plain|Unbuilt");
    assert.deepEqual([code, outcome, table], [2, "error", { TestPlain: "passed", TestUnbuilt: "error" }]);
  });

  it("says that a build tag is why no test matches, as the loop does", async () => {
    for (const args of [
      ["sweep", "./..."],
      ["loop", "./tagged"],
    ]) {
      const { code, stderr } = await flakelens([...args, "--run=TestTagged"], { cwd: module, env: cacheEnv });
      assert.equal(code, 2);
      assert.match(stderr, /built only with \/\/go:build e2e\. Add: -- -tags e2e/);
    }
    const { stdout } = await flakelens(["sweep", "--list", "--run=Tagged", "--", "-tags=e2e"], {
      cwd: module,
      env: cacheEnv,
    });
    assert.equal(stdout, "example.com/swept/tagged TestTagged\n");
  });

  it("keeps its findings after Ctrl-C", async () => {
    const slow =
      'package labels\n\nimport (\n"testing"\n"time"\n)\n\nfunc TestSlow(t *testing.T) { time.Sleep(time.Hour) }\n';
    const cwd = scratch({ ...GO_MOD, ...selector("labels", false), "labels/slow_test.go": slow });
    const child = spawn(process.execPath, [cliPath, "sweep", "--json"], { cwd, env: { ...process.env, ...cacheEnv } });
    let stdout = "";
    child.stdout.on("data", (chunk) => (stdout += chunk));
    child.stderr.on("data", (chunk) => chunk.includes("selector.go:10") && child.kill("SIGINT"));
    const [code] = await once(child, "close");
    const { cancelled, tests } = JSON.parse(stdout);
    assert.deepEqual(
      [code, cancelled, tests.map(({ outcome }: any) => outcome)],
      [1, true, ["failed", "passed", "not-reached"]],
    );
  });
});

describe("a sweep of testify suites and Ginkgo specs", () => {
  const module = scratch();
  before(() => {
    cpSync(fixturePath("loop", "testdata", "frameworks"), module, { recursive: true });
    for (const args of ["init --quiet", "add .", "commit --quiet --message=base"]) git(module, ...args.split(" "));
  });

  it("takes each method and each spec as a test, and an Ordered container as one", async () => {
    const { table } = await sweep(module, "./suite", "./ordered", "--max-runs=1");
    assert.deepEqual(Object.keys(table), [
      ...["a manager", "a cache is not Ordered", "a cache isn't cold", "a cache isn't cold twice", "waits in vain"],
      ...["TestCache/TestBroken", "TestCache/TestWarms"],
    ]);
    assert.deepEqual(
      [table["a manager"], table["waits in vain"], table["TestCache/TestBroken"]],
      ["passed", "broken", "broken"],
    );
  });

  it("takes only the method and the spec that changed", async () => {
    const edit = (file: string, from: string, to: string) =>
      writeFiles(module, { [file]: readFileSync(join(module, file), "utf8").replace(from, to) });
    edit("suite/suite_test.go", "20 *", "5000 *");
    edit("ordered/ordered_test.go", '"is not Ordered", announce', '"is not Ordered", func() {}');
    const { stdout } = await flakelens(["sweep", "--changed=HEAD", "--list", "./suite"], {
      cwd: module,
      env: cacheEnv,
    });
    assert.match(stdout, /^example.com\/frameworks\/suite TestCache\/TestWarms \(changed\)\n$/);
    const { table } = await sweep(module, "--changed=HEAD", "./ordered", "--max-runs=1");
    assert.deepEqual(table, { "a cache is not Ordered": "passed" });
  });
});

describe("the GitHub action, in a shallow clone of a pull request", () => {
  const { runs, inputs } = parse(readFileSync(join(projectRoot, "action.yml"), "utf8"));
  const origin = repository({ ...GO_MOD, ...selector("old", false), ...selector("fresh", true) });

  async function runAction(changes: Record<string, string>) {
    git(origin, "switch", "--quiet", "--force-create", "pull", "main");
    writeFiles(origin, changes);
    git(origin, "commit", "--quiet", "--all", "--message=change");
    const [cwd, temp] = [scratch(), scratch()];
    git(cwd, "clone", "--quiet", "--depth=1", pathToFileURL(origin).href, ".");
    const runner = {
      RUNNER_TEMP: temp,
      GITHUB_ACTION_PATH: projectRoot,
      GITHUB_OUTPUT: join(temp, "output"),
      GITHUB_STEP_SUMMARY: join(temp, "summary"),
    };
    const input = (name: string) => (name === "base" ? "main" : inputs[name].default);
    let last;
    // The first step builds what these tests already run.
    for (const step of runs.steps.slice(1)) {
      const own = Object.entries<string>(step.env).map(([name, value]) => [
        name,
        input(/inputs\.(\S+)/.exec(value)![1]!),
      ]);
      last = await run("bash", ["-eo", "pipefail", "-c", step.run], {
        cwd,
        env: { ...cacheEnv, ...runner, ...Object.fromEntries(own) },
      });
      assert.ok(last.code === 0 || last.code === 1, last.stderr);
    }
    const results = readFileSync(runner.GITHUB_OUTPUT, "utf8").trim().replace("results=", "");
    assert.equal(git(cwd, "status", "--porcelain"), "");
    return { ...last!, summary: readFileSync(runner.GITHUB_STEP_SUMMARY, "utf8"), saved: readdirSync(results).sort() };
  }
  const touched = {
    "old/selector.go": selector("old", false)["old/selector.go"]!.replace("var keys []string", "keys := []string{}"),
  };

  it("passes a flake that the base has too, with a warning", async () => {
    const { code, stdout, summary } = await runAction(touched);
    assert.equal(code, 0, stdout);
    assert.match(
      stdout,
      /^::warning file=old\/selector.go,line=10,title=TestSelector_old is flaky%2C also on origin\/main::/m,
    );
    assert.match(summary, /Also on origin/);
    assert.doesNotMatch(stdout + summary, /TestUpper|hunter2|::error/);
  });

  it("fails on the line of a flake that the change brings", async () => {
    const { code, stdout, saved } = await runAction(selector("fresh", false));
    assert.equal(code, 1, stdout);
    assert.match(stdout, /^::error file=fresh\/selector.go,line=10,/m);
    assert.deepEqual(saved, ["fresh.TestSelector_fresh.flakelens.json", "junit.xml", "sweep.json"]);
  });
});
