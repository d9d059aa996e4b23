import * as vscode from "vscode";
import type { KnownIssue } from "../../core/issues/model";
import { describeIssue } from "../../core/report/standing";
import { withoutIcons } from "../../core/text/plainText";
import { UserError } from "../../core/userError";
import type { ReportedFailure } from "../../server/protocol/logs";
import type { App } from "../app";

export interface Chosen {
  reported: ReportedFailure;
  issue: KnownIssue;
}

export type IssueItem = vscode.QuickPickItem & { issue?: KnownIssue };

/** A failure and one of its issues: the one with that id, else the known one, else the user's pick. */
export async function chooseMatch(
  app: App,
  argument: unknown,
  id: unknown,
  placeHolder: string,
): Promise<Chosen | undefined> {
  const reported = await app.logs.choose(argument, ({ knownIssues }) => knownIssues.length > 0);
  if (!reported) return undefined;
  const { knownIssues } = reported;
  if (knownIssues.length === 0)
    throw new UserError("No issue resembles this failure.", { hint: "Draft Issue writes one." });
  const named = typeof id === "string" ? id : undefined;
  const obvious = knownIssues.find((issue) =>
    named ? issue.id === named : issue.confidence === "same" || knownIssues.length === 1,
  );
  const issue = obvious ?? (await vscode.window.showQuickPick(knownIssues.map(issueItem), { placeHolder }))?.issue;
  return issue && { reported, issue };
}

export function issueItem(issue: KnownIssue): IssueItem {
  return { issue, label: withoutIcons(describeIssue(issue, 100)), detail: withoutIcons(issue.reasons.join("; ")) };
}
