import assert from "node:assert/strict";
import { GO_MOD, repository, selector } from "../cli/sweep/support";
import { sharedEditor } from "../support/editor";
import { writeFiles } from "../support/files";

const A_SWEEP = { timeout: 300_000 };
const ROWS = `package rows

import (
	"strings"
	"testing"
)

func TestRows(t *testing.T) {
	for _, tc := range []struct{ name, in string }{
		{"same", "a"},
		{"same", "b"},
	} {
		t.Run(strings.ToUpper(tc.name), func(t *testing.T) {
			t.Fatal("the row with " + tc.in + " ran")
		})
	}
}
`;

// Each test goes on from the one before, as a user would.
describe("from the Testing view to a verified fix", function () {
  this.timeout(600_000);
  const editor = sharedEditor(() => ({
    folder: repository({
      ...GO_MOD,
      ...selector("labels", false),
      ...selector("steady", true),
      "rows/rows_test.go": ROWS,
    }),
  }));
  const press = async (row: string | RegExp, button: string) => {
    await editor().treeRow(row).hover();
    await editor().treeRow(row).getByRole("button", { name: button }).click();
  };
  const rowIs = (test: string, state: string) =>
    editor().page.locator(`.test-explorer [aria-label^="${test} (${state})"]`);

  it("hunts in a package, and shows the flake on its line", async () => {
    await editor().run("Testing: Focus on Test Explorer View");
    await press("labels", "Run Test");
    await editor().treeRow("labels").click();
    await editor().treeRow("selector_test.go").click();
    await rowIs("TestSelector_labels", "Failed").waitFor(A_SWEEP);
    await rowIs("TestUpper_labels", "Passed").waitFor(A_SWEEP);
    await editor().openFile("labels/selector.go", 10);
    await editor()
      .page.locator(".test-error-content-widget", { hasText: /yields.+tier.+before.+app/ })
      .click();
    await editor().page.locator(".test-output-peek").getByText("Verify Fix").waitFor();
    await editor().screenshot("sweep-found");
  });

  it("replays it from the message", async () => {
    await editor().page.locator(".test-output-peek").getByText("Replay", { exact: true }).click();
    await editor().treeRow("Replay: 20 of 20 runs failed").waitFor(A_SWEEP);
  });

  it("verifies the fix from the test's row, which then passes", async () => {
    writeFiles(editor().folder, selector("labels", true));
    await editor().run("Testing: Focus on Test Explorer View");
    await press("TestSelector_labels", "Verify Fix");
    await editor()
      .treeRow(/^\s*Fixed/)
      .waitFor(A_SWEEP);
    await editor().run("Testing: Focus on Test Explorer View");
    await rowIs("TestSelector_labels", "Passed").waitFor();
    await editor().screenshot("sweep-fixed");
  });

  it("sweeps the branch from Source Control", async () => {
    writeFiles(editor().folder, selector("labels", true));
    await editor().page.keyboard.press("Control+Shift+G");
    await editor().treeRow("selector.go").hover();
    await editor().page.getByRole("button", { name: "Sweep This Branch" }).click();
    await editor().notification("Swept: 1 passed.").waitFor(A_SWEEP);
    await editor().screenshot("sweep-branch");
  });

  it("loops a table's row from its lens, by the name that a run gives it", async () => {
    await editor().run("View: Close All Editors");
    await editor().openFile("rows/rows_test.go", 1);
    await editor()
      .page.locator(".codelens-decoration a", { hasText: /loop.this.subtest/ })
      .nth(1)
      .click();
    await editor().line("the row with b ran").waitFor(A_SWEEP);
    await editor().screenshot("sweep-row");
    assert.equal(await editor().line("the row with a ran").count(), 0);
  });
});
