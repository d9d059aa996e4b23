import assert from "node:assert/strict";
import { diagnosticsOf } from "../../../src/server/features/diagnostics";
import { foldsOf } from "../../../src/server/features/folding";
import { hoverAt } from "../../../src/server/features/hover";
import { lensesOf } from "../../../src/server/features/lenses";
import { linksOf } from "../../../src/server/features/links";
import { outlineOf } from "../../../src/server/features/outline";
import { type Page, pageOfLog } from "../../../src/server/features/page";
import {
  asJson,
  behindTimestamps,
  commandOf,
  exampleLog,
  failingTest,
  issue,
  LOG_URI,
  pageOf,
  read,
  timeoutLog,
} from "./support";

const unitTests = exampleLog("unit-tests.log");
const lineWith = (page: Page, text: string) => page.lines.findIndex((line) => line.includes(text));
const titles = (page: Page, line?: number) =>
  lensesOf(page).flatMap(({ range, command }) =>
    line === undefined || range.start.line === line ? command!.title : [],
  );
const hoverOn = (page: Page, text: string) => {
  const line = lineWith(page, text);
  return (hoverAt(page, { line, character: page.lines[line]!.indexOf(text) })?.contents as any)?.value;
};
/** A hover as it reads. */
const asRead = (markdown: string) => markdown.replace(/\]\(command:[^)]*\)/g, "]").replace(/\\(.)/g, "$1");

describe("a failure's listed changes", () => {
  it("begin with one that is no resource version", async () => {
    const dump = (n: number) => JSON.stringify({ resourceVersion: `4${n}`, ready: n });
    const { report } = await read(`--- FAIL: TestA (0.00s)\n    a_test.go:7: got ${dump(1)}, want ${dump(2)}\n`);
    assert.deepEqual(
      report.failures[0]!.changes.map(({ path }) => path.join()),
      ["ready", "resourceVersion"],
    );
  });
});

describe("diagnostics", () => {
  it("mark the failing line, not the warning before it, and begin after CI's prefix", async () => {
    const page = await pageOf(behindTimestamps(unitTests));
    const underlined = diagnosticsOf(page).map(({ range }) =>
      page.lines[range.start.line]!.slice(range.start.character),
    );
    assert.deepEqual(underlined, [
      "rollout_test.go:13: wrong rollout after Sync",
      'scheduler_test.go:17: pod "web-0" is bound but has no Scheduled event',
      "WARNING: DATA RACE",
    ]);
  });

  it("name the changed field", async () => {
    const [diagnostic] = diagnosticsOf(await pageOf(failingTest("got {Name:a Ready:1}, want {Name:a Ready:0}")));
    assert.match(diagnostic!.message as string, /^TestSync: .*Ready: 0 → 1$/);
  });

  it("do not repeat two scalars that the message names", async () => {
    const [diagnostic] = diagnosticsOf(await pageOf(failingTest("Len() = 3, want 4")));
    assert.equal(diagnostic!.message, "TestSync: Len() = 3, want 4");
  });

  const leads: [behaviour: string, message: string, summary: string][] = [
    ["leave out a lead that only names a side", "got {Name:a Ready:1}, want {Name:a Ready:3}", "Ready: 3 → 1"],
    [
      "leave a dump's type out of the lead",
      "wrong pod: got &v1.Pod{Ready:1}, want &v1.Pod{Ready:3}",
      "wrong pod · Ready: 3 → 1",
    ],
  ];
  for (const [behaviour, message, summary] of leads) {
    it(behaviour, async () =>
      assert.equal(diagnosticsOf(await pageOf(failingTest(message)))[0]!.message, `TestSync: ${summary}`),
    );
  }

  it("lead to both accesses of a race", async () => {
    const page = await pageOf(unitTests);
    const related = diagnosticsOf(page)[2]!.relatedInformation!;
    assert.deepEqual(
      related.map(({ message, location }) => [message, location.range.start.line]),
      [
        ["Read by goroutine 121 at meter.go:38", lineWith(page, "Read at")],
        ["Write by goroutine 122 at meter.go:28", lineWith(page, "Previous write at")],
      ],
    );
  });

  it("stay inside a document that has shrunk since it was read", async () => {
    const page = pageOfLog("one\ntwo", (await pageOf(unitTests)).report);
    assert.deepEqual(
      diagnosticsOf(page).map(({ range }) => range.end),
      Array(3).fill({ line: 1, character: 3 }),
    );
  });
});

