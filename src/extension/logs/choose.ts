// Which failure a command is meant for.
import * as vscode from "vscode";
import { summaryOf } from "../../core/report/analysedFailure";
import { placeOf, titleOf } from "../../core/text/phrases";
import { withoutIcons } from "../../core/text/plainText";
import { UserError } from "../../core/userError";
import type { FailureRef, LogReport, ReportedFailure } from "../../server/protocol/logs";
import { FailureAtRequest } from "../../server/protocol/views";
import type { Server } from "../app";
import { logUriOf } from "./viewUri";

type Fits = (candidate: ReportedFailure) => boolean;

/** The ref in a command's argument: a ref itself, or a tree item that has one. */
export function refIn(argument: unknown): FailureRef | undefined {
  if (typeof argument !== "object" || argument === null) return undefined;
  if ("ref" in argument) return refIn(argument.ref);
  const { log, index } = argument as Partial<FailureRef>;
  return typeof log === "string" && typeof index === "number" ? { log, index } : undefined;
}

/** The failure at the cursor, else the only one that fits, else the user's pick. */
export async function askForFailure(
  server: Server,
  logs: LogReport[],
  fits: Fits,
): Promise<ReportedFailure | undefined> {
  const editor = vscode.window.activeTextEditor;
  const active = editor && logs.find(({ uri }) => uri === logUriOf(editor.document.uri));
  if (editor && active) {
    const at = { uri: editor.document.uri.toString(), line: editor.selection.active.line };
    const atCursor = active.failures[(await server.request(FailureAtRequest, at)) ?? -1];
    if (atCursor && fits(atCursor)) return atCursor;
  }

  const searched = active?.failures.some(fits) ? [active] : logs;
  const items = searched.flatMap(({ name, failures }) => failures.filter(fits).map((found) => pickItem(found, name)));
  if (items.length === 0) {
    throw logs.some(({ failures }) => failures.length > 0)
      ? new UserError("That applies to none of the failures in the open logs.")
      : new UserError("No open log has a failure.", { hint: "Open one with Flakelens: Open Log." });
  }
  if (items.length === 1) return items[0]?.reported;
  const options = { placeHolder: "Which failure?", matchOnDescription: true, matchOnDetail: true };
  return (await vscode.window.showQuickPick(items, options))?.reported;
}

function pickItem(reported: ReportedFailure, logName: string): vscode.QuickPickItem & { reported: ReportedFailure } {
  const { location } = reported.failure;
  return {
    reported,
    label: withoutIcons(titleOf(reported.failure)),
    description: withoutIcons(location ? `${placeOf(location)} · ${logName}` : logName),
    detail: withoutIcons(summaryOf(reported)),
  };
}
