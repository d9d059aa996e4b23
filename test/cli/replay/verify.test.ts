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
    const { code, stdout, stderr } = await cli(changed({ "ledger/ledger.go": [INLINE] }), "replay", stored, "--json");
    assert.equal(code, 2);
    assert.match(JSON.parse(stdout).error, /gone from the code/);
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
    assert.match(stderr, /not part of this module/);
  });

  it("exports a patch whose counter leaves a race in sight, for a module below the repository's top", async () => {
    const top = scratch();
    const cwd = checkout(top);
    await run("git", ["init", "-q"], { cwd: top });
    const { replay } = await json(cwd, "loop", "./tally", "--delay", "tally/tally.go:12#2=300ms", "--max-runs", "2");
    const { code, stdout: patch } = await cli(cwd, "replay", replay.file, "--patch");
    assert.equal(code, 0);
    assert.match(patch, /^# Passes are counted from the start of the process/m);
    assert.match(await outputWithPatch(cwd, patch), /WARNING: DATA RACE/);
  });

  it("exports no counter for a site that is passed once", async () => {
    const { stdout } = await cli(checkout(), "replay", stored, "--patch");
    const added = stdout.split("\n").filter((line) => /^\+[^+]/.test(line));
    assert.deepEqual(added, [
      '+import "time"',
      "+\t\t// Makes the flake happen.",
      "+\t\ttime.Sleep(10 * time.Millisecond)",
    ]);
  });
});

describe("flakelens verify", () => {
  const cases: { change: string; edits: Edits; verdict: string; says: RegExp }[] = [
    { change: "no change", edits: {}, verdict: "still-fails", says: /Failed 20\/20 before; [1-9]\d*\/\d+ now/ },
    {
      change: "polling with a long deadline",
      edits: { "ledger/ledger_test.go": [[SLEEP, poll("time.Minute")]] },
      verdict: "fixed",
      says: /20\/20 before; 0\/\d+ now; below [\d.]+% at 95% confidence.*With 250 ms of delay.*A fresh search/s,
    },
    {
      change: "a sleep that is longer than the budget",
      edits: { "ledger/ledger_test.go": [[SLEEP, "time.Sleep(400 * time.Millisecond)"]] },
      verdict: "narrowed",
      says: /0\/\d+ now; \d+\/\d+ with up to [\d.]+ m?s of delay/,
    },
    {
      change: "a skip",
      edits: { "ledger/ledger_test.go": [[SLEEP, `t.Skip("flaky")\n\t${SLEEP}`]] },
      verdict: "inconclusive",
      says: /TestPost is skipped/,
    },
  ];
  for (const { change, edits, verdict, says } of cases) {
    it(`calls ${change} ${verdict}`, async () => {
      const limit = verdict === "fixed" ? ["--max-time", "3s"] : [];
      const result = await json(changed(edits), "verify", replayWith({}, { micros: 40_000 }), ...limit);
      assert.deepEqual([result.verdict, result.code], [verdict, verdict === "fixed" ? 0 : 1], result.markdown);
      assert.match(result.markdown, says);
    });
  }

  it("does not call code fixed that was edited while it ran", async () => {
    // The test itself stands in for the person who saves a file.
    const saves = 'os.WriteFile("later.go", []byte("package ledger\\n"), 0o600)';
    const module = changed({
      "ledger/ledger.go": [SWAP],
      "ledger/ledger_test.go": [
        [SLEEP, `${saves}\n\t${SLEEP}`],
        ['"testing"', '"os"\n\t"testing"'],
      ],
    });
    const { verdict, undecided } = await json(module, "verify", stored, "--max-time", "500ms");
    assert.deepEqual([verdict, undecided], ["inconclusive", { kind: "code-edited", files: ["later.go"] }]);
  });

  it("prints Markdown with no secret, and no command for a CI runner", async () => {
    const message = String.raw`"%d: login with %s\n::error::boo", got, "made-up-" + "pw-4711"`;
    const module = changed({
      "ledger/ledger_test.go": [
        ['"the balance is %d after a payment of 5", got', message],
        ["got != 5", "true"],
      ],
    });
    const { stdout } = await cli(module, "verify", stored, "--markdown", "--env", "DB_PASSWORD=made-up-pw-4711");
    assert.match(stdout, /login with \*\*\*\n.*error::boo/);
    assert.doesNotMatch(stdout, /^\s*::|pw-4711/m);
  });
});
