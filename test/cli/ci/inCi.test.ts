import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { fixturePath, scratch } from "../../support/files";
import { LEAK } from "../../unit/core/secrets/leak";
import { explain, explainJson, exportOf, recorded } from "./support";

/** An export in which each of the logs is an issue, numbered from 41. */
function issuesFor(logs: string[], state = "OPEN") {
  const issues = logs.map((log, index) => ({ number: 41 + index, title: `Flake: ${log}`, log: recorded(log), state }));
  return join(scratch({ "issues.json": exportOf(issues) }), "issues.json");
}

describe("explain --fail-on new", () => {
  const gate = (input: string | Buffer, issues: string) =>
    explainJson(["-", "--fail-on", "new", "--issues", issues], { input });

  it("passes a failure that an open issue reports", async () => {
    const { code, failOn } = await gate(recorded("ready"), issuesFor(["ready"]));
    assert.deepEqual([code, failOn], [0, { passed: true, objections: [] }]);
  });

  it("takes go test's status and a trusted label, as the workflow recipe gives them", async () => {
    const exported = readFileSync(issuesFor(["ready"]), "utf8").replace('"MEMBER"', '"NONE"');
    const args = ["-", "--issues", join(scratch({ "i.json": exported }), "i.json"), "--exit-status", "1"];
    const input = recorded("ready").replace(/FAIL\s*$/, "");
    const codeWith = async (...more: string[]) => (await explain([...args, ...more], { input })).code;
    const gated = ["--fail-on", "new"];
    assert.deepEqual(
      await Promise.all([codeWith(...gated, "--trust-label", "kind/flake"), codeWith(...gated), codeWith()]),
      [0, 1, 2],
    );
  });

  it("passes a green log", async () => assert.equal((await gate(recorded("pass"), issuesFor(["ready"]))).code, 0));

  const refusals: [string, () => string | Buffer, () => string, RegExp][] = [
    [
      "a new failure beside a known one",
      () => recorded("ready") + recorded("schema"),
      () => issuesFor(["ready"]),
      /^TestNew: it is new/,
    ],
    [
      "a failure whose issue is closed",
      () => recorded("ready"),
      () => issuesFor(["ready"], "CLOSED"),
      /#41, is closed/,
    ],
    ["a known build error", () => recorded("build"), () => issuesFor(["build"]), /build error never passes/],
    ["a known race", () => recorded("race"), () => issuesFor(["race"]), /race never passes/],
    ["a known panic", () => recorded("panic"), () => issuesFor(["panic"]), /other tests may not have run/],
    ["a known time-out", () => recorded("timeout"), () => issuesFor(["timeout"]), /other tests may not have run/],
    [
      "a failed package with no failure found in it",
      () => `${recorded("ready")}FAIL\nFAIL\texample.com/fleet/queue\t0.014s\n`,
      () => issuesFor(["ready"]),
      /example\.com\/fleet\/queue/,
    ],
    [
      "a log that is cut short",
      () => gzipSync(recorded("ready")).subarray(0, -6),
      () => issuesFor(["ready"]),
      /read to the end/,
    ],
    [
      "a log that ends in the middle of a test",
      () => `${recorded("ready")}=== RUN   TestGet\n`,
      () => issuesFor(["ready"]),
      /TestGet is still running/,
    ],
    ["a job that never reached its tests", () => "go: cannot find main module\n", () => issuesFor(["ready"]), /./],
  ];
  for (const [what, log, issues, objection] of refusals) {
    it(`never passes ${what}`, async () => {
      const { code, failOn } = await gate(log(), issues());
      assert.deepEqual([code, failOn.passed, failOn.objections.length], [1, false, 1]);
      assert.match(failOn.objections[0], objection);
    });
  }

  it("never passes where one of the logs is missing, and says why", async () => {
    const args = ["-", "gone.log", "--fail-on", "new", "--issues", issuesFor(["ready"])];
    const { code, stdout } = await explain(args, { input: recorded("ready") });
    assert.equal(code, 1);
    assert.match(stdout, /Failed by --fail-on new:\n {2}gone\.log could not be read to the end/);
  });
});

