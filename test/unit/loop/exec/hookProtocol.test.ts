import assert from "node:assert/strict";
import { holdAt } from "../../../../src/loop/choices/kinds/hold";
import type { Plan } from "../../../../src/loop/choices/model";
import { formatPlan, parseReport } from "../../../../src/loop/exec/hookProtocol";
import { siteAt } from "../choices/support";

const sites = [siteAt(1, "before", { id: 0, key: 71 }), siteAt(2, "after", { id: 1, key: 94 })];
const hold = holdAt({ site: sites[0]!, pass: "every" }, { site: sites[1]!, pass: 2 }, Infinity);
const plan: Plan = { choices: [hold], budgetMillis: 100, trace: "light" };
const reportOf = (...records: object[]) =>
  records.map((record) => `${JSON.stringify({ run: 0, ...record })}\n`).join("");

describe("the hook's protocol", () => {
  it("keeps a stored setting from adding a line or a field to the plan", () => {
    const hostile = { ...hold, settings: { first: "a&site=5\nrun budget=-1", site: 6 } };
    assert.deepEqual(formatPlan({ plans: [{ ...plan, choices: [hostile] }], limitMillis: 5 }).split("\n"), [
      "process version=2&limit=5000&slice=-1",
      "run budget=100000&trace=light",
      "choice first=a%26site%3D5%0Arun+budget%3D-1&site=71&kind=hold&micros=-1&pass=0",
      "point site=94&pass=2",
    ]);
  });

  it("gives a run with nothing observed for an empty report", () => {
    const { began, runs } = parseReport("", [plan], sites);
    assert.deepEqual([began, runs.length, runs[0]!.observed.effects[0]!.times], [false, 1, 0]);
  });

  it("keeps what a crash leaves, with the goroutine that was still held", () => {
    const text = reportOf(
      { type: "begin", output: 0, micros: 1000, epoch: 5 },
      { type: "stall", goroutine: 7, site: 71, pass: 1, micros: 1100 },
      { type: "effect", choice: 0, passes: 1, times: 1, micros: 0, timedOut: 0, outlastedTest: false, stack: [] },
      { type: "event", goroutine: 8, site: 94, pass: 1, micros: 1500 },
    );
    const [run] = parseReport(`${text}{"type":"ev`, [plan], sites).runs;
    assert.deepEqual([run!.ended, run!.observed.effects[0]!.times], [false, 1]);
    assert.deepEqual(run!.observed.trace!.events, [
      { goroutine: 8, site: sites[1], pass: 1, micros: 500 },
      { goroutine: 7, site: sites[0], pass: 1, micros: 500, stalledMicros: 400, unfinished: true },
    ]);
  });
});
