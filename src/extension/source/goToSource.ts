import { dirname } from "node:path";
import * as vscode from "vscode";
import type { FailureContext } from "../../core/gocode/clue";
import { baseName } from "../../core/log/text";
import type { SourceLocation } from "../../core/model";
import { sourceOf } from "../../core/report/actions";
import { placeOf } from "../../core/text/phrases";
import { oneLine, withoutIcons } from "../../core/text/plainText";
import { UserError } from "../../core/userError";
import type { App } from "../app";
import { refIn } from "../logs/choose";
import { doubtOf } from "./markText";
import { fits } from "./placement";
import { placeIn } from "./placements";
import { pickPath, showSource } from "./showSource";
import { sourcesOf } from "./workspaceSources";

export async function goToSource(app: App, argument: unknown, given?: SourceLocation): Promise<void> {
  // A menu passes its selection as the second argument, and a link outside any failure names only its log.
  const location = typeof given?.file === "string" && Number.isInteger(given.line) ? given : undefined;
  const ref = refIn(argument);
  if (location && !(ref && app.logs.find(ref))) return showLocation(app, ref?.log ?? "", location, {});

  const chosen = await app.logs.choose(argument, ({ failure }) => sourceOf(failure) !== undefined);
  if (!chosen) return;
  const target = location ?? sourceOf(chosen.failure);
  if (!target) throw new UserError("The log names no source line for this failure.");
  await showLocation(app, chosen.ref.log, target, chosen.failure);
}

export async function showLocation(
  app: App,
  log: string,
  location: SourceLocation,
  failure: FailureContext,
): Promise<void> {
  const sources = sourcesOf(app);
  const place = oneLine(placeOf(location), 120);
  const candidates = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: withoutIcons(`Looking for ${place}`) },
    () => sources.insist(() => sources.candidates(log, location, failure)),
  );
  if (candidates.length === 0) throw notFound(location, failure);
  const file = await pickPath(candidates, `${candidates.length} files fit ${place} equally well. Which one is meant?`);
  if (!file) return;
  if (candidates.length > 1) sources.prefer(log, dirname(file));

  const document = await vscode.workspace.openTextDocument(vscode.Uri.file(file));
  const placed = await placeIn(app, document, log, location, failure);
  await showSource(document, placed.line);
  const doubt = !fits(placed) && doubtOf(placed, location.line);
  if (doubt) vscode.window.setStatusBarMessage(`$(history) ${doubt}`, 8000);
}

function notFound({ file }: SourceLocation, failure: FailureContext): UserError {
  const name = oneLine(baseName(file), 120);
  if (!vscode.workspace.workspaceFolders?.length) {
    return new UserError(`No folder is open in which to look for ${name}.`, { hint: "Open the project's folder." });
  }
  const owner = failure.package && name === file ? ` of ${oneLine(failure.package, 200)}` : "";
  return new UserError(`${oneLine(file, 300)}${owner} is not in this workspace.`, {
    hint: "Add the folder that holds it, or check out the commit that the log is from.",
  });
}
