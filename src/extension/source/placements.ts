import { stat } from "node:fs/promises";
import * as vscode from "vscode";
import { clueFor, type FailureContext, fullestPath, witnessesFor } from "../../core/gocode/clue";
import type { SourceLocation } from "../../core/model";
import { cachePath } from "../../io/cacheDirectory";
import { readSource, stepsBelow } from "../../io/workspace/files";
import type { App } from "../app";
import { type Placed, Placement, type Sought } from "./placement";
import { sourcesOf } from "./workspaceSources";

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
    placement = place(
      app,
      document,
      log,
      { path, clue, witnesses: witnessesFor(location, failure) },
      fullestPath(location, failure),
    );
    ofLog.set(key, placement);
  }
  const placed = await (await placement).in(document.getText());
  return { ...placed, line: Math.max(1, Math.min(placed.line, document.lineCount)) };
}

async function place(
  app: App,
  document: vscode.TextDocument,
  log: string,
  sought: Sought,
  printedPath: string,
): Promise<Placement> {
  const commit = vscode.workspace.isTrusted ? app.logs.get(log)?.origin?.commit : undefined;
  // The tests ran on saved files, so unsaved text counts as an edit since.
  const text = (document.isDirty ? await readSource(sought.path) : undefined) ?? document.getText();
  const { scheme, fsPath } = vscode.Uri.parse(log);
  // A loop keeps its logs there.
  const ranHere =
    scheme === "file" && (printedPath === sought.path || stepsBelow(cachePath("logs"), fsPath) !== undefined);
  const unchanged = ranHere && (await isOlder(sought.path, fsPath));
  return Placement.of({ ...sought, commit, unchanged }, text, sourcesOf(app).files);
}

async function isOlder(path: string, than: string): Promise<boolean> {
  const [own, other] = await Promise.all([path, than].map((each) => stat(each).catch(() => undefined)));
  return own !== undefined && other !== undefined && own.mtimeMs < other.mtimeMs;
}
