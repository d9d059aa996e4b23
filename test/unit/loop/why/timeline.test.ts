import assert from "node:assert/strict";
import { timelineOf } from "../../../../src/loop/why/timeline/timeline";
import { ROOT, traceOf } from "./traces";

/** Each event in words, with the event that its arrow comes from. */
function eventsOf(text: string, { output = "", printedAfter = [] as number[], failure = undefined as any } = {}) {
  const trace = traceOf(text);
  for (const [at, event] of trace.events.entries()) event.output = printedAfter[at] ?? 0;
  Object.assign(trace.goroutines.get(2) ?? {}, { parent: 1, createdAt: { file: `${ROOT}/pool/pool.go`, line: 5 } });
  const record: any = { output, failures: failure ? [failure] : [] };
  const explanation = { test: "TestPool", failure: { message: "" }, choices: [], cycle: [] };
  const binary: any = { sites: trace.sites, directory: `${ROOT}/pool` };
  const failing = { record, trace, failure, pair: [], choices: [], late: [], onTime: [] };
  const { runs, operations } = timelineOf(explanation, { failing }, binary);
  const { events, goroutines } = runs.failing;
  const textOf = (at: number) => operations[events[at]!.operation]!.text;
  return events.map(({ lane, arrow }, at) =>
    [goroutines[lane]!.name, textOf(at), arrow && `(${arrow.kind} from ${textOf(arrow.from)})`]
      .filter(Boolean)
      .join(" "),
  );
}

describe("a timeline", () => {
  it("draws a spawn, each value of a channel in turn, and its closing", () => {
    const events = eventsOf(`1 before go New pool.go:5 go work()
      1 before send New pool.go:6 jobs <- a @7
      1 before send New pool.go:7 jobs <- b @7
      1 before close New pool.go:8 close(jobs) @7
      2 inside go work pool.go:20 func work()
      2 before call work pool.go:21 begin()
      2 inside range work pool.go:22 for range jobs @7
      2 inside range work pool.go:22 for range jobs @7
      2 before receive work pool.go:24 <-jobs @7
      2 after receive work pool.go:24 <-jobs @7`);
    assert.deepEqual(events.slice(4, -1), [
      "g2 begin() (spawn from go work())",
      "g2 for range jobs (channel from jobs <- a)",
      "g2 for range jobs (channel from jobs <- b)",
      "g2 <-jobs (channel from close(jobs))",
    ]);
  });

  it("shows a statement that reads the clock once", () => {
    const events = eventsOf(`1 before call Get pool.go:30 began := time.Now()
      1 clock call Get pool.go:30 began := time.Now()
      1 before call Get pool.go:31 work()`);
    assert.deepEqual(events, ["g1 began := time.Now()", "g1 work()", "g1 the test passes"]);
  });

  it("shows a lock and a wait where they end, after what let them go on", () => {
    const events = eventsOf(`1 before lock Get pool.go:30 mu.Lock() @8
      3 before unlock Put pool.go:41 mu.Unlock() @8
      1 after lock Get pool.go:30 mu.Lock() @8
      1 before wait Get pool.go:31 wg.Wait() @9
      3 deferred signal Put pool.go:40 defer wg.Done() @9
      1 after wait Get pool.go:31 wg.Wait() @9`);
    assert.deepEqual(events.slice(0, -1), [
      "g3 mu.Unlock()",
      "g1 mu.Lock() (lock from mu.Unlock())",
      "g3 wg.Done()",
      "g1 wg.Wait() (wait from wg.Done())",
    ]);
  });

  it("puts each log line where it was printed, in the lane that printed it", () => {
    const lines = [
      "=== RUN   TestPool\n",
      "    pool_test.go:9: größer\n        als gedacht\n",
      "    pool_test.go:14: no job\n",
    ];
    const [first, second] = [1, 2].map((count) => Buffer.byteLength(lines.slice(0, count).join("")));
    const failure = { kind: "assertion", message: "no job", logLine: 4, location: { file: "pool_test.go", line: 14 } };
    const events = eventsOf(
      `3 before log work pool_test.go:9 t.Log(size)
      1 before call TestPool pool_test.go:12 p.Close()
      1 before log TestPool pool_test.go:14 t.Error("no job")`,
      {
        output: `${lines.join("")}--- FAIL: TestPool (0.00s)\nFAIL\n`,
        printedAfter: [first!, second!, second!],
        failure,
      },
    );
    assert.deepEqual(events, ["g3 größer als gedacht", "g1 p.Close()", "g1 no job"]);
  });
});
