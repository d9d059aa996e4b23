import assert from "node:assert/strict";
import * as vscode from "vscode";
import manifest from "../../package.json";
import { activated } from "../support/host";

describe("the manifest", () => {
  it("declares no command that the extension lacks", async () => {
    await activated();
    const registered = new Set(await vscode.commands.getCommands());
    const declared = manifest.contributes.commands.map(({ command }) => command);
    assert.deepEqual(
      declared.filter((command) => !registered.has(command)),
      [],
    );
  });
});
