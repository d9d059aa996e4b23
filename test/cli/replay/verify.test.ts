import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../support/cli";
import { fixturePath, scratch } from "../../support/files";
import { checkout, cli, edit, json, outputWithPatch } from "./support";

type Edits = Record<string, [string, string][]>;

const stored = fixturePath("stored", "replay-v1.flakelens.json");
const SWAP: [string, string] = ["close(posted)\n\t\tl.apply(amount)", "l.apply(amount)\n\t\tclose(posted)"];
const INLINE: [string, string] = [
  "go func() {\n\t\tclose(posted)\n\t\tl.apply(amount)\n\t}()",
  "l.balance += amount\n\tclose(posted)",
];
const SLEEP = "time.Sleep(3 * time.Millisecond)";
const poll = (limit: string) =>
  `for end := time.Now().Add(${limit}); l.Balance() != 5 && time.Now().Before(end); {\n\t\ttime.Sleep(time.Millisecond)\n\t}`;

function changed(edits: Edits): string {
  const module = checkout();
  for (const [file, replacements] of Object.entries(edits)) edit(module, file, ...replacements);
  return module;
}

function replayWith(change: object, delay: object = {}): string {
  const replay = JSON.parse(readFileSync(stored, "utf8"));
  const path = join(scratch(), "flake.json");
  writeFileSync(path, JSON.stringify({ ...replay, delays: [{ ...replay.delays[0], ...delay }], ...change }));
  return path;
}

