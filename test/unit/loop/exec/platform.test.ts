import assert from "node:assert/strict";
import {
  executableName,
  temporaryDirectoryOf,
  temporaryVariables,
  usersEnvironment,
  variableOf,
  withFirstOnPath,
} from "../../../../src/loop/exec/platform";
import { cannotStart, describeExit, signalTree } from "../../../../src/loop/exec/process";

describe("a test's environment", () => {
  it("has one spelling of each name on Windows", () => {
    const env = usersEnvironment({ GOFLAGS: "-v", PATH: "C:\\mine" }, { Path: "C:\\old", GoFlags: "-x" }, "win32");
    assert.deepEqual(withFirstOnPath(env, "C:\\go\\bin", "win32"), { Path: "C:\\go\\bin;C:\\mine", GoFlags: "-v" });
    assert.equal(variableOf(env, "GOFLAGS", "win32"), "-v");
  });

  it("keeps names of different case apart on macOS", () => {
    const env = withFirstOnPath({ Path: "other", PATH: "/bin" }, "/go/bin", "darwin");
    assert.deepEqual(env, { Path: "other", PATH: "/go/bin:/bin" });
  });

  it("lacks the variable that made the editor's Electron a Node, unless the user sets it", () => {
    const inherited = { ELECTRON_RUN_AS_NODE: "1", HOME: "/home" };
    assert.deepEqual(usersEnvironment({}, inherited, "darwin"), { HOME: "/home" });
    assert.deepEqual(usersEnvironment({ ELECTRON_RUN_AS_NODE: "1" }, inherited, "darwin"), inherited);
  });

  it("names the temporary directory as Go looks for it", () => {
    assert.equal(temporaryDirectoryOf({ Temp: "C:\\b", Tmp: "C:\\a", TMPDIR: "/c" }, "win32"), "C:\\a");
    assert.equal(temporaryDirectoryOf({ TMP: "/a" }, "darwin"), "/tmp");
    assert.deepEqual(temporaryVariables("C:\\t", "win32"), { TMP: "C:\\t", TEMP: "C:\\t" });
    assert.deepEqual(temporaryVariables("/t", "darwin"), { TMPDIR: "/t" });
  });
});

describe("a process", () => {
  const ending = (platform: NodeJS.Platform, exitCode: number | null) => {
    const calls: string[] = [];
    signalTree({ pid: 42, exitCode, signalCode: null }, "SIGKILL", {
      platform,
      kill: (pid, signal) => calls.push(`${signal} ${pid}`),
      run: (program, args) => calls.push([program, ...args].join(" ")),
    });
    return calls.join();
  };

  it("is ended with its group on macOS, also after it has gone", () =>
    assert.equal(ending("darwin", 0), "SIGKILL -42"));

  it("is ended by the system's own taskkill on Windows, and only while its id is its own", () => {
    assert.match(ending("win32", null), /^[A-Z]:\\.*\\System32\\taskkill\.exe \/pid 42 \/t \/f$/i);
    assert.equal(ending("win32", 0), "");
  });

  it("has Windows' ending, status and hint there", () => {
    const missing = Object.assign(new Error("spawn npm ENOENT"), { code: "ENOENT" });
    assert.deepEqual([executableName("go", "win32"), executableName("go", "darwin")], ["go.exe", "go"]);
    assert.equal(describeExit({ code: 3221225785, signal: null }), "exit status 0xc0000139");
    assert.match(cannotStart("npm", missing, "win32").hint!, /cmd \/c/);
    assert.doesNotMatch(cannotStart("npm", missing, "darwin").hint!, /cmd/);
  });
});
