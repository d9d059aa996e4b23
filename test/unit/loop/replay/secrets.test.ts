import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { secretsInLogsOf } from "../../../../src/cli/sweep/present";
import { masked } from "../../../../src/core/secrets/mask";
import { isAmong } from "../../../../src/loop/replay/place";
import { recordReplay } from "../../../../src/loop/replay/record";
import { ledger, loopOn } from "../../../support/simulatedFlakes";

const PRINTED = "+ export SMTP_PASSWORD=PrintedOtter\n";

describe("a secret that a failing message gives without its name", () => {
  it("is not in the replay, which still knows the failure", async () => {
    const test = ledger((t) => t.sleep(5), "login refused for PrintedOtter and flaggedbadger");
    const { shrunk } = await loopOn(test);
    const samples = shrunk!.samples.map((run) => ({ ...run, output: PRINTED + run.output }));
    const origin = { goTestFlags: [], env: { DB_PASS: "flaggedbadger" }, instrument: [] };
    const replay = recordReplay({ ...shrunk!, samples }, origin);
    assert.doesNotMatch(JSON.stringify(replay), /Otter|badger/);
    assert.equal(replay.failure?.message, "login refused for *** and ***");
    assert.ok(isAmong(shrunk!.failure, replay.signatures));
  });

  it("is learnt from a sweep's logs", async () => {
    const folder = await mkdtemp(join(tmpdir(), "flakelens-test-"));
    await writeFile(join(folder, "a.log"), PRINTED);
    const seen = await secretsInLogsOf([{}, { log: join(folder, "gone.log") }, { log: join(folder, "a.log") }]);
    await rm(folder, { recursive: true });
    assert.equal(masked("refused PrintedOtter", seen), "refused ***");
  });
});
