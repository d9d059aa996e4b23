import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { Placement } from "../../../src/extension/source/placement";
import { GoFiles } from "../../../src/io/workspace/goWorkspace";
import { SourceLocator } from "../../../src/io/workspace/locator";
import { scratch } from "../../support/files";

const logged = 'func TestA(t *testing.T) {\n\tt.Fatal(first)\n\tt.Fatal(second)\n\tt.Fatal("not attached")\n}\n';
const below = (text: string) => `// one\n// two\n${text}`;
const clue = { line: 4, message: "not attached", test: "TestA" };
const placed = (text: string, sought = {}) =>
  Placement.of({ path: "a_test.go", clue, ...sought }, text, new GoFiles(new SourceLocator([])));

describe("a placed line", () => {
  it("follows lines that are added above it, and their removal", async () => {
    const placement = await placed(logged);
    assert.deepEqual(await placement.in(below(logged)), { line: 6, state: "firm" });
    assert.deepEqual(await placement.in(logged), { line: 4, state: "firm" });
  });

  it("says that it was edited, until that is undone", async () => {
    const placement = await placed(logged);
    assert.deepEqual(await placement.in(below(logged.replace("attached", "mounted"))), { line: 6, state: "edited" });
    assert.deepEqual(await placement.in(below(logged)), { line: 6, state: "firm" });
  });

  it("is not firm in a file that had changed, until the log's version is back", async () => {
    const placement = await placed(below(logged));
    assert.deepEqual(await placement.in(below(below(logged))), { line: 8, state: "moved" });
    assert.deepEqual(await placement.in(logged), { line: 4, state: "firm" });
  });

  it("is only likely where a neighbour fits as well, unless the file is known to be unchanged", async () => {
    const wordless = { clue: { line: 2, message: "EOF", test: "TestA" } };
    assert.deepEqual(await (await placed(logged, wordless)).in(logged), { line: 2, state: "likely" });
    assert.deepEqual(await (await placed(logged, { ...wordless, unchanged: true })).in(logged), {
      line: 2,
      state: "firm",
    });
  });

  it("comes through git from the job's commit, where the words alone would mislead", async () => {
    const cwd = scratch({ "a_test.go": logged });
    const git = (...args: string[]) =>
      execFileSync(
        "git",
        ["-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false", ...args],
        { cwd, encoding: "utf8" },
      );
    git("init", "-q");
    git("add", ".");
    git("commit", "-qm", "first");
    const commit = git("rev-parse", "HEAD").trim();
    const place = async (text: string) =>
      (await placed(text, { path: join(cwd, "a_test.go"), clue: { line: 3, message: "EOF" }, commit })).in(text);

    assert.deepEqual(await place(`// one\n${logged}`), { line: 4, state: "firm" });
    assert.deepEqual(await place(logged.replace("second", "third")), { line: 3, state: "edited" });
  });
});
