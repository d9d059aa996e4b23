import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { editedSince, snapshotOf } from "../../../src/loop/codeVersion";
import { scratch } from "../../support/files";

const BUILD = { began: 5000, ended: 6000 };

async function isEdited(savedAtMillis: number) {
  const folder = scratch({ "a.go": "package a\n" });
  utimesSync(join(folder, "a.go"), 0, savedAtMillis / 1000);
  return (await editedSince(await snapshotOf([folder]), BUILD)).length > 0;
}

describe("a file may differ from what was built", () => {
  it("where it was saved during the build", async () => assert.equal(await isEdited(5500), true));
  it("not where it was saved in the millisecond that the build began", async () =>
    assert.equal(await isEdited(5000.5), false));
});
