// The real editor, in the words of its user. The workbench's selectors belong here.
import { cpSync, existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Locator, Page } from "playwright-core";
import { eventually } from "./eventually";
import { projectRoot, scratch } from "./files";
import { type EditorWindow, openWindow, type WindowOptions } from "./window";

const THEMES = {
  light: { name: "Light Modern", className: "vs" },
  dark: { name: "Dark Modern", className: "vs-dark" },
  "high-contrast": { name: "Dark High Contrast", className: "hc-black" },
};

const TEST_SETTINGS = {
  "workbench.colorTheme": "Default Dark Modern",
  "window.autoDetectColorScheme": false,
  "window.dialogStyle": "custom",
  "files.simpleDialog.enable": true,
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "editor.cursorBlinking": "solid",
  "workbench.reduceMotion": "on",
  "security.workspace.trust.startupPrompt": "never",
};

const FOCUSED_EDITOR = ".editor-group-container.active .monaco-editor.focused";
/** For a step that is repeated if the editor drops it. */
const ONE_TRY = { timeout: 5000 };
const resultsDirectory = join(projectRoot, "test-results");

/** A copy of examples/ that a test may change. */
export function copyOfExamples(name = "examples"): string {
  const folder = join(scratch(), name);
  cpSync(join(projectRoot, "examples"), folder, { recursive: true });
  return folder;
}

/** The editor draws spaces as non-breaking ones. */
const loosely = (text: string | RegExp) =>
  typeof text === "string" ? new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/ /g, "\\s")) : text;

export class Editor {
  readonly page: Page;

  private constructor(
    private readonly window: EditorWindow,
    readonly folder: string,
  ) {
    this.page = window.page;
    this.page.setDefaultTimeout(60_000);
  }

  /** `file` may be relative to `folder`. */
  static async open(options: WindowOptions): Promise<Editor> {
    const settings = { ...TEST_SETTINGS, ...options.settings };
    const file = options.file && resolve(options.folder ?? "", options.file);
    const editor = new Editor(await openWindow({ ...options, settings, file }), options.folder ?? "");
    await editor.page.locator(".monaco-workbench .statusbar-item").first().waitFor({ timeout: 120_000 });
    // Without a GPU, drawing a spinner takes a core from the loop that it stands for.
    await editor.page.addStyleTag({ content: ".codicon, .progress-bit { animation: none !important }" });
    return editor;
  }

  close() {
    return this.window.close();
  }

  /** Runs a command by its title in the palette, such as `Flakelens: Open Log`. */
  async run(title: string) {
    await this.pick(`>${title}`, title);
  }

  async commandIsOffered(title: string) {
    await this.find(`>${title}`, title);
    await this.page.keyboard.press("Escape");
  }

  /** Opens a file of the folder, or an absolute path, at a 1-based line. */
  async openFile(path: string, line?: number) {
    const name = path.split("/").at(-1)!;
    await this.pick(`${resolve(this.folder, path)}${line ? `:${line}` : ""}`, name);
    await this.activeTab(name).waitFor();
    if (line) {
      await this.statusItem(`Ln ${line},`).waitFor();
      await this.page.locator(FOCUSED_EDITOR).waitFor();
    }
  }

  /** Opens a log with a known failure. Its lenses are drawn again, and move, once the issues have been read. */
  async openLog(path: string) {
    await this.openFile(path);
    await this.lens("Known:").waitFor();
  }

  private pick(query: string, row: string) {
    return this.find(query, row, "click");
  }

  /** A list that opened before the extension was loaded lacks its rows, and an editor that takes the focus shuts it. */
  private async find(query: string, row: string, then: "click" | "waitFor" = "waitFor") {
    let timeout = 2000;
    await eventually(async () => {
      timeout *= 2;
      if (await this.quickInput.isVisible()) await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("F1");
      await this.quickInput.fill(query, { timeout });
      await this.quickPickRow(row).waitFor({ timeout });
      if (then === "click") await this.quickPickRow(row).click({ timeout: 15_000, noWaitAfter: true });
    });
  }

  get quickInput() {
    return this.page.locator(".quick-input-widget .quick-input-box input");
  }

