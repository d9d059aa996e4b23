// `npm run screenshots [-- SCENE…]`: retakes the pictures of the README and the walkthrough, in the real editor on examples/.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { decode, encode, toRGBA8 } from "upng-js";
import { copyOfExamples, Editor } from "../test/support/editor";
import { eventually } from "../test/support/eventually";
import { mustRun, projectRoot, runScript } from "./project";

const SCENES: Record<string, (editor: Editor) => Promise<void>> = {
  async diff(editor): Promise<void> {
    await editor.lens("Show diff").click();
    await editor.webview.locator(".row.changed").waitFor();
    await editor.webview.getByRole("treeitem", { name: /equal fields: ObservedGeneration/ }).click();
    await editor.webview.getByRole("tree").press("n");
  },
  async overview(editor): Promise<void> {
    await editor.lens("Go to source").click();
    await showsInline(editor, /3 → 2/);
  },
  async loop(editor): Promise<void> {
    await loopTheFailure(editor);
    await showsInline(editor, /passes when this runs before|times when/);
  },
  async timeline(editor): Promise<void> {
    if (!(await editor.treeRow("Show Why It Fails").isVisible())) await loopTheFailure(editor);
    await editor.run("View: Close All Editor Groups");
    await editor.treeRow("Show Why It Fails").click();
    await editor.webview.getByRole("option", { selected: true }).waitFor({ timeout: 300_000 });
  },
};

async function loopTheFailure(editor: Editor): Promise<void> {
  await editor.page
    .locator(".codelens-decoration a", { hasText: /Loop.until/ })
    .nth(1)
    .click();
  await editor.lens("Verify Fix").waitFor({ timeout: 300_000 });
}

function showsInline(editor: Editor, text: RegExp): Promise<void> {
  return eventually(async () => {
    if (!(await editor.inlineTexts()).some((shown) => text.test(shown))) throw new Error(`No line shows ${text}.`);
  });
}

/** 256 colours take under half the bytes, and the package holds these pictures. */
function withPalette(png: Buffer): Buffer {
  const image = decode(new Uint8Array(png).buffer);
  return Buffer.from(encode(toRGBA8(image), image.width, image.height, 256));
}

runScript(async () => {
  mustRun(process.execPath, ["scripts/build.mjs"]);
  const settings = { "editor.fontSize": 13, "breadcrumbs.enabled": false, "workbench.layoutControl.enabled": false };
  const editor = await Editor.open({
    folder: copyOfExamples("cluster"),
    settings,
    viewport: { width: 1400, height: 800 },
  });
  try {
    await editor.showViews();
    for (const [name, arrange] of Object.entries(SCENES)) {
      if (process.argv.length > 2 && !process.argv.includes(name)) continue;
      await editor.run("View: Close All Editor Groups");
      await editor.openFile("logs/unit-tests.log");
      await arrange(editor);
      for (const theme of ["light", "dark"] as const) {
        await editor.useTheme(theme);
        await editor.page.mouse.move(700, 790);
        // Webviews and hovers follow a moment later.
        await editor.page.waitForTimeout(1500);
        const file = join(projectRoot, "media", "screenshots", `${name}-${theme}.png`);
        writeFileSync(file, withPalette(await editor.page.screenshot()));
      }
    }
  } finally {
    await editor.close();
  }
});
