import assert from "node:assert/strict";
import { CancellationToken, Emitter, TextDocuments } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { OpenLog } from "../../../src/server/logs/openLog";
import { Pages } from "../../../src/server/pages";
import { eventually } from "../../support/eventually";
import { failingTest, LOG_URI, read } from "./support";

const VIEW_URI = "flakelens:/view";

/** A log whose passes over its text each wait until the test hands them one. */
async function slowLog() {
  const { analysis } = await read(failingTest("boom"));
  const passes: ((text: string) => void)[] = [];
  const tracker = { note() {}, checked: () => false, match: () => [], onDidChange() {} };
  const log = new OpenLog({ uri: LOG_URI, name: "a.log", from: "file" }, tracker, () => {});
  log.setText({
    analyse: async () => analysis,
    async *chunks() {
      yield await new Promise<string>((resolve) => passes.push(resolve));
    },
  });
  const logs = new Map([[LOG_URI, log]]);
  const changed = new Emitter<string>();
  const pages = new Pages({ get: (uri) => logs.get(uri), onDidChange: changed.event }, new TextDocuments(TextDocument));

  return {
    pages,
    close: () => logs.delete(LOG_URI) && changed.fire(LOG_URI),
    /** Resolves with the function that ends the drawing. */
    async startDrawing() {
      const at = passes.length;
      const drawn = pages.draw(VIEW_URI, LOG_URI, { kind: "mentions", name: "web-0" }, CancellationToken.None);
      await eventually(() => assert.equal(passes.length, at + 1));
      return (text: string) => {
        passes[at]!(text);
        return drawn;
      };
    },
  };
}

describe("a view's page", () => {
  it("is the one that was asked for last, though an earlier one ends later", async () => {
    const { pages, startDrawing } = await slowLog();
    const [endEarlier, endLater] = [await startDrawing(), await startDrawing()];
    const shown = await endLater("web-0 made\nweb-0 bound\n");
    await endEarlier("web-0 made\n");
    assert.equal(pages.get(VIEW_URI)!.lines.join("\n"), shown);
  });

  it("goes with its log, and a drawing that was under way does not bring it back", async () => {
    const { pages, startDrawing, close } = await slowLog();
    await (await startDrawing())("web-0 made\n");
    assert.equal(pages.get(VIEW_URI)!.lines.at(-1), "1 │ web-0 made");
    const end = await startDrawing();
    close();
    await end("web-0 made\n");
    assert.equal(pages.get(VIEW_URI), undefined);
  });
});
