import assert from "node:assert/strict";
import { join } from "node:path";
import { projectRoot, scratch } from "../../support/files";
import { explain, explainJson, recorded } from "./support";

const examples = join(projectRoot, "examples");
const shown = async (input: string, env = {}) => (await explain(["-"], { input, env })).stdout;
const failing = (message: string) => `--- FAIL: TestSync (0.00s)\n    sync_test.go:9: ${message}\nFAIL\n`;

describe("explain --json", () => {
  it("gives the contract's document", async () => {
    const { code, stdout } = await explain(["unit.log", "--json"], { cwd: scratch({ "unit.log": recorded("ready") }) });
    const { failures, ...rest } = JSON.parse(stdout);
    const [{ fingerprint, message, diffs, headline, messages, ...failure }] = failures;
    assert.deepEqual(rest, {
      schema: 1,
      logs: [{ log: "unit.log", complete: true, notes: [] }],
      issuesChecked: false,
      notes: [],
    });
    assert.deepEqual(failure, {
      kind: "assertion",
      log: "unit.log",
      logLine: 2,
      test: "TestScaleUp",
      package: "example.com/fleet/pool",
      location: { file: "pool_test.go", line: 26 },
      guessed: true,
      knownIssues: [],
    });
    assert.deepEqual(
      [headline, messages],
      [message, [{ text: message, role: "failure", location: failure.location, logLine: 2 }]],
    );
    assert.deepEqual(diffs[0].changes, [{ path: ["Status", "Ready"], a: "0", b: "1" }]);
    assert.match(`${code} ${fingerprint} ${message}`, /^1 \w{8,} wrong pool after scaling/);
  });

  it("lists every occurrence, log by log", async () => {
    const cwd = scratch({
      "b.log": recorded("schema") + recorded("ready") + recorded("schema"),
      "a.log": recorded("ready"),
    });
    const { failures } = await explainJson(["b.log", "a.log"], { cwd });
    assert.deepEqual(
      failures.map(({ log, test }) => `${log} ${test}`),
      ["b.log TestNew", "b.log TestScaleUp", "b.log TestNew", "a.log TestScaleUp"],
    );
  });

  it("exits 0 where nothing failed", async () => {
    const { code, failures } = await explainJson(["-"], { input: recorded("pass") });
    assert.deepEqual([code, failures], [0, []]);
  });

  const misuses: [string[], RegExp][] = [
    [[], /Name a log/],
    [["gone.log"], /Cannot read gone\.log: there is no such file/],
    [["-", "--issues", "gone.json"], /gone\.json/],
    [["-", "--json", "--format", "github"], /cannot be used with/],
    [["-", "--max-size", "big"], /must be a number/],
  ];
  for (const [args, message] of misuses) {
    it(`exits 2 for: explain ${args.join(" ")}`, async () => {
      const { code, stdout, stderr } = await explain(args);
      assert.deepEqual([code, stdout], [2, ""]);
      assert.match(stderr, message);
    });
  }
});

