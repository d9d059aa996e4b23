import assert from "node:assert/strict";
import { locationsIn } from "../../../src/core/log/locations";
import { mayBeLog } from "../../../src/extension/logs/mayBeLog";

const lines: [behaviour: string, line: string, ...places: string[]][] = [
  ["a test's message", "    pool_test.go:12: boom", "pool_test.go:12"],
  [
    "klog, and a place in its text",
    "E0301 10:00:00.000000 1 a.go:9] k8s.io/x/b.go:31: failed",
    "a.go:9",
    "k8s.io/x/b.go:31",
  ],
  [
    "the module cache",
    "\t/go/pkg/mod/github.com/!foo/bar@v1.2.3/x.go:7 +0x1d",
    "/go/pkg/mod/github.com/!foo/bar@v1.2.3/x.go:7",
  ],
  ["a Windows drive", "\tD:/a/pool/pool.go:40 +0x2c", "D:/a/pool/pool.go:40"],
  ["Windows separators", String.raw`pkg\tree.go:4:2: undefined: x`, String.raw`pkg\tree.go:4`],
  ["a colour code", "\x1b[1;31mpool.go:3\x1b[0m", "pool.go:3"],
  ["an escaped tab in -json", String.raw`{"Output":"\t/src/pool.go:40 +0x2c\n"}`, "/src/pool.go:40"],
  ["an escaped tab before a name", String.raw`{"Output":"\tpool_test.go:4: x\n"}`, "pool_test.go:4"],
  ["JUnit's entities", "=== RUN   TestA&#xA;&#x9;a_test.go:5: no", "a_test.go:5"],
  ["slog", "source=/src/größe.go:8 msg=x", "/src/größe.go:8"],
  ["the generated main", "\t_testmain.go:46 +0x164"],
  ["no name, and no line", "*.go:3 and pool.go"],
];

describe("a place in a line", () => {
  for (const [behaviour, line, ...places] of lines) {
    it(`is found in ${behaviour}`, () => {
      const found = locationsIn(line);
      assert.deepEqual(
        found.map(({ location }) => `${location.file}:${location.line}`),
        places,
      );
      assert.deepEqual(
        found.map(({ start, end }) => line.slice(start, end)),
        places,
      );
    });
  }
});

describe("a plain-text file", () => {
  for (const path of ["/ci/build-log.txt", "/ci/3_Run tests.txt", "/a/test.out", "/a/unit.log.1", "/a/consoleText"]) {
    it(`${path} is sniffed`, () => assert.equal(mayBeLog(path), true));
  }
  for (const path of ["/a/NOTES.txt", "/a/README", "/a/testdata/script/fail.txt", "/a/want.golden", "/a/fix.patch"]) {
    it(`${path} is left alone`, () => assert.equal(mayBeLog(path), false));
  }
});
