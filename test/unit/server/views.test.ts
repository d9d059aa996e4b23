import assert from "node:assert/strict";
import fc from "fast-check";
import { type Detail, detailsOf } from "../../../src/core/report/outputs/tree";
import { reportOf } from "../../../src/core/report/report";
import { diagnosticsOf } from "../../../src/server/features/diagnostics";
import { lensesOf } from "../../../src/server/features/lenses";
import { linksOf } from "../../../src/server/features/links";
import { lineShowing } from "../../../src/server/features/page";
import { batchesOf } from "../../../src/server/logs/lines";
import { chunksOf } from "../../../src/server/logs/slices";
import type { ViewKind } from "../../../src/server/protocol/views";
import { drawView } from "../../../src/server/views/draw";
import { dumpPairAt } from "../../../src/server/views/dumpPair";
import {
  asJson,
  behindTimestamps,
  commandOf,
  condensedPageOf,
  exampleLog,
  failingTest,
  issue,
  LOG_URI,
  pageOf,
  read,
  timeoutLog,
} from "./support";

const { signal } = new AbortController();
const textOf = (log: string) => ({ chunks: () => chunksOf(log) });
const reaper = exampleLog("reaper.log");

async function drawn(view: ViewKind, log: string) {
  const lines = await drawView(
    view,
    { name: "a.log", analysis: (await read(log)).analysis, text: textOf(log) },
    signal,
  );
  return lines.map(({ text }) => text);
}

describe("the condensed view", () => {
  it("shows -json as go test would have", async () => {
    assert.deepEqual((await condensedPageOf(asJson(failingTest("boom\n        twice")))).lines.slice(1), [
      "",
      "--- FAIL: TestSync (example.com/pool, log line 2)",
      "    pool_test.go:12: boom",
      "        twice",
    ]);
  });

  it("folds 5,000 goroutines into their groups", async () => {
    const { lines } = await condensedPageOf(timeoutLog(5000));
    assert.ok(lines.length < 25, lines.slice(0, 40).join("\n"));
    assert.deepEqual(lines.slice(-3), [
      "    5,000 goroutines [chan receive, up to 9 minutes]:",
      "        example.com/pool.(*Pool).work()  /src/pool/pool.go:40",
      "        created by example.com/pool.New()  /src/pool/pool.go:21",
    ]);
  });

  it("shows a stack once", async () => {
    const { lines } = await condensedPageOf(timeoutLog(2));
    assert.equal(lines.filter((line) => line.includes("pool_test.go:31")).length, 1);
  });

  for (const name of ["unit-tests.log", "reaper.log", "maintenance.log"]) {
    it(`has the lenses and diagnostics of ${name} itself`, async () => {
      const [whole, condensed] = [await pageOf(exampleLog(name)), await condensedPageOf(exampleLog(name))];
      assert.ok(whole.placements.length > 0);
      assert.deepEqual(
        lensesOf(condensed).map(({ command }) => command),
        lensesOf(whole).map(({ command }) => command),
      );
      assert.deepEqual(
        diagnosticsOf(condensed).map(({ message }) => message),
        diagnosticsOf(whole).map(({ message }) => message),
      );
    });
  }

  it("maps a log line to its own, and leads back to the whole log", async () => {
    const page = await condensedPageOf(`${"\n".repeat(50)}${failingTest("boom")}`);
    assert.equal(page.lines[lineShowing(page, 52)!], "    pool_test.go:12: boom");
    assert.equal(lineShowing(page, 7), undefined);
    const back = linksOf(page)
      .map(({ target }) => commandOf(target!))
      .find(({ command }) => command === "flakelens.revealInLog");
    assert.deepEqual(back!.args, [{ log: LOG_URI, logLine: 52, asSaved: true }]);
  });
});

describe("Follow This Name", () => {
  it("shows each line that has the whole name, without CI's prefix", async () => {
    const log = behindTimestamps("pod default/web-1 added\npod web-10 added\n\nother\nkilling web-1\n");
    assert.deepEqual(await drawn({ kind: "mentions", name: "web-1" }, log), [
      "# 2 lines of a.log mention web-1",
      "",
      "1 │ pod default/web-1 added",
      "5 │ killing web-1",
    ]);
  });

  it("says so when it shows only the first", async () => {
    const lines = await drawn({ kind: "mentions", name: "web" }, "web\n".repeat(20_001));
    assert.equal(lines[0], "# 20,001 lines of a.log mention web; the first 20,000 are shown");
  });
});

describe("an excerpt", () => {
  it("shows the lines around one", async () => {
    const log = Array.from({ length: 30_000 }, (_, index) => `line ${index + 1}`).join("\r\n");
    const lines = await drawn({ kind: "excerpt", logLine: 20_000 }, log);
    assert.deepEqual(
      [lines[0], lines[2], lines.at(-1)],
      ["# Lines 19,500 to 20,500 of a.log", "19500 │ line 19500", "20500 │ line 20500"],
    );
  });
});

describe("a pass over the lines", () => {
  it("numbers them as the editor does, however the text is cut", async () => {
    const pieces = fc.array(fc.string({ unit: fc.constantFrom("a", "\r", "\n"), maxLength: 6 }));
    const property = fc.asyncProperty(pieces, async (chunks) => {
      const found: string[] = [];
      for await (const { lines, first } of batchesOf({ chunks: () => chunks }, signal)) {
        assert.equal(first, found.length + 1);
        found.push(...lines);
      }
      const expected = chunks.join("").split(/\r\n|\r|\n/);
      assert.deepEqual(found, expected.at(-1) === "" ? expected.slice(0, -1) : expected);
    });
    await fc.assert(property, { seed: 1 });
  });
});

