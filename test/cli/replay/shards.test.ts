import assert from "node:assert/strict";
import { chmodSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Job } from "kubernetes-models/batch/v1";
import { parse } from "yaml";
import { shellCommand } from "../../../src/core/reproduce";
import { cliPath, flakelens, run } from "../../support/cli";
import { fixturePath, projectRoot, scratch, writeFiles } from "../../support/files";
import { moduleOf, testFile } from "../exec/support";
import { cacheEnv, checkout, json } from "./support";

const template = (name: string) => join(projectRoot, "docs", "templates", name);
const workflow = parse(readFileSync(template("github-actions.yml"), "utf8"));
const jobText = readFileSync(template("kubernetes-job.yaml"), "utf8");

/** An environment in which `flakelens` is the built CLI. */
function installed(): Record<string, string> {
  const bin = scratch({ flakelens: `#!/bin/sh\nexec ${shellCommand([process.execPath, cliPath])} "$@"\n` });
  chmodSync(join(bin, "flakelens"), 0o755);
  return { ...cacheEnv, PATH: bin + delimiter + process.env.PATH };
}

describe("the GitHub Actions template", () => {
  const stepOf = (job: string, name: string) => workflow.jobs[job].steps.find((step: any) => step.name === name);

  it("passes actionlint, which finds a fault that is put in", async () => {
    const lint = (input: string) =>
      run("go", ["tool", "actionlint", "-"], { cwd: fixturePath("replay", "testdata", "actionlint"), input });
    const text = readFileSync(template("github-actions.yml"), "utf8");
    const { code, stdout, stderr } = await lint(text);
    assert.equal(code, 0, stdout + stderr);
    assert.match((await lint(text.replace("matrix.shard", "matrix.part"))).stdout, /"part" is not defined/);
  });

  it("has commands that run as local shards, and give a replay that works", async () => {
    const cwd = checkout();
    const loop = stepOf("loop", "Loop");
    mkdirSync(join(cwd, "shards"));
    let runs = 0;
    for (const shard of ["1", "2"]) {
      const context: Record<string, string> = {
        "inputs.package": "./ledger",
        "inputs.run": "^TestPost$",
        "inputs.time": "3s",
        "github.run_id": "17000000000",
        "matrix.shard": shard,
        "strategy.job-total": "2",
        "runner.temp": cacheEnv.FLAKELENS_CACHE,
      };
      const variables = Object.entries<string>(loop.env).map(([name, value]) => [
        name,
        value.replace(/\$\{\{ (\S+) \}\}/, (_, key) => context[key]!),
      ]);
      const { code, stderr } = await run("bash", ["-e", "-c", loop.run], {
        cwd,
        env: { ...installed(), ...Object.fromEntries(variables) },
      });
      assert.equal(code, 0, stderr);
      const artifact = join(cwd, "shards", `shard-${shard}`);
      runs += JSON.parse(readFileSync(join(cwd, `shard-${shard}.json`), "utf8")).runs;
      mkdirSync(artifact);
      renameSync(join(cwd, `shard-${shard}.json`), join(artifact, `shard-${shard}.json`));
    }
    const merged = await run("bash", ["-e", "-c", stepOf("merge", "Merge").run], {
      cwd,
      env: { ...installed(), RUN: "^TestPost$" },
    });
    assert.equal(merged.code, 1, merged.stderr);
    assert.ok(merged.stdout.includes(` of ${runs.toLocaleString("en-US")} runs`), merged.stdout);
    assert.ok((await json(cwd, "replay", "flake.flakelens.json", "--count", "10")).failed >= 5);
  });
});