describe("code lenses", () => {
  const verdicts = [
    { state: "an unchecked tracker", issues: undefined, lenses: [["Not checked", "syncIssues"]] },
    { state: "no match", issues: [], lenses: [["New failure", "draftIssue"]] },
    { state: "a match", issues: [issue()], lenses: [["Known: #417 TestSync is flaky", "openIssue"]] },
    {
      state: "a closed match",
      issues: [issue({ state: "closed" })],
      lenses: [["Known, but closed: #417 TestSync is flaky", "openIssue"]],
    },
    {
      state: "a named file",
      issues: [issue({ id: "sync-flake" })],
      lenses: [["Known: TestSync is flaky", "openIssue"]],
    },
    {
      state: "a related issue",
      issues: [issue({ confidence: "related", id: "a/b#9" })],
      lenses: [
        ["New failure", "draftIssue"],
        ["Related: a/b#9 TestSync is flaky", "openIssue"],
      ],
    },
  ];
  for (const { state, issues, lenses } of verdicts) {
    it(`give the verdict for ${state}`, async () => {
      const commands = lensesOf(await pageOf(failingTest("boom"), issues)).map(({ command }) => command!);
      assert.deepEqual(
        commands.map(({ title, command }) => [title, command.replace("flakelens.", "")]),
        [["Go to source", "goToSource"], ...lenses, ["Loop until it fails", "loop"]],
      );
      for (const command of commands) assert.deepEqual(command.arguments![0], { log: LOG_URI, index: 0 });
    });
  }

  it("offer only what applies", async () => {
    assert.deepEqual(titles(await pageOf(exampleLog("reaper.log"))), ["Go to source", "Show diff", "Not checked"]);
    assert.deepEqual(titles(await pageOf(exampleLog("maintenance.log"))), ["Not checked"]);
  });

  it("draw no icon that an issue's title names", async () => {
    const page = await pageOf(failingTest("boom"), [issue({ title: "$(check) fixed" })]);
    assert.equal(titles(page)[1], "Known: #417 $\u200b(check) fixed");
  });

  it("say whose they are where tests share a line", async () => {
    const named = titles(await pageOf(timeoutLog(1, ["TestDrain", "TestFill"])), 0).filter((title) =>
      title.endsWith(":"),
    );
    assert.deepEqual(named, ["TestDrain:", "TestFill:"]);
  });

  it("lead from the top to a failure that is out of sight", async () => {
    const page = await pageOf("ok  \texample.com/a\t0.100s\n".repeat(1200) + failingTest("boom"));
    assert.deepEqual(titles(page, 0), ["Go to the failure (line 1,202)", "Show only the failures"]);
  });

  it("offer the condensed view for -json", async () => {
    assert.deepEqual(titles(await pageOf(asJson(failingTest("boom"))), 0), ["Show only the failures"]);
  });
});

