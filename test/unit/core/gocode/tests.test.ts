import assert from "node:assert/strict";
import { specAt, subtestsIn, suiteHostsIn, testAt, testsIn } from "../../../../src/core/gocode/tests";
import { parseGo } from "./support";

/** `‸` is the cursor. */
function cursorIn(source: string) {
  const offset = source.indexOf("‸");
  return [parseGo(source.replace("‸", "")), source.slice(0, offset).split("\n").length, offset] as const;
}
const inTest = (body: string) => `func TestA(t *testing.T) {\n${body}\n}\n`;

describe("the tests of a file", () => {
  it("are test functions and suite methods, and nothing that only looks like one", () => {
    const file = parseGo(`package p
func TestA(t *testing.T) {}
func Test_b(_ *T) {}
func TestÜber(
	t *testing.T,
) {
}
func (s *Suite) TestC() {}
func TestMain(m *testing.M) {}
func Testify(t *testing.T) {}
func TestHelper(t *testing.T, name string) {}
func (s *Fake) TestConnection() error { return nil }
/*
func TestOld(t *testing.T) {}
*/
var source = \`
func TestQuoted(t *testing.T) {}
\``);
    const found = testsIn(file).map(({ name, suite, line }) => `${line} ${suite ?? ""} ${name}`);
    assert.deepEqual(found, ["2  TestA", "3  Test_b", "4  TestÜber", "8 Suite TestC"]);
  });
});

describe("the test at the cursor", () => {
  const run = "for _, tc := range cases {\nt.Run(tc.name, func(t *testing.T) {})\n}";
  const cases = [
    ["is the function", inTest('‸x := 1\nt.Run("a", func(t *testing.T) {})'), "TestA"],
    [
      "is a nested subtest, as Go prints it",
      inTest('t.Run("a b", func(t *testing.T) {\nt.Run(`c(1)`, func(t *testing.T) {\n‸\n})\n})'),
      "TestA/a_b/c(1)",
    ],
    ["is the subtest that starts on the line", inTest('‸t.Run("a", func(t *testing.T) {\n})'), "TestA/a"],
    [
      "is a table's row",
      inTest(`cases := []row{\n{name: "one"},\n{\nname: "two too",\npod: Pod{name: "‸inner"},\n},\n}\n${run}`),
      "TestA/two_too",
    ],
    [
      "is a row of one line, from its margin",
      inTest(`cases := []row{\n{name: "one"},\n‸\t\t{name: "two"},\n}\n${run}`),
      "TestA/two",
    ],
    [
      "is a map's row",
      inTest(
        'cases := map[string]row{\n"one": {\n‸n: 1,\n},\n}\nfor name := range cases {\nt.Run(name, func(t *testing.T) {})\n}',
      ),
      "TestA/one",
    ],
    [
      "is the parent where the name is computed",
      inTest('t.Run("n" + n, func(t *testing.T) {\nt.Run("b", func(t *testing.T) {‸})\n})'),
      "TestA",
    ],
    ["is none in a helper", "func help(t *testing.T) {\n‸\n}\n", undefined],
  ];
  for (const [behaviour, source, expected] of cases) {
    it(behaviour!, () => assert.equal(testAt(...cursorIn(source!))?.name, expected));
  }

  it("is a Ginkgo spec", () => {
    const source =
      'import . "github.com/onsi/ginkgo/v2"\nvar _ = Describe("pool", func() {\nIt("frees a slot", func() {\n‸\n})\n})';
    assert.equal(specAt(...cursorIn(source)), "frees a slot");
  });
});

