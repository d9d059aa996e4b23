import assert from "node:assert/strict";
import { evaluate } from "../../../../src/core/issues/watchflakes/evaluate";
import { parseScript } from "../../../../src/core/issues/watchflakes/parse";

const fields = { pkg: "net/http", test: "TestServe", output: "first line\nread: connection reset by peer" };
const rulesOf = (script: string) => parseScript(`\`\`\`\n#!watchflakes\n${script}\n\`\`\`\nProse.`);

describe("a watchflakes rule", () => {
  const expressions: [string, boolean | "unknown"][] = [
    ['pkg == "net/http" && test != "TestGet"', true],
    ['pkg == "net\\x2fhttp"', true],
    ['test < "TestT" && test >= "TestServe" && !(test > "TestServe")', true],
    ['pkg == "os" && test == "TestGet" || `reset by peer`', true],
    ['pkg == "os" && (test == "TestGet" || `reset by peer`)', false],
    ["`^read: ` && `line$`", true],
    ["`(?i)RESET` && output !~ `\\Aread` && `[[:alpha:]]+: `", true],
    ['pkg == "net/http" &&\n  # why\n  (`nothing` ||\n  `peer`\n)', true],
    ["`a # inside` || `(?=lookahead is not RE2)`", false],
    ['goarch == "arm" && `peer`', "unknown"],
    ['!(goarch == "arm")', "unknown"],
    ['goarch == "arm" && `nothing`', false],
    ['goarch == "arm" || `peer`', true],
    ['constructor == "x"', "unknown"],
  ];
  for (const [text, holds] of expressions) {
    it(`${JSON.stringify(text)} is ${holds}`, () => {
      assert.equal(evaluate(rulesOf(`post <- ${text}`)[0]!.expression, fields).holds, holds);
    });
  }

  it("comes to an end on a pattern that would backtrack for ever", () => {
    const [rule] = rulesOf("post <- `^(a+)+$`");
    assert.equal(evaluate(rule!.expression, { output: `${"a".repeat(5000)}!` }).holds, false);
  });

  it("is read from an indented block with CRLF, among others", () => {
    const rules = parseScript(
      "\r\n    #!watchflakes\r\n    skip <- `a`\r\n\r\n    default <-\r\n      `b`\r\n\r\nProse <- no",
    );
    assert.deepEqual(
      rules.map(({ action }) => action),
      ["skip", "default"],
    );
  });

  it("counts only at the top of the body", () => {
    assert.deepEqual(parseScript("Try this:\n```\n#!watchflakes\npost <- `a`\n```"), []);
  });

  for (const broken of [
    "post <- ",
    "post `a`",
    'post <- pkg ~ "a"',
    "post <- (`a`",
    "post <- `a` `b`",
    "post <- `a",
    `post <- ${"(".repeat(9000)}`,
  ]) {
    it(`is ignored where the script has a mistake: ${broken.slice(0, 20)}`, () =>
      assert.deepEqual(rulesOf(broken), []));
  }
});
