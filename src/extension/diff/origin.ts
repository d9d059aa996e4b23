// The way from a diff back to its log. A panel outlives its log, and the editor gives a closed paste's name to the next.
import { createHash } from "node:crypto";
import * as vscode from "vscode";
import { UserError } from "../../core/userError";
import type { ReportedFailure } from "../../server/protocol/logs";
import type { Logs } from "../app";
import { loadedDocument, tabsOf } from "../logs/tabs";
import type { ShownDiff } from "./shownDiffs";

/** For a log that is an unsaved document: a digest of its lines up to `logLine`. */
export function pasteDigest(log: string | undefined, logLine: number): string | undefined {
  const document = log?.startsWith("untitled:") ? loadedDocument(vscode.Uri.parse(log)) : undefined;
  const text = document?.getText(new vscode.Range(0, 0, logLine, 0));
  return text && createHash("sha256").update(text).digest("hex");
}

/** The diff's failure in its log as that is now: an edit may have moved it. */
export function failureNow(logs: Logs, { subject, log }: ShownDiff): ReportedFailure | undefined {
  if (!("failure" in subject)) return undefined;
  const { test, message, logLine } = subject.failure;
  const alike = logs
    .get(log ?? "")
    ?.failures.filter(({ failure }) => failure.test === test && failure.message === message);
  return alike?.find(({ failure }) => failure.logLine === logLine) ?? alike?.[0];
}

export async function goToLog(logs: Logs, shown: ShownDiff, logLine: number): Promise<void> {
  const { subject, log } = shown;
  if (!log) return;
  const gone = new UserError("The log that this diff came from has been closed or replaced.");
  const isPaste = log.startsWith("untitled:");
  if (isPaste && tabsOf(log).length === 0) throw gone;
  if (!logs.get(log)) await logs.open(vscode.Uri.parse(log));
  if ("failure" in subject) {
    const now = failureNow(logs, shown);
    if (!now) throw gone;
    return logs.reveal(log, logLine + now.failure.logLine - subject.failure.logLine);
  }
  if (isPaste && pasteDigest(log, subject.b.logLine) !== shown.paste) throw gone;
  await logs.reveal(log, logLine);
}
