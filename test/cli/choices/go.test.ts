import assert from "node:assert/strict";
import { goSources } from "../../../src/loop/goSources";
import { run } from "../../support/cli";

describe("the Go that ships", () => {
  it("passes its own tests", async () => {
    const { code, stdout, stderr } = await run(process.env.FLAKELENS_TEST_GO ?? "go", ["test", "./..."], {
      cwd: goSources,
    });
    assert.equal(code, 0, stdout + stderr);
    assert.match(stdout, /^ok\s+flakelens\/instrument/m);
  }).timeout(600_000);
});
