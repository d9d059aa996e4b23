import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join, relative, sep } from "node:path";
import type { FailureContext } from "../../../src/core/gocode/clue";
import { indexFiles } from "../../../src/io/workspace/fileIndex";
import { SourceLocator } from "../../../src/io/workspace/locator";
import { scratch } from "../../support/files";

const mod = (path: string, rest = "") => `module ${path}\n\ngo 1.22\n${rest}`;
/** Line 4 is the call. */
const code = (func: string, call = "work()", imports = "") =>
  `package p; ${imports}\n\nfunc ${func}(t *testing.T) {\n\t${call}\n}\n`;
const said = (message: string, more: FailureContext = {}): FailureContext => ({ kind: "assertion", message, ...more });

async function find(
  files: Record<string, string>,
  file: string,
  context: FailureContext & { func?: string } = {},
  roots = ["ws"],
) {
  const top = scratch(files);
  const libraries = { moduleCache: join(top, "cache"), goroot: join(top, "goroot") };
  const locator = new SourceLocator(
    roots.map((root) => join(top, root)),
    libraries,
  );
  const location = { file: file.replace("$TOP", top), line: 4, func: context.func };
  const found = await locator.locate(location, { location, ...context });
  assert.equal(found.file, found.candidates.length === 1 ? found.candidates[0] : undefined);
  return found.candidates.map((path) => relative(top, path).replaceAll(sep, "/"));
}