describe("hovers", () => {
  it("give the message, the changes, the cause and the issue with its reasons", async () => {
    const text = asRead(hoverOn(await pageOf(exampleLog("reaper.log"), [issue()]), "Failed to reap"));
    for (const part of [
      "Failed to reap shop-data",
      "ResourceVersion: 41 → 42",
      "**Cause:** conflict: ",
      "**Known:** [#417 TestSync is flaky]",
      "- the same test",
    ]) {
      assert.ok(text.includes(part), `${part} is not in:\n${text}`);
    }
  });

  it("give an Ansible task's host, command and stderr", async () => {
    assert.match(
      asRead(hoverOn(await pageOf(exampleLog("maintenance.log")), "fatal:")),
      /Host\*\*\n\n- node-a.*\n {2}- Command: .+\n {2}- Stderr: .*has been modified/,
    );
  });

  it("tell what was logged before", async () => {
    const log = `=== RUN   TestSync\nE0301 10:00:00.000000    12 cache.go:9] watch closed\n${failingTest("boom")}`;
    assert.match(asRead(hoverOn(await pageOf(log), "boom")), /Before:\*\* error \[cache\.go:9\]: watch closed/);
  });

  it("keep out of the way on a line that is only context", async () => {
    assert.equal(hoverOn(await pageOf(unitTests), "Will retry"), undefined);
  });

  it("keep a log's and an issue's Markdown as text", async () => {
    const markup = "[x](command:flakelens.loop) ![i](http://localhost/i) <b>";
    const hover = hoverOn(await pageOf(failingTest(markup), [issue({ title: markup, reasons: [markup] })]), "[x]");
    assert.equal(
      hover.split(String.raw`\[x\]\(command\:flakelens\.loop\) \!\[i\]\(http\:\/\/localhost\/i\) \<b\>`).length,
      4,
    );
  });

  it("fence a message that holds a fence", async () => {
    assert.match(
      hoverOn(await pageOf(failingTest("one\n        ```\n        [x](y)")), "one"),
      /````text\none\n```\n\[x\]\(y\)\n````/,
    );
  });
});

describe("links", () => {
  it("pass the failure and the place, whatever the log's URI holds", async () => {
    const [link] = linksOf(await pageOf(failingTest("boom")));
    assert.deepEqual(commandOf(link!.target!), {
      command: "flakelens.goToSource",
      args: [
        { log: LOG_URI, index: 0 },
        { file: "pool_test.go", line: 12 },
      ],
    });
  });

  it("pass only the log far from any failure", async () => {
    const links = linksOf(await pageOf(`    other_test.go:3: fine\n${"\n".repeat(100)}${failingTest("boom")}`));
    assert.deepEqual(commandOf(links.at(-1)!.target!).args, [
      { log: LOG_URI, index: -1 },
      { file: "other_test.go", line: 3 },
    ]);
  });

  it("go to the failures first where there are too many, and a hover serves the rest", async () => {
    const chatter = Array.from({ length: 6000 }, (_, n) => `I0301 10:00:00.000000 1 sync.go:${n + 1}] tick\n`).join("");
    const page = await pageOf(chatter + failingTest("boom"));
    const links = linksOf(page);
    assert.equal(links.length, 5000);
    assert.equal(links[0]!.range.start.line, lineWith(page, "boom"));
    assert.equal(hoverOn(page, "sync.go:1]"), undefined);
    assert.deepEqual(commandOf(/\((.*)\)/.exec(hoverOn(page, "sync.go:5500]"))![1]!).args[1], {
      file: "sync.go",
      line: 5500,
    });
  });
});

describe("the outline", () => {
  it("lists each failure, and a race's accesses", async () => {
    const outline = outlineOf(await pageOf(unitTests)).map(({ name, children }) => [
      name,
      ...children!.map((child) => child.name),
    ]);
    assert.deepEqual(outline, [
      ["TestSyncCountsNewReplica"],
      ["TestBoundPodHasEvent"],
      ["TestTotalsWhileCollecting", "Read by goroutine 121", "Write by goroutine 122"],
    ]);
  });

  it("draws no icon that a test's name holds", async () => {
    assert.equal(outlineOf(await pageOf(failingTest("boom", "TestRun/$(bug)")))[0]!.name, "TestRun/$\u200b(bug)");
  });

  it("lists a dump as groups, the test's goroutine first", async () => {
    const [timeout] = outlineOf(await pageOf(timeoutLog(5000)));
    assert.deepEqual(
      timeout!.children!.map(({ name }) => name),
      ["TestDrain [semacquire, 9 minutes]", "5,000 goroutines [chan receive, up to 9 minutes]"],
    );
  });
});

describe("folding", () => {
  const folded = (page: Page, text: string) => {
    const fold = foldsOf(page)!.find(({ startLine }) => startLine === lineWith(page, text));
    return fold && fold.endLine - fold.startLine;
  };

  it("folds a message of several lines and each stack, behind a prefix too", async () => {
    const page = await pageOf(behindTimestamps(unitTests));
    assert.deepEqual(
      ["wrong rollout", "Read at", "Previous write", "Goroutine 122"].map((text) => folded(page, text)),
      [2, 8, 4, 8],
    );
  });

  it("hides no other test's output under a parallel test", async () => {
    const page = await pageOf(
      "=== RUN   TestA\n=== PAUSE TestA\n=== CONT  TestB\n    b_test.go:1: hi\n--- PASS: TestA (0.00s)\n",
    );
    assert.equal(folded(page, "=== RUN"), undefined);
  });

  it("folds CI's groups, and a test down to its result", async () => {
    const page = await pageOf(
      "##[group]Set up\na\nb\n##[endgroup]\n=== RUN   TestA\n=== RUN   TestA/x\n    a_test.go:1: hi\n--- PASS: TestA (0.00s)\n",
    );
    assert.deepEqual([folded(page, "##[group]"), folded(page, "=== RUN")], [3, 2]);
  });
});
