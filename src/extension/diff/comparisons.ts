// Diffs of two dumps that the user picked.
import * as vscode from "vscode";
import type { Dump } from "../../core/model";
import { UserError } from "../../core/userError";
import { DumpPairRequest } from "../../server/protocol/dumps";
import type { App } from "../app";
import type { ShownDiff } from "./shownDiffs";

export type Comparison = Omit<ShownDiff, "version">;

export interface SelectedDump {
  dump: Dump;
  /** The document's URI. */
  source: string;
}

/** The active editor's selections, in the document's order. */
export function selectedDumps(): SelectedDump[] {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return [];
  return editor.selections
    .filter((selection) => !selection.isEmpty)
    .sort((one, other) => one.start.compareTo(other.start))
    .map((selection) => {
      const logLine = selection.start.line + 1;
      const label = `${editor.document.uri.path.split("/").at(-1)}:${logLine}`;
      return {
        dump: { label, logLine, text: editor.document.getText(selection) },
        source: editor.document.uri.toString(),
      };
    });
}

export function oneSelectedDump(): SelectedDump {
  const [selected] = selectedDumps();
  if (!selected) throw new UserError("Nothing is selected.", { hint: "Select a printed value first." });
  return selected;
}

export function compare(app: App, a: SelectedDump, b: SelectedDump): Comparison {
  // A view's lines are not its log's, so only a log's own document can be jumped back to.
  return { subject: { a: a.dump, b: b.dump }, title: "Two selections", log: app.logs.get(b.source)?.uri };
}

export function compareSelections(app: App): Comparison {
  const [a, b, ...more] = selectedDumps();
  if (a && b && more.length === 0) return compare(app, a, b);
  throw new UserError("Two selections are needed.", { hint: "Select one value, then hold Alt and select the other." });
}

export async function compareWithPrevious(app: App): Promise<Comparison> {
  const editor = vscode.window.activeTextEditor;
  const at = editor && { uri: editor.document.uri.toString(), line: editor.selection.active.line };
  const pair = at && (await app.server.request(DumpPairRequest, at));
  if (pair) return { subject: { a: pair.a, b: pair.b }, title: "A dump and the one before it", log: pair.log };
  throw new UserError("This line holds no dump, or its log site printed none before it.", {
    hint: "To compare any two, select each and use Select Dump for Compare.",
  });
}