describe("a path from another machine", () => {
  const project = {
    "ws/go.mod": mod("example.com/shop/v2", "replace k8s.io/api => ./staging/src/k8s.io/api"),
    "ws/client.go": code("Dial"),
    "ws/pkg/cart/cart.go": code("Add"),
    "ws/pkg/cart/cart_test.go": code("TestAdd"),
    "ws/legacy/cart/cart.go": code("Add"),
    "ws/sync/mutex.go": code("Lock"),
    "ws/pkg/testing/testing.go": code("Fake"),
    "ws/päck age/é.go": code("Add"),
    "ws/staging/src/k8s.io/api/go.mod": mod("k8s.io/api"),
    "ws/staging/src/k8s.io/api/core/types.go": code("Add"),
    "ws/vendor/github.com/BurntSushi/toml/client.go": code("Add"),
    "ws/_output/local/go/src/example.com/shop/pkg/cart/cart.go": code("Add"),
    "ws/playbooks/site.yml": "- hosts: all\n",
    "cache/github.com/!azure/sdk@v1.2.0/Auth/client.go": code("Add"),
    "goroot/src/sync/mutex.go": code("Lock"),
    "goroot/src/simd/add.go": code("Add"),
    "secret.go": "package secret\n",
    "ws/.env": "TOKEN=1\n",
  };
  const cart = ["ws/pkg/cart/cart.go"];
  const staged = ["ws/staging/src/k8s.io/api/core/types.go"];
  const vendored = ["ws/vendor/github.com/BurntSushi/toml/client.go"];
  const cached = ["cache/github.com/!azure/sdk@v1.2.0/Auth/client.go"];
  const cases: [string, string, string[], string?][] = [
    ["this machine", "$TOP/ws/pkg/cart/cart.go", cart],
    ["a GitHub Actions checkout", "/home/runner/work/shop/shop/pkg/cart/cart.go", cart],
    ["a checkout of another name", "/builds/1234/pkg/cart/cart.go", cart],
    ["a checkout's root", "/src/client.go", ["ws/client.go"]],
    ["GOPATH", "/home/prow/go/src/example.com/shop/pkg/cart/cart.go", cart],
    ["Go's installer for Windows", "C:/Program Files/Go/src/sync/mutex.go", ["goroot/src/sync/mutex.go"]],
    ["a version manager's Go", "/home/a/mise/installs/go/1.22.1/src/sync/mutex.go", ["goroot/src/sync/mutex.go"]],
    ["a Go of any name, by the frame", "/opt/tools/src/sync/mutex.go", ["goroot/src/sync/mutex.go"], "sync.Lock"],
    ["a checkout named src, by the frame", "/src/sync/mutex.go", ["ws/sync/mutex.go"], "example.com/shop/v2/sync.Lock"],
    ["a new standard package", "/usr/local/go/src/simd/add.go", ["goroot/src/simd/add.go"]],
    ["a GOPATH at /go", "/go/src/example.com/shop/sync/mutex.go", ["ws/sync/mutex.go"]],
    ["-trimpath", "example.com/shop/v2/pkg/cart/cart.go", cart],
    ["Bazel, from the workspace's root", "pkg/cart/cart.go", cart],
    [
      "Bazel's sandbox",
      "/root/.cache/bazel/_bazel_root/9f/sandbox/linux-sandbox/7/execroot/_main/pkg/cart/cart.go",
      cart,
    ],
    ["Bazel's external repository", "external/gazelle++go_deps+com_github_burntsushi_toml/client.go", vendored],
    ["a Bazel repository that is not here", "/b/execroot/_main/external/com_github_other_lib/client.go", []],
    ["Windows, with slashes", "D:/a/shop/shop/pkg/cart/cart.go", cart],
    ["Windows, with backslashes", "C:\\Users\\dev\\shop\\pkg\\cart\\cart.go", cart],
    ["the compiler's relative path", "../cart/cart_test.go", ["ws/pkg/cart/cart_test.go"]],
    ["spaces and accents", "/ci/päck age/é.go", ["ws/päck age/é.go"]],
    ["a playbook", "/home/ci/infra/playbooks/site.yml", ["ws/playbooks/site.yml"]],
    ["vendor/", "/ci/shop/vendor/github.com/BurntSushi/toml/client.go", vendored],
    ["vendor/, where the module is staged here", "/go/src/example.com/shop/vendor/k8s.io/api/core/types.go", staged],
    ["a staged module", "/go/src/example.com/shop/staging/src/k8s.io/api/core/types.go", staged],
    ["the module cache, where the module is replaced here", "/go/pkg/mod/k8s.io/api@v0.30.1/core/types.go", staged],
    [
      "the module cache, where the module is vendored here",
      "/go/pkg/mod/github.com/!burnt!sushi/toml@v1.3.2/client.go",
      vendored,
    ],
    ["the module cache", "/home/first.last/go/pkg/mod/github.com/!azure/sdk@v1.2.0/Auth/client.go", cached],
    ["a dependency under -trimpath", "github.com/Azure/sdk@v1.2.0/Auth/client.go", cached],
    [
      "a dependency that is not here, and not our file of that name",
      "/go/pkg/mod/github.com/other/lib@v1.0.0/client.go",
      [],
    ],
    [
      "the standard library, and not our package of that name",
      "/usr/local/go/src/sync/mutex.go",
      ["goroot/src/sync/mutex.go"],
    ],
    ["GitHub's Go", "/opt/hostedtoolcache/go/1.22.1/x64/src/sync/mutex.go", ["goroot/src/sync/mutex.go"]],
    ["the standard library under -trimpath", "sync/mutex.go", ["goroot/src/sync/mutex.go"], "sync.(*Mutex).Lock"],
    ["a standard file that is not installed", "testing/testing.go", [], "testing.tRunner"],
    ["a folder that we lack, and not our root's file", "/ci/shop/gone/client.go", [], "example.com/shop/v2/gone.Dial"],
    ["a frame, whose function names the package", "/tmp/build/cart.go", cart, "example.com/shop/v2/pkg/cart.Add"],
    ["a frame of a fork", "/ci/fork/pkg/cart/cart.go", cart, "example.org/fork/pkg/cart.Add"],
    ["a path that fits two folders", "cart/cart.go", ["ws/legacy/cart/cart.go", ...cart]],
    ["no file outside the workspace", "$TOP/secret.go", []],
    ["no file above the workspace", "$TOP/ws/../secret.go", []],
    ["no file above the module cache", "example.com/x@v1.0.0/../../../secret.go", []],
    ["no file by a function's path", "x/secret.go", [], "example.com/shop/v2/../../x.F"],
    ["nothing but source", "$TOP/ws/.env", []],
    ["nothing with a NUL", "pkg/cart\0/cart.go", []],
  ];
  for (const [behaviour, file, expected, func] of cases) {
    it(behaviour, async () => assert.deepEqual(await find(project, file, { func }), expected));
  }
});

