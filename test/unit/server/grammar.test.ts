import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { type IGrammar, INITIAL, parseRawGrammar, Registry } from "vscode-textmate";
import { projectRoot } from "../../support/files";

const prefixes = {
  "no prefix": "",
  "GitHub Actions": "2026-03-01T10:00:00.1234567Z ",
  "gh run view": "unit (1.26)\tRun tests\t2026-03-01T10:00:00.1234567Z ",
  "Prow's bootstrap": "I0301 10:00:00.123] ",
  Jenkins: "[2026-03-01T10:00:00.123Z] ",
  Compose: "tests-1  | ",
  "a view's line number": " 120 │ ",
};

const lines: [line: string, text: string, scope: string][] = [
  ["--- FAIL: TestSync/empty (0.01s)", "--- FAIL:", "token.error-token"],
  ["    --- FAIL: TestSync/empty (0.01s)", "TestSync/empty", "entity.name.function.test"],
  ["    --- PASS: TestSync (0.01s)", "--- PASS:", "markup.inserted"],
  ["=== RUN   TestSync", "=== RUN", "keyword.other.marker"],
  ["ok  \texample.com/pool\t0.012s", "ok", "markup.inserted"],
  ["FAIL\texample.com/pool [build failed]", "example.com/pool", "entity.name.namespace"],
  ["    pool_test.go:12: boom", "pool_test.go:12", "variable.other.location"],
  ["WARNING: DATA RACE", "WARNING: DATA RACE", "token.error-token"],
  ["Previous write at 0x00c0000d11f0 by goroutine 122:", "Previous write", "token.warn-token"],
  ["panic: test timed out after 10m0s", "panic:", "token.error-token"],
  ["goroutine 7 [chan receive, 9 minutes]:", "[chan receive, 9 minutes]", "string.other.state"],
  ["example.com/pool.(*Pool).work(0xc000100)", "example.com/pool.(*Pool).work", "entity.name.function"],
  ["E0301 10:00:00.123456       1 sync.go:9] no", "E0301 10:00:00.123456", "token.error-token"],
  ["W0301 10:00:00.123456       1 sync.go:9] hm", "W0301 10:00:00.123456", "token.warn-token"],
  ["        -\tReady: 0,", "-\tReady: 0,", "markup.deleted"],
  ["        +\tReady: 1,", "+\tReady: 1,", "markup.inserted"],
  ["        \tError Trace:\t/src/a_test.go:4", "Error Trace:", "keyword.other.label"],
  ["• [FAILED] [0.003 seconds]", "[FAILED]", "token.error-token"],
  ["TASK [node : Drain] *********", "node : Drain", "entity.name.function.test"],
  ["fatal: [node-a]: FAILED! => {}", "fatal:", "token.error-token"],
];

describe("the grammar", () => {
  let grammar: IGrammar;
  before(async () => {
    await loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
    const path = join(projectRoot, "syntaxes", "go-test-log.tmLanguage.json");
    const registry = new Registry({
      onigLib: Promise.resolve({ createOnigScanner, createOnigString }),
      loadGrammar: async () => parseRawGrammar(readFileSync(path, "utf8"), path),
    });
    grammar = (await registry.loadGrammar("text.go-test-log"))!;
  });

  const coloured = (line: string) =>
    grammar
      .tokenizeLine(line, INITIAL)
      .tokens.flatMap(({ startIndex, endIndex, scopes }) =>
        scopes.slice(1).map((scope) => `${scope.replace(".go-test-log", "")} ${line.slice(startIndex, endIndex)}`),
      );

  for (const [name, prefix] of Object.entries(prefixes)) {
    it(`colours lines behind ${name}`, () => {
      for (const [line, text, scope] of lines) {
        const found = coloured(prefix + line);
        assert.ok(found.includes(`${scope} ${text}`), `${line}\n${found.join("\n")}`);
      }
    });
  }

  it("leaves prose, flags and subtraction alone", () => {
    for (const line of ["it is ok to FAILOVER", "go test  -race  --count 2", "took 3 - 2 tries", "nonfatal: [x]"]) {
      assert.deepEqual(coloured(line), [], line);
    }
  });

  it("carries nothing over to the next line, so a cut log is coloured too", () => {
    for (const [line] of lines) assert.equal(grammar.tokenizeLine(line, INITIAL).ruleStack.depth, 1);
  });
});
