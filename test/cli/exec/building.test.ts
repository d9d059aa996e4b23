import assert from "node:assert/strict";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { loopArgumentsOf } from "../../../src/core/reproduce";
import { cachePath } from "../../../src/io/cacheDirectory";
import { openBuilder } from "../../../src/loop/build/builder";
import type { Binary } from "../../../src/loop/build/model";
import { run } from "../../support/cli";
import { fixturePath, scratch, writeFiles } from "../../support/files";
import { type Building, build, moduleOf, runOnce, testFile } from "./support";

const PASSES = testFile("", "func TestA(t *testing.T) { close(make(chan int)) }");
const frameworks = fixturePath("loop", "testdata", "frameworks");
const library = (name: string) => `package ${name}\nfunc Close() { close(make(chan int)) }\n`;

/** The packages whose sites a run passes. */
async function packagesOf(binary: Binary): Promise<string[]> {
  const { passes } = (await runOnce(binary)).observed;
  return [...new Set(binary.sites.filter(({ id }) => passes.has(id)).map((site) => site.package))].sort();
}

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
    const packages = await packagesOf(await build({ cwd: root, pattern: "./m" }));
    assert.deepEqual(packages, ["example.com/m", "example.com/swapped", "example.com/used"]);
    assert.deepEqual(contentsOf(root), before);
  });

  for (const layout of ["the module cache", "a workspace", "a vendor directory"]) {
    it(`instruments the dependency in ${layout} where goroutines met, and not the YAML parser`, async () => {
      const body = `func TestA(t *testing.T) {
        assert.YAMLEq(t, "a: 1", "a:  1")
        assert.Eventually(t, func() bool { return true }, 1e10, 1e6)
      }`;
      const cwd = scratch({ "m_test.go": testFile("github.com/stretchr/testify/assert", body) });
      for (const name of ["go.mod", "go.sum"]) cpSync(join(frameworks, name), join(cwd, name));
      if (layout === "a workspace") writeFiles(cwd, { "go.work": "go 1.23.0\nuse .\n" });
      if (layout === "a vendor directory") assert.equal((await run("go", ["mod", "vendor"], { cwd })).code, 0);
      const before = contentsOf(cwd);
      let instrument = ["github.com/stretchr/testify/assert"];
      // Watching is the same in each layout, and costs a build.
      if (layout === "the module cache") {
        instrument = (await runOnce(await build({ cwd }), { watchDependencies: true })).dependenciesMet;
      }
      const packages = await packagesOf(await build({ cwd, instrument }));
      assert.deepEqual(
        [instrument.length, packages],
        [1, ["example.com/frameworks", "github.com/stretchr/testify/assert"]],
      );
      assert.deepEqual(contentsOf(cwd), before);
    });
  }

  it("sees goroutines meet in a dependency that starts one, or that two use without waiting", async () => {
    const names = ["starts", "counts", "parses", "alone"];
    const counter =
      'import "sync/atomic"\ntype Counter struct{ n atomic.Int32 }\nfunc (c *Counter) Add() { c.n.Store(c.n.Load() + 1) }';
    const sources = [
      "func Later() { go func() {}() }",
      counter,
      'import "sync"\nvar cache sync.Map\nfunc Parse() { cache.Load(1) }',
      counter,
    ];
    const body = `func TestA(t *testing.T) {
      starts.Later()
      new(alone.Counter).Add()
      shared, done := new(counts.Counter), make(chan bool)
      go func() { shared.Add(); parses.Parse(); close(done) }()
      <-done
      shared.Add()
      parses.Parse()
    }`;
    const paths = names.map((name) => `example.com/lib/${name}`);
    const cwd = scratch({
      "go.mod": "module example.com/m\ngo 1.19\nrequire example.com/lib v1.0.0\n",
      "m_test.go": testFile(paths.join(" "), body),
      "vendor/modules.txt": `# example.com/lib v1.0.0\n## explicit; go 1.19\n${paths.join("\n")}\n`,
      ...Object.fromEntries(paths.map((path, at) => [`vendor/${path}/a.go`, `package ${names[at]}\n${sources[at]}\n`])),
    });
    const { dependenciesMet } = await runOnce(await build({ cwd }), { watchDependencies: true });
    assert.deepEqual(dependenciesMet.sort(), ["example.com/lib/counts", "example.com/lib/starts"]);
  });

  it("honours tags, flags, the environment, the directory and TestMain, and leaves out coverage", async () => {
    const body = `var mode = flag.String("mode", "", "")
      var prepared bool
      var version string
      func TestMain(m *testing.M) { prepared = true; os.Exit(m.Run()) }
      func TestA(t *testing.T) {
        _, err := os.Stat("data.txt")
        t.Fatal(prepared, testing.Short(), *mode, os.Getenv("REGION"), version, err)
      }`;
    const binary = await build({
      cwd: moduleOf({ "sub/m_test.go": `//go:build slow\n\n${testFile("flag os", body)}`, "sub/data.txt": "" }),
      pattern: "./sub",
      goTestFlags: ["-tags", "slow", "-ldflags=-X example.com/m/sub.version=v2", "-mode", "a b"],
      env: { REGION: "eu", GOFLAGS: "-short -cover" },
    });
    const { failures, observed } = await runOnce(binary);
    assert.deepEqual([failures[0].message, failures[0].package], ["true true a b eu v2 <nil>", "example.com/m/sub"]);
    assert.deepEqual(
      [binary.notices, observed.passes.size > 0],
      [[{ kind: "flags-left-out", flags: ["-cover"] }], true],
    );
  });

  it("goes without the race detector where there is none, and says so", async () => {
    const { race, notices, sites } = await build({ cwd: moduleOf({ "m_test.go": PASSES }), env: { CGO_ENABLED: "0" } });
    assert.equal(race, process.platform === "darwin");
    assert.deepEqual(
      notices.map(({ kind }) => kind),
      race ? [] : ["no-race-detector"],
    );
    assert.ok(sites.length > 0);
  });

  it("gives a plain binary, and the reason, where the instrumented code does not build", async () => {
    const binary = await build({ cwd: moduleOf({ "m_test.go": PASSES, "flakelenshook/mine.go": "package mine" }) });
    assert.match(binary.instrumentingError!, /flakelenshook/);
    assert.deepEqual([binary.sites, (await runOnce(binary)).outcome], [[], "passed"]);
  });

  it("links again only after an edit, and mends a damaged instrumenter", async () => {
    const cwd = moduleOf({ "m_test.go": PASSES });
    const [first, second] = [await build({ cwd }), await build({ cwd })];
    assert.equal(statSync(second.launch.path).ino, statSync(first.launch.path).ino);

    const tools = readdirSync(cachePath("tools")).map((name) => cachePath("tools", name));
    const tool = tools.find((path) => /instrument-\w+(\.exe)?$/.test(path))!;
    truncateSync(tool, 1000);
    writeFiles(cwd, { "m_test.go": testFile("", `func TestA(t *testing.T) { t.Error("edited") }`) });
    assert.equal((await runOnce(await build({ cwd }))).failures[0].message, "edited");
    assert.equal((await runOnce(first)).outcome, "passed");
    assert.ok(statSync(tool).size > 1000);
  });

  it("gets past damaged sources in its cache, and drops them", async () => {
    const cwd = moduleOf({ "m_test.go": PASSES });
    mkdirSync(cachePath("instrumented"), { recursive: true });
    const earlier = new Set(readdirSync(cachePath("instrumented")));
    await build({ cwd });
    const own = readdirSync(cachePath("instrumented")).find((name) => !earlier.has(name))!;
    // As after a power cut: the right size, and no content.
    const manifest = cachePath("instrumented", own, "package.json");
    writeFileSync(manifest, Buffer.alloc(statSync(manifest).size));
    const { sites, instrumentingError } = await build({ cwd });
    assert.deepEqual(
      [sites.length > 0, instrumentingError, existsSync(cachePath("instrumented", own))],
      [true, undefined, false],
    );
  });

  it("lists the packages that have tests, one that does not compile among them", async () => {
    const cwd = moduleOf({ "m_test.go": PASSES, "bare/b.go": "package b", "bad/m_test.go": "package m\nfunc {" });
    const builder = await openBuilder({ cwd, go: "go", env: {}, goTestFlags: [] });
    assert.deepEqual(
      (await builder.list(["./..."])).map(({ importPath }) => importPath),
      ["example.com/m", "example.com/m/bad"],
    );
    await assert.rejects(builder.list(["./nope"]), /nope/);
  });
});