describe("a bare file name", () => {
  const twenty: Record<string, string> = { "ws/go.mod": mod("example.com/k") };
  for (let n = 0; n < 20; n++) {
    twenty[`ws/pkg/c${n}/reconciler_test.go`] = code(`TestSync${n % 10}`, `t.Fatalf("volume ${n} was not attached")`);
  }
  const name = "reconciler_test.go";
  const at = (...numbers: number[]) => numbers.map((n) => `ws/pkg/c${n}/${name}`);
  const cases: [string, FailureContext, string[]][] = [
    ["by the package", { package: "example.com/k/pkg/c7" }, at(7)],
    ["by gotestsum's relative package", { package: "pkg/c7" }, at(7)],
    ["by a Bazel label", { package: "//pkg/c7:go_default_test" }, at(7)],
    ["by the external test package", { package: "example.com/k/pkg/c7_test [example.com/k/pkg/c7.test]" }, at(7)],
    ["by the test and the end of a fork's package", { package: "example.org/fork/pkg/c7", test: "TestSync7" }, at(7)],
    ["by the test and the message", said("volume 17 was not attached", { test: "TestSync7/sub" }), at(17)],
    ["by the message alone", said("volume 3 was not attached"), at(3)],
    ["as a tie where two packages have the test", { test: "TestSync7" }, at(17, 7)],
    ["not at all for another project's log", { package: "example.org/else", test: "TestElse" }, []],
    [
      "by testify's trace",
      {
        messages: [
          { text: "", role: "failure", logLine: 1, endLogLine: 1, trace: [{ file: `/ci/k/pkg/c5/${name}`, line: 4 }] },
        ],
      },
      at(5),
    ],
  ];
  for (const [behaviour, context, expected] of cases) {
    it(`is found among twenty ${behaviour}`, async () => assert.deepEqual(await find(twenty, name, context), expected));
  }

  it("is found among more files than are parsed", async () => {
    const files: Record<string, string> = {};
    for (let n = 100; n < 600; n++) files[`ws/p${n}/${name}`] = code(`Test${n}`, `t.Fatal("volume ${n} is lost")`);
    assert.deepEqual(await find(files, name, { test: "Test599" }), [`ws/p599/${name}`]);
    assert.deepEqual(await find(files, name, said("volume 599 is lost")), [`ws/p599/${name}`]);
  });

  const helpers = (own: string, helper: string) => ({
    "ws/go.mod": mod("example.com/k"),
    "ws/app/app_test.go": `package app\n\nimport (\n\t"testing"\n\n\tfw "example.com/k/test/framework"\n)\n\nfunc TestApp(t *testing.T) {}\n`,
    "ws/app/util.go": code("own", own),
    "ws/test/framework/util.go": code("Wait", helper),
    "ws/other/util.go": code("Other", "t.Fatal(err)"),
  });
  const inApp = said("pods never became ready", { package: "example.com/k/app", test: "TestApp" });

  it("is a helper's file in another package, where that holds the words", async () => {
    const files = helpers("t.Fatal(err)", 't.Fatalf("pods never became %s", state)');
    assert.deepEqual(await find(files, "util.go", inApp), ["ws/test/framework/util.go"]);
  });

  it("is an imported helper's file, where the package's own has no call on that line", async () => {
    assert.deepEqual(await find(helpers("x := 1", "t.Fatal(err)"), "util.go", inApp), ["ws/test/framework/util.go"]);
  });

  it("is the package's own where nothing speaks for another", async () => {
    assert.deepEqual(await find(helpers("t.Fatal(err)", "t.Fatal(err)"), "util.go", inApp), ["ws/app/util.go"]);
  });

  it("is found by a klog line's words", async () => {
    const files = helpers('klog.Info("synced the set")', 'klog.Errorf("error syncing %q: %v", key, err)');
    const context = said('error syncing "a/b": conflict', { kind: "log-error" });
    assert.deepEqual(await find(files, "util.go", context), ["ws/test/framework/util.go"]);
  });

  it("is a tie among unrelated files, though one happens to have a call on that line", async () => {
    const context = said("error syncing the set", { kind: "log-error" });
    assert.deepEqual(
      await find(
        { "ws/a/util.go": code("A", "klog.Error(err)"), "ws/b/util.go": code("B", "x := 1") },
        "util.go",
        context,
      ),
      ["ws/a/util.go", "ws/b/util.go"],
    );
  });

  it("is the testing package's own testing.go, and not ours", async () => {
    const files = { "ws/fake/testing.go": code("Fake"), "goroot/src/testing/testing.go": code("tRunner") };
    assert.deepEqual(await find(files, "testing.go", said("race detected during execution of test")), [
      "goroot/src/testing/testing.go",
    ]);
  });

  const two = {
    "ws/go.work": 'go 1.22\n\nuse (\n\t./a // first\n\t"../b c"\n)\n',
    "ws/a/go.mod": mod("example.com/a"),
    "ws/a/x_test.go": code("TestX"),
    "b c/go.mod": 'module "example.com/b" // quoted\r\n',
    "b c/x_test.go": code("TestX"),
    "ws/deep/er/go.mod": mod("example.com/deep"),
    "ws/deep/er/x_test.go": code("TestX"),
    "copy/go.mod": mod("example.com/a"),
    "copy/x_test.go": code("TestX"),
    "gopath/src/example.com/old/x_test.go": code("TestX"),
    "gopath/src/example.com/older/x_test.go": code("TestX"),
  };
  const layouts: [string, string, string[], string[]][] = [
    ["a go.work", "example.com/a", ["ws"], ["ws/a/x_test.go"]],
    ["a go.work's module outside the folder", "example.com/b", ["ws"], ["b c/x_test.go"]],
    ["a module that nothing names", "example.com/deep", ["ws"], ["ws/deep/er/x_test.go"]],
    ["the second folder", "example.com/a", ["b c", "copy"], ["copy/x_test.go"]],
    ["two checkouts, as a tie", "example.com/a", ["ws", "copy"], ["copy/x_test.go", "ws/a/x_test.go"]],
    ["nested folders, once", "example.com/deep", ["ws", "ws/deep"], ["ws/deep/er/x_test.go"]],
    ["a GOPATH without modules", "example.com/old", ["gopath"], ["gopath/src/example.com/old/x_test.go"]],
  ];
  for (const [layout, importPath, roots, expected] of layouts) {
    it(`is found in ${layout}`, async () => {
      assert.deepEqual(await find(two, "x_test.go", { package: importPath, test: "TestX" }, roots), expected);
    });
  }

  it("is found where only a part of the module is open", async () => {
    assert.deepEqual(await find(twenty, name, { package: "example.com/k/pkg/c7" }, ["ws/pkg/c1"]), at(7));
  });
});

