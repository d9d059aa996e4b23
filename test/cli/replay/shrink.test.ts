import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../../support/files";
import { cacheEnv, checkout, cli, edit, json, outputWithPatch } from "./support";

describe("flakelens loop", () => {
  const module = checkout();

  it("shrinks an ordering flake to the statement that comes too late, and says so", async () => {
    const saved = join(scratch(), "flake.json");
    const { code, stdout, stderr } = await cli(module, "loop", "./ledger", "--run", "^TestPost$", "--save", saved);
    assert.equal(code, 1, stderr);
    assert.match(stdout, /the balance is 0 after a payment of 5/);
    assert.match(
      stdout,
      /Fails (18|19|20) of 20 times when a goroutine is \d+ ms late (before ledger\.go:15|after ledger\.go:14)\./,
    );
    assert.match(stdout, /15 │ +l\.apply\(amount\)/);
    assert.ok(stdout.includes(`flakelens verify ${saved}`));
    assert.match(stderr, /^Shrinking: /m);
    assert.equal(JSON.parse(readFileSync(saved, "utf8")).delays.length, 1);
  });

  it("finds the delay for a failure that came without one", async () => {
    // Only the first process of all is slow by itself.
    const slowOnce = checkout();
    edit(
      slowOnce,
      "ledger/ledger.go",
      ['import "sync"', 'import (\n\t"os"\n\t"sync"\n\t"time"\n)\n\nvar first = os.Mkdir("ran", 0o700) == nil'],
      ["\t\tl.apply", "\t\tif first {\n\t\t\ttime.Sleep(time.Second)\n\t\t}\n\t\tl.apply"],
    );
    const { runs, neededDelays, replay } = await json(slowOnce, "loop", "./ledger", "--run", "^TestPost$");
    assert.deepEqual([runs, neededDelays, replay.cause, replay.sites.length], [1, false, "schedule", 1]);
    assert.ok(replay.hits >= 18, replay.summary);
  });

  it("says that the schedule is not the cause of a failure by chance", async () => {
    const { replay, neededDelays } = await json(module, "loop", "./dice");
    assert.deepEqual([replay.cause, replay.sites, neededDelays], ["chance", [], false]);
    assert.match(replay.summary, /^The schedule is not the cause/);
    assert.ok(replay.hits / replay.tries < 0.3, replay.summary);
  });

  it("shrinks to the neighbour, given the seed of a shuffled run", async () => {
    const { replay } = await json(module, "loop", "./shared", "--run", "^TestDefaultRegion$", "--", "-shuffle=1");
    assert.deepEqual([replay.cause, replay.neighbours, replay.hits], ["neighbour", ["TestMoves"], 20]);
    assert.equal((await json(module, "replay", replay.file, "--count", "4")).failed, 4);
  });

  it("replays a goroutine that outlives its test, and its patch keeps the process alive", async () => {
    const cwd = checkout();
    const { replay } = await json(cwd, "loop", "./farewell");
    assert.match(replay.summary, /^Fails (18|19|20) of 20 times .*, if the process goes on after the test\.$/);
    const { stdout: patch } = await cli(cwd, "replay", replay.file, "--patch");
    assert.match(await outputWithPatch(cwd, patch), /Log in goroutine after TestStops has completed|DATA RACE/);
  });

  it("shrinks to the one pass of a loop that matters", async () => {
    const { replay } = await json(module, "loop", "./rounds");
    assert.deepEqual(
      replay.sites.map(({ pass }: any) => pass),
      [6],
      replay.summary,
    );
  });

  it("gives the true rate of a delay that only makes the failure likely", async () => {
    const { replay } = await json(module, "loop", "./toss");
    assert.equal(replay.cause, "schedule");
    assert.ok(replay.hits > 0 && replay.hits < replay.tries, replay.summary);
  });

  it("calls a long delay a stall", async () => {
    const { replay } = await json(module, "loop", "./lease", "--delay-budget", "1s");
    assert.match(replay.sites[0].sentence, /^needs a stall of (500 ms|750 ms|1 s) here/);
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
      assert.deepEqual([runs, replay.hits, replay.sites[0].line], [2, 2, 21]);
      edit(mine, "ledger/ledger.go", ["type Ledger", "// One more line.\ntype Ledger"]);
      const { failed, sites } = await json(mine, "replay", replay.file, "--count", "2");
      assert.deepEqual([failed, sites[0].line], [2, 22]);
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
  ];
  for (const [args, message] of badArguments) {
    it(`refuses ${args.join(" ")}`, async () => {
      const { code, stderr } = await cli(module, "loop", ...args);
      assert.equal(code, 2);
      assert.match(stderr, message);
    });
  }
});
