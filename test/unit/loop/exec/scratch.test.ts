import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { removeAbandoned, Scratch } from "../../../../src/loop/exec/scratch";
import { scratch, writeFiles } from "../../../support/files";

describe("temporary files", () => {
  it("cost a test at most 10 bytes of a socket's path, and go with their owner", async () => {
    const [own, parent] = [new Scratch(), scratch()];
    const lent = await own.withTestDirectory(async (path) => path, `${parent}/`);
    assert.ok(lent.startsWith(parent) && lent.length <= parent.length + 10, lent);
    own.remove();
    assert.deepEqual([existsSync(own.path), readdirSync(parent)], [false, []]);
  });

  it("of a loop that was killed are removed, and no others", () => {
    const { pid } = spawnSync(process.execPath, ["--version"]);
    const parent = scratch({ "flabc123/litter": "", "flowers1/mine": "", "photos/mine": "" });
    writeFiles(parent, {
      [`flakelens-${pid}-abc123/test-directories`]: `${join(parent, "flabc123")}\n${join(parent, "photos")}\n`,
      [`flakelens-${process.pid}-abc123/0`]: "",
    });
    removeAbandoned(parent);
    assert.deepEqual(readdirSync(parent).sort(), [`flakelens-${process.pid}-abc123`, "flowers1", "photos"]);
  });
});
