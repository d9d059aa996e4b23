import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../../../src/core/userError";
import { storableFlags } from "../../../../src/loop/replay/allowed";
import { formatReplay, parseReplay, readReplay } from "../../../../src/loop/replay/file";
import { describeHere, describeReplay } from "../../../../src/loop/replay/sentences";
import { markdownOf } from "../../../../src/loop/verify/markdown";
import { fixturePath, scratch } from "../../../support/files";

const path = fixturePath("stored", "replay-v1.flakelens.json");
const stored = JSON.parse(readFileSync(path, "utf8"));
const changed = (change: object) => parseReplay(JSON.stringify({ ...stored, ...change }), "sample");
const withDelay = (change: object) => ({ delays: [{ ...stored.delays[0], ...change }] });

describe("a replay file", () => {
  it("of version 1 opens whole", async () => {
    const { delays, signatures, version, ...rest } = stored;
    assert.deepEqual(JSON.parse(formatReplay(await readReplay(path))), {
      ...rest,
      version: 2,
      choices: [{ ...delays[0], kind: "delay", others: [], settings: {} }],
      signatures: [{ ...signatures[0], line: 13 }],
      otherSignatures: [],
    });
    assert.equal(changed({ delays: [], delaysRuledOut: true }).allTried, true);
  });

  it("of version 2 opens, and is written back as it was", async () => {
    const sample = fixturePath("stored", "replay-v2.flakelens.json");
    assert.deepEqual(JSON.parse(formatReplay(await readReplay(sample))), JSON.parse(readFileSync(sample, "utf8")));
  });

  it("opens as PowerShell or Notepad saves it", async () => {
    const text = `\uFEFF${readFileSync(path, "utf8").replaceAll("\n", "\r\n")}`;
    for (const encoding of ["utf8", "utf16le"] as const) {
      const saved = join(scratch(), "saved.json");
      writeFileSync(saved, text, encoding);
      assert.deepEqual(await readReplay(saved), await readReplay(path));
    }
  });

  it("that is cut short says so", () =>
    assert.throws(() => parseReplay(readFileSync(path, "utf8").slice(0, 300), "sample"), /may be cut short/));

  const refused = {
    "-exec": { goTestFlags: ["-exec=touch x"] },
    "-toolexec": { goTestFlags: ["--toolexec=x"] },
    "-ldflags": { goTestFlags: ["-ldflags=-extld=x"] },
    "-gcflags with a path": { goTestFlags: ["-gcflags=-cpuprofile=x"] },
    "-overlay": { goTestFlags: ["-overlay=x.json"] },
    "an output file": { goTestFlags: ["-test.cpuprofile=x"] },
    "a flag that would swallow the next word": { goTestFlags: ["-tags", "-race"] },
    "a flag named after a property of every object": { goTestFlags: ["-constructor=x"] },
    GOFLAGS: { env: ["GOFLAGS=-toolexec=x"] },
    CC: { env: ["CC=x"] },
    GOTOOLCHAIN: { env: ["GOTOOLCHAIN=go1.1"] },
    "a time zone that is a path": { env: ["TZ=/etc/passwd"] },
    "a flag for a package": { package: "-toolexec=x" },
    "a directory for a package": { package: "../other" },
    "a flag for a pattern": { instrument: ["-toolexec=x"] },
    "a pattern for a neighbour": { neighbours: [".*"] },
    "a path for a file": withDelay({ file: "../../secret.go" }),
    "a path out of the module": withDelay({ path: "a/../../secret.go" }),
    "an endless delay": withDelay({ micros: 1e12 }),
    "a negative delay": withDelay({ micros: -1 }),
    "a kind of choice from a later release": withDelay({ kind: "telepathy" }),
    "a hold with nothing to wait for": withDelay({ kind: "hold" }),
    "a draw that could never happen": withDelay({ kind: "random", settings: { draw: "low", oneIn: 2 ** 60 } }),
    "pass 0": withDelay({ pass: 0 }),
    "too many delays": { delays: Array(65).fill(stored.delays[0]) },
    "more hits than tries": { hits: 21, tries: 20 },
  };
  for (const [name, change] of Object.entries(refused)) {
    it(`is refused for ${name}`, () =>
      assert.throws(() => changed(change), /^UserError: The replay sample was refused/));
  }

  it("drops what it does not know", () => assert.equal("go" in changed({ go: "/bin/evil" }), false));
  it("of a later version asks for an update", () => assert.throws(() => changed({ version: 3 }), /version 3/));

  it("says what is wrong with anything else", async () => {
    for (const content of ["", "null", "[]", "{", '{"schema":1}']) {
      assert.throws(() => parseReplay(content, "sample"), /is not a Flakelens replay/);
    }
    await assert.rejects(readReplay(scratch()), UserError);
    await assert.rejects(readReplay("missing.json"), /no such file/);
  });

  it("is given a user's safe flags, and the names of the others", () => {
    const words = [
      "-tags",
      "a,b",
      "--short",
      "-test.timeout=1m",
      "-count=3",
      "-exec",
      "sudo",
      "-args",
      "-token=s3cret",
    ];
    assert.deepEqual(storableFlags(words), {
      kept: ["-tags=a,b", "-short", "-timeout=1m"],
      omitted: ["-exec", "-token"],
    });
  });
});

describe("a replay in words", () => {
  const cases: [object, string][] = [
    [withDelay({ micros: 2000 }), "Fails 20 of 20 times when a goroutine is 2 ms late before ledger.go:15."],
    [
      { limit: { ...stored.delays[0], file: "ledger_test.go", line: 9, position: "limit" } },
      "Fails 20 of 20 times when a goroutine is 10 ms late before ledger.go:15, only because the time limit at ledger_test.go:9 runs out.",
    ],
    [
      { unproven: true, hits: 1, tries: 81 },
      "Fails 1 of 81 times with what the search had forced, which is not shown to be the cause.",
    ],
    [
      { ...withDelay({ micros: 5000, pass: 2, passes: 3 }), gomaxprocs: 1 },
      "Fails 20 of 20 times when a goroutine is 5 ms late before ledger.go:15 (2nd pass), with GOMAXPROCS=1.",
    ],
    [
      { delays: [], neighbours: ["TestMoves"] },
      "Fails 20 of 20 times in one process with TestMoves: look for state that they share.",
    ],
    [{ delays: [] }, "Fails 20 of 20 times with nothing forced."],
    [
      { delays: [], hits: 10, tries: 100 },
      "With nothing forced it fails 10 of 100 runs (10%; 5.5% to 17% at 95% confidence).",
    ],
  ];
  for (const [change, sentence] of cases) it(sentence, () => assert.equal(describeReplay(changed(change)), sentence));

  it("labels the line", () =>
    assert.equal(
      describeHere(changed(withDelay({ micros: 2000 })), 0),
      "fails 20 of 20 times when a goroutine is 2 ms late here",
    ));

  it("stays text in Markdown", () => {
    const failure = { kind: "assertion", test: "Test`<b>", message: "```\n# heading" };
    const notes = ["[click](https://example.com) <img> @someone #1"];
    const markdown = markdownOf({
      replay: changed({ failure }),
      result: { verdict: "fixed", summary: "ok", steps: [], notes, failures: [], beside: [] } as any,
    });
    assert.match(markdown, /^### Fixed: `Test'<b>` in/);
    assert.match(markdown, /^````text\n```\n# heading\n````$/m);
    assert.ok(
      markdown.includes(String.raw`- \[click\](https:\//example.com) \<img\> @&#8203;someone \#&#8203;1`),
      markdown,
    );
  });
});
