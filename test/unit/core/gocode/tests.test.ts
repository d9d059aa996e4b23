import assert from "node:assert/strict";
import { specAt, suiteHostsIn, testAt, testsIn } from "../../../../src/core/gocode/tests";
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
