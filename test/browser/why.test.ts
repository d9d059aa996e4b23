import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { provideDelve } from "../../scripts/delve";
import { flakelens } from "../support/cli";
import { copyOfExamples, sharedEditor } from "../support/editor";
import { eventually } from "../support/eventually";
import { scratch } from "../support/files";

const A_BUILD = { timeout: 300_000 };
const MARKUP = "<img src=x onerror=alert(1)> [a](command:workbench.action.quit)";

// Each test goes on from the one before, as a user would.
describe("why a test fails", function () {
  this.timeout(400_000);
  const editor = sharedEditor(async () => {
    const folder = copyOfExamples();
    const test = join(folder, "scheduler/scheduler_test.go");
    writeFileSync(
      test,
      readFileSync(test, "utf8").replace('s.Submit("web-0")\n\n', `s.Submit("web-0")\nt.Log("${MARKUP}")\n`),
    );
    const env = { FLAKELENS_CACHE: scratch(), GOBIN: dirname(provideDelve()) };
    const delay = ["--delay=scheduler/scheduler.go:26=50ms", "--save=bound.flakelens.json"];
    const { code, stderr } = await flakelens(["loop", "./scheduler", "--run=TestBoundPodHasEvent", ...delay], {
      cwd: folder,
      env,
    });
    assert.equal(code, 1, stderr);
    return { folder, env };
  });
  const page = () => editor().webview;
  const press = (key: string) => page().getByRole("listbox").press(key);
  const event = (name: RegExp) => page().getByRole("option", { name });
  const selected = (name: RegExp) => page().getByRole("option", { name, selected: true }).waitFor();
  const marked = (run: string) =>
    event(new RegExp(`^${run} run.*(of the pair|the failure|the end)$`)).evaluateAll((cells) =>
      cells.map((cell) => cell.querySelector(".text")!.textContent),
    );

  it("opens on the pair, in opposite orders", async () => {
    await editor().run("Flakelens: Open Replay");
    await editor().chooseFile(join(editor().folder, "bound.flakelens.json"));
    await editor().lens("Show Why").click();
    await page()
      .getByRole("heading", { name: /Why TestBoundPodHasEvent fails/ })
      .waitFor(A_BUILD);
    await selected(/^failing run, TestBoundPodHasEvent, s.LastEvent, scheduler_test.go:16/);
    await eventually(async () => {
      assert.deepEqual(await marked("passing"), ["s.record", "s.LastEvent", "the test passes"]);
      assert.deepEqual(
        (await marked("failing")).filter((text) => text!.startsWith("s.")),
        ["s.LastEvent", "s.record"],
      );
    });
    await event(/^failing run.*is bound but has no Scheduled event.*the failure$/).waitFor();
    assert.deepEqual((await page().locator(".caption.failing .name").allInnerTexts()).slice(0, 2), [
      "TestBoundPodHasEvent",
      "(*Scheduler).run",
    ]);
  });

  it("is walked with the keys, and unfolds what a search finds", async () => {
    await press("ArrowLeft");
    await selected(/^passing run, \(\*Scheduler\).run, s.record/);
    assert.equal(await event(/s.Submit/).count(), 0);
    await press("/");
    await page().getByRole("textbox").fill("submit");
    await page().getByRole("textbox").press("Enter");
    await selected(/^failing run.*s.Submit\("web-0"\), scheduler_test.go:13/);
    await page().getByText("1 of 2").waitFor();
  });

  it("keeps what the test printed as text", async () => {
    await press("e");
    await page().getByText(MARKUP).first().waitFor();
    assert.equal(await page().locator("img, a").count(), 0);
  });

  it("is the same after a reload of the window", async () => {
    await editor().reload();
    await selected(/^failing run.*s.Submit/);
    assert.equal(await page().getByRole("textbox").inputValue(), "submit");
    await page().getByRole("button", { name: "Show every event", pressed: true }).waitFor();
  });

  it("copies the diagram", async () => {
    await press("m");
    await eventually(async () =>
      assert.match(await editor().clipboard(), /```mermaid\nsequenceDiagram\n.*as \(\*Scheduler\).run/),
    );
  });

  it("leads from an event to its line, which is marked and linked to the other", async () => {
    // The other goroutine's hold is marked too, and may begin before or after the test reads.
    await eventually(async () => {
      await press("n");
      await page()
        .getByRole("option", { name: /^failing run.*s.LastEvent/, selected: true })
        .waitFor({ timeout: 2000 });
    });
    await press("Enter");
    await eventually(async () =>
      assert.ok((await editor().inlineTexts()).includes("fails when this runs before scheduler.go:26 s.record")),
    );
    await editor().hoverOver(editor().line('if s.LastEvent("web-0")'), /Passes when/, "scheduler.go:26");
    await eventually(async () =>
      assert.ok(
        (await editor().inlineTexts()).includes("passes when this runs before scheduler_test.go:16 s.LastEvent"),
      ),
    );
  });

  it("stops Delve in the window, with the state broken, and then at the user's breakpoint", async () => {
    await editor().openFile("scheduler/scheduler_test.go", 17);
    await editor().page.keyboard.press("F9");
    await editor().run("Flakelens: Debug Replay");
    await editor().pausedAt("scheduler_test.go", 16, A_BUILD);
    assert.match(await editor().evaluate("len(s.nodeOf)*10 + len(s.events)"), /^10\b/);
    await editor()
      .page.getByRole("button", { name: /^Step Into/ })
      .click();
    await editor().pausedAt("scheduler.go", 57);
    await editor().run("Debug: Continue");
    await editor().pausedAt("scheduler_test.go", 17);
    await editor().run("Debug: Continue");
    await editor()
      .debugOutput(/is bound but has no Scheduled event/)
      .waitFor();
  });
});
