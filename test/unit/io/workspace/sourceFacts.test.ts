import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { diffsOf } from "../../../../src/core/diff/diffsOf";
import { analyse } from "../../../../src/core/failures/reader";
import type { Failure } from "../../../../src/core/model";
import { SourceFacts } from "../../../../src/io/workspace/sourceFacts";
import { fixturePath, scratch } from "../../../support/files";

const module = fixturePath("reading", "testdata", "facts");
const log = readFileSync(fixturePath("reading", "go1.26", "facts.log"), "utf8");
const failuresIn = async (root: string) => (await new SourceFacts([root]).addTo(analyse(log))).failures;
const summary = ({ test, location, guessed }: Failure) =>
  `${test} ${location?.file}:${location?.line}${guessed ? "?" : ""}`;

describe("a log beside its source", () => {
  let failures: Failure[];
  const of = (test: string) => failures.find((failure) => failure.test === test)!;
  const changesOf = (test: string) =>
    diffsOf(of(test)).flatMap(({ changes }) => changes.map(({ path, a, b }) => [path.join("."), a, b]));
  before(async () => {
    failures = await failuresIn(module);
  });

  it("blames the calls that fail, whatever their words", () => {
    assert.deepEqual(failures.map(summary), [
      "TestLogReadsWorse facts_test.go:14",
      "TestWithoutWords facts_test.go:20",
      "TestThroughHelpers facts_test.go:25",
      "TestLogThenFail facts_test.go:32",
      "TestParent facts_test.go:38",
      "TestParent/child facts_test.go:39",
      "TestHarmlessParent/child facts_test.go:43",
      "TestUnmarkedHelper helpers_test.go:21",
      "TestFieldNames facts_test.go:56",
      "TestWrongLegend facts_test.go:63",
      "TestOnlyLogs facts_test.go:69?",
    ]);
  });

  it("tells the messages of one helper's call apart", () => {
    assert.deepEqual(
      of("TestThroughHelpers").messages.map(({ text, role, known }) => `${known} ${role}: ${text}`),
      [
        "source context: failed to weigh crate 7",
        "source context: inspecting crate 7",
        "source failure: crate 7 is open",
        "source context: wrong gate",
      ],
    );
  });

  it("names the caller of a helper that does not call t.Helper", () => {
    assert.deepEqual(of("TestUnmarkedHelper").callers, [{ file: "facts_test.go", line: 49 }]);
  });

  it("takes the sides from the arguments, and the fields' names from the struct", () => {
    assert.deepEqual(changesOf("TestFieldNames"), [
      ["Label", "ripe red plums", "ripe plums"],
      ["Size.Height", "2", "5"],
    ]);
  });

  it("believes the order of a diff's arguments over its legend", () => {
    assert.deepEqual(changesOf("TestWrongLegend"), [["", "2", "1"]]);
  });

  it("knows a message by its words in a file that has shifted, and a wordless one no longer", async () => {
    const root = scratch({});
    cpSync(module, root, { recursive: true });
    const path = join(root, "facts_test.go");
    writeFileSync(path, `\n${readFileSync(path, "utf8")}`);
    const [worded, wordless] = await failuresIn(root);
    assert.equal(summary(worded!), "TestLogReadsWorse facts_test.go:14");
    assert.deepEqual([wordless!.guessed, wordless!.messages.map(({ known }) => known)], [true, [undefined, undefined]]);
  });

  it("gives an excerpt its package", async () => {
    const [failure] = await new SourceFacts([module]).addToFailures(analyse(log.split("\n", 4).join("\n")).failures);
    assert.equal(failure!.package, "example.com/facts");
  });

  it("stays a guess in another project that has a file of that name", async () => {
    const other = `package facts\n\nfunc TestOther(t *testing.T) {\n${"\tt.Fatal(err)\n".repeat(80)}}\n`;
    const found = await failuresIn(scratch({ "go.mod": "module example.com/facts\n", "facts_test.go": other }));
    assert.deepEqual(found, analyse(log).failures);
    assert.equal(summary(found[0]!), "TestLogReadsWorse facts_test.go:13?");
  });
});
