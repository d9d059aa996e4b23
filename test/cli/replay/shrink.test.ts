import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fixturePath, scratch } from "../../support/files";
import { cacheEnv, checkout, cli, edit, json, outputWithPatch } from "./support";

describe("flakelens loop", () => {
  const module = checkout();

  it("shrinks an ordering flake to the statement that comes too late, and says so", async () => {
    const saved = join(scratch(), "flake.json");
    const { code, stdout, stderr } = await cli(module, "loop", "./ledger", "--run", "^TestPost$", "--save", saved);
    assert.equal(code, 1, stderr);
    assert.match(stdout, /the balance is 0 after a payment of 5/);
    assert.match(stdout, /Fails \d+ of \d+ times when .*ledger\.go:1[45]/);
    assert.match(stdout, /15 │ +l\.apply\(amount\)/);
    assert.ok(stdout.includes(`flakelens verify ${saved}`));
    assert.match(stderr, /^Shrinking: /m);
    assert.equal(JSON.parse(readFileSync(saved, "utf8")).choices.length, 1);
  });

  it("names the draw behind a failure by chance, and its replay forces it", async () => {
    const { replay } = await json(module, "loop", "./dice");
    assert.deepEqual([replay.cause, replay.sites[0].line, replay.hits], ["random", 13, replay.tries]);
    assert.equal((await json(module, "replay", replay.file, "--count", "3")).same, 3);
  });

  it("runs the package's other tests only when asked, and shrinks to the one that matters", async () => {
    const args = ["loop", "./shared", "--run", "^TestDefaultRegion$"];
    const alone = await cli(module, ...args, "--max-runs", "20", "--", "-shuffle=1");
    assert.equal(alone.code, 0);
    assert.match(alone.stdout, /3 other tests did not run.*--neighbours/);
    const { replay } = await json(module, ...args, "--neighbours", "--", "-shuffle=1");
    assert.deepEqual([replay.cause, replay.neighbours, replay.hits], ["neighbour", ["TestMoves"], replay.tries]);
  });

  it("replays a goroutine that outlives its test, and its patch keeps the process alive", async () => {
    const cwd = checkout();
    const { replay } = await json(cwd, "loop", "./farewell");
    assert.match(replay.summary, /, if the process goes on after the test\.$/);
    const { stdout: patch } = await cli(cwd, "replay", replay.file, "--patch");
    assert.match(await outputWithPatch(cwd, patch), /Log in goroutine after TestStops has completed|DATA RACE/);
  });

  it("names the test's own time limit, where a longer one would pass", async () => {
    const { replay } = await json(module, "loop", "./lease", "--delay-budget", "1s", "--max-runs", "400");
    assert.deepEqual([replay.cause, replay.sites[0].kind, replay.sites[0].line], ["deadline", "limit", 16]);
  });

  it("finds a check in TestMain, and does not call it a panic", async () => {
    const { failures, findings } = await json(fixturePath("loop", "shapes"), "loop", "./leaky", "--no-shrink");
    assert.deepEqual([failures[0].kind, findings[0].afterTests], ["assertion", true]);
    assert.match(failures[0].message, /a worker is still running/);
  });

  it("finds a window in TestMain, which only the first run of a process passes", async () => {
    const { failures } = await json(fixturePath("loop", "shapes"), "loop", "./startup", "--no-shrink");
    assert.equal(failures[0].message, "connection refused");
  });

  it("passes tests that count goroutines, run in parallel or start their own binary", async () => {
    const args = ["./correct", "--run", "ManySteps|ParallelSubtests|CountsGoroutines|StartsItself", "--max-runs", "30"];
    const { outcome, runs, failures } = await json(
      fixturePath("loop", "shapes"),
      "loop",
      ...args,
      "--delay-budget",
      "20ms",
    );
    assert.deepEqual([outcome, runs, failures], ["passed", 30, []]);
  });

  it("goes on into the dependency in which goroutines meet, and no other", async () => {
    const cwd = scratch({
      "go.mod": "module example.com/m\n\ngo 1.21\n\nrequire example.com/lib v1.0.0\n",
      "vendor/modules.txt":
        "# example.com/lib v1.0.0\n## explicit; go 1.21\nexample.com/lib/queue\nexample.com/lib/text\n",
      "vendor/example.com/lib/text/text.go": 'package text\n\nfunc Lost() string { return "an item was lost" }\n',
      "vendor/example.com/lib/queue/queue.go": `package queue
        import ("sync/atomic"; "time")
        func Deliver() bool {
          var delivered atomic.Bool
          taken := make(chan struct{})
          go func() {
            time.Sleep(time.Millisecond)
            close(taken)
            delivered.Store(true)
          }()
          <-taken
          time.Sleep(50 * time.Millisecond)
          return delivered.Load()
        }`,
      "m_test.go": `package m
        import ("testing"; "example.com/lib/queue"; "example.com/lib/text")
        func TestDelivers(t *testing.T) {
          if lost := text.Lost(); !queue.Deliver() { t.Fatal(lost) }
        }`,
    });
    const { outcome, dependencies, replay } = await json(cwd, "loop", "--max-time", "12s", "--no-shrink");
    const entered = ["example.com/lib/queue"];
    assert.deepEqual([outcome, dependencies, replay.recipe.instrument], ["failed", entered, entered]);
  });

  const interfering = {
    TestDefinesFlag: /^! The test fails when one process runs it again.*\n.*flag redefined/m,
    TestFixedFile: /^! The test fails beside a copy of itself/m,
  };
  for (const [test, headline] of Object.entries(interfering)) {
    it(`passes ${test}, and says what it cannot bear`, async () => {
      const args = ["./correct", "--run", test, "--workers", "2", "--max-runs", "60"];
      const { code, stdout } = await cli(fixturePath("loop", "shapes"), "loop", ...args);
      assert.equal(code, 0, stdout);
      assert.match(stdout, headline);
    });
  }

  it("does not call a first run that outlasts --max-time passed", async () => {
    const args = ["--max-time", "100ms", "--env", `PID_DIRECTORY=${scratch()}`];
    const { code, error } = await json(module, "loop", "./forever", ...args);
    assert.equal(code, 2);
    assert.match(error, /^No run finished in /);
  });

  it("gives the rate of each failure, for a package named as gotestsum does", async () => {
    const { runs, failed, rates } = await json(module, "loop", "twofold", "--rate", "--plain", "--max-runs", "60");
    assert.equal(runs, 60);
    assert.match(rates[0].message, /the card is red/);
    assert.equal(
      rates.reduce((sum: number, rate: any) => sum + rate.failed, 0),
      failed,
    );
    assert.ok(rates[0].low < rates[0].failed / 60 && rates[0].failed / 60 < rates[0].high);
  });

  describe("--hunt", () => {
    const failure = (line: number, message: string) =>
      `--- FAIL: TestDraw (0.00s)\n    twofold_test.go:${line}: ${message}\n`;
    const ending = "FAIL\nFAIL\texample.com/flakes/twofold\t0.1s\n";
    const log = join(
      scratch({ "ci.log": failure(13, "the card is red") + failure(16, "a joker came up in the deck") + ending }),
      "ci.log",
    );

    it("takes the test from the log, and goes past other failures", async () => {
      const { failures, run } = await json(module, "loop", "--hunt", `${log}:4`, "--plain");
      assert.deepEqual([run, failures[0].message], ["^TestDraw$", "a joker came up in the deck"]);
    });

    it("shows the hunted failure first where its run has others too", async () => {
      const cwd = checkout();
      edit(cwd, "twofold/twofold_test.go", [
        "func TestDraw(",
        'func TestA(t *testing.T) { t.Error("first") }; func TestDraw(',
      ]);
      const { failures } = await json(cwd, "loop", "--hunt", `${log}:2`, "--run", "Test", "--plain");
      assert.deepEqual([failures[0].message, failures[1].message], ["the card is red", "first"]);
    });

    it("proves nothing where every run fails before the hunted line", async () => {
      const cwd = checkout();
      edit(cwd, "twofold/twofold_test.go", ["rand.Read(b[:])", "_ = rand.Reader"]);
      const { code, error } = await json(cwd, "loop", "--hunt", `${log}:4`);
      assert.equal(code, 2);
      assert.match(error, /failed in another way.*twofold_test\.go:13: the card is red/);
    });

    it("asks which of several failures is meant", async () => {
      const { code, stderr } = await cli(module, "loop", "--hunt", log);
      assert.equal(code, 2);
      assert.match(stderr, /ci\.log:\d+ +TestDraw: a joker/);
    });
  });

  describe("--delay", () => {
    it("tries any statement, and its replay follows that statement through an edit", async () => {
      const mine = checkout();
      const { replay, runs } = await json(
        mine,
        "loop",
        "./ledger",
        "--run=^TestPost$",
        "--delay",
        "ledger/ledger.go:21=300ms",
        "--max-runs",
        "2",
      );
      assert.deepEqual([runs, replay.hits, replay.sites[0].line], [2, replay.tries, 21]);
      edit(mine, "ledger/ledger.go", ["type Ledger", "// One more line.\ntype Ledger"]);
      const { failed, sites } = await json(mine, "replay", replay.file, "--count", "2");
      assert.deepEqual([failed, sites[0].line], [2, 22]);
    });

    it("blames no line of a test that always fails", async () => {
      const cwd = checkout();
      edit(cwd, "ledger/ledger.go", ["+= amount", "+= 0"]);
      const args = ["--run=^TestPost$", "--delay", "ledger/ledger.go:21=1ms", "--max-runs", "2"];
      const { code, neededDelays, replay, doubts } = await json(cwd, "loop", "./ledger", ...args);
      assert.deepEqual([code, neededDelays, replay.sites, doubts.at(-1).kind], [1, false, [], "guess-not-to-blame"]);
    });

    const errors = {
      "ledger/ledger.go:15=1ms": /never reached ledger\.go:15/,
      "ledger/ledger.go:4=1ms": /no statement to delay/,
    };
    for (const [guess, message] of Object.entries(errors)) {
      it(`does not call ${guess} passed`, async () => {
        const { code, outcome, error } = await json(
          module,
          "loop",
          "./ledger",
          "--run=Empty",
          "--delay",
          guess,
          "--max-runs",
          "1",
        );
        assert.deepEqual([code, outcome], [2, "error"]);
        assert.match(error, message);
      });
    }
  });

  it("prunes old logs, and nothing else", async () => {
    const logs = join(cacheEnv.FLAKELENS_CACHE, "logs");
    mkdirSync(logs, { recursive: true });
    const ages = { "old.log": 15, "recent.log": 13, "notes.txt": 99 };
    for (const [name, days] of Object.entries(ages)) {
      const time = new Date(Date.now() - days * 86_400_000);
      writeFileSync(join(logs, name), "");
      utimesSync(join(logs, name), time, time);
    }
    await cli(module, "repeat", "--", "false");
    assert.deepEqual(
      Object.keys(ages).filter((name) => existsSync(join(logs, name))),
      ["recent.log", "notes.txt"],
    );
  });

  const badArguments: [string[], RegExp][] = [
    [["--max-time", "20"], /such as 500ms/],
    [["--shard", "0/4"], /from 1 to N/],
    [["--workers", "0"], /whole number/],
    [["--ignore", "("], /no Go regexp/],
    [["--delay", "a.go=1s"], /FILE:LINE/],
    [["--delay", "a.go:1=2m"], /one minute at most/],
    [["--delay", "a.go:1=1s"], /no such file/],
    [["./a", "./b"], /one package/],
    [["--go", "./no-such-go"], /no-such-go/],
  ];
  for (const [args, message] of badArguments) {
    it(`refuses ${args.join(" ")}`, async () => {
      const { code, stderr } = await cli(module, "loop", ...args);
      assert.equal(code, 2);
      assert.match(stderr, message);
    });
  }
});
