import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../support/cli";
import { fixturePath, scratch, writeFiles } from "../../support/files";
import { moduleOf, mustFind, type Opening, siteAt, testFile, testModule, withHarness } from "./support";

const PASSES = "func TestA(t *testing.T) { close(make(chan int)) }";
const library = (name: string) => `package ${name}\nfunc Close() { close(make(chan int)) }\n`;
const packagesOf = (opening: Opening) =>
  withHarness(opening, ({ sites, firstRun, notes }) => {
    assert.deepEqual(notes, []);
    return [...new Set(sites.filter(({ id }) => firstRun.passes.has(id)).map((site) => site.package))];
  });
const contentsOf = (directory: string) =>
  readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => [entry.name, readFileSync(join(entry.parentPath, entry.name), "utf8")]);

describe("the build", () => {
  it("instruments go.work and local replaces, under a path with spaces and accents, and changes no file", async () => {
    const root = join(scratch(), "mon été");
    writeFiles(root, {
      "go.work": "go 1.19\nuse (\n./m\n./used\n)\n",
      "m/go.mod":
        "module example.com/m\ngo 1.19\nrequire example.com/swapped v0.0.0\nreplace example.com/swapped => ../swapped\n",
      "m/m_test.go": testFile(
        "example.com/used example.com/swapped",
        "func TestA(t *testing.T) { used.Close(); swapped.Close() }",
      ),
      "used/go.mod": "module example.com/used\ngo 1.19\n",
      "used/used.go": library("used"),
      "swapped/go.mod": "module example.com/swapped\ngo 1.19\n",
      "swapped/swapped.go": library("swapped"),
    });
    const before = contentsOf(root);
    const packages = await packagesOf({ cwd: root, packagePattern: "./m" });
    assert.deepEqual(packages.sort(), ["example.com/m", "example.com/swapped", "example.com/used"]);
    assert.deepEqual(contentsOf(root), before);
  });

  for (const layout of ["the module cache", "a workspace", "a vendor directory"]) {
    it(`instruments a dependency in ${layout} when it is named`, async () => {
      const body = "func TestA(t *testing.T) { assert.Eventually(t, func() bool { return true }, 1e10, 1e6) }";
      const cwd = scratch({ "m_test.go": testFile("github.com/stretchr/testify/assert", body) });
      for (const name of ["go.mod", "go.sum"])
        cpSync(fixturePath("loop", "testdata", "frameworks", name), join(cwd, name));
      if (layout === "a workspace") writeFiles(cwd, { "go.work": "go 1.23.0\nuse .\n" });
      if (layout === "a vendor directory") assert.equal((await run("go", ["mod", "vendor"], { cwd })).code, 0);
      const before = contentsOf(cwd);
      const packages = await packagesOf({ cwd, instrument: ["github.com/stretchr/testify/assert/..."] });
      assert.deepEqual(packages, ["github.com/stretchr/testify/assert", "example.com/frameworks"]);
      assert.deepEqual(contentsOf(cwd), before);
    });
  }

  it("honours tags, flags, the environment, the directory and TestMain", async () => {
    const body = `var mode = flag.String("mode", "", "")
      var prepared bool
      func TestMain(m *testing.M) { prepared = true; os.Exit(m.Run()) }
      func TestA(t *testing.T) {
        _, err := os.Stat("data.txt")
        t.Fatal(prepared, testing.Short(), *mode, os.Getenv("REGION"), err)
      }`;
    const cwd = moduleOf({ "sub/m_test.go": `//go:build slow\n\n${testFile("flag os", body)}`, "sub/data.txt": "" });
    const opening = {
      cwd,
      packagePattern: "./sub",
      goTestFlags: ["-tags", "slow", "-mode", "a b"],
      env: { REGION: "eu", GOFLAGS: "-short" },
    };
    await withHarness(opening, ({ firstRun: { failures } }) => {
      assert.deepEqual([failures[0]?.message, failures[0]?.package], ["true true a b eu <nil>", "example.com/m/sub"]);
    });
  });

  it("leaves out coverage, under which the overlay would be ignored", () =>
    withHarness(
      { cwd: testModule("", PASSES), env: { GOFLAGS: "-cover" }, goTestFlags: ["-coverprofile", "c.out"] },
      (harness) => {
        assert.deepEqual(harness.notes, ["The loop leaves out -cover, -coverprofile."]);
        assert.equal(harness.firstRun.passes.get(siteAt(harness, "close(make(chan int))").id), 1);
      },
    ));

  it("goes without the race detector where there is none, and says so", () =>
    withHarness({ cwd: testModule("", PASSES), env: { CGO_ENABLED: "0" } }, ({ race, notes, sites }) => {
      assert.equal(race, process.platform === "darwin");
      assert.equal(/without the race detector/.test(notes.join()), !race);
      assert.ok(sites.length > 0);
    }));

  it("loops plainly where the instrumented code does not build, and says why", () =>
    withHarness({ cwd: testModule("", `var _flakelensHook int\n${PASSES}`) }, async (harness) => {
      assert.match(harness.notes.join(), /^Instrumenting failed.*_flakelensHook/s);
      const { runs, plainRuns, found } = await harness.search({ maxRuns: 5 });
      assert.deepEqual([harness.sites.length, runs, plainRuns, found], [0, 5, 5, undefined]);
    }));
});