describe("a Ginkgo focus", () => {
  let binary: Binary;
  before(async () => {
    binary = await build({ cwd: frameworks, pattern: "./ordered" });
  });
  const ran = async (test: string) => {
    const { goTestFlags: flags } = loopArgumentsOf({ test, framework: "ginkgo" })!;
    const { outcome, output } = await runOnce(binary, { flags, verbose: true });
    return [outcome, ...Array.from(output.matchAll(/ran: (.*)/g), (match: string[]) => match[1])];
  };

  it("takes the specs before its own in an Ordered container", async () =>
    assert.deepEqual(await ran("a manager serves"), ["passed", "starts", "serves"]));

  it("takes only its own spec elsewhere, whatever labels the log showed", async () =>
    assert.deepEqual(await ran("a cache isn't cold [Serial]"), ["passed", "isn't cold"]));

  it("on a spec that can never go on ends in a deadlock", async () =>
    assert.equal((await runOnce(binary, { flags: ["-ginkgo.focus=waits in vain"] })).detector, "deadlock"));

  it("that matches no spec never starts", async () => assert.deepEqual(await ran("a queue"), ["never-started"]));
});

describe("the build refuses", () => {
  const refusals: [string, Partial<Building>, Record<string, string>, RegExp][] = [
    ["a package that looks like a flag", { pattern: "-toolexec=x" }, {}, /is not a package/],
    ["a package without tests", { pattern: "./b" }, { "b/b.go": "package b" }, /has no test files/],
    ["several packages", { pattern: "./..." }, { "b/b_test.go": "package b" }, /names 2 packages/],
    ["a build error", {}, { "m.go": "package m\nvar n int = nope" }, /does not build:.*m\.go:2:13: undefined: nope/s],
    ["a directory outside any module", { cwd: scratch() }, {}, /not in a Go module/],
    ["a go that is missing", { go: "no-such-go" }, {}, /no-such-go: it was not found/],
  ];
  for (const [what, building, files, message] of refusals) {
    it(what, () =>
      assert.rejects(build({ cwd: moduleOf({ "m_test.go": PASSES, ...files }), ...building }), {
        name: "UserError",
        message,
      }),
    );
  }
});
