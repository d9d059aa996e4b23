import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { signatureOf } from "../../../src/core/identity/signature";
import { decisionOn, decisionsAbout } from "../../../src/core/issues/decisions";
import { cachePath } from "../../../src/io/cacheDirectory";
import { readDecisions, recordDecision } from "../../../src/io/issues/decisionsFile";
import { openTracker } from "../../../src/io/issues/tracker";
import { LiveTracker } from "../../../src/server/issues/liveTracker";
import { eventually } from "../../support/eventually";
import { fixturePath, scratch, writeFiles } from "../../support/files";
import { fails, failureIn, fenced } from "../core/issues/logs";

const log = fails("TestDrain", "worker 3 kept its lease");
const failure = failureIn(log);
const report = `# Flaky drain\r\n\r\nSeen twice.\r\n${fenced(log)}\r\n`;
const exported = (fields: object) => JSON.stringify([{ number: 7, title: "Flaky drain", body: log, ...fields }]);
const stored = (name: string) => readFileSync(fixturePath("stored", name), "utf8");
const open = (files: Record<string, string | Buffer>, path: string) => openTracker({ path, directory: scratch(files) });

describe("a tracker on disk", () => {
  it("reads a folder, and points at the line that matched", async () => {
    const directory = scratch({ "my issues/drain é.md": report, "my issues/shot.png": "", "my issues/old/1.md": "" });
    const tracker = await openTracker({ path: "my issues", directory });
    const { id, title, confidence, local } = tracker.match(failure)[0]!;
    assert.deepEqual(
      [tracker.checked, id, title, confidence, local],
      [true, "drain é", "Flaky drain", "same", { path: join(directory, "my issues", "drain é.md"), line: 6 }],
    );
  });

  it("reads an export, also as PowerShell saves it", async () => {
    const json = exported({ state: "CLOSED", closedAt: "2025-05-03T10:00:00Z", body: null, comments: [{ body: log }] });
    const tracker = await open({ "all.json": Buffer.from(`\ufeff${json}`, "utf16le") }, "all.json");
    const { id, state, local } = tracker.match(failure)[0]!;
    assert.deepEqual([id, state, local!.exported], ["7", "closed", true]);
  });

  it("reads a large tracker once, and again what changed or was stored badly", async () => {
    const entries = (body: string) =>
      JSON.stringify(
        Array.from({ length: 200 }, (_, number) => ({ number, title: "Flaky", body: number === 7 ? body : "" })),
      );
    const directory = scratch({ "all.json": entries(log) });
    const answer = async () => (await openTracker({ path: "all.json", directory })).match(failure)[0]?.id;
    assert.equal(await answer(), "7");

    const [file] = readdirSync(cachePath("profiles")).map((name) => cachePath("profiles", name));
    const { ino } = statSync(file!);
    assert.deepEqual([await answer(), statSync(file!).ino], ["7", ino]);
    writeFileSync(file!, readFileSync(file!, "utf8").replaceAll("TestDrain", "TestOther").slice(0, -9));
    assert.equal(await answer(), "7");
    writeFiles(directory, { "all.json": entries("Mended") });
    assert.equal(await answer(), undefined);
  });

  it("keeps no address but an http one", async () => {
    const tracker = await open({ "all.json": exported({ url: "command:workbench.action.quit" }) }, "all.json");
    assert.equal(tracker.match(failure)[0]!.url, undefined);
  });

  const unchecked = { "[]": /lists no issue/, '[{"number":1,"title":"x"}]': /lacks the issues' bodies/ };
  for (const [json, note] of Object.entries(unchecked)) {
    it(`has not checked against ${json}`, async () => {
      const { checked, notes } = await open({ "all.json": json }, "all.json");
      assert.equal(checked, false);
      assert.match(notes.join(), note);
    });
  }

  it("has not checked against an export that gh cut at 30, in whichever state", async () => {
    const from = (first: number) =>
      JSON.stringify(
        Array.from({ length: 30 }, (_, n) => ({ number: first + n, title: "x", body: "", state: "CLOSED" })),
      );
    const cut = await open({ "all.json": from(70) }, "all.json");
    assert.deepEqual([cut.checked, cut.scope], [false, undefined]);
    assert.match(cut.notes.join(), /just 30 issues/);
    assert.equal((await open({ "all.json": from(1) }, "all.json")).scope, "Checked against the 30 issues in all.json.");
  });

  const at = (repository: string) => `https://github.com/${repository}/issues/7`;
  const entries: [string, object, object][] = [
    ["its number as text", { number: "7" }, { id: "7" }],
    ["no state", {}, { state: "open", stateUnknown: true }],
    ["only a closing time", { closedAt: "2025-05-03T10:00:00Z" }, { state: "closed", stateUnknown: undefined }],
    ["a member as author", { author_association: "MEMBER" }, { byMaintainer: true }],
    ["a contributor as author", { author_association: "CONTRIBUTOR" }, { byMaintainer: undefined }],
    [
      "gh's comments",
      { comments: [{ authorAssociation: "NONE" }, { authorAssociation: "OWNER" }] },
      { maintainerComments: [1] },
    ],
    ["a search's find elsewhere", { url: at("else/where"), authorAssociation: "OWNER" }, { foreign: true }],
    ["a search's find here", { url: at("Acme/Fleet"), repository: {} }, { foreign: undefined }],
  ];
  for (const [what, fields, want] of entries) {
    it(`reads an export's entry with ${what}`, async () => {
      const remote = '[remote "origin"]\n\turl = git@github.com:acme/fleet.git';
      const { index } = await open({ ".git/HEAD": "x", ".git/config": remote, "a.json": exported(fields) }, "a.json");
      const issue: any = index.find("7");
      assert.deepEqual(Object.fromEntries(Object.keys(want).map((key) => [key, issue[key]])), want);
    });
  }

  it("reads subfolders and front matter", async () => {
    const front = (...fields: string[]) => `---\r\n${fields.join("\r\n")}\r\n---\r\n\r\n`;
    const tracker = await open(
      {
        "i/2025/7.md": `${front("title: flaky: the drain", "labels: [flake, store]")}${fenced(log)}`,
        "i/2026/7.md": `${front("status: Done")}# Ramp sticks\n`,
        "i/closed/8.md": "Old one",
        "i/.git/9.md": "No issue",
        "i/bad.md": front("labels: [a"),
      },
      "i",
    );
    const read = ["7", "2026/7", "8", "9"].map((id) => tracker.index.find(id));
    assert.deepEqual(
      read.map((issue) => issue && [issue.title, issue.state, ...issue.labels]),
      [["flaky: the drain", "open", "flake", "store"], ["Ramp sticks", "closed"], ["Old one", "closed"], undefined],
    );
    assert.equal(tracker.match(failure)[0]!.local!.line, 8);
    assert.equal(tracker.checked, false);
    assert.match(tracker.notes.join(), /bad\.md: its front matter is not YAML/);
  });

  it("names what is wrong with a path", async () => {
    await assert.rejects(open({}, "nowhere"), /There are no issues at .*nowhere/);
    await assert.rejects(open({ "a.json": "[{" }, "a.json"), /a\.json is not a JSON list/);
    await assert.rejects(open({ "a.json": "[{}]" }, "a.json"), /without a number or a title/);
  });

  it("leaves a damaged or newer file of matches alone, says so, and still matches", async () => {
    for (const [text, fault] of [
      ["<<<<<<< HEAD", /damaged/],
      ['{"version":3}', /newer Flakelens/],
    ] as const) {
      const directory = scratch({ "issues/7.md": report, ".flakelens/matches.json": text });
      const tracker = await openTracker({ path: "issues", directory });
      assert.match(tracker.notes.join(), fault);
      assert.equal(tracker.match(failure)[0]!.confidence, "same");
      const path = join(directory, ".flakelens", "matches.json");
      await assert.rejects(
        recordDecision(path, { verdict: "rejected", issue: "7", signature: signatureOf(failure) }),
        fault,
      );
      assert.equal(readFileSync(path, "utf8"), text);
    }
  });

  it("keeps a version 1 decision for other packages when one package's is changed", async () => {
    const directory = scratch({ "matches.json": stored("matches-v1.json") });
    const path = join(directory, "matches.json");
    await recordDecision(path, decisionOn(failure, "https://github.example/acme/fleet/issues/7", "confirmed"));
    const decisions = await readDecisions(path);
    const about = (pkg: string) =>
      decisionsAbout(failureIn(fails("TestDrain", "worker 3 kept its lease", { pkg })), decisions).map(
        ({ verdict, issue }) => `${verdict} ${issue.at(-1)}`,
      );
    assert.deepEqual([about("store"), about("ramp")], [["confirmed 7"], ["rejected 7", "confirmed 9"]]);
  });

  for (const version of [1, 2])
    it(`opens version ${version} of the cache and of the matches, from a subfolder of the checkout`, async () => {
      const before = process.env.FLAKELENS_CACHE;
      process.env.FLAKELENS_CACHE = scratch({
        [`issues/v${version}/github.example/acme+fleet.json`]: stored(`issue-cache-v${version}.json`),
      });
      try {
        const root = scratch({
          ".git/HEAD": "ref: refs/heads/main",
          ".git/config": '[remote "origin"]\n\turl = git@github.example:acme/fleet.git',
          "store/a.go": "",
        });
        const answers = async () => {
          const tracker = await openTracker({ directory: join(root, "store") });
          return [tracker.checked, ...tracker.match(failure).map(({ id, confirmed }) => [id, confirmed])];
        };
        assert.deepEqual(await answers(), [true, ["7", undefined]]);
        writeFiles(root, { ".flakelens/matches.json": stored(`matches-v${version}.json`) });
        assert.deepEqual(await answers(), [true, ["9", true]]);
      } finally {
        if (before === undefined) delete process.env.FLAKELENS_CACHE;
        else process.env.FLAKELENS_CACHE = before;
      }
    });
});

describe("the server's tracker", () => {
  let live: LiveTracker;
  beforeEach(() => {
    live = new LiveTracker({ onChange: () => {}, onError: (error) => assert.ifError(error) });
  });
  afterEach(() => live.dispose());
  const becomes = (want: string[]) =>
    eventually(() =>
      assert.deepEqual(
        live.tracker.match(failure).map(({ id }) => id),
        want,
      ),
    );

  it("follows a folder from before it exists, through edits, until it is gone", async () => {
    const directory = scratch();
    const { checked, faults } = await live.load([{ directory, path: "issues" }]);
    assert.deepEqual([checked, faults.length], [false, 1]);
    writeFiles(directory, { "issues/1.md": report, "issues/2.md": "Another" });
    await becomes(["1"]);
    writeFiles(directory, { "issues/1.md": "Moved", "issues/2.md": report });
    await becomes(["2"]);
    rmSync(join(directory, "issues"), { recursive: true });
    await becomes([]);
  });

  it("follows the file of matches, without reading an unchanged issue again", async () => {
    const directory = scratch({ "issues/1.md": report });
    await live.load([{ directory, path: "issues" }]);
    const profile = live.index.get("1");
    await recordDecision(join(directory, ".flakelens", "matches.json"), {
      verdict: "rejected",
      issue: "1",
      signature: signatureOf(failure),
    });
    await becomes([]);
    assert.equal(live.index.get("1"), profile);
  });

  it("ends at the last of several settings", async () => {
    const directory = scratch({ "a/1.md": report, "b/2.md": report });
    await Promise.all(["a", "a", "b"].map((path) => live.load([{ directory, path }])));
    assert.equal(live.tracker.match(failure)[0]!.id, "2");
  });
});
