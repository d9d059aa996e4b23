import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { cliPath, OFFLINE_ENV } from "../../support/cli";
import { eventually } from "../../support/eventually";
import { fixturePath, projectRoot, scratch } from "../../support/files";

const example = (path: string) => readFileSync(join(projectRoot, "examples", path), "utf8");
const testFile = (name: string, body: string) =>
  `package ${name}\n\nimport ("os"; "strconv"; "testing"; "time")\n\nvar _, _ = time.Sleep, strconv.Itoa\n\nfunc TestIt(t *testing.T) {\n${body}\n}\n`;

describe("flakelens mcp, with the SDK's client", function () {
  this.timeout(600_000);
  const SCHEDULER_TEST = example("scheduler/scheduler_test.go");
  let client: Client;
  let module: string;
  let root: string;

  before(async () => {
    // The server's folder is only a part of the module.
    module = scratch({
      "go.mod": "module example.com/cluster\n\ngo 1.21\n",
      "outside/outside_test.go": testFile("outside", 'os.WriteFile("ran", nil, 0o600)'),
      "project/scheduler/scheduler.go": example("scheduler/scheduler.go"),
      "project/scheduler/scheduler_test.go": SCHEDULER_TEST,
      "project/slow/slow_test.go": testFile(
        "slow",
        'os.WriteFile("pid", []byte(strconv.Itoa(os.Getpid())), 0o600)\ntime.Sleep(time.Hour)',
      ),
      "project/login/login_test.go": testFile("login", 't.Fatalf("%s was refused", os.Getenv("DEPLOY_TOKEN"))'),
      "project/ci.log": example("logs/unit-tests.log").replaceAll("cluster/scheduler", "cluster/project/scheduler"),
      "project/outside.log":
        "--- FAIL: TestIt (0.00s)\n    outside_test.go:8: boom\nFAIL\nFAIL\texample.com/cluster/outside\t0.1s\n",
    });
    root = join(module, "project");
    symlinkSync(join(module, "outside"), join(root, "link"), "junction");
    const env = { ...process.env, ...OFFLINE_ENV, FLAKELENS_CACHE: scratch(), DEPLOY_TOKEN: "made-up-4f9a2c" };
    client = new Client({ name: "test", version: "1" });
    await client.connect(
      new StdioClientTransport({
        command: process.execPath,
        args: [cliPath, "mcp"],
        cwd: root,
        env: JSON.parse(JSON.stringify(env)),
      }),
    );
  });
  after(() => client?.close());

  const call = (name: string, input: object, options = {}): Promise<any> =>
    client.callTool({ name, arguments: { ...input } }, undefined, { timeout: 600_000, ...options });
  const answer = async (name: string, input: object, options = {}) => {
    const { isError, content, structuredContent } = await call(name, input, options);
    assert.ok(!isError, content[0].text);
    assert.ok(content[0].text.length < 5000, `The answer is not short: ${content[0].text}`);
    return structuredContent;
  };
  const refusal = async (name: string, input: object) => {
    const { isError, content } = await call(name, input);
    assert.ok(isError, content[0].text);
    return content[0].text;
  };

  it("lists its tools", async () => {
    const { tools } = await client.listTools();
    assert.deepEqual(
      tools.map(({ name }) => name),
      ["explain", "loop", "sweep", "why", "verify"],
    );
  });

  it("leads from a log to `fixed`, and refuses a sleep on the way", async () => {
    const { flakes } = await answer("explain", { logs: ["ci.log"] });
    assert.match(flakes.find(({ test }) => test === "TestSyncCountsNewReplica").summary, /ReadyReplicas: 3 → 2/);
    const { log } = flakes.find(({ test }) => test === "TestBoundPodHasEvent");

    const said: string[] = [];
    const onprogress = ({ message }) => said.push(message);
    const { outcome, replay, failures } = await answer("loop", { hunt: log, searchSeconds: 200 }, { onprogress });
    assert.deepEqual([outcome, failures[0].at, failures[0].atIsGuess], ["failed", "scheduler_test.go:17", undefined]);
    assert.match(replay.sites[0].at, /^scheduler.scheduler\.go:\d+$/);
    assert.ok(
      said.some((words) => /^(Building|Searching|Shrinking)/.test(words)),
      said.join(),
    );

    const { order } = await answer("why", { replay: replay.file });
    assert.match(order.first.at, /scheduler\.go:26$/);
    assert.match(order.second.at, /scheduler_test\.go:16$/);

    const verdictAfter = async (change: string) => {
      writeFileSync(
        join(root, "scheduler/scheduler_test.go"),
        SCHEDULER_TEST.replace("\tif s.LastEvent", `\t${change}\n$&`),
      );
      return answer("verify", { replay: replay.file });
    };
    const slept = await verdictAfter("time.Sleep(100 * time.Millisecond)");
    assert.equal(slept.verdict, "narrowed");
    assert.match(slept.next, /^Not fixed.*sleep/);
    const waited = await verdictAfter('waitFor(t, "the event", func() bool { return s.LastEvent("web-0") != "" })');
    assert.equal(waited.verdict, "fixed", JSON.stringify(waited));
    assert.match(waited.markdown, /TestBoundPodHasEvent/);
  });

  it("sweeps, and masks a secret of its own environment that a test prints", async () => {
    const { counts, tests } = await answer("sweep", { packages: ["./login"], searchSeconds: 5 });
    assert.deepEqual([counts, tests[0].failures[0].summary], [{ broken: 1 }, "*** was refused"]);
  });

  it("runs no test outside its folder, however that is named", async () => {
    const ways = [
      { package: "../outside" },
      { package: "example.com/cluster/outside" },
      { hunt: "outside.log" },
      { directory: "../outside" },
      { directory: "link" },
    ];
    for (const input of ways) assert.match(await refusal("loop", input), /is outside .*project/, JSON.stringify(input));
    assert.match(JSON.stringify(await call("sweep", { packages: ["../outside"], searchSeconds: 1 })), /is outside /);
    const replay = join(scratch(), "outside.flakelens.json");
    const sample = JSON.parse(readFileSync(fixturePath("stored", "replay-v1.flakelens.json"), "utf8"));
    writeFileSync(replay, JSON.stringify({ ...sample, package: "example.com/cluster/outside" }));
    assert.match(await refusal("verify", { replay }), /is outside .*project/);
    assert.equal(existsSync(join(module, "outside/ran")), false);
  });

  it("takes no flag or variable that names a program", async () => {
    for (const input of [
      { goTestFlags: ["-exec=true"] },
      { goTestFlags: ["-toolexec", "true"] },
      { goTestFlags: ["-ldflags=-extld=true"] },
      { env: { GOFLAGS: "-toolexec=true" } },
      { package: "--go=true" },
      { go: "true" },
    ]) {
      assert.match(await refusal("loop", input), /validation/i, JSON.stringify(input));
    }
  });

  it("names a log that is missing, and keeps its own input out of reach", async () => {
    assert.match(await refusal("explain", { logs: ["gone.log"] }), /gone\.log/);
    assert.match(await refusal("explain", { logs: ["-"] }), /Save the output to a file/);
  });

  it("ends the test's process when a call is cancelled, and lets a waiting call run out of time", async () => {
    const cancel = new AbortController();
    const running = call("loop", { package: "./slow" }, { signal: cancel.signal });
    const pid = await eventually(() => Number(/^\d+$/.exec(readFileSync(join(root, "slow/pid"), "utf8"))![0]), 300_000);
    assert.match(
      await refusal("loop", { package: "./login", timeLimitSeconds: 1 }),
      /^Time was up after 1 s.*earlier call/,
    );
    cancel.abort();
    await assert.rejects(running);
    await eventually(() => assert.throws(() => process.kill(pid, 0), { code: "ESRCH" }));
  });
});
