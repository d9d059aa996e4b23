// Diffs of two dumps that the user picked.
import * as vscode from "vscode";
import type { Dump } from "../../core/model";
import { UserError } from "../../core/userError";
import { DumpPairRequest } from "../../server/protocol/dumps";
import { LogLineRequest } from "../../server/protocol/views";
import type { App } from "../app";
import { baseName } from "../logs/tabs";
import { logUriOf } from "../logs/viewUri";
import { pasteDigest } from "./origin";
import type { ShownDiff } from "./shownDiffs";

export type Comparison = Omit<ShownDiff, "version">;

export interface SelectedDump {
  dump: Dump;
  /** The URI of the open log that it is from. */
  log?: string;
}

/** The active editor's selections, in the document's order. */
function selectedDumps(app: App): Promise<SelectedDump[]> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return Promise.resolve([]);
  const selections = editor.selections.filter((selection) => !selection.isEmpty);
  selections.sort((one, other) => one.start.compareTo(other.start));
  return Promise.all(selections.map((selection) => selectedDump(app, editor.document, selection)));
}

/** In a view, a dump is named by its line in the log, and not by its line in the view. */
async function selectedDump(app: App, document: vscode.TextDocument, range: vscode.Range): Promise<SelectedDump> {
  const { uri } = document;
  const text = document.getText(range);
  const { line } = range.start;
  const log = app.logs.get(logUriOf(uri));
  const inLog = log && (await app.server.request(LogLineRequest, { uri: uri.toString(), line }));
  if (!log || !inLog) return { dump: { label: `${baseName(uri)}:${line + 1}`, logLine: line + 1, text } };
  const dump = { label: `${log.name}:${inLog}`, logLine: inLog, text: text.replace(/^ *\d+ │ /gm, "") };
  return { dump, log: log.uri };
}

export async function oneSelectedDump(app: App): Promise<SelectedDump> {
  const [selected] = await selectedDumps(app);
  if (!selected) throw new UserError("Nothing is selected.", { hint: "Select a printed value first." });
  return selected;
}

export function compare(a: SelectedDump, { dump, log }: SelectedDump, title = "Two selections"): Comparison {
  return { subject: { a: a.dump, b: dump }, title, log, paste: pasteDigest(log, dump.logLine) };
}

export async function compareSelections(app: App): Promise<Comparison> {
  const [a, b, ...more] = await selectedDumps(app);
  if (a && b && more.length === 0) return compare(a, b);
  throw new UserError("Two selections are needed.", { hint: "Select one value, then hold Alt and select the other." });
}

export async function compareWithPrevious(app: App): Promise<Comparison> {
  const editor = vscode.window.activeTextEditor;
  const at = editor && { uri: editor.document.uri.toString(), line: editor.selection.active.line };
  const pair = at && (await app.server.request(DumpPairRequest, at));
  if (pair) {
    const title = `Lines ${pair.a.logLine} and ${pair.b.logLine} of ${app.logs.get(pair.log)?.name ?? "the log"}`;
    return compare({ dump: pair.a }, { dump: pair.b, log: pair.log }, title);
  }
  throw new UserError("This line holds no dump, or its log site printed none of that object before it.", {
    hint: "To compare any two, select each and use Select Dump for Compare.",
  });
}
