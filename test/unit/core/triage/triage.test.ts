import assert from "node:assert/strict";
import { analyse } from "../../../../src/core/failures/reader";
import { drawStrip } from "../../../../src/core/report/history";
import type { NamedLog } from "../../../../src/core/triage/model";
import { Triage } from "../../../../src/core/triage/triage";

const failing = (test: string, line: number, message = "wrong") =>
  analyse(`--- FAIL: ${test} (0.00s)\n    pool_test.go:${line}: ${message}\nFAIL\n`);

describe("a ranking", () => {
  it("takes its example from the newest log, in whatever order they are read", () => {
    const triage = new Triage<NamedLog>();
    for (const day of [2, 3, 1]) triage.add({ name: `${day}`, time: `2026-03-0${day}` }, failing("TestSync", day));
    const { rows, runs } = triage.rank();
    const [{ example, exampleRun }] = rows[0]!.flakes;
    assert.deepEqual([example.location!.line, runs[exampleRun]!.name], [3, "3"]);
  });

  it("gives no verdict on a logged error, which cannot pass", () => {
    const triage = new Triage<NamedLog>();
    triage.add({ name: "a" }, analyse("E0302 08:15:07.441000       1 sync.go:12] sync failed\n"));
    assert.deepEqual(
      triage.rank().rows.map(({ verdict, strip }) => [verdict, strip]),
      [[undefined, "F"]],
    );
  });

  it("still counts a failing test's passes once it has too many names, and says so", () => {
    const triage = new Triage<NamedLog>();
    for (let name = 0; name <= 250_000; name++) triage.onPass({ test: `TestRandom/${name}`, logLine: 1 });
    triage.add({ name: "a" }, failing("TestSync", 1));
    triage.onPass({ test: "TestSync", logLine: 1 });
    triage.add({ name: "b" }, analyse("--- PASS: TestSync (0.00s)\nPASS\n"));
    const { rows, notes } = triage.rank();
    assert.equal(rows[0]!.strip, "FP");
    assert.match(notes.join(), /too many tests/);
  });

  it("trims its examples once they outgrow their budget", () => {
    const triage = new Triage<NamedLog>();
    const analysis = failing("TestSync", 1);
    const messages = [
      { ...analysis.failures[0]!.messages[0]!, role: "context" as const, text: "x".repeat(12 * 2 ** 20) },
    ];
    for (const test of ["TestA", "TestB", "TestC"]) {
      triage.add({ name: test }, { ...analysis, failures: [{ ...analysis.failures[0]!, test, messages }] });
    }
    const kept = triage.rank().rows.map(({ flakes: [{ example }] }) => `${example.test} ${example.messages.length}`);
    assert.deepEqual(kept.sort(), ["TestA 1", "TestB 1", "TestC 0"]);
  });
});

describe("a strip", () => {
  it("has a character for each run", () => assert.equal(drawStrip("PF-", 10), "▁█·"));

  it("shows the share that failed where runs outnumber characters", () => {
    assert.equal(drawStrip("PPPP" + "PPPF" + "F-P-" + "FF--" + "----", 5), "▁▄▅█·");
  });

  it("never hides a lone failure", () => assert.equal(drawStrip(`${"P".repeat(999)}F`, 4), "▁▁▁▃"));
});
