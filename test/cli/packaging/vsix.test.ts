import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import yauzl from "yauzl";
import manifest from "../../../package.json";
import { packVsix } from "../../../scripts/editor/vsix";
import { projectRoot, scratch } from "../../support/files";

// The browser tests install this same package into a clean editor.
describe("the .vsix", () => {
  let vsix: string;
  const files: string[] = [];
  before(async () => {
    vsix = packVsix(join(scratch(), "flakelens.vsix"));
    const zip = await promisify<string, yauzl.ZipFile>(yauzl.open)(vsix);
    zip.on("entry", ({ fileName }) => fileName.startsWith("extension/") && files.push(fileName.slice(10)));
    await once(zip, "end");
  });

  it("is under 3 MB", () => assert.ok(statSync(vsix).size < 3_000_000, `${statSync(vsix).size} bytes`));

  it("holds only what runs", () => {
    const runs = /^(dist|media|syntaxes|examples)\/|^(package\.json|readme\.md|changelog\.md|LICENSE\.txt)$/;
    assert.deepEqual(
      files.filter((file) => !runs.test(file) || /\.(map|ts)$/.test(file)),
      [],
    );
  });

  it("holds every file that the manifest names, the instrumenter and the example's settings", () => {
    const named = JSON.stringify(manifest).match(/\b(?:media|syntaxes|dist)\/[\w./-]+/g)!;
    const needed = [...named, "dist/server.js", "dist/diffPage.js", "examples/.vscode/settings.json"];
    assert.deepEqual(
      needed.filter((file) => !files.includes(file)),
      [],
    );
    assert.ok(files.some((file) => /^dist\/go\/.*\.go$/.test(file)));
  });

  it("gives the licences of the bundled packages", () => {
    assert.ok(files.includes("dist/THIRD-PARTY-NOTICES.txt"));
    const notices = readFileSync(join(projectRoot, "dist", "THIRD-PARTY-NOTICES.txt"), "utf8");
    for (const name of ["diff", "preact", "vscode-languageclient", "@vscode/codicons"]) {
      assert.match(notices, new RegExp(`^${name} [\\d.]+ \\(`, "m"));
    }
  });
});
