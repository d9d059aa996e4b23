import assert from "node:assert/strict";
import { analyse } from "../../../../src/core/failures/reader";
import { A, check, event, failA, lines, stack } from "./support";

const race = ["WARNING: DATA RACE", "Read at 0x1 by goroutine 8:", "  example.com/a.f()", "      /src/a/a.go:5 +0x1d"];
const panic = ["panic: boom", ...stack];

describe("a log with", () => {
  check([
    [
      "no-break spaces, and an ordinary one at each end of line",
      failA.map((line) => `${line.replace(/(?<=\S) /g, "\xa0")} `),
      [A],
    ],
    ["no-break spaces for all of its spaces", failA.map((line) => line.replace(/(?<=\S) /g, "\xa0")), [A]],
    [
      "an event split in mid-line",
      [event("--- FAIL: Te"), event("stA (0.00s)\n    a_test"), event(".go:3: lost\n")],
      [A],
    ],
    [
      "a line that GitLab continues",
      [
        "2026-01-21T09:47:05.094269Z 01O --- FAIL: Te",
        "2026-01-21T09:47:05.094269Z 01O+stA (0.00s)",
        `2026-01-21T09:47:05.094269Z 01O ${failA[1]}`,
      ],
      [A],
    ],
    ["interleaved containers", [`a-1 | ${failA[0]}`, "b-1 | --- PASS: TestB (0.00s)", `a-1 | ${failA[1]}`], [A]],
    ["a prefix that no list knows", failA.map((line, n) => `worker(${n}): ${line}`), [A]],
    [
      "BuildKit's repeat of a step's end",
      [
        ...failA.map((line) => `#9 1.50 ${line}`),
        "------",
        " > [test 2/2] RUN go test:",
        ...failA.map((line) => `1.50 ${line}`),
        "------",
      ],
      [A],
    ],
    ["only that repeat", failA.map((line) => `1.50 ${line}`), [A]],
    [
      "Buildkite's time above each line",
      [
        failA[0],
        "    a_test.go:1: ",
        "        Error Trace:\t/src/a_test.go:1",
        "        Error:      \tShould be true",
      ].flatMap((line) => ["2026-03-01 10:00:00 UTC", line]),
      ["assertion TestA a_test.go:1"],
    ],
    [
      "its lines joined into one paragraph",
      [`=== RUN TestA ${failA[1].trim()} ${failA[0]} --- FAIL: TestB (0.00s) util.go:8: lost FAIL exit status 1`],
      [A, "assertion TestB util.go:8"],
    ],
    ["colours that lost their ESC", [`[31m${failA[0]}[0m`, failA[1]], [A]],
    [
      "links from the Actions page",
      [failA[0], "    a_test.go:[3](https://github.com/o/r/actions/runs/1/job/2#step:4:4): lost"],
      [A],
    ],
    ["a paste without indentation", failA.map((line) => line.trim()), [A]],
    ["a Markdown heading", ["# Summary", "It fails at a.go:3: see below."], []],

    ["a race under a prefix that no list knows", race.map((line) => `shard(2) ${line}`), ["race - a.go:5"]],
    ["Actions' word before a message", [failA[0], "    a_test.go:2: starting", `Error: ${failA[1]}`], [A]],
    [
      "Actions' word before a build error",
      ["# example.com/a", "Error: a/a.go:3:2: undefined: x", "FAIL\texample.com/a [build failed]"],
      ["build - a.go:3"],
    ],
    [
      "import paths that mail turned into links",
      ["FAIL\t[example.com/a](http://example.com/a) [build failed]"],
      ["build - -"],
    ],
    ["Docker's stored lines", failA.map((line) => JSON.stringify({ log: `${line}\n`, stream: "stdout" })), [A]],
    ["dashes that an editor joined", ["— FAIL: TestA (0.00s)", failA[1]], [A]],
    [
      "PowerShell's account of standard error",
      [
        "go : # example.com/a",
        "At line:1 char:1",
        "+ go test ./... > test.log 2>&1",
        "+ ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~",
        "    + CategoryInfo          : NotSpecified: (# example.com/a:String) [], RemoteException",
        "    + FullyQualifiedErrorId : NativeCommandError",
        " ",
        "a/a.go:3:2: undefined: x",
        "FAIL\texample.com/a [build failed]",
      ],
      ["build - a.go:3"],
    ],
    ["a result that is quoted above it", [failA[0], "```", ...failA, "```"], [A]],
  ]);

  it("numbers that an Example printed", () => {
    const log = lines("--- FAIL: ExampleA (0.00s)", "got:", "1", "want:", "2", "FAIL");
    assert.equal(analyse(log).failures[0].message, "got:\n1\nwant:\n2");
  });

  it("a FAIL in a form that is not read is incomplete, and says why", () => {
    const { failures, complete, notes } = analyse(
      JSON.stringify({ step: "test", stdout: lines(failA[0], "FAIL\tp\t0.1s") }),
    );
    assert.deepEqual([failures, complete], [[], false]);
    assert.match(notes.join(), /holds a FAIL in a form that cannot be read/);
  });

  it("only a script's own FAIL is not complete", () => {
    const { failures, complete } = analyse(lines("stderr: go: permission denied", "FAIL: 'unit' failed"));
    assert.deepEqual([failures, complete], [[], false]);
  });

  it("a FAIL that a passing test quotes is complete", () => {
    const log = lines("=== RUN   TestB", `    b_test.go:9: ran: "${failA[0]}"`, "--- PASS: TestB (0.00s)", "PASS");
    assert.deepEqual([analyse(log).failures, analyse(log).complete], [[], true]);
  });

  it("a no-break space in a diff's value", () => {
    const row = '-\xa0\t"a\xa0b",';
    assert.equal(analyse(lines(...failA, `        ${row}`)).failures[0].message, `got 1, want 2\n${row}`);
  });

  const prefixes: Record<string, (n: number) => string> = {
    Drone: (n) => `[test:L${n}:3s] `,
    "Cloud Build": () => 'Step #1 - "test": ',
    "the Actions page": (n) => `Tue, 02 Jan 2024 10:11:1${n} GMT `,
    "a package build": (n) => `[  12${n}s] `,
    "old TeamCity": () => "[10:11:12][Step 2/2] ",
    Vagrant: () => "    default: ",
    Nix: () => "pool> ",
  };
  check(
    Object.entries(prefixes).map(([name, prefix]) => [
      `the prefix of ${name}`,
      panic.map((line, n) => prefix(n) + line),
      ["panic - a.go:5"],
    ]),
  );
});

