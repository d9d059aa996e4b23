import assert from "node:assert/strict";
import { UserError } from "../../../src/core/userError";
import { OpenLog } from "../../../src/server/logs/openLog";
import { Refresher } from "../../../src/server/logs/refresher";
import { eventually } from "../../support/eventually";
import { failingTest, issue, LOG_URI, read } from "./support";

/** Work that ends only when the test says so. */
function controlled(patience: number) {
  const runs: { signal: AbortSignal; finish(): void }[] = [];
  const refresher = new Refresher((signal) => new Promise((finish) => runs.push({ signal, finish })), patience);
  return { refresher, runs, begun: (count: number) => eventually(() => assert.equal(runs.length, count)) };
}

describe("keeping a result up to date", () => {
  it("runs once for a burst of changes", async () => {
    let runs = 0;
    const refresher = new Refresher(async () => void runs++, Number.POSITIVE_INFINITY);
    for (let key = 0; key < 20; key++) refresher.request(1);
    await refresher.settled();
    assert.equal(runs, 1);
  });

  it("cancels a run that a change has made stale, and waits for the next", async () => {
    const { refresher, runs, begun } = controlled(Number.POSITIVE_INFINITY);
    let settled = false;
    refresher.request(0);
    const waiting = refresher.settled().then(() => (settled = true));
    await begun(1);
    refresher.request(0);
    runs[0]!.finish();
    await begun(2);
    assert.deepEqual([runs[0]!.signal.aborted, settled], [true, false]);
    runs[1]!.finish();
    await waiting;
  });

  it("lets a run finish once changes have kept the result away too long, and then runs again", async () => {
    const { refresher, runs, begun } = controlled(0);
    refresher.request(0);
    await begun(1);
    refresher.request(0);
    assert.equal(runs[0]!.signal.aborted, false);
    runs[0]!.finish();
    await begun(2);
  });
});

describe("an open log", () => {
  async function opened() {
    const { analysis } = await read(failingTest("boom"));
    const world = { reads: 0, issues: [] as ReturnType<typeof issue>[], fault: undefined as Error | undefined };
    const tracker = { note() {}, checked: () => true, match: () => world.issues, onDidChange() {} };
    const log = new OpenLog({ uri: LOG_URI, name: "a.log", from: "file" }, tracker, () => {});
    const analyse = async () => {
      world.reads++;
      if (world.fault) throw world.fault;
      return analysis;
    };
    log.setText({ chunks: () => [], analyse });
    await log.settled();
    return { log, world };
  }

  it("is matched again, and not read again, when the issues change", async () => {
    const { log, world } = await opened();
    world.issues = [issue()];
    log.issuesChanged();
    await log.settled();
    assert.deepEqual([world.reads, log.reading!.report.failures[0]!.knownIssues], [1, [issue()]]);
  });

  it("goes on with a read during which the issues change, and matches against the new ones", async () => {
    const { log, world } = await opened();
    const { analysis } = log.reading!;
    const analyse = async () => {
      await Promise.resolve();
      if (++world.reads === 2) {
        world.issues = [issue()];
        log.issuesChanged();
      }
      return analysis;
    };
    log.setText({ chunks: () => [], analyse });
    await log.settled();
    assert.deepEqual([world.reads, log.reading!.report.failures[0]!.knownIssues], [2, [issue()]]);
  });

  it("keeps its failures, and says why, when it can no longer be read", async () => {
    const { log, world } = await opened();
    world.fault = new UserError("There is no such file.");
    log.textChanged(0);
    await log.settled();
    const { failures, complete, notes } = log.reading!.report;
    assert.deepEqual([failures.length, complete, notes], [1, false, ["Not up to date: There is no such file."]]);
  });
});