describe("a test's name that several packages have", () => {
  const files = {
    "ws/go.mod": mod("example.com/shop"),
    "ws/cart/store_test.go": code("TestStore", `n++\n${'t.Fatal("the cart is empty")\n'.repeat(2)}`),
    "ws/till/store_test.go": code("TestStore", "n++"),
  };
  const failed = (message: string, more: FailureContext) => said(message, { test: "TestStore", ...more });

  it("is settled by words that have moved, though the line is not", async () =>
    assert.deepEqual(await find(files, "store_test.go", failed("the cart is empty", {})), ["ws/cart/store_test.go"]));

  it("is settled by a fork's folder", async () =>
    assert.deepEqual(await find(files, "store_test.go", failed("EOF", { package: "example.org/fork/till" })), [
      "ws/till/store_test.go",
    ]));

  it("is not taken for another project's", async () =>
    assert.deepEqual(await find(files, "store_test.go", failed("EOF", { package: "example.org/db/pages" })), []));
});

describe("a failure's package", () => {
  const files = {
    "go.mod": mod("example.com/k"),
    "a/a_test.go": code("TestA"),
    "b/b_test.go": code("TestB"),
    "c/c_test.go": code("TestB"),
  };
  const cases: [string, FailureContext, string[]][] = [
    ["is the one that the log names", { package: "example.com/k/b", test: "TestB/x" }, ["b"]],
    ["is the one with the test", { test: "TestA" }, ["a"]],
    ["is the one with the failing file", { test: "TestB", location: { file: "c_test.go", line: 4 } }, ["c"]],
    ["is the one that hosts a Ginkgo suite", { test: "a spec", framework: "ginkgo", hostTest: "TestA" }, ["a"]],
    ["is left open where two have the test", { test: "TestB" }, ["b", "c"]],
    ["is none where no package has the test", { package: "example.com/k/a", test: "TestGone" }, []],
  ];
  for (const [behaviour, context, expected] of cases) {
    it(behaviour, async () => {
      const root = scratch(files);
      const found = await new SourceLocator([root]).packageFolders(context);
      assert.deepEqual(found.map((folder) => relative(root, folder)).sort(), expected);
    });
  }
});

describe("the index of files", () => {
  it("does not follow a link that loops", async () => {
    const root = scratch({ "a/x.go": "" });
    symlinkSync(root, join(root, "a", "again"), "junction");
    assert.deepEqual((await indexFiles([root])).get("x.go"), [join(root, "a")]);
  });

  it("stops at its limit, with the shallow folders done", async () => {
    const root = scratch({ "a/x.go": "", "a/b/x.go": "" });
    assert.deepEqual((await indexFiles([root], 2)).get("x.go"), [join(root, "a")]);
  });
});
