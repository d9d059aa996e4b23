import assert from "node:assert/strict";
import { join } from "node:path";
import { cliPath, run } from "../support/cli";
import { projectRoot } from "../support/files";

describe("the command line under Electron", () => {
  it("reads its arguments as under Node", async () => {
    const preload = ["--require", join(projectRoot, "test/support/asElectron.cjs")];
    const log = join(projectRoot, "examples/logs/unit-tests.log");
    const { code, stdout, stderr } = await run(process.execPath, [...preload, cliPath, "explain", log, "--json"]);
    assert.equal(code, 1, stderr);
    assert.ok(JSON.parse(stdout).failures.some(({ test }) => test === "TestBoundPodHasEvent"));
  });
});