describe("explain, for a person", () => {
  const stories: [string, RegExp[]][] = [
    [
      "ready",
      [
        /^✗ TestScaleUp\n {2}Failed probably at pool_test\.go:26 in example\.com\/fleet\/pool\n/,
        /Changed +Status\.Ready: 0 → 1\n +\(want → got\)/,
        /Reproduce +flakelens loop example\.com\/fleet\/pool --run '\^TestScaleUp\$'/,
        /1 failure\.\nKnown issues were not checked/,
      ],
    ],
    [
      "race",
      [
        /Data race/,
        /by goroutine \d+ at pool_test\.go:37 in pool\.TestCount\.func1\n +started at pool_test\.go:36/,
        /Write by goroutine \d+ at pool_test\.go:40/,
      ],
    ],
    [
      "panic",
      [/Panic at pool_test\.go:47/, /assignment to entry in nil map/, /Stack +pool_test\.go:47 in pool\.TestDrain/],
    ],
    ["timeout", [/✗ TestDrain\n {2}Timeout/, /pool_test\.go:50 in pool\.TestDrain/]],
    ["build", [/✗ Build failed in example\.com\/fleet\/store at broken\.go:3/, /cannot use "text"/]],
    ["port", [/Cause +port in use: \w/, /Same cause +Test\w+, Test\w+\n/, /3 failures/]],
    ["pass", [/^✓ No failure found\.\n$/]],
  ];
  for (const [log, patterns] of stories) {
    it(`tells of ${log}.log`, async () => {
      const stdout = await shown(recorded(log));
      for (const pattern of patterns) assert.match(stdout, pattern);
    });
  }

  const exampleStories: [string, RegExp[]][] = [
    [
      "unit-tests",
      [
        /Known +#102: .+ same message.+ issues.102\.md:\d+/s,
        /meter\.go:28 .*\n +started at .*\n +Issue/,
        /Issue +New/,
        /^✗ \S+ {2}known #102$/m,
        /2 known, 1 new/,
      ],
    ],
    ["reaper", [/Cause +conflict: /, /Changed +.*→/, /Known +#103/]],
    ["maintenance", [/Host +\S/, /Command: \S/, /Stderr: .*the object has been modified/s]],
  ];
  for (const [log, patterns] of exampleStories) {
    it(`tells of the example ${log}.log, in lines that fit`, async () => {
      const { stdout } = await explain([`logs/${log}.log`, "--issues", "issues"], {
        cwd: examples,
        env: { COLUMNS: "80" },
      });
      for (const pattern of patterns) assert.match(stdout, pattern);
      assert.deepEqual(
        stdout.split("\n").filter((line) => line.length > 80 && !/Reproduce|\.md:\d+$/.test(line)),
        [],
      );
    });
  }

  it("tells of a repeated failure once, and that a retry passed", async () => {
    const stdout = await shown(recorded("ready") + recorded("ready") + recorded("pass"));
    assert.equal(stdout.match(/✗/g)!.length, 1);
    assert.match(stdout, /Seen +2 times; also passed in this log, so it is flaky/);
  });

  it("does not call a log with no test in it green", async () => {
    assert.equal(await shown("Cloning into 'fleet'...\n"), "No test result or failure found.\n");
  });

  it("gives a log's first failures in full, and the rest in brief", async () => {
    const log = [..."ABCDEFG"].map((name) => failing(`got ${name}`).replace("TestSync", `Test${name}`)).join("");
    const stdout = await shown(log);
    assert.equal(stdout.match(/Reproduce/g)!.length, 5);
    assert.match(stdout, /✗ TestF\n {2}sync_test\.go:9: got F\n✗ TestG\n.*\n\nAdd --all/);
  });

  it("leaves out the structure that Gomega prints below an error", async () => {
    const lines = [
      "Unexpected error:",
      "    <*url.Error | 0xc0001>: ",
      "    no route",
      "    {",
      '        Op: "Get",',
      "    }",
      "occurred",
    ];
    assert.match(await shown(failing(lines.join("\n        "))), /no route\n +occurred\n/);
  });

  it("says why a comparison shows no change", async () => {
    const stdout = await shown(failing("got {Next:0xc000010008}, want {Next:0xc000010010}"));
    assert.match(stdout, /Changed +Only addresses differ/);
  });

  it("cuts a dump short", async () => {
    const stdout = await shown(failing(`unexpected ${"{Key:value} ".repeat(5000)}`));
    assert.ok(stdout.length < 800, stdout);
    assert.match(stdout, /…\n/);
  });

  it("lets no control character of a log through", async () => {
    const log = failing("bell\x07 back\x08 shift\x0e reset\x1bc csi\x9b2J flip\u202e");
    for (const format of ["text", "markdown", "github", "json"]) {
      const { stdout } = await explain(["-", "--format", format], { input: log });
      assert.match(stdout, /flip/);
      assert.doesNotMatch(stdout, /[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]/, format);
    }
  });

  it("uses colour only where asked to, or on a terminal", async () => {
    assert.doesNotMatch(await shown(recorded("ready"), { NO_COLOR: undefined, CI: "true" }), /\x1b/);
    assert.match(await shown(recorded("ready"), { NO_COLOR: undefined, FORCE_COLOR: "1" }), /\x1b\[31m✗/);
  });
});
