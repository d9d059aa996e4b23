import assert from "node:assert/strict";
import fc from "fast-check";
import { analyse, LogReader } from "../../../../src/core/failures/reader";
import { fixture, fixtureNames, found, lines } from "./support";

const settings = { seed: 20240601, numRuns: 150 };
const logs = fixtureNames.map(fixture);
const anyLog = fc.constantFrom(...fixtureNames.filter((name) => !name.includes("junit"))).map(fixture);
const before = (prefix: string) => (text: string) => text.replace(/^(?=.|\n)/gm, prefix);

const prefixes = {
  Actions: "2026-03-02T08:15:07.1234567Z ",
  "gh run view": "unit (linux)\tRun tests\t2026-03-02T08:15:07.1234567Z ",
  Prow: "I0302 08:15:07.441] ",
  Jenkins: "[2026-03-02T08:15:07.441Z] ",
  "Jenkins' clock": "08:15:07 ",
  GitLab: "2026-03-02T08:15:07.094269Z 01O ",
  Buildkite: "\x1b_bk;t=1796170501106\x07",
  TeamCity: "[06:40:12] :\t [Step 2/3] ",
  BuildKit: "#41 27.31 ",
  Compose: "tests-1  | ",
  journald: "Sep 22 19:30:00 node-a tests[41]: ",
  quote: "> ",
};
const forms: Record<string, (text: string) => string> = {
  ...Object.fromEntries(Object.entries(prefixes).map(([name, prefix]) => [name, before(prefix)])),
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "a terminal's padding": (text) => text.replaceAll("\n", "  \n"),
  "a terminal's padding to its width": (text) =>
    text.replace(/^.*$/gm, (line) => line.padEnd(line.length + 1).padEnd(120)),
  "the Actions page's Error before a message": (text) => text.replace(/^ {4,}\S+\.go:\d+: /gm, "Error: $&"),
  "a start inside a time stamp": (text) => before(prefixes.Actions)(text).slice(15),
  "PowerShell's code page": (text) => text.replaceAll("•", "ΓÇó").replaceAll("\xa0", "┬á").replaceAll("µ", "┬Á"),
  "tabs as spaces": (text) => text.replaceAll("\t", "    "),
  indented: before("    "),
  "indented in a list": before("  "),
  "colour around lines": (text) => text.replace(/^.*FAIL.*$/gm, "\x1b[31m$&\x1b[0m"),
};

const essence = (text: string) =>
  analyse(text).failures.map((f) => [
    f.kind,
    f.test,
    f.package,
    f.location,
    f.logLine,
    f.message.replace(/\s+/g, " ").trim(),
  ]);

function assertInside(text: string) {
  const analysis = analyse(text);
  JSON.stringify(analysis.failures, (key, value) => {
    if (["logLine", "endLogLine", "start", "end"].includes(key))
      assert.ok(value >= 1 && value <= analysis.lineCount, `${key} ${value}`);
    return value;
  });
}

function inPieces(text: string, sizes: number[]) {
  const passes: unknown[] = [];
  const reader = new LogReader({ onPass: (pass) => passes.push(pass) });
  for (let at = 0, turn = 0; at < text.length; turn++) {
    const size = sizes[turn % sizes.length];
    reader.push(text.slice(at, at + size));
    at += size;
  }
  return { ...reader.finish(), passes };
}

describe("the reader", () => {
  for (const [name, form] of Object.entries(forms)) {
    it(`gives the clean log's result under ${name}`, () => {
      for (const [index, log] of logs.entries()) {
        if (!log.startsWith("<")) assert.deepEqual(essence(form(log)), essence(log), fixtureNames[index]);
      }
    });
  }

  it("finds the same failures with blank lines doubled or lost", () => {
    for (const name of fixtureNames.filter((name) => /^go1|libraries|ansible|ginkgo1|gocheck/.test(name))) {
      const log = fixture(name);
      assert.deepEqual(found(log.replaceAll("\n", "\n\n")), found(log), name);
      assert.deepEqual(found(log.replace(/\n\s*\n/g, "\n")), found(log), name);
    }
  });

  const numbered = (text: string, number: (n: number) => string) =>
    text.replace(/^(?=.|\n)/gm, (_, at) => number(text.slice(0, at).split("\n").length));
  const renumbering: Record<string, (text: string) => string> = {
    "the Actions page's row numbers": (text) => numbered(text, (n) => `${n}\n`),
    "cat -n": (text) => numbered(text, (n) => `${String(n).padStart(6)}\t`),
    "a window of 80 columns": (text) => text.replace(/^\{".*/gm, (line) => line.replace(/.{80}(?=.)/g, "$&\n")),
  };
  for (const [name, form] of Object.entries(renumbering)) {
    it(`gives the clean log's failures and messages under ${name}`, () => {
      const withoutLogLines = (text: string) => essence(text).map((failure) => failure.toSpliced(4, 1));
      for (const [index, log] of logs.entries()) {
        if (!log.startsWith("<"))
          assert.deepEqual(withoutLogLines(form(log)), withoutLogLines(log), fixtureNames[index]);
      }
    });
  }

  it("gives it under wrappers stacked in any order", () => {
    const stack = fc.shuffledSubarray(["Actions", "Prow", "Jenkins", "Compose", "BuildKit", "quote"], { maxLength: 3 });
    const holds = (log: string, names: string[]) =>
      assert.deepEqual(essence(names.reduce((text, name) => forms[name](text), log)), essence(log));
    fc.assert(fc.property(anyLog, stack, holds), settings);
  });

  it("gives the same result in any pieces, whether or not it steps over passing tests", () => {
    const passing = (n: number) =>
      lines(
        `=== RUN   Test${n}`,
        "E0102 15:04:05.000001       7 a.go:1] lost",
        `=== RUN   Test${n}/a`,
        "    a_test.go:1: one",
        "        two",
        `--- PASS: Test${n} (0.00s)`,
        `    --- PASS: Test${n}/a (0.00s)`,
      );
    const sizes = fc.array(fc.integer({ min: 1, max: 60 }), { minLength: 1 });
    const holds = (log: string, form: (text: string) => string, sizes: number[]) => {
      const text = form([1, 2, 3, 4].map(passing).join("") + log);
      assert.deepEqual(inPieces(text, sizes), inPieces(text, [text.length]));
    };
    fc.assert(
      fc.property(
        anyLog,
        fc.constantFrom((text: string) => text, ...Object.values(forms)),
        sizes,
        holds,
      ),
      settings,
    );
  });

  it("gives only positions inside the file for any part of a log", () => {
    const holds = (log: string, a: number, b: number) =>
      assertInside(log.slice(a % log.length, (a % log.length) + (b % log.length)));
    fc.assert(fc.property(fc.constantFrom(...logs), fc.nat(), fc.nat(), holds), { ...settings, numRuns: 600 });
  });

  it("does so for any lines in any order, and for any bytes", () => {
    const line = fc.oneof(
      { weight: 9, arbitrary: fc.constantFrom(...new Set(logs.join("").split("\n"))) },
      { weight: 1, arbitrary: fc.string({ unit: "binary" }) },
    );
    fc.assert(
      fc.property(fc.array(line, { size: "large" }), (parts) => assertInside(parts.join("\n"))),
      { ...settings, numRuns: 400 },
    );
  });
});