  /** Types into the open input box and accepts. */
  async answer(text: string) {
    await this.quickInput.fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** Answers the file dialog, which overwrites what is typed while it lists a folder. */
  async chooseFile(path: string) {
    await this.quickPickRow("..").waitFor();
    await eventually(async () => {
      await this.quickInput.fill(path, { timeout: 5000 });
      await this.quickPickRow(basename(path)).waitFor({ timeout: 5000 });
      await this.page.keyboard.press("Enter");
      await this.quickInput.waitFor({ state: "hidden", timeout: 5000 });
    });
  }

  private first(selector: string, text: string | RegExp): Locator {
    return this.page
      .locator(selector, { hasText: loosely(text) })
      .filter({ visible: true })
      .first();
  }

  quickPickRow(text: string | RegExp) {
    return this.first(".quick-input-list .monaco-list-row", text);
  }

  lens(text: string | RegExp) {
    return this.first(".codelens-decoration a", text);
  }

  tab(name: string | RegExp) {
    return this.first(".tabs-container .tab", name);
  }

  activeTab(name: string | RegExp) {
    return this.first(".editor-group-container.active .tab.active", name);
  }

  /** A line of text that an editor shows. */
  line(text: string | RegExp) {
    return this.first(".editor-instance .view-line", text);
  }

  treeRow(text: string | RegExp) {
    return this.first(".pane-body .monaco-list-row", text);
  }

  /** Chooses in the open context menu, which ignores the mouse for its first moments. */
  async chooseInMenu(title: string) {
    await this.page.getByRole("menuitem", { name: title }).hover();
    await this.page.keyboard.press("Enter");
  }

  async reload() {
    await Promise.all([this.page.waitForEvent("load"), this.run("Developer: Reload Window")]);
  }

  notification(text: string | RegExp = /./) {
    return this.first(".notification-list-item", text);
  }

  statusItem(text: string | RegExp) {
    return this.first(".statusbar-item", text);
  }

  hover(text: string | RegExp = /./) {
    return this.first(".monaco-hover", text);
  }

  /**
   * Rests the mouse on a line until a hover with that text shows, and clicks `link` in it. A lens or mark that
   * comes late moves the line and shuts the hover, and only the mouse opens it again.
   */
  async hoverOver(line: Locator, text: string | RegExp, link?: string) {
    await eventually(async () => {
      await this.page.mouse.move(0, 0);
      await line.hover({ position: { x: 80, y: 8 }, ...ONE_TRY });
      await this.hover(text).waitFor(ONE_TRY);
      if (link) await this.hover(text).getByRole("link", { name: link }).first().click(ONE_TRY);
    });
  }

  /** The same from the keyboard, at the cursor. */
  async hoverAtCursor(text: string | RegExp) {
    await eventually(async () => {
      await this.run("Show or Focus Hover");
      await this.hover(text).waitFor(ONE_TRY);
    });
  }

  /** Selects the next place where the active editor has that text. */
  async findText(text: string) {
    await this.run("View: Focus Active Editor Group");
    await this.page.locator(FOCUSED_EDITOR).waitFor();
    await this.page.keyboard.press("ControlOrMeta+f");
    await this.page.locator(".find-widget.visible").getByRole("textbox", { name: "Find" }).fill(text);
    await this.statusItem(`(${text.length} selected)`).waitFor();
    await this.page.keyboard.press("Escape");
  }

  /** The text that decorations draw after the ends of lines. */
  inlineTexts(): Promise<string[]> {
    return this.page.evaluate(`[...document.querySelectorAll(".view-line span[class*='ced-']")]
      .map((span) => getComputedStyle(span, "::after").content)
      .filter((content) => content.startsWith('"'))
      .map((content) => content.slice(1, -1).replace(/\\\\(.)/g, "$1"))`);
  }

  /** The page of the webview that is showing. */
  get webview() {
    return this.page
      .locator("iframe.webview")
      .filter({ visible: true })
      .first()
      .contentFrame()
      .frameLocator("#active-frame");
  }

  /** Resolves once the debugger shows a goroutine stopped at that line. */
  async pausedAt(file: string, line: number, options?: { timeout: number }) {
    await this.page.locator(".codicon-debug-stackframe").first().waitFor(options);
    await this.activeTab(file).waitFor();
    await this.statusItem(`Ln ${line},`).waitFor();
  }

  /** Evaluates an expression in the debug console. */
  async evaluate(expression: string): Promise<string> {
    await this.run("Debug Console: Focus on Debug Console View");
    await this.page.locator(".repl-input-wrapper .monaco-editor.focused").waitFor();
    await this.page.keyboard.insertText(expression);
    await this.page.keyboard.press("Escape");
    await this.page.keyboard.press("Enter");
    return this.page.locator(".repl .evaluation-result").last().innerText();
  }

  debugOutput(text: string | RegExp) {
    return this.first(".repl .monaco-list-row", text);
  }

  /** Opens Flakelens's side bar. */
  async showViews() {
    const item = this.page.locator(".activitybar .action-item", {
      has: this.page.locator('[aria-label^="Flakelens"]'),
    });
    if ((await item.getAttribute("aria-selected")) !== "true") await item.click();
    await this.first(".sidebar .title-label", /flakelens/i).waitFor();
  }

  clipboard(): Promise<string> {
    return this.page.evaluate("navigator.clipboard.readText()");
  }

  async copy(text: string) {
    await this.page.evaluate(`navigator.clipboard.writeText(${JSON.stringify(text)})`);
  }

  async useTheme(theme: keyof typeof THEMES) {
    // A list that opened before the themes were loaded stays empty.
    await eventually(async () => {
      await this.run("Preferences: Color Theme");
      await this.quickPickRow(THEMES.dark.name).waitFor(ONE_TRY);
    });
    await this.quickInput.fill(THEMES[theme].name);
    await this.quickPickRow(THEMES[theme].name).click();
    await this.page.locator(`.monaco-workbench.${THEMES[theme].className}`).waitFor();
    await this.quickInput.waitFor({ state: "hidden" });
  }

  /** Writes test-results/NAME.png. */
  async screenshot(name: string) {
    await this.page.screenshot({ path: join(resultsDirectory, `${name}.png`) });
  }

  /** Keeps a screenshot and the editor's logs in test-results/. */
  async keepEvidence(title: string) {
    const name = title.replace(/\W+/g, "-").slice(0, 100);
    await this.screenshot(name);
    const logs = join(this.window.profile.userData, "logs");
    if (existsSync(logs)) cpSync(logs, join(resultsDirectory, name), { recursive: true });
  }
}

/** One window for all tests of the enclosing `describe`. A failed test leaves its evidence in test-results/. */
export function sharedEditor(options: () => WindowOptions | Promise<WindowOptions>): () => Editor {
  let editor: Editor;
  before(async function () {
    this.timeout(600_000);
    editor = await Editor.open(await options());
  });
  afterEach(async function () {
    if (this.currentTest?.state === "failed") await editor.keepEvidence(this.currentTest.fullTitle());
  });
  after(() => editor?.close());
  return () => editor;
}