describe("the subtests of a test", () => {
  const each = (name: string, table = "cases") =>
    `for i, tc := range ${table} {\nt.Run(${name}, func(t *testing.T) {})\n}`;
  const table = (...rows: string[]) => `cases := []struct{ in int; name, out string }{\n${rows.join(",\n")},\n}\n`;
  const cases: [string, string, string[]][] = [
    ["names a positional row by its field", inTest(table('{1, "a b", "x"}') + each("tc.name")), ["TestA/a_b"]],
    [
      "finds the type and the table outside the test",
      `type row struct{ n int; name string }\nvar cases = []*row{{1, "a"}, &row{2, "b"}}\n${inTest(each("tc.name"))}`,
      ["TestA/a", "TestA/b"],
    ],
    [
      "puts a row under its group",
      inTest(`${table('{name: "a"}')}t.Run("group", func(t *testing.T) {\n${each("tc.name")}\n})`),
      ["TestA/group/a", "TestA/group"],
    ],
    [
      "numbers rows that share a name, or have none",
      inTest(table('{name: "a"}', '{name: "a"}', '{name: ""}') + each("tc.name")),
      ["TestA/a", "TestA/a#01", "TestA/#00"],
    ],
    [
      "follows a copy, an index and a format",
      inTest(
        `${table('{in: 7, name: "a"}')}for i := range cases {\ntc := cases[i]\nt.Run(fmt.Sprintf("%d-%s=%d", i, tc.name, tc.in) + "!", run)\n}`,
      ),
      ["TestA/0-a=7!"],
    ],
    ["takes a list of strings", inTest(each("tc", '[]string{"a\\x00", "b"}')), ["TestA/a\\x00", "TestA/b"]],
    [
      "leaves a computed name to a run, with its place",
      inTest(`t.Run("first", run)\n${table("{in: 1}", "{in: 2}")}${each("describe(tc)")}`),
      ["TestA/first", "TestA/? 1 of 3", "TestA/? 2 of 3"],
    ],
    [
      "does not guess how a number prints under %v",
      inTest(table("{in: 1}") + each('fmt.Sprintf("%v", tc.in)')),
      ["TestA/? 0 of 1"],
    ],
    [
      "does not number repeats where a row may be left out",
      inTest(
        `${table('{name: "a"}', '{name: "a"}', '{name: "b"}')}for _, tc := range cases {\nif tc.in > 0 { continue }\nt.Run(tc.name, run)\n}`,
      ),
      ["TestA/?", "TestA/?", "TestA/b"],
    ],
    [
      "has no one name for a row that an outer loop runs twice",
      inTest(
        `${table('{name: "a"}')}for _, mode := range []string{"x", "y"} {\nt.Run(mode, func(t *testing.T) {\n${each("tc.name")}\n})\n}`,
      ),
      ["TestA/?", "TestA/x", "TestA/y"],
    ],
    [
      "does not trust a name that is assigned again",
      inTest('name := "a"\nname += "b"\nt.Run(name, run)'),
      ["TestA/? 0 of 1"],
    ],
    ["takes no other Run for a subtest", inTest('server.Run("a", func() {})\nsuite.Run(t, s)'), []],
    [
      "takes a suite's own Run",
      'func (s *Suite) TestB() {\ns.Run("a", func() {})\ns.T().Run("b", run)\n}',
      ["TestB/a", "TestB/b"],
    ],
  ];
  for (const [behaviour, source, expected] of cases) {
    it(behaviour, () => {
      const found = subtestsIn(parseGo(source)).map(({ name, unnamed }) =>
        unnamed ? `${name}/?${unnamed.place ? ` ${unnamed.place.index} of ${unnamed.place.count}` : ""}` : name,
      );
      assert.deepEqual(found, expected);
    });
  }
});

describe("a suite's host", () => {
  it("is the test that names the suite", () => {
    const file = parseGo(`func TestBoth(t *testing.T) {
	t.Run("fast mode", func(t *testing.T) { suite.Run(t, &Fast{n: 1}) })
	suite.Run(t, new(Slow))
}
func TestByVariable(t *testing.T) {
	s := &Fast{}
	suite.Run(t, s)
}
func TestPlain(t *testing.T) {
	t.Run(name, func(t *testing.T) { _ = Fast{} })
}`);
    const hosts = suiteHostsIn(file, "Fast").filter(({ namesSuite }) => namesSuite);
    assert.deepEqual(
      hosts.map(({ name }) => name),
      ["TestBoth/fast_mode", "TestByVariable"],
    );
  });
});