describe("the previous dump", () => {
  const pair = async (log: string, logLine: number) => {
    const found = await dumpPairAt(textOf(log), logLine, signal);
    return found && [found.a, found.b].map(({ logLine, text }) => `${logLine} ${text.replace(/\s+/g, " ")}`);
  };

  it("comes from the same klog site", async () => {
    const [a, b] = (await pair(behindTimestamps(reaper), 6))!;
    assert.match(a!, /^2 \{Kind:volumes .*ResourceVersion:41 .*\}$/);
    assert.match(b!, /^6 \{Kind:volumes .*ResourceVersion:42 .*\}$/);
  });

  it("is absent for a site's first dump, and on a line with none", async () => {
    assert.deepEqual([await pair(reaper, 2), await pair(reaper, 4)], [undefined, undefined]);
  });

  it("passes over other sites, and over lines of its own site that hold no dump", async () => {
    const log = [
      "a_test.go:7: pod {Replicas:1 ReadyReplicas:0}",
      "a_test.go:7: waiting",
      "a_test.go:70: pod {Replicas:2 ReadyReplicas:0}",
      "aa_test.go:7: pod {Replicas:3 ReadyReplicas:0}",
      "a_test.go:7: pod {Replicas:4 ReadyReplicas:0}",
    ];
    assert.deepEqual(await pair(log.map((line) => `    ${line}\n`).join(""), 5), [
      "1 {Replicas:1 ReadyReplicas:0}",
      "5 {Replicas:4 ReadyReplicas:0}",
    ]);
  });

  it("is of the same object, however many others lie between", async () => {
    const synced = (name: string, version: number, namespace = "shop") =>
      `I0301 10:00:00.000000 1 sync.go:21] Syncing: {Meta:{Name:${name} Namespace:${namespace} Version:${version}}}\n`;
    const others = ["web-10", "db-0"].map((name) => synced(name, 7).repeat(20)).join("") + synced("web-1", 7, "test");
    const log = synced("web-1", 41) + others + synced("web-1", 42);
    assert.deepEqual(
      (await pair(log, 43))!.map((dump) => Number.parseInt(dump, 10)),
      [1, 43],
    );
    assert.equal(await pair(log, 22), undefined);
  });

  it("takes the object's name from the words before a dump that has none", async () => {
    const log = ["shop/web-1", "shop/db-0", "shop/web-1"].map(
      (key, n) => `    a_test.go:7: ${key}: {Replicas:${n} ReadyReplicas:0}\n`,
    );
    assert.equal((await pair(log.join(""), 3))![0], "1 {Replicas:0 ReadyReplicas:0}");
  });

  it("is found from inside a dump of several lines", async () => {
    const dump = (n: number) => `    a_test.go:7: pod:\n        {\n          "n": ${n}\n        }\n`;
    assert.deepEqual(await pair(`=== RUN   TestA\n${dump(1)}${dump(2)}--- PASS: TestA (0.00s)\n`, 8), [
      '2 { "n": 1 }',
      '6 { "n": 2 }',
    ]);
  });
});

describe("a failure's details", () => {
  const rows = async (log: string, index = 0) =>
    detailsOf(reportOf((await read(log, [issue()])).report.failures[index]!));
  const labels = (details: Detail[] = []) => details.map(({ label }) => label);

  it("are its message, changed fields, cause and issue", async () => {
    const details = await rows(reaper);
    assert.deepEqual(
      details.map(({ target }) => target?.kind),
      ["log", "diff", "diff", undefined, "issue"],
    );
    assert.deepEqual(
      [details[1]!.label, details[3]!.label.slice(0, 15), details[4]!.label],
      ["Finalizers[0]: example.com/snapshots → (absent)", "Cause: conflict", "Known: #417 TestSync is flaky"],
    );
  });

  it("hold a conflict's changed fields, though a namesake was logged last", async () => {
    const line = (level: string, text: string) =>
      `${level}0301 10:00:00.000000 1 sync.go:${level === "I" ? 21 : 30}] ${text}\n`;
    const synced = (name: string, version: number) =>
      line("I", `Syncing {Meta:{Name:${name} Version:${version}} Ready:1}`);
    const conflict = line("E", 'Operation cannot be fulfilled on pods "web-1": the object has been modified');
    const log = synced("web-1", 41) + synced("web-10", 7) + conflict + synced("web-10", 8) + synced("web-1", 42);
    assert.equal((await rows(log))[1]!.label, "Meta.Version: 41 → 42");
  });

  it("lead from each access of a race to its source and to where its goroutine began", async () => {
    const write = (await rows(exampleLog("unit-tests.log"), 2))[1]!;
    assert.deepEqual(write.target, {
      kind: "source",
      location: { file: "example.com/cluster/meter/meter.go", line: 28 },
    });
    assert.equal(labels(write.children).at(-1), "started at meter.go:18 in meter.Start");
  });

  it("hold the groups of a dump", async () => {
    const goroutines = (await rows(timeoutLog(300))).find(({ label }) => label === "Goroutines")!;
    assert.equal(goroutines.description, "300 goroutines in 1 group");
  });

  it("hold an Ansible task's command and stderr under its host", async () => {
    const [host] = await rows(exampleLog("maintenance.log"));
    assert.deepEqual(
      labels(host!.children).map((label) => label.split(":")[0]),
      ["Command", "Stderr", "Message"],
    );
  });
});
