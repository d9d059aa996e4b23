// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are VS Code's variables
import assert from "node:assert/strict";
import { join } from "node:path";
import { parseEnvFile } from "../../../src/extension/loop/envFile";
import { goSetup } from "../../../src/extension/loop/goSettings";
import { scratch } from "../../support/files";

const exe = process.platform === "win32" ? ".exe" : "";
const folder = scratch({
  [`path/go${exe}`]: "",
  [`path/go1.21${exe}`]: "",
  [`sdk/bin/go${exe}`]: "",
  [`tools/go${exe}`]: "",
  "test.env": '# a comment\nexport A="from file"\nB=file\nC=${HOME_TOWN}/${B}\n',
});
const setUp = (settings: Record<string, unknown>, env = {}) =>
  goSetup((name) => settings[name], folder, { PATH: join(folder, "path"), HOME_TOWN: "here", ...env });

describe("the Go extension's settings", () => {
  const flags: [string, Record<string, unknown>, string[]][] = [
    ["give no flags by default", { testFlags: null, buildFlags: [], testTags: null, buildTags: "" }, []],
    [
      "fall back to the build's flags and tags",
      { buildFlags: ["-mod=vendor"], buildTags: "a,b" },
      ["-tags=a,b", "-mod=vendor"],
    ],
    ["prefer the tests' own, even if empty", { testFlags: [], buildFlags: ["-x"], testTags: "", buildTags: "a" }, []],
    ["leave the tags to flags that have them", { testFlags: ["-tags", "c"], buildTags: "a" }, ["-tags", "c"]],
    [
      "expand the workspace's folder",
      { testFlags: ["-args", "-data=${workspaceFolder}/d"] },
      ["-args", `-data=${folder}/d`],
    ],
  ];
  for (const [behaviour, settings, expected] of flags) {
    it(behaviour, async () => assert.deepEqual((await setUp(settings)).testFlags, expected));
  }

  it("lay the tests' variables over the file's, and those over the tools'", async () => {
    const { env } = await setUp({
      toolsEnvVars: { A: "tools", D: "${env:HOME_TOWN}" },
      testEnvFile: "${workspaceFolder}/test.env",
      testEnvVars: { B: 7 },
    });
    assert.deepEqual([env.A, env.B, env.C, env.D], ["from file", "7", "here/file", "here"]);
  });

  const programs: [string, Record<string, unknown>, string][] = [
    ["on PATH", {}, "path/go"],
    ["in go.goroot", { goroot: "${workspaceFolder}/sdk" }, "sdk/bin/go"],
    ["by an alternate name", { alternateTools: { go: "go1.21" }, goroot: "${workspaceFolder}/sdk" }, "path/go1.21"],
    ["by an alternate path", { alternateTools: { go: "${workspaceFolder}/tools/go" } }, "tools/go"],
  ];
  for (const [where, settings, expected] of programs) {
    it(`find go ${where}`, async () => assert.equal((await setUp(settings)).go, join(folder, expected + exe)));
  }

  it("name the cause of what is missing", async () => {
    await assert.rejects(setUp({}, { PATH: "", GOROOT: folder }), /go command is not on the editor's PATH/);
    await assert.rejects(setUp({ alternateTools: { go: "go0" } }), /go\.alternateTools names go0/);
  });

  it("ignore a go.goroot without a go, and an env file that is missing", async () => {
    const { go, env, testEnv } = await setUp({ goroot: join(folder, "go1.18"), testEnvFile: "gone.env" });
    assert.deepEqual([go, env.GOROOT, testEnv], [join(folder, `path/go${exe}`), undefined, {}]);
  });

  it("find go.exe on Windows, whose PATH is called Path", async () => {
    const bin = scratch({ "go.exe": "" });
    assert.equal((await goSetup(() => undefined, folder, { Path: bin }, "win32")).go, join(bin, "go.exe"));
  });
});

describe("a line of go.testEnvFile", () => {
  const lines: [line: string, value: string | undefined][] = [
    ["A=pa#ss", "pa#ss"],
    ["A=1 # no comment", "1 # no comment"],
    ["export A = 'x y'\r", "x y"],
    ['A="one\\ntwo"', "one\ntwo"],
    ["A='one\\ntwo'", "one\\ntwo"],
    ["A=${TOWN}/${NONE}/$TOWN", "here//$TOWN"],
    ["A=\\${TOWN}", "${TOWN}"],
    ["A=${TOWN} ${PORT:-80}", "${TOWN} ${PORT:-80}"],
    ["A=${B}\nB=later", ""],
    ["# A=1", undefined],
  ];
  for (const [line, value] of lines) {
    it(`${JSON.stringify(line)} gives ${JSON.stringify(value)}`, () =>
      assert.equal(parseEnvFile(line, { TOWN: "here" }).A, value));
  }
});
