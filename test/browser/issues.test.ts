import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { FakeGitHub } from "../cli/issues/fakeGitHub";
import { sharedEditor } from "../support/editor";
import { eventually } from "../support/eventually";
import { fixturePath, scratch, writeFiles } from "../support/files";

const LOG = "=== RUN   TestDrain\n    store_test.go:40: worker 3 kept its lease\n--- FAIL: TestDrain (0.01s)\nFAIL\n";

describe("known issues in the editor", () => {
  let github: FakeGitHub;
  before(async () => {
    github = await FakeGitHub.start();
    github.add({ number: 417, title: "Flaky drain", body: LOG, comments: ["+1"] });
  });
  after(() => github.close());
  const cache = {
    "issues/v1/github.example/acme+fleet.json": readFileSync(fixturePath("stored", "issue-cache-v1.json")),
  };
  const editor = sharedEditor(() => ({
    folder: scratch({ "ci.log": LOG }),
    file: "ci.log",
    env: { FLAKELENS_CACHE: scratch(cache) },
    // The editor then asks before it opens an address, so none is visited.
    settings: { "workbench.trustedDomains.promptInTrustedWorkspace": true },
  }));
  const button = (name: string) => editor().page.getByRole("button", { name, exact: true }).first();
  const opensAddress = async (address: string) => {
    const dialog = editor().page.locator(".monaco-dialog-box", { hasText: address });
    await dialog.getByRole("button", { name: "Cancel" }).click();
  };

  it("asks where the issues are when there is no remote, and shows a sync that can be cancelled", async () => {
    github.failNext(/comments/, () => {});
    await editor().lens("Not checked").click();
    await editor().quickPickRow("A folder of issues").waitFor();
    await editor().screenshot("issues-set-up");
    await editor().quickPickRow("A GitHub repository").click();
    await editor().page.getByPlaceholder("owner/name").waitFor();
    await editor().answer(github.url());
    await editor().notification("Syncing the issues of acme/fleet: 1 issue").waitFor();
    await editor().screenshot("issues-syncing");
    await button("Cancel").click();
    await editor().notification("Syncing").waitFor({ state: "hidden" });
    await editor().lens("Known: #417 Flaky drain").waitFor();
  });

  it("finishes that sync", async () => {
    await editor().run("Flakelens: Sync Issues");
    // With the comma, since the progress says "acme/fleet: 1 issue" too.
    await editor().notification("acme/fleet: 1 issue,").waitFor();
    assert.deepEqual(github.requests.at(-1)!.url.pathname, "/api/v3/repos/acme/fleet/issues/417/comments");
  });

  it("calls a rejected match new, and takes that back", async () => {
    await editor().run("Flakelens: Reject Known Issue");
    await editor().lens("New failure").waitFor();
    await editor().showViews();
    await editor().treeRow("TestDrain").click({ button: "right" });
    await editor().chooseInMenu("Confirm Known Issue");
    await editor().page.getByText("The issue's number").waitFor();
    await editor().answer("417");
    await editor().lens("Known: #417").waitFor();
  });

  it("opens a synced issue in the browser", async () => {
    writeFiles(editor().folder, {
      [join(".vscode", "settings.json")]: '{"flakelens.issues.repositories": ["https://github.example/acme/fleet"]}',
    });
    await editor().lens("Known: #7 Flaky TestDrain").click();
    await opensAddress("https://github.example/acme/fleet/issues/7");
  });

  it("drafts an issue, and copies it only when asked", async () => {
    await editor().copy("untouched");
    await editor().run("Flakelens: Draft Issue");
    await editor().line("# Flaky: TestDrain").waitFor();
    await editor().page.locator('.editor-actions [aria-label^="Copy the Draft"]').waitFor();
    await editor().lens("Copy and Open").waitFor();
    await editor().screenshot("issues-draft");
    assert.equal(await editor().clipboard(), "untouched");
    await editor().lens("Copy and Open a New Issue").click();
    await opensAddress("https://github.example/acme/fleet/issues/new?title=");
    await eventually(async () => assert.match(await editor().clipboard(), /^Seen in.*kept its lease/s));
  });
});