describe("explain --format", () => {
  async function inWorkflow(input: string, ...args: string[]) {
    const workspace = scratch();
    cpSync(fixturePath("ci", "fleet"), join(workspace, "go, v2"), { recursive: true });
    const summaryFile = join(scratch({ summary: "An earlier tool's words\n" }), "summary");
    const env = { GITHUB_WORKSPACE: workspace, GITHUB_STEP_SUMMARY: summaryFile };
    const finished = await explain(["-", "--format", "github", ...args], {
      input,
      env,
      cwd: join(workspace, "go, v2"),
    });
    const commands = finished.stdout.split("\n").filter((line) => /^\s*::|##\[/.test(line));
    return { ...finished, commands, summary: readFileSync(summaryFile, "utf8") };
  }
  const heads = (commands: string[]) => commands.map((command) => command.split("::")[1]);
  const failing = (test: string, ...lines: string[]) =>
    `--- FAIL: ${test} (0.00s)\n    pool_test.go:26: ${lines.join("\n        ")}\nFAIL\nFAIL\texample.com/fleet/pool\t0.1s\n`;

  it("annotates the failing line, by its path in the workspace", async () => {
    const { code, commands } = await inWorkflow(recorded("ready"), "--issues", issuesFor(["ready"]));
    assert.deepEqual(
      [code, heads(commands)],
      [1, ["error file=go%2C v2/pool/pool_test.go,line=26,title=TestScaleUp%3A failed"]],
    );
    assert.match(commands[0]!, /::Issue: known #41.*%0AReproduce: flakelens loop.*Status\.Ready: 0 → 1/);
  });

  it("annotates both accesses of a race", async () => {
    const { commands } = await inWorkflow(recorded("race"));
    assert.deepEqual(commands.map((command) => /line=(\d+)/.exec(command)![1]).sort(), ["37", "40"]);
  });

  it("annotates no file where the workspace has none", async () => {
    const { commands } = await inWorkflow(recorded("build"));
    assert.match(commands.join("\n"), /^::error title=[^:]+::At broken\.go:3%0A/);
  });

  it("only warns of what --fail-on new lets pass", async () => {
    const { commands } = await inWorkflow(
      recorded("ready") + recorded("schema"),
      "--fail-on",
      "new",
      "--issues",
      issuesFor(["ready"]),
    );
    assert.deepEqual(
      commands.map((command) => /^::(\w+) .*title=(\w+?)%/.exec(command)!.slice(1)),
      [
        ["error", "TestNew"],
        ["warning", "TestScaleUp"],
      ],
    );
  });

  it("writes no more errors than GitHub shows", async () => {
    const log = [..."ABCDEFGHIJKL"].map((letter) => failing(`Test${letter}`, "wrong")).join("");
    const { commands, summary } = await inWorkflow(log);
    assert.deepEqual([commands.length, summary.match(/^### /gm)!.length], [10, 12]);
  });

  it("adds changed fields, the known issue and the command to the job summary", async () => {
    const { summary } = await inWorkflow(recorded("ready"), "--issues", issuesFor(["ready"]));
    assert.match(summary, /^An earlier tool's words\n## Flakelens: 1 failure: 1 known, 0 new\./);
    assert.match(summary, /\*\*Changed\*\*\n\n```text\nStatus\.Ready: 0 → 1\n/);
    assert.ok(
      summary.includes("`known #41: Flake: ready` ([open](https://github.example/acme/fleet/issues/41))"),
      summary,
    );
    assert.ok(summary.includes("flakelens loop example.com/fleet/pool --run '^TestScaleUp$'"), summary);
  });

  it("prints the summary as Markdown, with a table for many logs", async () => {
    const cwd = scratch({ "1.log": recorded("pass"), "2.log": failing("TestScaleUp/a|b", "wrong") });
    const { stdout } = await explain([".", "--format", "markdown"], { cwd });
    assert.ok(stdout.includes("| 1 | `TestScaleUp/a\\|b` | flaky | `▁█` 1 of 2 logs | `seen in 2.log` |"), stdout);
  });

  it("masks the text, the annotations and the summary, also where only another line names the secret", async () => {
    const printed = readFileSync(fixturePath("secrets", "secrets.log"), "utf8");
    const input = `+ export DB_PASS=Zq7x-of-the-job\n${failing("TestDial", "Zq7x-of-the-job was refused")}${printed}`;
    const { stdout, summary } = await inWorkflow(input, "--all");
    assert.doesNotMatch(stdout + summary, LEAK);
    assert.match(stdout, /\*\*\* was refused/);
    assert.match(summary, /Password: \*\*\* → \*\*\*/);
  });

  it("keeps a log's text from the runner and from Markdown, and hides its secrets", async () => {
    const lines = [
      "100% wrong",
      "::notice::from the log",
      "see ##[warning]this",
      "```",
      "<b>bold</b> @someone",
      "password=hunter2x",
    ];
    const { commands, summary } = await inWorkflow(failing("TestScaleUp/`a`,b", ...lines));
    assert.deepEqual(heads(commands), [
      "error file=go%2C v2/pool/pool_test.go,line=26,title=TestScaleUp/`a`%2Cb%3A failed",
    ]);
    assert.match(commands[0]!, /%0A100%25 wrong%0A\\::notice::from the log%0A.*password=\*\*\*/);
    assert.ok(summary.includes("### `` TestScaleUp/`a`,b ``"), summary);
    assert.match(summary, /\n````text\n100% wrong\n.*<b>bold<\/b> @someone\npassword=\*\*\*\n````\n/s);
  });
});