describe("a paste from the middle of a Ginkgo spec", () => {
  const spec = [
    "  STEP: filling the pool @ 01/02/26 10:11:12.1",
    "  [FAILED] Expected",
    "      <int>: 1",
    "  to equal",
    "      <int>: 2",
    "  In [It] at: /src/pool_test.go:16 @ 01/02/26 10:11:12.2",
  ];

  it("is read behind a prefix that ordinary output could have too", () => {
    const { failures } = analyse(lines(...spec.map((line) => `    default: ${line}`)));
    assert.deepEqual(
      failures.map(({ location }) => location?.line),
      [16],
    );
  });

  it("is not called clean behind a prefix that nothing knows", () => {
    const { failures, complete } = analyse(lines(...spec.map((line) => `<vm 3> ${line}`)));
    assert.deepEqual([failures, complete], [[], false]);
  });
});

describe("a package's name", () => {
  it("is read from a paragraph of joined lines", () => {
    const [failure] = analyse(lines(`${failA.join(" ")} FAIL FAIL example.com/a 0.01s FAIL`)).failures;
    assert.deepEqual([failure.package, failure.message], ["example.com/a", "got 1, want 2"]);
  });

  it("is read from a header under gotestsum's errors", () => {
    const log = lines("=== Errors", "# example.com/a", "a/a.go:7:2: undefined: x", "", "DONE 0 tests, 1 error in 1s");
    assert.deepEqual(
      analyse(log).failures.map((failure) => [failure.kind, failure.package]),
      [["build", "example.com/a"]],
    );
  });
});