describe("the Kubernetes template", () => {
  const job = parse(jobText);
  const [container] = job.spec.template.spec.containers;
  const variables = Object.fromEntries(container.env.map(({ name, value }: any) => [name, value]));

  it("fits the Job schema, which refuses a fault that is put in", () => {
    new Job(job).validate();
    assert.equal(variables.SHARDS, String(job.spec.completions));
    assert.throws(() => new Job({ ...job, spec: { ...job.spec, completions: "eight" } }).validate(), /completions/);
  });

  it("has a command that runs as local shards, whose logs merge", async () => {
    const cwd = checkout();
    let logs = "";
    for (const index of ["0", "1"]) {
      const env = {
        ...installed(),
        ...variables,
        PACKAGE: "./ledger",
        RUN: "Empty",
        TIME: "500ms",
        SHARDS: "2",
        WORKERS: "1",
        JOB_COMPLETION_INDEX: index,
      };
      const { code, stdout, stderr } = await run(
        container.command[0],
        [...container.command.slice(1), ...container.args],
        { cwd, env },
      );
      assert.equal(code, 0, stderr);
      logs += stderr + stdout;
    }
    const merge = /kubectl logs .* \| (.*)/.exec(jobText)![1]!;
    const { code, stdout } = await run("sh", ["-c", merge], { cwd, env: installed(), input: logs });
    assert.equal(code, 0, stdout);
    assert.match(stdout, /ledger: 2 shards.* 0 of [\d,]+ runs \(below/s);
  });
});

describe("the templates, given no test", () => {
  it("sweep one shard each, and the workflow merges them", async () => {
    const cwd = moduleOf({ "m_test.go": testFile("", "func TestA(t *testing.T) {}\nfunc TestB(t *testing.T) {}") });
    const stepsOf = (job: string, name: string) => workflow.jobs[job].steps.find((step: any) => step.name === name).run;
    const [{ args }] = parse(jobText).spec.template.spec.containers;
    const given = { ...installed(), PACKAGE: "./...", RUN: "", TIME: "1m", SEED: "1", SHARDS: "2", WORKERS: "1" };
    const shell = (script: string, env: object) => run("sh", ["-e", "-c", script], { cwd, env: { ...given, ...env } });
    await shell(stepsOf("loop", "Loop"), { SHARD: "1" });
    const pod = await shell(args[0], { JOB_COMPLETION_INDEX: "1" });
    writeFiles(cwd, {
      "shards/1.json": readFileSync(join(cwd, "shard-1.json")),
      "shards/2.log": pod.stderr + pod.stdout,
    });
    const summary = join(cwd, "summary.md");
    const { code, stderr } = await shell(stepsOf("merge", "Merge"), { GITHUB_STEP_SUMMARY: summary });
    assert.equal(code, 0, stderr);
    assert.match(readFileSync(summary, "utf8"), /Nothing failed.*2 passed/);
  });
});

describe("a shard", () => {
  it("prints and logs no secret, and its replay still finds a line that held one", async () => {
    const body = `func TestA(t *testing.T) {
      var ready atomic.Value
      go func() {
        ready.Store("postgres://app:madeUpPw1x@db/app")
      }()
      time.Sleep(30 * time.Millisecond)
      if ready.Load() == nil { t.Errorf("not ready with %s, DB_PASS=madeUpPw1x", os.Getenv("API_TOKEN")) }
    }`;
    const cwd = moduleOf({ "m_test.go": testFile("os sync/atomic time", body) });
    const env = { ...cacheEnv, API_TOKEN: "madeUpKey2x", DB_PASSWORD: "example" };
    const { stdout } = await flakelens(["loop", "--shard", "1/1", "--json"], { cwd, env });
    const log = readFileSync(JSON.parse(stdout).log, "utf8");
    assert.match(log, /not ready with \*\*\*/);
    assert.doesNotMatch(stdout + log, /madeUp/);

    // As PowerShell's `>` would save it.
    const input = Buffer.from(`\ufeff${stdout}`, "utf16le");
    assert.equal((await flakelens(["merge", "-", "--save", "a.json"], { cwd, env, input })).code, 1);
    const replayed = await flakelens(["replay", "a.json", "--count", "3", "--json"], { cwd, env });
    assert.ok(JSON.parse(replayed.stdout).failed > 0, replayed.stdout + replayed.stderr);
  });
});

describe("flakelens merge", () => {
  const stored = JSON.parse(readFileSync(fixturePath("stored", "shard-v1.json"), "utf8"));
  const merge = (result: object) => flakelens(["merge", "-"], { env: cacheEnv, input: JSON.stringify(result) });

  it("calls no result clean whose shard was stopped", async () => {
    const clean = { outcome: "passed", failed: 0, rates: [], replay: undefined, shard: { index: 1, count: 1 } };
    const { code, stdout } = await merge({ ...stored, ...clean, cancelled: true });
    assert.deepEqual([code, stdout.includes("Shard 1 was stopped")], [2, true]);
  });

  it("refuses input with no result", async () => assert.match((await merge({})).stderr, /no result of a loop/));
});