describe("flakelens replay", () => {
  it("fails on another checkout, after a rename", async () => {
    const module = changed({
      "ledger/ledger.go": [["Post(", "Send("]],
      "ledger/ledger_test.go": [["l.Post(", "l.Send("]],
    });
    const { code, runs, failed, same, notes } = await json(
      module,
      "replay",
      replayWith({}, { micros: 100_000 }),
      "--count",
      "6",
    );
    assert.deepEqual([code, runs, same], [1, 6, failed]);
    assert.ok(failed >= 5);
    assert.match(notes.join(), /taken to be `l\.apply\(amount\)` in \(\*Ledger\)\.Send/);
  });

  it("names a site that is gone", async () => {
    const { code, stderr } = await cli(changed({ "ledger/ledger.go": [INLINE] }), "replay", stored);
    assert.equal(code, 2);
    assert.match(stderr, /gone from the code: `l\.apply\(amount\)` in \(\*Ledger\)\.Post/);
  });

  it("proves nothing where its site is not reached", async () => {
    const { code, stderr } = await cli(checkout(), "replay", replayWith({ run: "Empty" }), "--count", "2");
    assert.equal(code, 2);
    assert.match(stderr, /No run reached the site .* proves nothing/);
  });

  it("runs no package from outside the module", async () => {
    const { code, stderr } = await cli(checkout(), "replay", replayWith({ package: "os/exec" }));
    assert.equal(code, 2);
    assert.match(stderr, /no package of the module/);
  });

  it("exports a patch whose counter leaves a race in sight, for a module below the repository's top", async () => {
    const top = scratch();
    const cwd = checkout(top);
    await run("git", ["init", "-q"], { cwd: top });
    const { replay } = await json(cwd, "loop", "./tally", "--delay", "tally/tally.go:12#2=300ms", "--max-runs", "2");
    const { code, stdout: patch } = await cli(cwd, "replay", replay.file, "--patch");
    assert.equal(code, 0);
    assert.match(patch, /^\+\tif flakelensPass\(\) == 2 \{$/m);
    assert.match(await outputWithPatch(cwd, patch), /WARNING: DATA RACE/);
  });

  it("exports no counter for a site that is passed once", async () => {
    const { stdout } = await cli(checkout(), "replay", stored, "--patch");
    const added = stdout.split("\n").filter((line) => /^\+[^+]/.test(line));
    assert.deepEqual(added, ['+import "time"', "+\t\ttime.Sleep(10 * time.Millisecond) // Makes the flake happen."]);
  });
});

describe("flakelens verify", () => {
  const cases: { change: string; edits: Edits; verdict: string; says: RegExp; args?: string[]; delay?: object }[] = [
    { change: "no change", edits: {}, verdict: "still-fails", says: /Failed 20\/20 before; [1-9]\d*\/\d+ now/ },
    {
      change: "a fix",
      edits: { "ledger/ledger.go": [SWAP] },
      verdict: "fixed",
      says: /20\/20 before; 0\/\d+ now; below [\d.]+% at 95% confidence.*With 100 ms of delay.*A fresh search.*1 other test/s,
    },
    {
      change: "a fix that removes the site",
      edits: { "ledger/ledger.go": [INLINE] },
      verdict: "fixed",
      says: /is gone.*the fresh search decides/s,
    },
    {
      change: "a sleep that outlasts ten times the delay",
      edits: { "ledger/ledger_test.go": [[SLEEP, "time.Sleep(400 * time.Millisecond)"]] },
      args: ["--delay-budget", "1s"],
      verdict: "narrowed",
      says: /0\/\d+ now; \d+\/\d+ with 1 s of delay/,
    },
    {
      change: "a sleep that outlasts the budget",
      edits: { "ledger/ledger_test.go": [[SLEEP, "time.Sleep(900 * time.Millisecond)"]] },
      args: ["--max-time", "500ms"],
      verdict: "inconclusive",
      says: /may be a sleep, so verify with --delay-budget \d+s/,
    },
    {
      change: "a fix that polls until a deadline",
      edits: { "ledger/ledger_test.go": [[SLEEP, poll("700 * time.Millisecond")]] },
      args: ["--delay-budget", "1s"],
      verdict: "fixed",
      says: /the test's own deadline/,
    },
    {
      change: "a rename of the late call",
      edits: { "ledger/ledger.go": [["apply(", "credit("]] },
      verdict: "still-fails",
      says: /\| Near the old sites \| [1-9].*is gone/s,
    },
    {
      change: "a rewrite in another file, with the same window and another message",
      delay: { file: "payments.go" },
      edits: {
        "ledger/ledger.go": [["apply(", "credit("]],
        "ledger/ledger_test.go": [["the balance is %d after a payment of 5", "got %d"]],
      },
      args: ["--max-time", "1m"],
      verdict: "still-fails",
      says: /a fresh search made it fail.*reads differently/,
    },
    {
      change: "a fix that breaks another test, beside one that is too slow to check,",
      edits: {
        "ledger/ledger_test.go": [
          ["func TestPost(", "func TestSlow(t *testing.T) { time.Sleep(time.Minute) }\n\nfunc TestPost("],
        ],
        "ledger/ledger.go": [
          ["l.apply(amount)", "_ = amount"],
          ["return l.balance", "return 5"],
        ],
      },
      verdict: "inconclusive",
      says: /TestStartsEmpty failed in every run.*1 of the package's other tests did not finish/s,
    },
  ];
  for (const { change, edits, verdict, says, args = [], delay } of cases) {
    it(`calls ${change} ${verdict}`, async () => {
      const result = await json(changed(edits), "verify", replayWith({}, delay), "--max-time", "3s", ...args);
      assert.deepEqual([result.verdict, result.code], [verdict, verdict === "fixed" ? 0 : 1], result.markdown);
      assert.match(result.markdown, says);
    });
  }

  describe("with no sites", () => {
    const dice = { package: "example.com/flakes/dice", run: undefined, delays: [], hits: 1 };
    const fixed = changed({ "dice/dice_test.go": [["% 16", "%16 + 1"]] });

    it("takes 3/p clean runs", async () => {
      const { verdict, steps } = await json(fixed, "verify", replayWith({ ...dice, tries: 110 }), "--max-time", "4s");
      assert.deepEqual([verdict, steps[0]], ["fixed", { title: "Without delays", runs: 330, failed: 0 }]);
    });

    it("is inconclusive with fewer", async () => {
      const { verdict, summary } = await json(
        fixed,
        "verify",
        replayWith({ ...dice, tries: 1e9 }),
        "--max-time",
        "500ms",
      );
      assert.equal(verdict, "inconclusive");
      assert.match(summary, /takes 3,000,000,000 clean runs/);
    });
  });
});