describe("a framework", () => {
  const cwd = fixturePath("loop", "testdata", "frameworks");

  it("testify: one method of a suite is searched", () =>
    withHarness({ cwd, packagePattern: "./suite", run: "^TestCache$/^TestWarms$" }, async (harness) => {
      const { notes } = await harness.search({ maxRuns: 1, delaysOnly: true, budgetMillis: 0 });
      assert.match(notes.join(), /Not instrumented: .* --instrument github\.com\/stretchr\/testify\/\.\.\.$/);
      assert.equal((await mustFind(harness, /the cache is cold/)).failures[0]?.test, "TestCache/TestWarms");
    }));

  it("Ginkgo: one spec is searched, with a process for each run", () =>
    withHarness({ cwd, packagePattern: "./specs", goTestFlags: ["-ginkgo.focus=warms up$"] }, (harness) =>
      mustFind(harness, /the cache is cold/),
    ));

  it("Ginkgo: a focus that matches no spec is an error", () =>
    assert.rejects(
      withHarness({ cwd, packagePattern: "./specs", goTestFlags: ["-ginkgo.focus=^warms"] }, () => {}),
      /No Ginkgo spec .* ran/,
    ));
});

describe("opening refuses", () => {
  const tests = `func TestA(t *testing.T) { t.Run("x", func(t *testing.T) { t.Skip("needs a cluster") }) }`;
  const refusals: { what: string; message: RegExp; opening: Partial<Opening>; files?: Record<string, string> }[] = [
    {
      what: "a pattern that matches no test",
      opening: { run: "TestB" },
      message: /No test in example.com\/m matches TestB/,
    },
    { what: "a pattern that matches no subtest", opening: { run: "TestA/y" }, message: /No test .* matches TestA\/y/ },
    {
      what: "a pattern that looks like a flag",
      opening: { run: "-test.list=." },
      message: /No test .* matches -test\.list/,
    },
    { what: "a skipped test", opening: {}, message: /TestA\/x was skipped.*needs a cluster/ },
    { what: "an unknown flag", opening: { goTestFlags: ["-nope"] }, message: /flag provided but not defined: -nope/ },
    {
      what: "a package that looks like a flag",
      opening: { packagePattern: "-toolexec=x" },
      message: /is not a package/,
    },
    {
      what: "a package without tests",
      opening: { packagePattern: "./b" },
      files: { "b/b.go": "package b" },
      message: /has no test files/,
    },
    {
      what: "several packages",
      opening: { packagePattern: "./..." },
      files: { "b/b_test.go": "package b" },
      message: /names 2 packages/,
    },
    {
      what: "a build error",
      opening: {},
      files: { "m.go": "package m\nvar n int = nope" },
      message: /does not build:.*m\.go:2:13: undefined: nope/s,
    },
    { what: "a directory outside any module", opening: { cwd: scratch() }, message: /not in a Go module/ },
    { what: "a go that is missing", opening: { go: "no-such-go" }, message: /no-such-go: it was not found/ },
  ];
  for (const { what, opening, files, message } of refusals) {
    it(what, async () => {
      const cwd = moduleOf({ "m_test.go": testFile("", tests), ...files });
      await assert.rejects(
        withHarness({ cwd, ...opening }, () => {}),
        { name: "UserError", message },
      );
    });
  }
});
