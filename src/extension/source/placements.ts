import * as vscode from "vscode";
import { clueFor, type FailureContext } from "../../core/gocode/clue";
import type { SourceLocation } from "../../core/model";
import { readSource } from "../../io/workspace/files";
import type { App } from "../app";
import { type Placed, Placement } from "./placement";

/** For each open log. They outlive its analyses, so that a log that grows does not undo what edits have moved. */
const known = new Map<string, Map<string, Promise<Placement>>>();

export function forgetPlacements(log: string): void {
  known.delete(log);
}

/** Where a log's location is in a document now. */
export async function placeIn(
  app: App,
  document: vscode.TextDocument,
  log: string,
  location: SourceLocation,
  failure: FailureContext,
): Promise<Placed> {
  const ofLog = known.get(log) ?? new Map<string, Promise<Placement>>();
  if (app.logs.get(log)) known.set(log, ofLog);

  const path = document.uri.fsPath;
  const clue = path.endsWith(".go") ? clueFor(location, failure) : { line: location.line };
  const key = JSON.stringify([path, clue.line, clue.func, clue.test, clue.message?.slice(0, 200)]);
  let placement = ofLog.get(key);
  if (!placement) {
    const commit = vscode.workspace.isTrusted ? app.logs.get(log)?.origin?.commit : undefined;
    // The tests ran on saved files, so unsaved text counts as an edit since.
    const saved = document.isDirty ? readSource(path) : Promise.resolve(undefined);
    placement = saved.then((text) => Placement.of(path, text ?? document.getText(), clue, commit));
    ofLog.set(key, placement);
  }
  const placed = (await placement).in(document.getText());
  return { ...placed, line: Math.max(1, Math.min(placed.line, document.lineCount)) };
}
