import assert from "node:assert/strict";
import { placeOf } from "../../../../src/core/text/phrases";
import { nameStep } from "../../../../src/loop/why/naming";
import { stepsOf } from "../../../../src/loop/why/steps";
import { ROOT, traceOf } from "./traces";

/** The step to name is the one whose line ends in `!`. */
const cases: { behaviour: string; trace: string; source?: Record<number, string>; name: string }[] = [
  {
    behaviour: "climbs out of a function that begins with a lock",
    trace: "2 before lock pool.record pool.go:38 s.mu.Lock() < pool.run pool.go:26!",
    source: { 26: 'if err := s.record(pod, "Scheduled"); err != nil {' },
    name: "pool.go:26 s.record",
  },
  {
    behaviour: "stays at a function's second lock, since the window is inside it",
    trace: `2 before lock pool.add pool.go:10 s.mu.RLock() < pool.run pool.go:26
      2 before unlock pool.add pool.go:12 s.mu.RUnlock() < pool.run pool.go:26
      2 before lock pool.add pool.go:14 s.mu.Lock() < pool.run pool.go:26!`,
    name: "pool.go:14 s.mu.Lock",
  },
  {
    behaviour: "climbs out of a dependency, however deep",
    trace:
      "2 before send http.push /mod/http/pipe.go:9 p.queue <- frame < http.Write /mod/http/conn.go:70 < pool.flush pool.go:51!",
    source: { 51: "n, err := c.conn.Write(frame)" },
    name: "pool.go:51 c.conn.Write",
  },
  {
    behaviour: "climbs out of a helper that polls",
    trace:
      "1 before lock pool.Started pool.go:36 s.mu.Lock() < wait.Until wait/wait.go:12 < pool.TestRun pool_test.go:7!",
    source: { 7: 'wait.Until(t, "the start", s.Started)' },
    name: "pool_test.go:7 s.Started",
  },
  {
    behaviour: "names an endless loop by its first statement",
    trace: "2 before call pool.parse pool.go:30 for {!",
    source: { 30: "for {", 31: "kind, err := p.reader.Next(buffer)" },
    name: "pool.go:31 p.reader.Next",
  },
  {
    behaviour: "stays at a channel operation",
    trace: "2 before send pool.Submit pool.go:28 p.jobs <- job < pool.TestRun pool_test.go:15!",
    name: "pool.go:28 p.jobs <- job",
  },
  {
    behaviour: "names a select by the case that it took",
    trace: `1 before select pool.Get pool.go:11 select!
      1 inside select pool.Get pool.go:14 case <-time.After(limit):`,
    name: "pool.go:14 <-time.After(limit)",
  },
  {
    behaviour: "names a statement that has no site",
    trace: `2 after call pool.run pool.go:22 s.begin()!
      2 before call pool.run pool.go:26 s.end()`,
    source: { 22: "s.begin()", 23: "// Count them.", 24: "s.removed = n" },
    name: "pool.go:24 s.removed = n",
  },
  {
    behaviour: "names the rest of a statement with a window inside it",
    trace: "2 within atomic pool.run pool.go:18 n.Store(n.Load() + 1)!",
    name: "pool.go:18 n.Store",
  },
];

describe("the name of a step", () => {
  for (const { behaviour, trace: text, source = {}, name } of cases) {
    it(behaviour, () => {
      const trace = traceOf(text.replace(/!$/m, ""));
      const step = stepsOf(trace, [], 0)[text.split("\n").findIndex((row) => row.endsWith("!"))]!;
      const linesOf = () => Array.from({ length: 99 }, (_, at) => source[at + 1] ?? "");
      const code = { sites: trace.sites, module: { path: "m", root: ROOT }, directory: `${ROOT}/pool`, linesOf };
      // The helper's file is known by a site of its own.
      code.sites.push(...traceOf("1 before sleep wait.Until wait/wait.go:12 time.Sleep(tick)").sites);
      const named = nameStep(step, trace, code);
      assert.equal(`${placeOf(named)} ${named.text}`, name);
    });
  }
});
