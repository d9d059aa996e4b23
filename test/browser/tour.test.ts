import assert from "node:assert/strict";
import { sharedEditor } from "../support/editor";
import { eventually } from "../support/eventually";

describe("a newcomer with the installed package and no folder", () => {
  const editor = sharedEditor(() => ({}));
  const backToLog = () => editor().tab("unit-tests.log").click();

  it("is told what to do by the empty Failures view, and opens the example from it", async () => {
    await editor().showViews();
    await editor().page.locator(".welcome-view a", { hasText: "Open the example" }).click();
    await editor().activeTab("unit-tests.log").waitFor();
    await editor().treeRow("TestTotalsWhileCollecting").waitFor();
    await editor().lens("Known:").waitFor();
  });

  it("goes from the log to the source line, which shows the changed field", async () => {
    await editor().lens("Go to source").click();
    await editor().activeTab("rollout_test.go").waitFor();
    await eventually(async () => assert.match((await editor().inlineTexts()).join(), /ReadyReplicas: 3 → 2/));
  });

  it("goes on to the diff", async () => {
    await backToLog();
    await editor().lens("Show diff").click();
    await editor().webview.getByRole("treeitem", { name: "ReadyReplicas, changed: want 3, got 2" }).waitFor();
  });

  it("goes on to the known issue", async () => {
    await backToLog();
    await editor()
      .lens(/Known:.*102/)
      .click();
    await editor().activeTab("102.md").waitFor();
  });

  it("makes the flake happen, and reads the fresh log", async function () {
    this.timeout(600_000);
    await backToLog();
    await editor().lens("Loop until it fails").click();
    await editor().lens("Verify Fix").waitFor({ timeout: 240_000 });
    await eventually(async () =>
      assert.match((await editor().inlineTexts()).join(), /fails \d+ of \d+ times|passes when this runs before/),
    );
    await editor()
      .tab(/TestSyncCountsNewReplica.*\.log/)
      .waitFor();
  });

  it("was sent no notification that it had not asked for", async () => {
    await editor().run("Notifications: Show Notifications");
    await editor().page.locator(".notifications-center.visible").waitFor();
    assert.deepEqual(
      await editor()
        .page.locator(".notification-list-item", { hasText: /flakelens/i })
        .allInnerTexts(),
      [],
    );
  });
});
