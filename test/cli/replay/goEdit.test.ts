import assert from "node:assert/strict";
import { join } from "node:path";
import { insertSleeps, type Sleep } from "../../../src/loop/replay/goEdit";
import { run } from "../../support/cli";
import { scratch } from "../../support/files";

/** `¶` marks the site. */
const files: Record<string, { source: string; sleep?: Partial<Sleep>; timeIsTaken?: boolean; holds: string }> = {
  noimports: {
    source: "// Not the package time.\npackage p // p\n\nfunc f() {\n\t¶f()\n}\n",
    holds: 'p\n\nimport "time"\n',
  },
  single: {
    source: 'package p\n\nimport "os"\n\nfunc f() {\n\t¶os.Exit(0)\n}\n',
    holds: "\ttime.Sleep(2 * time.Millisecond)",
  },
  sorted: {
    source: 'package p\n\nimport (\n\t"os"\n\t"unicode"\n)\n\nfunc f() {\n\t¶os.Exit(unicode.MaxRune)\n}\n',
    holds: '\t"os"\n\t"time"\n\t"unicode"\n',
  },
  imported: {
    source: 'package p\n\nimport "time"\n\nfunc f() {\n\t¶time.Now()\n}\n',
    holds: 'p\n\nimport "time"\n\nfunc',
  },
  aliased: { source: 'package p\n\nimport clock "time"\n\nfunc f() {\n\t¶clock.Now()\n}\n', holds: "\ttime.Sleep(" },
  shadowed: { source: "package p\n\nfunc f(time int) {\n\t¶f(time)\n}\n", holds: "flakelenstime.Sleep(" },
  othertime: {
    source: 'package p\n\nimport time "os"\n\nfunc f() {\n\t¶time.Exit(0)\n}\n',
    holds: "flakelenstime.Sleep(",
  },
  taken: { source: "package p\n\nfunc f() {\n\t¶f()\n}\n", timeIsTaken: true, holds: "flakelenstime.Sleep(" },
  unicode: { source: 'package p\n\nfunc f() {\n\tprintln("zeit ⏰ time")\n\t¶f()\n}\n', holds: "happen.\n\tf()" },
  after: {
    source: "package p\n\nfunc f() {\n\tf()¶ // Again.\n}\n",
    sleep: { position: "after" },
    holds: "// Again.\n\ttime.Sleep",
  },
  inside: {
    source: "package p\n\nfunc f(c chan int) {\n\tfor range c {¶\n\t}\n}\n",
    sleep: { position: "inside" },
    holds: "{\n\t\ttime.Sleep",
  },
  oneline: { source: "package p\n\nfunc f() { go func() { ¶f() }() }\n", holds: "func() {\n\ttime.Sleep" },
  deferred: {
    source: "package p\n\nfunc f() {\n\tdefer f()¶\n}\n",
    sleep: { position: "deferred" },
    holds: "\tdefer func() {\n\t\ttime.Sleep",
  },
  counted: {
    source: "package p\n\nfunc f() {\n\t¶f()\n}",
    sleep: { counter: { name: "pass", pass: 2 }, micros: 1500 },
    holds: "if pass() == 2 {\n\t\ttime.Sleep(1500 * time.Microsecond)",
  },
  crlf: {
    source: 'package p\r\n\r\nimport (\r\n\t"os"\r\n)\r\n\r\nfunc f() {\r\n\tos.Exit(0)¶\r\n}\r\n',
    sleep: { position: "after" },
    holds: "(0)\r\n\ttime.Sleep(2 * time.Millisecond) // Makes the flake happen.\r\n}",
  },
};

describe("a sleep put into Go source", () => {
  const edited = Object.fromEntries(
    Object.entries(files).map(([name, { source, sleep, timeIsTaken = false }]) => {
      const offset = Buffer.from(source).indexOf("¶");
      const sleeps: Sleep[] = [{ offset, position: "before", micros: 2000, ...sleep }];
      return [join(name, "p.go"), insertSleeps(Buffer.from(source.replace("¶", "")), sleeps, timeIsTaken)];
    }),
  );

  for (const [name, { holds }] of Object.entries(files)) {
    it(`is in its place: ${name}`, () =>
      assert.ok(edited[join(name, "p.go")]?.includes(holds), edited[join(name, "p.go")]));
  }

  it("compiles, in a module for an old Go", async () => {
    const cwd = scratch({ ...edited, "go.mod": "module m\n\ngo 1.12\n", "taken/q.go": "package p\n\nvar time int\n" });
    const { code, stderr } = await run("go", ["build", "./..."], { cwd });
    assert.equal(code, 0, stderr);
  });
});
