import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { keepLog } from "../../../src/loop/store";
import { scratch } from "../../support/files";

describe("a loop's log", () => {
  const before = { ...process.env };
  const keep = (variables: Record<string, string>) => {
    Object.assign(process.env, variables);
    return keepLog({ failures: [], output: "boom" }).finally(() => {
      for (const name of Object.keys(variables)) {
        if (name in before) process.env[name] = before[name];
        else delete process.env[name];
      }
    });
  };
  const unwritable = () => join(scratch({ file: "" }), "file");

  it("can be read by its user alone", async () => {
    const path = (await keep({ FLAKELENS_CACHE: scratch() }))!;
    assert.deepEqual([statSync(path).mode & 0o777, statSync(dirname(path)).mode & 0o777], [0o600, 0o700]);
  });

  it("goes to the temporary directory where the cache takes nothing", async () => {
    const TMPDIR = scratch();
    const path = (await keep({ FLAKELENS_CACHE: unwritable(), TMPDIR }))!;
    assert.deepEqual([dirname(path), readFileSync(path, "utf8")], [TMPDIR, "boom"]);
  });

  it("is no error where nothing can be written", async () =>
    assert.equal(await keep({ FLAKELENS_CACHE: unwritable(), TMPDIR: unwritable() }), undefined));
});
