import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { loopArgumentsOf, reproduceCommandOf, runPatternOf, shellCommand } from "../../../src/core/reproduce";

describe("the pattern for a test", () => {
  const cases = [
    ["TestSync", "^TestSync$"],
    ["TestStoreSuite/TestPut", "^TestStoreSuite$/^TestPut$"],
    ["TestParse/a+b_(x|y)/[0]#01", String.raw`^TestParse$/^a\+b_\(x\|y\)$/^\[0\]#01$`],
    ["TestPath//etc", "^TestPath$/^$/^etc$"],
    ["-exec=evil", undefined],
    ["TestA/x\n-exec", undefined],
    ["BenchmarkSync", undefined],
  ] as const;
  for (const [name, pattern] of cases) {
    it(JSON.stringify(name), () => assert.equal(runPatternOf(name), pattern));
  }
});

describe("the command that reproduces a failure", () => {
  const cases = [
    {
      behaviour: "keeps every digit of the shuffle seed",
      failure: { test: "TestA", package: "example.com/a", shuffleSeed: "1766645794123456789" },
      command: "flakelens loop example.com/a --run '^TestA$' -- -shuffle=1766645794123456789",
    },
    {
      behaviour: "focuses a Ginkgo spec",
      failure: { test: "Pool drains (twice)", framework: "ginkgo", hostTest: "TestPool" },
      command: String.raw`flakelens loop . --run '^TestPool$' -- '-ginkgo.focus=Pool drains \(twice\)( \[.*\])? *$'`,
    },
    {
      behaviour: "keeps a label out of the focus",
      failure: { test: "Pool drains [Serial]", framework: "ginkgo" },
      command: String.raw`flakelens loop . -- '-ginkgo.focus=Pool drains( \[.*\])? *$'`,
    },
    {
      behaviour: "has no quote inside a word, which PowerShell would read otherwise",
      failure: { test: `TestA/it's_"so"` },
      command: String.raw`flakelens loop . --run '^TestA$/^it\x{27}s_\x{22}so\x{22}$'`,
    },
    {
      behaviour: "runs the whole suite for a failure in BeforeSuite",
      failure: { test: "[BeforeSuite]", framework: "ginkgo", hostTest: "TestPool" },
      command: "flakelens loop . --run '^TestPool$'",
    },
    {
      behaviour: "filters a gocheck method",
      failure: { test: "PoolSuite.TestDrain", framework: "gocheck", package: "example.com/a" },
      command: String.raw`flakelens loop example.com/a -- '-check.f=^PoolSuite\.TestDrain$'`,
    },
    {
      behaviour: "loops the package where no test is named",
      failure: { package: "example.com/a" },
      command: "flakelens loop example.com/a",
    },
    { behaviour: "is absent for a build error", failure: { kind: "build", package: "example.com/a" } },
    { behaviour: "is absent for an Ansible task", failure: { test: "install", framework: "ansible" } },
  ] as const;
  for (const each of cases) {
    it(each.behaviour, () =>
      assert.equal(reproduceCommandOf(each.failure), "command" in each ? each.command : undefined),
    );
  }

  for (const smuggled of ["-toolexec=x", "../other", "example.com/...", "all", "a b", "/etc", "a@v1"]) {
    it(`takes ${smuggled} for no package`, () => {
      const loop = loopArgumentsOf({ test: "TestA", package: smuggled, shuffleSeed: "1 -exec=x" });
      assert.deepEqual(loop, { package: undefined, options: ["--run=^TestA$"], goTestFlags: [] });
    });
  }

  it("quotes the words that PowerShell would split", () =>
    assert.equal(shellCommand(["-check.v", "-tags=a,b", "@a", "./a", "-v"]), "'-check.v' '-tags=a,b' '@a' ./a -v"));

  it("survives a real shell", () => {
    const words = ["it's", "$(echo no)", "`x`", 'a "b" \\c', "*", "", "é;"];
    const printed = execFileSync("sh", ["-c", shellCommand(["printf", "%s\\n", ...words])], { encoding: "utf8" });
    assert.deepEqual(printed.split("\n").slice(0, -1), words);
  });
});
