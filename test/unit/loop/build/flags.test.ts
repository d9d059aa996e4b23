import assert from "node:assert/strict";
import { compileFlags, sortFlags } from "../../../../src/loop/build/flags";
import { matchesPattern } from "../../../../src/loop/build/packages";

const cases = [
  {
    behaviour: "joins a value to its flag",
    given: "-tags a,b --ldflags=-s",
    expected: { build: ["-tags=a,b", "-ldflags=-s"] },
  },
  {
    behaviour: "prefixes the binary's own",
    given: "-v -test.short -parallel 2",
    expected: { binary: ["-test.v", "-test.short", "-test.parallel=2"] },
  },
  {
    behaviour: "hands unknown ones on",
    given: "-ginkgo.focus x -args -race",
    expected: { binary: ["-ginkgo.focus", "x", "-race"] },
  },
  { behaviour: "takes over the count", given: "-count 100 -json", expected: {} },
  { behaviour: "reads the time limit", given: "-timeout 1m30s", expected: { timeoutMillis: 90_000 } },
  { behaviour: "reads -cpu", given: "-cpu 1,4", expected: { gomaxprocs: [1, 4] } },
  {
    behaviour: "drops coverage and profiles",
    given: "-cover -cpuprofile p",
    expected: { dropped: ["-cover", "-cpuprofile"] },
  },
  { behaviour: "lets a flag override GOFLAGS", given: "-race=false", goflags: "-race", expected: { race: false } },
  {
    behaviour: "reads quotes in GOFLAGS, and skips what is for other commands",
    given: "",
    goflags: "'-gcflags=-N -l' -insecure",
    expected: { build: ["-gcflags=-N -l"] },
  },
];

describe("sorting the flags of go test", () => {
  for (const { behaviour, given, goflags, expected } of cases) {
    it(behaviour, () => {
      const none = { build: [], binary: [], gomaxprocs: [], dropped: [] };
      assert.deepEqual(sortFlags(given.split(" ").filter(Boolean), goflags), { ...none, ...expected });
    });
  }

  it("refuses a missing or bad value", () => {
    assert.throws(() => sortFlags(["-tags"]), /-tags needs a value/);
    assert.throws(() => sortFlags(["-timeout=5"]), /no duration/);
    assert.throws(() => sortFlags(["-cpu=0"]), /no list of positive numbers/);
  });
});

describe("a package pattern", () => {
  it("matches as it does for go", () => {
    const paths = ["k8s.io/api", "k8s.io/api/core", "k8s.io/apimachinery", "k8sxio/api"];
    const matching = (pattern: string) => paths.filter((path) => matchesPattern(path, pattern));
    assert.deepEqual(matching("k8s.io/api"), ["k8s.io/api"]);
    assert.deepEqual(matching("k8s.io/api/..."), ["k8s.io/api", "k8s.io/api/core"]);
    assert.deepEqual(matching("k8s.io/api..."), paths.slice(0, 3));
  });
});

describe("the flags of a build", () => {
  it("put ours for the linker into each of the user's", () =>
    assert.deepEqual(compileFlags(["-ldflags=-X a.v=1", "-ldflags=all=-s", "-tags=a"], ["-ours"], false), [
      "-ldflags=-ours -w",
      "-ldflags=-ours -w -X a.v=1",
      "-ldflags=all=-ours -w -s",
      "-tags=a",
    ]));

  it("leave a debugger its symbols, paths and variables", () =>
    assert.deepEqual(compileFlags(["-trimpath", "-ldflags=-s -w -X a.v=1", "-gcflags=-B"], [], true), [
      "-ldflags=",
      "-ldflags=-X a.v=1",
      "-gcflags=all=-N -l",
      "-gcflags=std=",
    ]));
});
